"""Layers that are made of other layers, or of a function."""

from collections.abc import Callable, Iterator
from typing import Any, Self, cast

from mixtape.core.errors import warn
from mxnet import ndarray, numpy, numpy_extension
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand
from mxnet.gluon.block import Block, HybridBlock, Shared
from mxnet.gluon.nn._arguments import LayerError


class _Stack(Block):
    """A list of blocks."""

    def add(self, *blocks: Block) -> None:
        """Append blocks."""
        for block in blocks:
            self.register_child(block)

    def _call_children(self, *args: object) -> object:
        output = args[0] if len(args) == 1 else args
        for block in self._child_table.values():
            output = block(*args)
            if dialect.sequential_spreads_outputs and isinstance(output, list | tuple):
                args = tuple(output)
                output = args[0] if len(args) == 1 else args
            else:
                args = (output,)
        return output

    def _empty(self) -> Self:
        return type(self)() if dialect.structural_names else type(self)(prefix=self._prefix)

    def __getitem__(self, key: int | slice) -> Any:
        chosen = list(self._child_table.values())[key]
        if not isinstance(key, slice):
            return chosen
        part = self._empty()
        part.add(*chosen)
        return part

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._child_table.values()))

    def __len__(self) -> int:
        return len(self._child_table)

    def __repr__(self) -> str:
        return self._listing(self._child_table.items())


class Sequential(_Stack):
    """Blocks that run one after another. It can be indexed and sliced like a list.

    Example:
        >>> net = mx.gluon.nn.Sequential()
        >>> net.add(mx.gluon.nn.Dense(8, activation="relu"), mx.gluon.nn.Dense(2))
        >>> net.initialize()
        >>> net(mx.nd.ones((5, 3))).shape, net[:1](mx.nd.ones((5, 3))).shape
        ((5, 2), (5, 8))
    """

    def forward(self, x: Any, *args: Any) -> Any:
        return self._call_children(x, *args)

    def hybridize(self, active: bool = True, **kwargs: object) -> None:
        """Have each HybridBlock in it run as a graph of its own."""
        if self._child_table and all(isinstance(child, HybridBlock) for child in self):
            warn(f"All children of this {type(self).__name__} are HybridBlocks: a HybridSequential would be faster")
        super().hybridize(active, **kwargs)


class HybridSequential(_Stack, HybridBlock):
    """HybridBlocks that run one after another, and can become one graph. It can be indexed and sliced.

    Example:
        >>> net = mx.gluon.nn.HybridSequential()
        >>> net.add(mx.gluon.nn.Dense(8, activation="relu"), mx.gluon.nn.Dense(2))
        >>> net.initialize()
        >>> net.hybridize()
        >>> net(mx.nd.ones((5, 3))).shape, net[0].weight.shape
        ((5, 2), (8, 3))
    """

    def hybrid_forward(self, F: Any, x: Any, *args: Any) -> Any:
        return self._call_children(x, *args)


class _Branches(_Stack):
    """Blocks that all get the same input."""

    def __init__(self, axis: int = -1, prefix: str | None = None, params: Shared = None) -> None:
        super().__init__(prefix, params)
        self.axis = axis

    def _empty(self) -> Self:
        part = super()._empty()
        part.axis = self.axis
        return part

    def _joined(self, F: Namespace, x: object) -> Operand:
        return F.concat(*[block(x) for block in self._child_table.values()], dim=self.axis)


class Concatenate(_Branches, Sequential):
    """Blocks that all get the same input, and whose outputs are joined along ``axis``."""

    def forward(self, x: Any) -> Any:
        return self._joined(cast(Namespace, ndarray), x)


class HybridConcatenate(_Branches, HybridSequential):
    """HybridBlocks that all get the same input, and whose outputs are joined along ``axis``."""

    def hybrid_forward(self, F: Namespace, x: Any) -> Any:
        return self._joined(F, x)


class _Function(Block):
    """A function, or the name of one, as a layer."""

    def __init__(self, function: str | Callable[..., object], prefix: str | None = None, params: Shared = None) -> None:
        super().__init__(prefix, params)
        if isinstance(function, str):
            if not any(callable(getattr(home, function, None)) for home in (ndarray, numpy, numpy_extension)):
                raise LayerError(f"{type(self).__name__}: mx.nd, mx.np and mx.npx have no function {function!r}")
        elif not callable(function):
            raise LayerError(f"{type(self).__name__} takes a function or the name of one, not {function!r}")
        self._func = function
        self._func_name = function if isinstance(function, str) else getattr(function, "__name__", repr(function))

    def _call_named(self, F: Namespace, *args: object) -> object:
        homes = (numpy, numpy_extension, F) if getattr(args[0], "_is_numpy", False) else (F, numpy, numpy_extension)
        return next(getattr(home, self._func_name) for home in homes if hasattr(home, self._func_name))(*args)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"


class Lambda(_Function):
    """A function of arrays as a layer. A name stands for that function of ``mx.nd``, or of ``mx.np`` or ``mx.npx``."""

    def forward(self, *args: object) -> Any:
        return self._call_named(cast(Namespace, ndarray), *args) if isinstance(self._func, str) else self._func(*args)


class HybridLambda(_Function, HybridBlock):
    """A Lambda that can be part of a graph. The function takes ``(F, x)`` in MXNet 1.9, and ``(x)`` in 2.0.

    Example:
        >>> mx.gluon.nn.HybridLambda(lambda F, x: F.relu(x) + 1)(mx.nd.array([-5, 2])).asnumpy().tolist()
        [1.0, 3.0]
    """

    def _traces_forward(self) -> bool:
        # A function without F was written for arrays.
        return super()._traces_forward() or not (isinstance(self._func, str) or dialect.hybrid_lambda_takes_f)

    def hybrid_forward(self, F: Namespace, x: object, *args: object) -> Any:
        if isinstance(self._func, str):
            return self._call_named(F, x, *args)
        return self._func(F, x, *args) if dialect.hybrid_lambda_takes_f else self._func(x, *args)

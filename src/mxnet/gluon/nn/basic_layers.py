"""Dense, Dropout and Embedding, with the containers and the norms."""

from collections.abc import Sequence
from typing import Any, Unpack

from mixtape.core.dtypes import DTypeLike
from mxnet._types import Namespace, Operand, OperandT
from mxnet.gluon import _joined
from mxnet.gluon.block import Block, BlockOptions, HybridBlock
from mxnet.gluon.nn._containers import *
from mxnet.gluon.nn._normalization import *
from mxnet.gluon.nn._normalization import _BatchNorm
from mxnet.gluon.nn.activations import Activation, _fused, _unwatched_type
from mxnet.gluon.parameter import Parameter
from mxnet.initializer import InitializerLike

__all__ = [
    "Activation", "BatchNorm", "BatchNormReLU", "Block", "Concatenate", "Dense", "Dropout", "Embedding", "Flatten",
    "GroupNorm", "HybridConcatenate", "HybridLambda", "HybridSequential", "Identity", "InstanceNorm", "Lambda",
    "LayerNorm", "Sequential", "SyncBatchNorm", "_BatchNorm",
]  # fmt: skip


class Dense(HybridBlock):
    """``activation(x @ weight.T + bias)``, with ``units`` outputs.

    With ``flatten``, all axes but the first are the features; without, the last one is. ``in_units`` is their
    number, which by default the first call settles.

    Args:
        units: The number of outputs. The weight has the shape (units, in_units).
        flatten: Whether (batch, ...) gives (batch, units). Otherwise (..., in_units) gives (..., units).
        in_units: The number of input features, or 0.

    Example:
        >>> dense = mx.gluon.nn.Dense(4, flatten=False)
        >>> dense.initialize()
        >>> dense(mx.nd.ones((2, 5, 3))).shape, dense.weight.shape
        ((2, 5, 4), (4, 3))
    """

    def __init__(
        self,
        units: int,
        activation: str | None = None,
        use_bias: bool = True,
        flatten: bool = True,
        dtype: DTypeLike | None = "float32",
        weight_initializer: InitializerLike | None = None,
        bias_initializer: InitializerLike | None = "zeros",
        in_units: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._units, self._in_units, self._flatten = units, in_units, flatten
        shared = {"dtype": dtype, "allow_deferred_init": True}
        self.weight = self.params.get("weight", shape=(units, in_units), init=weight_initializer, **shared)
        self.bias: Parameter | Any = (
            self.params.get("bias", shape=(units,), init=bias_initializer, **shared) if use_bias else None
        )
        self.act = _fused(self, activation)

    def hybrid_forward(self, F: Namespace, x: OperandT, weight: Operand, bias: Operand | None = None) -> OperandT:
        act_type = _unwatched_type(self.act)
        if act_type and (y := _joined.dense((x, weight, bias), self._units, self._flatten, act_type)) is not None:
            return y
        y = F.FullyConnected(
            x, weight, bias, no_bias=bias is None, num_hidden=self._units, flatten=self._flatten, name="fwd"
        )
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        units, in_units = self.weight.shape
        return f"{type(self).__name__}({in_units or None} -> {units}, {self.act or 'linear'})"


class Dropout(HybridBlock):
    """In training, zero a share ``rate`` of the elements and scale up the rest. Along ``axes`` they go together.

    Args:
        rate: The probability of a zero. The other elements are divided by ``1 - rate``.
        axes: The axes along which the mask is broadcast.

    Example:
        >>> drop = mx.gluon.nn.Dropout(0.5)
        >>> drop(mx.nd.ones(2)).asnumpy().tolist()  # not in training
        [1.0, 1.0]
        >>> with mx.autograd.record():
        ...     sorted(set(drop(mx.nd.ones(200)).asnumpy().tolist()))
        [0.0, 2.0]
    """

    def __init__(self, rate: float, axes: Sequence[int] = (), **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._rate, self._axes = rate, axes

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.Dropout(x, p=self._rate, axes=self._axes, name="fwd") if self._rate > 0 else F.identity(x)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p = {self._rate}, axes={self._axes})"


class _Table(Block):
    """A vector for each of ``input_dim`` indices."""

    def _set_up(
        self, input_dim: int, output_dim: int, dtype: DTypeLike | None, sparse_grad: bool, **weight: object
    ) -> None:
        self._input_dim, self._output_dim = input_dim, output_dim
        self._kwargs: dict[str, Any] = {
            "input_dim": input_dim,
            "output_dim": output_dim,
            "dtype": dtype,
            "sparse_grad": sparse_grad,
        }
        grad_stype = "row_sparse" if sparse_grad else "default"
        self.weight = self.params.get(
            "weight", shape=(input_dim, output_dim), dtype=dtype, grad_stype=grad_stype, **weight
        )

    def __repr__(self) -> str:
        return "{}({input_dim} -> {output_dim}, {dtype})".format(type(self).__name__, **self._kwargs)


class Embedding(_Table, HybridBlock):
    """Look up a learned vector for each index. With ``sparse_grad``, the gradient holds only the rows in use.

    Indices of any shape gain a last axis of size ``output_dim``.

    Args:
        sparse_grad: Whether the gradient is ``row_sparse``.

    Example:
        >>> embedding = mx.gluon.nn.Embedding(input_dim=100, output_dim=8)
        >>> embedding.initialize()
        >>> embedding(mx.nd.array([[3, 99, 0]])).shape
        (1, 3, 8)
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: DTypeLike | None = "float32",
        weight_initializer: InitializerLike | None = None,
        sparse_grad: bool = False,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._set_up(input_dim, output_dim, dtype, sparse_grad, init=weight_initializer, allow_deferred_init=True)

    def hybrid_forward(self, F: Namespace, x: OperandT, weight: Operand) -> OperandT:
        return F.Embedding(x, weight, name="fwd", **self._kwargs)


class Flatten(HybridBlock):
    """Merge all axes but the first.

    Example:
        >>> mx.gluon.nn.Flatten()(mx.nd.ones((2, 3, 4))).shape
        (2, 12)
    """

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.flatten(x)

    def __repr__(self) -> str:
        return type(self).__name__


class Identity(HybridBlock):
    """Return the input, as the shortcut among the branches of a Concatenate does."""

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return x

"""``ParameterDict``: parameters by their full names, as MXNet 1.9 keeps them."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from typing import Any

from mixtape.core import dtypes
from mixtape.core.context import Context
from mixtape.formats.files import PathLike
from mxnet import initializer
from mxnet._types import ArrayLike
from mxnet.gluon.parameter import saving
from mxnet.gluon.parameter.single import Constant, Contexts, Parameter, ParameterError
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray


class ParameterDict:
    """Parameters whose names start with ``prefix``. ``get`` takes one from ``shared`` rather than make it anew.

    Args:
        shared: Another ParameterDict, or None.

    Example:
        >>> params = mx.gluon.ParameterDict("net_")
        >>> weight = params.get("weight", shape=(2, 3))
        >>> params.initialize()
        >>> list(params), weight.data().shape
        (['net_weight'], (2, 3))
    """

    def __init__(self, prefix: str = "", shared: Shared = None) -> None:
        self._prefix, self._shared = prefix, shared
        self._params: dict[str, Parameter] = {}

    @property
    def prefix(self) -> str:
        """What ``get`` puts before a name."""
        return self._prefix

    def __repr__(self) -> str:
        lines = "".join(f"  {parameter!r}\n" for parameter in self.values())
        return f"{self._prefix + ' ' if self._prefix else ''}(\n{lines})"

    def __getitem__(self, key: str) -> Parameter:
        return self._params[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __contains__(self, key: object) -> bool:
        return key in self._params

    def __len__(self) -> int:
        return len(self._params)

    def __bool__(self) -> bool:
        return True  # programs write `if params` for `if params is not None`

    def items(self) -> ItemsView[str, Parameter]:
        """The full names with their parameters."""
        return self._params.items()

    def keys(self) -> KeysView[str]:
        """The full names."""
        return self._params.keys()

    def values(self) -> ValuesView[Parameter]:
        """The parameters."""
        return self._params.values()

    def copy(self) -> dict[str, Parameter]:
        """Return the parameters in a plain dict, as MXNet 2.0's ``block.params`` is one."""
        return dict(self._params)

    def _existing(self, name: str) -> Parameter | None:
        if name not in self._params and self._shared is not None and name in self._shared:
            self._params[name] = self._shared[name]
        return self._params.get(name)

    def _add(self, parameter: Parameter) -> Parameter:
        parameter._in_dict = True
        self._params[parameter.name] = parameter
        return parameter

    def get(self, name: str, **kwargs: Any) -> Parameter:
        """Return the parameter ``prefix + name``, which is made with these arguments or must agree with them."""
        parameter = self._existing(self._prefix + name)
        if parameter is None:
            return self._add(Parameter(self._prefix + name, **kwargs))
        for key, value in kwargs.items():
            stored = getattr(parameter, key, None)
            if value is None:
                continue
            if key == "shape" or stored is None:
                setattr(parameter, key, value)
            elif dtypes.to_torch(value) is not dtypes.to_torch(stored) if key == "dtype" else value != stored:
                raise ParameterError(f"Parameter {parameter.name!r} exists with {key}={stored!r}, not {value!r}")
        return parameter

    def get_constant(self, name: str, value: ArrayLike | None = None) -> Any:
        """Return the constant ``prefix + name``, made with ``value`` if it is new.

        It is saved and moved with the parameters, but gets no gradient.

        Args:
            name: Its name, without the prefix.
            value: An array, or nested lists.

        Example:
            >>> params = mx.gluon.ParameterDict()
            >>> table = params.get_constant("table", [1, 2])
            >>> params.initialize()
            >>> table.data().asnumpy().tolist(), table.grad_req
            ([1.0, 2.0], 'null')
        """
        constant = self._existing(self._prefix + name)
        if constant is None:
            if value is None:
                raise KeyError(f"there is no constant {self._prefix + name!r}; give a value to make one")
            return self._add(Constant(self._prefix + name, value))
        if value is not None:
            wanted = Constant(name, value).value.asnumpy()
            held = constant.value.asnumpy() if isinstance(constant, Constant) else None
            if held is None or held.shape != wanted.shape or (held != wanted).any():
                raise ParameterError(f"Parameter {constant.name!r} exists, and is not a constant with that value")
        return constant

    def update(self, other: ParameterDict | Mapping[str, Parameter]) -> None:
        """Add another collection's parameters."""
        for name, parameter in other.items():
            if self._params.get(name, parameter) is not parameter:
                raise ParameterError(f"two different Parameters have the name {name!r}")
        self._params.update(other.items())

    def _distinct(self) -> list[Parameter]:
        return list(dict.fromkeys(self.values()))

    def initialize(
        self,
        init: InitializerLike | None = None,
        ctx: Contexts = None,
        verbose: bool = False,
        force_reinit: bool = False,
        *,
        device: Contexts = None,
    ) -> None:
        """Initialize every parameter, by ``init`` unless it has an initializer of its own."""
        init = initializer.create(initializer.Uniform() if init is None else init)
        if verbose:
            init.set_verbosity(verbose=True)
        for parameter in self._distinct():
            parameter.initialize(None, ctx or device, init, force_reinit=force_reinit)

    def zero_grad(self) -> None:
        """Set every gradient to zero."""
        for parameter in self.values():
            parameter.zero_grad()

    def reset_ctx(self, ctx: Contexts) -> None:
        """Move every parameter to other contexts."""
        for parameter in self._distinct():
            parameter.reset_ctx(ctx)

    def list_ctx(self) -> list[Context]:
        """Return every context that some parameter is in."""
        return list(dict.fromkeys(ctx for parameter in self.values() for ctx in parameter.list_ctx()))

    def setattr(self, name: str, value: object) -> None:
        """Set an attribute, such as ``grad_req`` or ``lr_mult``, on every parameter.

        Example:
            >>> net = mx.gluon.nn.Dense(2)
            >>> net.collect_params().setattr("grad_req", "null")  # freeze it
            >>> net.weight.grad_req
            'null'
        """
        for parameter in self.values():
            setattr(parameter, name, value)

    def save(self, filename: PathLike, strip_prefix: str = "") -> None:
        """Save the values by their full names, less ``strip_prefix``."""
        if strangers := [name for name in self if not name.startswith(strip_prefix)]:
            raise ValueError(f"cannot strip {strip_prefix!r} from {strangers[0]!r}; use Block.save_parameters")
        saving.save(filename, {name.removeprefix(strip_prefix): p._reduce() for name, p in self.items()})

    def load(
        self,
        filename: PathLike,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Load values by their full names, after ``restore_prefix``. If any does not fit, no parameter changes."""
        options = allow_missing, ignore_extra, restore_prefix, filename, cast_dtype, dtype_source
        self.load_dict(saving.load(filename), ctx, *options)

    def load_dict(
        self,
        param_dict: Mapping[str, NDArray],
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        filename: PathLike | None = None,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Like ``load``, from arrays by name. ``filename`` is for error messages."""
        values = {restore_prefix + name: value for name, value in saving.without_roles(param_dict).items()}
        saving.assign(self._params, values, filename, ctx, allow_missing, ignore_extra, cast_dtype, dtype_source)


Shared = ParameterDict | Mapping[str, Parameter] | None

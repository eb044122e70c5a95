"""Initializers: how a parameter gets its first values. This module is also ``mx.init``."""

from __future__ import annotations

import json
import logging
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes, storage, tape
from mixtape.core.array import Array, wrap
from mixtape.core.errors import ArgumentError
from mixtape.formats.files import PathLike
from mixtape.ops import rnn
from mxnet import ndarray, registry
from mxnet._calls.keywords import one_of
from mxnet._gates import layout_by_gate
from mxnet._types import ArrayLike
from mxnet.ndarray.ndarray import NDArray


class InitDesc(str):
    """A parameter's name, with its attributes and the initializer that was given for the whole model."""

    attrs: dict[str, Any]
    global_init: Any

    def __new__(
        cls, name: str, attrs: dict[str, Any] | None = None, global_init: InitFunction | None = None
    ) -> InitDesc:
        desc = super().__new__(cls, name)
        desc.attrs, desc.global_init = attrs or {}, global_init
        return desc


def _fill(array: Array, values: Tensor | float) -> None:
    target = array._tensor
    dense = torch.empty(target.shape, dtype=target.dtype, device=target.device) if target.is_sparse else target
    dense.copy_(values) if isinstance(values, Tensor) else dense.fill_(values)
    if target.is_sparse:
        tape.rebind(array, storage.convert(dense, storage.stype_of(target)))


def _draw(array: Array, distribution: str, scale: float) -> None:
    target = array._tensor
    in_place = not target.is_sparse and target.is_floating_point()
    values = target if in_place else torch.empty(target.shape)
    values.uniform_(-scale, scale) if distribution == "uniform" else values.normal_(0, scale)
    if not in_place:
        _fill(array, values)


def _as_json(value: object) -> object:
    if isinstance(value, Initializer):
        return value.dumps()
    return (value._numpy() if isinstance(value, Array) else np.asarray(value)).tolist()


# The method that fills a parameter with no initializer of its own, by how its name ends.
_BY_ENDING = {
    "weight": "_init_weight",
    "bias": "_init_bias",
    "gamma": "_init_gamma",
    "beta": "_init_beta",
    "min": "_init_zero",
    "max": "_init_one",
    "weight_quantize": "_init_quantized_weight",
    "bias_quantize": "_init_quantized_bias",
    "moving_mean": "_init_zero",
    "moving_var": "_init_one",
    "moving_inv_var": "_init_zero",
    "moving_avg": "_init_zero",
}


class Initializer:
    """The base class. A subclass writes ``_init_weight(name, array)``, and passes its arguments on for ``dumps``.

    Calling one with an ``InitDesc`` and an array fills the array, in a way that the end of the name chooses: a
    ``weight`` by ``_init_weight``, a ``bias`` or ``beta`` with zeros, and a ``gamma`` with ones.

    Example:
        >>> class Sevens(mx.init.Initializer):
        ...     def _init_weight(self, name, array):
        ...         array[:] = 7
        >>> net = mx.gluon.nn.Dense(1, in_units=2)
        >>> net.initialize(Sevens())
        >>> net.weight.data().asnumpy().tolist()
        [[7.0, 7.0]]
    """

    # Defaults for subclasses that never call __init__.
    _kwargs: Mapping[str, Any] = {}
    _verbose = False
    _print_func: Callable[[NDArray], object] | None = None

    def __init__(self, **kwargs: object) -> None:
        self._kwargs = kwargs

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Initializer) and type(self) is type(other) and self.dumps() == other.dumps()
        )

    def __hash__(self) -> int:
        return hash(type(self))

    def set_verbosity(
        self, verbose: bool = False, print_func: Callable[[NDArray], object] | None = None
    ) -> Initializer:
        """Log ``print_func(array)``, by default the root mean square, for each array that is filled."""
        self._verbose, self._print_func = verbose, print_func
        return self

    def dumps(self) -> str:
        """Return the JSON from which ``create`` builds an equal initializer."""
        return json.dumps([type(self).__name__.lower(), dict(self._kwargs)], default=_as_json)

    def __call__(self, desc: str, arr: NDArray) -> None:
        """Fill ``arr``: by the initializer in ``desc.attrs['__init__']`` if there is one, and else by its name."""
        if not isinstance(desc, str):
            raise TypeError(f"an initializer takes a name and an array, but the name is a {type(desc).__name__}")
        own = None
        if isinstance(desc, InitDesc):
            desc.global_init = desc.global_init or self
            own = desc.attrs.get("__init__")
        (create(own)._init_weight if own else self._method_for(desc))(desc, arr)
        self._verbose_print(desc, own or type(self).__name__, arr)

    def _verbose_print(self, desc: str, init: str, arr: NDArray) -> None:
        if self._verbose:
            summary = self._print_func(arr) if self._print_func else np.sqrt(np.mean(np.square(arr.asnumpy())))
            logging.info("Initialized %s as %s: %s", desc, init, summary)

    def _method_for(self, name: str) -> Callable[[str, NDArray], None]:
        if not isinstance(name, InitDesc):  # only a bare name, as from before InitDesc, has these prefixes
            if name.startswith("upsampling"):
                return self._init_bilinear
            if name.startswith("stn_loc") and name.endswith(("weight", "bias")):
                return self._init_loc_bias if name.endswith("bias") else self._init_zero
        method = next((method for ending, method in _BY_ENDING.items() if name.endswith(ending)), "_init_default")
        return getattr(self, method)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _init_weight(name, array)")

    def _init_zero(self, name: str, arr: NDArray) -> None:
        _fill(arr, 0)

    def _init_one(self, name: str, arr: NDArray) -> None:
        _fill(arr, 1)

    _init_bias = _init_beta = _init_quantized_bias = _init_zero
    _init_gamma = _init_one

    def _init_quantized_weight(self, name: str, arr: NDArray) -> None:
        _fill(arr, torch.randint(-127, 127, arr.shape))

    def _init_loc_bias(self, name: str, arr: NDArray) -> None:
        _fill(arr, torch.eye(2, 3).flatten())

    def _init_bilinear(self, name: str, arr: NDArray) -> None:
        if arr.ndim != 4:
            raise ValueError(f"a bilinear kernel has 4 dimensions, but {name} has shape {arr.shape}")
        factor = math.ceil(arr.shape[3] / 2)
        centre = (2 * factor - 1 - factor % 2) / (2 * factor)
        rows, columns = (1 - (torch.arange(size) / factor - centre).abs() for size in arr.shape[2:])
        _fill(arr, torch.outer(rows, columns))

    def _init_default(self, name: str, arr: NDArray) -> None:
        raise ValueError(
            f"Unknown initialization pattern for {name}: give it an initializer of its own, with init=, "
            "or a name that ends in weight, bias, gamma or beta"
        )


register = registry.get_register_func(Initializer, "initializer")
alias = registry.get_alias_func(Initializer, "initializer")
InitFunction = Initializer | Callable[[str, NDArray], object]
InitializerLike = InitFunction | str  # a name, or JSON

create = registry.get_create_func(Initializer, "initializer")


class Load(Initializer):
    """Copy values by name from a dict or a ``.params`` file, and use ``default_init`` for the names it lacks."""

    def __init__(
        self, param: PathLike | Mapping[str, NDArray], default_init: InitFunction | None = None, verbose: bool = False
    ) -> None:
        arrays = ndarray.load(param) if isinstance(param, str | os.PathLike) else param
        if not isinstance(arrays, Mapping):
            raise TypeError("Load needs arrays by name: a dict, or a file that holds one")
        self.param = {re.sub("^(arg|aux):", "", name): array for name, array in arrays.items()}
        self.default_init, self.verbose = default_init, verbose

    def __call__(self, name: str, arr: NDArray) -> None:
        """Fill ``arr`` with the values stored under ``name``."""
        stored = self.param.get(name)
        if stored is None:
            if self.default_init is None:
                raise ArgumentError(f"Cannot initialize {name}: it was not loaded, and there is no default_init")
            self.default_init(_without(self, name), arr)
        elif stored.shape != arr.shape:
            raise ArgumentError(
                f"Cannot initialize {name}: its shape is {arr.shape}, and the loaded one {stored.shape}"
            )
        else:
            Constant(stored)._init_weight(name, arr)
        if self.verbose:
            logging.info("Initialized %s by %s", name, "default" if stored is None else "loading")


class Mixed(Initializer):
    """Use the initializer of the first regular expression that matches the start of a parameter's name."""

    def __init__(self, patterns: Sequence[str], initializers: Sequence[InitFunction]) -> None:
        if len(patterns) != len(initializers):
            raise ArgumentError(f"Mixed got {len(patterns)} patterns and {len(initializers)} initializers")
        self.map = list(zip(map(re.compile, patterns), initializers))

    def __call__(self, name: str, arr: NDArray) -> None:
        """Fill ``arr`` with the initializer that ``name`` selects."""
        for pattern, initializer in self.map:
            if pattern.match(name):
                initializer(_without(self, name), arr)
                return
        raise ValueError(f"Parameter name {name} did not match any pattern; end the patterns with '.*' for a default")


def _without(chooser: Initializer, name: str) -> str:
    """Gluon names the model's initializer as each parameter's own, which must not lead back to ``chooser``."""
    if isinstance(name, InitDesc) and name.attrs.get("__init__") is chooser:
        return InitDesc(name, {**name.attrs, "__init__": None}, name.global_init)
    return name


class _OfFields(Initializer):
    """A dataclass, whose fields are the arguments that ``dumps`` gives."""

    def __post_init__(self) -> None:
        super().__init__(**{each.name: getattr(self, each.name) for each in fields(self)})  # type: ignore[arg-type]


@register
@alias("zeros")
class Zero(Initializer):
    """All zeros.

    Example:
        >>> weight = mx.nd.ones(2)
        >>> mx.init.Zero()(mx.init.InitDesc("weight"), weight)
        >>> weight.asnumpy().tolist()
        [0.0, 0.0]
    """

    _init_weight = Initializer._init_zero


@register
@alias("ones")
class One(Initializer):
    """All ones."""

    _init_weight = Initializer._init_one


@register
@dataclass(eq=False, repr=False)
class Constant(_OfFields):
    """A number, or an array that broadcasts to the parameter's shape.

    Example:
        >>> weight = mx.nd.empty((2, 2))
        >>> mx.init.Constant([1, 2])(mx.init.InitDesc("weight"), weight)
        >>> weight.asnumpy().tolist()
        [[1.0, 2.0], [1.0, 2.0]]
    """

    value: ArrayLike

    def _init_weight(self, name: str, arr: NDArray) -> None:
        value = self.value
        values = storage.convert(value._read(), "default") if isinstance(value, Array) else dtypes.tensor_from(value)
        try:
            _fill(arr, values.reshape(arr.shape) if values.numel() == arr.size else values)
        except RuntimeError:
            shape = tuple(values.shape)
            raise ValueError(f"Cannot initialize {name} of shape {arr.shape} with a constant of {shape}") from None


@register
@dataclass(eq=False, repr=False)
class Uniform(_OfFields):
    """Uniform between ``-scale`` and ``scale``.

    Args:
        scale: The largest magnitude.

    Example:
        >>> weight = mx.nd.empty((200, 200))
        >>> mx.init.Uniform(0.5)(mx.init.InitDesc("weight"), weight)
        >>> round(float(weight.asnumpy().max()), 2)
        0.5
    """

    scale: float = 0.07

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _draw(arr, "uniform", self.scale)


@register
@dataclass(eq=False, repr=False)
class Normal(_OfFields):
    """Normal, with mean 0 and standard deviation ``sigma``.

    Args:
        sigma: The standard deviation.

    Example:
        >>> weight = mx.nd.empty((200, 200))
        >>> mx.init.Normal(0.5)(mx.init.InitDesc("weight"), weight)
        >>> round(float(weight.asnumpy().std()), 1)
        0.5
    """

    sigma: float = 0.01

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _draw(arr, "gaussian", self.sigma)


@register
class Orthogonal(Initializer):
    """``scale`` times a random matrix with orthonormal rows or columns, whichever are fewer (Saxe et al., 2013)."""

    def __init__(self, scale: float = 1.414, rand_type: str = "uniform") -> None:
        super().__init__(scale=scale, rand_type=rand_type)
        self.scale, self.rand_type = scale, one_of("rand_type", rand_type, "uniform", "normal")

    def _init_weight(self, name: str, arr: NDArray) -> None:
        matrix = torch.empty(arr.shape[0], math.prod(arr.shape[1:]), dtype=torch.float64)
        matrix.uniform_(-1, 1) if self.rand_type == "uniform" else matrix.normal_()
        left, _, right = torch.linalg.svd(matrix, full_matrices=False)
        _fill(arr, self.scale * (left if left.shape == matrix.shape else right).reshape(arr.shape))


@register
class Xavier(Initializer):
    """Random values whose bound, or deviation if ``gaussian``, is ``sqrt(magnitude / fan)`` (Glorot and Bengio, 2010).

    The fan counts a unit's inputs (``in``), its outputs (``out``), or the mean of both (``avg``).

    Args:
        magnitude: The numerator under that root.

    Example:
        >>> weight = mx.nd.empty((200, 48))
        >>> mx.init.Xavier(factor_type="in")(mx.init.InitDesc("weight"), weight)
        >>> round(float(weight.asnumpy().max()), 2)  # sqrt(3 / 48)
        0.25
    """

    def __init__(self, rnd_type: str = "uniform", factor_type: str = "avg", magnitude: float = 3) -> None:
        super().__init__(rnd_type=rnd_type, factor_type=factor_type, magnitude=magnitude)
        self.rnd_type = one_of("rnd_type", rnd_type, "uniform", "gaussian")
        self.factor_type = one_of("factor_type", factor_type, "avg", "in", "out")
        self.magnitude = float(magnitude)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        if arr.ndim < 2:
            raise ValueError(f"Xavier initializer cannot be applied to vector {name}: it needs at least 2 dimensions")
        outputs, inputs, *kernel = arr.shape
        fan = {"in": inputs, "out": outputs, "avg": (inputs + outputs) / 2}[self.factor_type] * math.prod(kernel)
        if arr.size:
            _draw(arr, self.rnd_type, math.sqrt(self.magnitude / fan))


@register
class MSRAPrelu(Xavier):
    """Xavier's Gaussian form, scaled for rectifiers that have ``slope`` below zero (He et al., 2015).

    The deviation is ``sqrt(2 / (1 + slope ** 2) / fan)``.

    Args:
        slope: The slope of the rectifiers below zero.

    Example:
        >>> weight = mx.nd.empty((200, 200))
        >>> mx.init.MSRAPrelu(slope=0)(mx.init.InitDesc("weight"), weight)
        >>> round(float(weight.asnumpy().std()), 2)  # sqrt(2 / 200)
        0.1
    """

    def __init__(self, factor_type: str = "avg", slope: float = 0.25) -> None:
        super().__init__("gaussian", factor_type, 2 / (1 + slope**2))
        self._kwargs = {"factor_type": factor_type, "slope": slope}


@register
class Bilinear(Initializer):
    """The kernel with which a transposed convolution interpolates."""

    _init_weight = Initializer._init_bilinear


@register
@dataclass(eq=False, repr=False)
class LSTMBias(_OfFields):
    """Zeros, but ``forget_bias`` in the forget gate, which is the second of an LSTM's four."""

    forget_bias: float = 1.0

    def _init_weight(self, name: str, arr: NDArray) -> None:
        values, gate = torch.zeros(arr.shape, dtype=torch.float64), arr.shape[0] // 4
        values[gate : 2 * gate] = self.forget_bias
        _fill(arr, values)


@register
@dataclass(eq=False, repr=False)
class RNNFused(_OfFields):
    """Fill each matrix and bias in a recurrent layer's one flat parameter with the initializer for its kind."""

    mode: str
    num_layers: int
    state_size: int
    bidirectional: bool = False
    projection_size: int | None = None
    i2h_weight_initializer: InitializerLike | None = None
    h2h_weight_initializer: InitializerLike | None = None
    i2h_bias_initializer: InitializerLike | None = None
    h2h_bias_initializer: InitializerLike | None = None
    h2r_weight_initializer: InitializerLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._parts = {kind: getattr(self, f"{kind}_initializer") for kind in rnn.PARTS}
        self._stack = one_of("mode", self.mode, *rnn.GATES), self.num_layers
        self._sizes = self.state_size, bool(self.bidirectional), self.projection_size
        self._default: InitializerLike | None = None

    def set_initializer(self, init: InitializerLike | None) -> None:
        """Use ``init`` for the kinds that have no initializer of their own."""
        self._default = init

    def _init_weight(self, name: str, arr: NDArray) -> None:
        mode, layers = self._stack
        try:
            inputs = rnn.input_size(arr.size, mode, layers, *self._sizes)
        except ValueError:
            raise ValueError(
                f"Cannot initialize {name}: {arr.size} elements fit no input size of {self.dumps()}"
            ) from None
        defaults = self._default, getattr(name, "global_init", None), Uniform()
        default = next(each for each in defaults if each is not None and not isinstance(each, RNNFused))
        for piece, part in rnn.unpack(arr._tensor, rnn.layout(*self._stack, inputs, *self._sizes)).items():
            kind = piece.partition("_")[2]
            desc = InitDesc(f"{name}_{kind}", {"__init__": self._parts[kind] or default})
            create(default)(desc, wrap(part, arr._ctx, arr._is_numpy))


@register
@dataclass(eq=False, repr=False)
class FusedRNN(_OfFields):
    """Fill the flat parameter of ``mx.rnn.FusedRNNCell`` gate by gate with ``init``, or the model's initializer."""

    init: InitializerLike | None
    num_hidden: int
    num_layers: int
    mode: str
    bidirectional: bool = False
    forget_bias: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("mode", self.mode, *rnn.GATES)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        options = self._kwargs
        init = options["init"] or getattr(name, "global_init", None)
        init = Uniform() if init is None or isinstance(init, FusedRNN) else create(init)
        stack, sizes = (options["mode"], options["num_layers"]), (options["num_hidden"], bool(options["bidirectional"]))
        features = rnn.input_size(arr.size, *stack, *sizes, None)
        for piece, part in rnn.unpack(arr._tensor, layout_by_gate(*stack, features, *sizes)).items():
            if piece.endswith("_f_bias"):
                part.fill_(options["forget_bias"])
            else:
                init(InitDesc(piece), wrap(part, arr._ctx, False))

"""Private names of modules, and the ``__all__`` of the operators' namespaces."""

import ctypes
import inspect
import itertools
import sys
from collections.abc import Callable
from types import ModuleType

import numpy as onp

from mixtape.core.dtypes import DTypeLike
from mixtape.core.errors import MXNetError
from mxnet import (
    base,
    executor,
    executor_manager,
    gluon,
    image,
    io,
    model,
    module,
    ndarray,
    numpy,
    optimizer,
    symbol,
    util,
)
from mxnet._compat.refusals import refused
from mxnet._private.updates import HELPERS
from mxnet._types import Operand, ShapeLike
from mxnet.context import Context
from mxnet.module import executor_group
from mxnet.ndarray.numpy import _api_internal
from mxnet.numpy import ufuncs

_INNER_NAMESPACES = "contrib control_flow image linalg numpy numpy_extension random sparse utils".split()  # noqa: SIM905


class _NoLibrary:
    """Stands for MXNet's C library, so that a module which imports it and never calls it still loads."""

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name.startswith("_"):
            raise AttributeError(name)
        return refused(name, "there is no C API")


def _check_call(status: int) -> None:
    if status:
        raise MXNetError(f"a C function failed with status {status}")


def _lend(source: ModuleType, names: str, *targets: ModuleType) -> None:
    for target in targets:
        vars(target).update({name: getattr(source, name) for name in names.split()})


def _list_members(namespace: ModuleType) -> None:
    """Set ``__all__``, by which libraries find the operators that there are."""
    title = namespace.__name__

    def is_listed(name: str, value: object) -> bool:
        if inspect.ismodule(value):
            return name in _INNER_NAMESPACES
        if name[0] == "_":
            return title.endswith("._internal") and name[1] != "_" and name != "_fill"
        home = getattr(value, "__module__", "")
        # The module of sparse arrays has code of its own, and imports for that.
        is_own = home == title or hasattr(value, "__signature__") or title != ndarray.sparse.__name__
        return is_own and home.startswith(("mxnet.", "mixtape."))

    vars(namespace).setdefault("__all__", [name for name, x in vars(namespace).items() if is_listed(name, x)])


vars(base).update(
    _LIB=_NoLibrary(),
    _Null=None,  # the default of every operator's argument
    check_call=_check_call,
    c_str=lambda text: ctypes.c_char_p(text.encode()),
    c_array=lambda ctype, values: (ctype * len(values))(*values),
    c_str_array=lambda values: (ctypes.c_char_p * len(values))(*[text.encode() for text in values]),
    mx_uint=ctypes.c_uint,
    mx_float=ctypes.c_float,
)
for _home in (ndarray, ndarray.ndarray):
    vars(_home).update(_GRAD_REQ_MAP={"null": 0, "write": 1, "add": 3}, _int64_enabled=lambda: True)
_TYPES = {dtype.name: dtype for dtype in map(onp.dtype, (*numpy.numeric_dtypes, bool))}
for _home in (numpy, numpy.utils):
    vars(_home).update(
        _STR_2_DTYPE_=_TYPES | {name: onp.dtype(name) for name in ("float", "int", "bool_")} | {"None": None},
        _DTYPE_2_STR_={dtype: name for name, dtype in _TYPES.items()} | {None: "None"},
    )
vars(util).update(
    _NumpyShapeScope=util.np_shape, _NumpyArrayScope=util.np_array, _NumpyDefaultDtypeScope=util.np_default_dtype
)
_lend(onp, "__version__ _NoValue", numpy)
for _home in (model, module.module):
    vars(_home).update(HELPERS)
_lend(executor_manager, "_check_arguments _load_data _load_label _split_input_slice", executor, model)
_lend(gluon.utils, "_indent _brief_print_list", gluon.block, gluon.parameter)
_lend(image.image, "_get_interp_method", image)
_lend(ndarray, "NDArray", gluon.block)
_lend(symbol, "Symbol", gluon.block)
_lend(io.utils, "_init_data", io)
vars(gluon.nn.conv_layers)["_infer_weight_shape"] = lambda op_name, data_shape, kwargs: getattr(symbol, op_name)(
    symbol.var("data", shape=data_shape), **kwargs
).infer_shape_partial()[0]
vars(optimizer.optimizer)["_flatten_list"] = lambda lists: list(itertools.chain.from_iterable(lists))
vars(executor_group)["_prepare_group2ctxs"] = lambda group2ctxs, ctx_len: [
    executor_group._groups_of(group2ctxs, position) for position in range(ctx_len)
]


def _with_positional_settings(create: Callable[..., Operand]) -> Callable[..., Operand]:
    def call(shape: ShapeLike, dtype: DTypeLike | None = None, ctx: str | None = None) -> Operand:
        kind, _, number = (ctx or "").rstrip(")").partition("(")  # a context comes as its text, such as cpu(0)
        return create(shape, dtype=dtype, ctx=Context(kind, int(number)) if ctx else None)

    return call


# Only those whose arguments MXNet's C functions take in the order of the public ones.
_lend(numpy, " ".join(name for name in ufuncs.UFUNCS if hasattr(numpy, name)) + " dot matmul", _api_internal)
vars(_api_internal).update(
    zeros=_with_positional_settings(numpy.zeros),
    ones=_with_positional_settings(numpy.ones),
    tensordot=numpy.tensordot,
)

_LAST_NAMES = (*_INNER_NAMESPACES, "op", "_internal", "_symbol", "ndarray", "symbol")
for _name, _namespace in list(sys.modules.items()):
    _parts = _name.split(".")
    if (
        _parts[0] == "mxnet"
        and _namespace is not ndarray.ndarray
        and _parts[-1] in _LAST_NAMES
        and {"ndarray", "symbol", "numpy_extension"} & {*_parts}
    ):
        _list_members(_namespace)

# MXNet's wheels hold each namespace once more as generated source, from which editors have had programs import.
for _package, _last in itertools.product((ndarray, symbol), "op _internal contrib image linalg random sparse".split()):  # noqa: SIM905
    vars(_package)[f"gen_{_last}"] = sys.modules[f"{_package.__name__}.gen_{_last}"] = getattr(_package, _last)

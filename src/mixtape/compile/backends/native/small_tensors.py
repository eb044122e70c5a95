"""The native functions of ``core/small.py``: ``small_tensors.ll``, and a kernel for each operator that it matches."""

import ctypes
import re
from collections.abc import Callable
from functools import cache
from importlib import resources
from string import Template
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.native.llvm import Function, Library, Vector, lanes
from mixtape.core.gradient import is_transformed
from mixtape.core.threads import pytorch_symbols
from mixtape.ops import binary, unary

_LIMITS = {"most_elements": 8192, "most_axes": 8}
_DLPACK_CODES = {"cpu": 1, "float32": 2 | 32 << 8 | 1 << 16}
_FORMULAS: dict[str, Callable[[Vector, Vector], Vector]] = {
    "copy": lambda _, b: b,
    "broadcast_add": lambda a, b: a + b,
    "broadcast_sub": lambda a, b: a - b,
    "broadcast_mul": lambda a, b: a * b,
    "broadcast_div": lambda a, b: a / b,
    "square": lambda a, _: a * a,
    "negative": lambda a, _: -a,
    "abs": lambda a, _: a.call("fabs"),
    "relu": lambda a, _: (a < 0).choose(0, a),
}
# Where PyTorch has MKL, these are its own kernels, which round as no formula of ours would.
_IN_MKL = {"exp": "Exp", "log": "Ln", "sqrt": "Sqrt", "tanh": "Tanh", "sin": "Sin", "cos": "Cos", "erf": "Erf"}
_MKL_MODE = 0x140102  # high accuracy, subnormal numbers, and no errors


class _Exchange(ctypes.Structure):
    """DLPack's table of a library's functions."""

    _fields_ = [
        *[(name, ctypes.c_uint32) for name in ("major", "minor")],
        *[(name, ctypes.c_void_p) for name in ("older", "allocate", "export", "adopt", "view")],
    ]


def _from_python(name: str, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(*arguments)((name, ctypes.pythonapi))


def _kernel(name: str, formula: Callable[[Vector, Vector], Vector], stride: int = 1) -> Function:
    """Each task is an element."""
    f, width = Function(name, [torch.float32] * 3), lanes(torch.float32)

    def step(index: str | int, size: int) -> None:
        result, *inputs = f.operands
        result.at(index, size).store(formula(*[x.at(index, size * stride).load(size, stride) for x in inputs]))

    whole = f.line(f"udiv i64 %last, {width}")
    f.loop("%first", whole, lambda index, _: step(index, width))
    f.loop(f.line(f"mul i64 {whole}, {width}"), "%last", lambda index, _: step(index, 1))
    return f


def _in_mkl(name: str, symbol: str) -> Function:
    f = Function(name, [torch.float32] * 3)
    result, source, _ = (f"ptr {x.name}" for x in f.operands)
    f.say(f.call("void", symbol, ["i64 %last", source, result, f"i64 {_MKL_MODE}"]))
    return f


def _is_exact(name: str, compute: Callable[[str, Tensor, Tensor], Tensor | None]) -> bool:
    unusual = torch.tensor([0.0, -0.0, 1e-40, -3e38, torch.inf, -torch.inf, torch.nan])
    x = torch.cat([unusual, torch.arange(-500.0, 500.0).mul(0.01).pow(3), unusual.flip(0)]).float()
    y = x if name in unary.FUNCTIONS else x.roll(3)
    wanted = y if name == "copy" else unary.FUNCTIONS[name](x) if y is x else binary.FUNCTIONS[name](x, y)
    found = compute(name, x, y)
    return found is not None and bool(
        ((found.view(torch.int32) == wanted.view(torch.int32)) | (found.isnan() & wanted.isnan())).all()
    )


@cache
def _functions() -> dict[str, Any]:
    capsule = getattr(Tensor, "__dlpack_c_exchange_api__", None)
    if capsule is None:
        return {}
    opened = _from_python("PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    exchange = _Exchange.from_address(opened(capsule, b"dlpack_exchange_api"))
    if exchange.major != 1 or not exchange.view:
        return {}
    text = Template(resources.files(__package__).joinpath("small_tensors.ll").read_text()).substitute(
        _LIMITS | _DLPACK_CODES
    )
    in_mkl = {name: f"vms{own}_64" for name, own in _IN_MKL.items() if hasattr(pytorch_symbols, f"vms{own}_64")}
    kernels: dict[str, int] = {}
    objects = {
        "None": None,
        "Tensor": Tensor,
        "kernels": kernels,
        "is_tracing": torch._C._is_tracing,
        "dispatch_modes": torch._C._len_torch_dispatch_stack,
        "function_modes": torch._C._is_torch_function_mode_enabled,
        "increment_version": torch._C._increment_version,
    }
    symbols = {f"mixtape.{name}": id(value) for name, value in objects.items()}
    symbols |= {"mixtape.view": exchange.view, "mixtape.adopt": exchange.adopt}
    for owner, names in (
        (ctypes.pythonapi, re.findall(r"declare .* @(Py\w+)", text)),
        (pytorch_symbols, in_mkl.values()),
    ):
        symbols |= {name: ctypes.cast(owner[name], ctypes.c_void_p).value or 0 for name in names}
    written = [_kernel(f"of_{name}", formula) for name, formula in _FORMULAS.items()]
    written += [_in_mkl(f"of_{name}", symbol) for name, symbol in in_mkl.items()]
    library = Library.of([*written, _kernel("fill", lambda a, _: a, stride=0)], text, symbols)
    method = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int64)(library.address("method"))
    built_in = _from_python("PyCFunction_NewEx", ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
    functions = [built_in(method(number), (library, objects), None) for number in range(3)]  # which keep those alive
    for name in (*_FORMULAS, *in_mkl):
        kernels[name] = library.address(f"of_{name}")
        if not _is_exact(name, functions[0]):
            del kernels[name]
    return {function.__name__: function for function in functions}


def compiled() -> dict[str, object] | None:
    """Give the functions by name, or None while something follows PyTorch's calls, and would see the self-check."""
    return None if is_transformed() or torch._C._is_torch_function_mode_enabled() else _functions()

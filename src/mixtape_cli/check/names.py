"""Looking dotted paths up in the front ends and in the installed NumPy."""

import importlib
import inspect
import warnings
from functools import cache
from typing import Any, NamedTuple

PACKAGES = "mxnet", "caffe2", "numpy"
NAMESPACE = "F"  # hybrid_forward's argument, which is mx.nd or mx.sym
OPERATORS = "the Caffe2 operator"  # stands for a net, whose methods add operators
MADE = "()"  # a part of a path: an object of the class before it
NET_MAKERS = "caffe2.python.core.Net", "caffe2.python.model_helper.ModelHelper", "caffe2.python.cnn.CNNModelHelper"
ABSENT = object()


class _Instance(NamedTuple):
    kind: type


@cache
def lookup(path: str) -> Any:
    """Find what a path names. Only modules, classes and methods are looked into; past them the answer is None."""
    parent, _, name = path.rpartition(".")
    owner = lookup(parent) if parent else None
    if name == MADE:
        return _Instance(owner) if inspect.isclass(owner) else None
    if isinstance(owner, _Instance):  # which may have any other attribute
        return method if inspect.isfunction(method := getattr(owner.kind, name, None)) else None
    if parent and not (inspect.ismodule(owner) or inspect.isclass(owner)):
        return None
    with warnings.catch_warnings(action="ignore"):  # about deprecated names
        if parent and hasattr(owner, name):
            return getattr(owner, name)
        if parent and not inspect.ismodule(owner):
            return ABSENT
        return _imported(f"{owner.__name__}.{name}" if owner else name)


@cache
def _imported(module: str) -> object:
    if module.split(".")[0] not in PACKAGES or module.endswith(".__main__"):  # importing that would run it
        return None
    try:
        return importlib.import_module(module)
    except ImportError as error:
        # If another name is at fault, the module exists, and needs a package that is not installed.
        return ABSENT if (error.name or "").split(".")[0] in PACKAGES else None


def at_home(path: str) -> str:
    """Give NumPy its own name, where a front end's module has imported it."""
    return "numpy" if lookup(path) is lookup("numpy") else path


def spellings(path: str) -> list[str]:
    """List what a path stands for: with ``F``, both of its meanings."""
    root, *parts = path.split(".")
    return [".".join([each, *parts]) for each in (("mxnet.ndarray", "mxnet.symbol") if root == NAMESPACE else [root])]


def operator_in(path: str) -> str | None:
    """Return the Caffe2 operator that a path on a net adds, if it is not one of the net's own members."""
    root, *parts = path.split(".")
    name = next((part for part in parts if part not in ("net", "param_init_net")), "")
    if root != OPERATORS or not name[:1].isupper():
        return None
    return None if any(hasattr(lookup(x), name) for x in (*NET_MAKERS, "caffe2.proto.caffe2_pb2.NetDef")) else name


@cache
def is_lacking(path: str) -> bool:
    """Tell whether a path, or a start of it, names nothing or only a refusal."""
    root, *parts = path.split(".")
    if root == NAMESPACE:
        return all(map(is_lacking, spellings(path)))
    if root == OPERATORS:
        return (name := operator_in(path)) is not None and not lookup("caffe2.python.core").IsOperator(name)
    prefixes = (".".join([root, *parts[:count]]) for count in range(len(parts) + 1))
    return any(lookup(prefix) is ABSENT or refusal(prefix) for prefix in prefixes)


def refusal(path: str) -> str | None:
    """Return the reason, for a function that is here only to refuse."""
    found = lookup(path) if path.startswith(PACKAGES) else None
    return getattr(found, "unsupported", None) if inspect.isfunction(found) else None


def shown(path: str) -> str:
    """Write a path for people."""
    return f"{OPERATORS} {path.rpartition('.')[2]}" if path.startswith(OPERATORS) else path.replace(f".{MADE}", "")

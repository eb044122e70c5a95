"""The builder form of a Python operator: ``(function, args, kwargs)``, pickled into the net.

Unpickling can run anything, so only what this process pickled itself is unpickled freely. A builder from elsewhere
imports nothing and calls nothing while it is read; it may name one function of the running program, and plain data.
"""

import hashlib
import inspect
import pickle
import site
import sys
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mixtape.core.errors import MXNetError
from mixtape.formats import pickles

Builder = TypeVar("Builder", bound=Callable[..., object])

Recipe = tuple[Callable[..., object], Sequence[object], Mapping[str, object]]  # a builder, with its arguments
_pickled_here: set[bytes] = set()  # digests, since the arguments may be large
_registered: dict[tuple[str, str], Callable[..., object]] = {}


def register_builder(builder: Builder) -> Builder:
    """Let nets from other processes name this builder. One in the program's own modules needs no registering."""
    _registered[builder.__module__, builder.__qualname__] = builder
    return builder


def dump(builder: Recipe) -> bytes:
    """Pickle a builder with its arguments."""
    content = pickle.dumps(builder, protocol=4)
    _pickled_here.add(hashlib.sha256(content).digest())
    return content


class _Name(NamedTuple):
    """What the pickle gets in place of a function or class: it cannot be called or changed."""

    module: str
    qualified: str


def _is_installed(path: str) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    folders += [str(Path(__file__).parents[2] / package) for package in ("caffe2", "mixtape", "mxnet")]
    path = str(Path(path).resolve())
    return "site-packages" in path or any(Path(path).is_relative_to(Path(folder).resolve()) for folder in folders)


def _resolve(name: _Name) -> Callable[..., object]:
    if name in _registered:
        return _registered[name]
    module = sys.modules.get(name.module)
    found: Any = module
    for part in name.qualified.split("."):
        found = inspect.getattr_static(found, part, None)
        found = found.__func__ if isinstance(found, staticmethod) else found
    path = getattr(module, "__file__", None)
    defined_there = (inspect.isfunction(found) or inspect.isclass(found)) and found.__module__ == name.module
    if not defined_there or (name.module != "__main__" and (path is None or _is_installed(path))):
        raise ValueError(
            f"{'.'.join(name)} is not defined in an imported module of this program; import that module, "
            "or if it is an installed one, pass the builder to core.RegisterPythonBuilder"
        )
    return found


def load(content: bytes, label: str) -> Recipe:
    """Undo ``dump``."""
    if hashlib.sha256(content).digest() in _pickled_here:
        return pickle.loads(content)
    names: list[_Name] = []

    def first_only(module: str, name: str) -> _Name | None:
        names.append(_Name(module, name))
        return names[0] if len(names) == 1 else None

    try:
        name, args, kwargs = pickles.decode(content, "it", first_only)
        if not isinstance(name, _Name):
            raise ValueError("it does not start with a function")
        return _resolve(name), args, kwargs
    except (MXNetError, ValueError, TypeError) as error:
        raise MXNetError(f"{label}: refusing a builder that was saved by another process: {error}") from error

"""The errors and warnings that users see."""

import difflib
import os
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

_SOURCES = tuple(
    f"{Path(__file__).parents[2] / name}{os.sep}" for name in ("mixtape", "mixtape_cli", "mxnet", "caffe2")
)


class MXNetError(RuntimeError):
    """An operator, a graph or a file could not do what was asked."""


class UserCodeError(MXNetError):
    """A Python operator failed. The message already names it, so it passes to the caller unchanged."""

    def __str__(self) -> str:
        return str(self.args[0])

    def __reduce__(self) -> tuple[type[MXNetError], tuple[str]]:
        return UserCodeError, (str(self),)


class MXValueError(MXNetError, ValueError):
    """An MXNetError caused by a bad value or shape."""


class ArgumentError(MXValueError, AssertionError):
    """A bad value that MXNet checked with ``assert``, so that programs catch an AssertionError."""


class InputShapeError(ArgumentError):
    """An input has another shape than the others call for. Of a parameter, MXNet 2.0 asserts that."""


class MXTypeError(MXNetError, TypeError):
    """An MXNetError caused by a bad type."""


class ArgumentTypeError(MXTypeError, AssertionError):
    """A bad type that MXNet checked with ``assert``."""


class MXIndexError(MXNetError, IndexError):
    """An MXNetError caused by an index or axis out of range."""


class AxisError(MXIndexError, MXValueError):
    """An axis that the array does not have. As in NumPy, it is both an IndexError and a ValueError."""


class SubscriptError(MXIndexError, MXValueError, MXTypeError):
    """A subscript of a form that the array does not take. NumPy and MXNet's arrays each have their own class for it."""


class MXNotImplementedError(MXNetError, NotImplementedError):
    """An MXNetError caused by a feature that is missing."""


class StorageFallbackWarning(UserWarning):
    """An operator had no kernel for its sparse inputs and made them dense."""


class EagerFallbackWarning(UserWarning):
    """A hybridized block did something that a graph cannot hold, and runs eagerly."""


def error_like(cause: BaseException, message: str) -> MXNetError:
    """Make an MXNetError that ``except`` clauses written for the cause's built-in type also catch."""
    if isinstance(cause, ArgumentError | SubscriptError | AxisError):
        return type(cause)(message)
    for kind in (MXValueError, MXTypeError, MXIndexError, MXNotImplementedError):
        if isinstance(cause, kind.__bases__[1]):
            return kind(message)
    return MXNetError(message)


def suggestion(name: str, valid: Iterable[str]) -> str:
    """Return a sentence that offers the nearest valid name, or nothing if none is near."""
    nearest = difflib.get_close_matches(name, list(valid), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""


def user_frame() -> tuple[FrameType, int]:
    """Find the innermost frame outside this distribution, and how many frames above the caller it is."""
    frame, depth = sys._getframe(1), 0
    while frame.f_back and frame.f_code.co_filename.startswith((*_SOURCES, "<mixtape")):
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's line."""
    warnings.warn(message, category, stacklevel=user_frame()[1] + 1)


_said: set[tuple[str, str, int]] = set()


def warn_once(message: str) -> None:
    """Warn the first time that the user's line gives cause, whatever the filters let through."""
    frame = user_frame()[0]
    if (key := (message, frame.f_code.co_filename, frame.f_lineno)) not in _said:
        warn(message)
        _said.add(key)


def warn_of_stray(owner: str, name: str, valid: Iterable[str] = ()) -> None:
    """Say that an argument which MXNet drops without a word is dropped here too."""
    warn_once(f"{owner} has no argument {name!r}, so it has no effect.{suggestion(name, valid)}")

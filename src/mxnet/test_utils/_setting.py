"""The setting in which tests run: device, environment variables and error output."""

import functools
import os
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

from mixtape.core.context import Context, current_context, num_gpus
from mixtape.core.mode import switch
from mxnet.util import getenv, setenv

__all__ = [
    "assert_exception", "default_context", "default_device", "default_dtype", "discard_stderr", "environment",
    "get_im2rec_path", "has_tvm_ops", "is_aarch64_run", "is_cd_run", "is_op_runnable", "list_gpus", "retry",
    "set_default_context", "set_default_device",
]  # fmt: skip

P = ParamSpec("P")
R = TypeVar("R")


def default_context() -> Context:
    """Return the context that the checks use unless they are given one."""
    return current_context()


default_device = default_context


def set_default_context(ctx: Context) -> None:
    """Make ``ctx`` this thread's default from now on."""
    switch(context=Context.parse(ctx))


def set_default_device(device: Context) -> None:
    """The same as ``set_default_context``."""
    set_default_context(device)


def default_dtype() -> type[np.float32]:
    """Return the type that the checks use unless they are given one."""
    return np.float32


def list_gpus() -> range:
    """List the usable GPUs' numbers."""
    return range(num_gpus())


def has_tvm_ops() -> bool:
    """Always false: no operator here is compiled by TVM."""
    return False


def is_op_runnable() -> bool:
    """Always true, as only TVM's operators were tied to certain GPUs."""
    return True


def is_cd_run() -> bool:
    """Tell whether ``CD_JOB=1`` marks this as a release pipeline's run."""
    return os.environ.get("CD_JOB") == "1"


def is_aarch64_run() -> bool:
    """Tell whether the processor is a 64-bit ARM."""
    return platform.machine() == "aarch64"


def get_im2rec_path(home_env: str = "MXNET_HOME") -> str:
    """Find ``tools/im2rec.py``, in the folder that the variable ``home_env`` names or else in this package."""
    candidates = [Path(home, "tools", "im2rec.py") for home in (getenv(home_env), Path(__file__).parents[1]) if home]
    for path in candidates:
        if path.is_file():
            return str(path)
    raise FileNotFoundError(f"im2rec.py is not at {' or '.join(map(str, candidates))}")


@contextmanager
def environment(*args: Any) -> Iterator[None]:
    """Set ``(name, value)``, or a dict of environment variables, for a ``with`` block. None removes a variable."""
    if len(args) != 2 and not (len(args) == 1 and isinstance(args[0], dict)):
        raise ValueError("environment takes a name and a value, or one dict")
    wanted = args[0] if len(args) == 1 else {args[0]: args[1]}
    before = {name: getenv(name) for name in wanted}
    try:
        for name, value in wanted.items():
            setenv(name, value)
        yield
    finally:
        for name, value in before.items():
            setenv(name, value)


@contextmanager
def discard_stderr() -> Iterator[None]:
    """Drop the error output of a ``with`` block, that of native code too."""
    sys.stderr.flush()
    with open(os.devnull, "w") as sink, os.fdopen(os.dup(2), "wb") as kept, redirect_stderr(sink):
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


def assert_exception(
    f: Callable[..., object],
    exception_type: type[BaseException] | tuple[type[BaseException], ...],
    *args: object,
    **kwargs: object,
) -> None:
    """Assert that ``f(*args, **kwargs)`` raises ``exception_type``."""
    try:
        f(*args, **kwargs)
    except exception_type:
        return
    raise AssertionError(f"{f!r} did not raise {exception_type!r}")


def retry(n: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Make a decorator that gives a test ``n`` tries to get past its assertions."""
    if n < 1:
        raise ValueError(f"retry needs at least one try, not {n}")

    def decorate(test: Callable[P, R]) -> Callable[P, R]:
        @functools.wraps(test)
        def persistent(*args: P.args, **kwargs: P.kwargs) -> R:
            for _ in range(n - 1):
                with suppress(AssertionError):
                    return test(*args, **kwargs)
            return test(*args, **kwargs)

        return persistent

    return decorate

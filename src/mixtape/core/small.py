"""Arithmetic, copies and fills of small float32 tensors on a CPU, which cost less than PyTorch's dispatch of them.

Each function gives PyTorch's result, bit for bit, or None, and the caller then asks PyTorch. They do nothing but count
until a program has made enough calls to pay for compiling; then native ones take their names. Kernels go by the name of
their operator. No tensor may be sparse, and none gets a history.
"""

from collections.abc import Callable, Sequence

from torch import Tensor

_HOT_CALLS = 20_000
_calls = 0
# Gives native functions by name, or None if it cannot say yet. The native back end sets it.
compiler: Callable[[], dict[str, object] | None] | None = None


def compute(kernel: str, lhs: Tensor, rhs: Tensor, /) -> Tensor | None:
    """Make a result of two tensors of one shape, or of one and a scalar. A unary kernel gets its operand twice."""
    _count()
    return None


def update(kernel: str, target: Tensor, source: Tensor, /) -> Tensor | None:
    """Write such a result to its first operand, and return that. The kernel ``copy`` gives the second."""
    _count()
    return None


def filled(shape: Sequence[int], value: float, /) -> Tensor | None:
    """Make a float32 tensor on the CPU."""
    _count()
    return None


def _count() -> None:
    global _calls
    _calls += 1
    if _calls == _HOT_CALLS and compiler is not None:
        if (native := compiler()) is None:
            _calls = 0
        else:
            globals().update(native)

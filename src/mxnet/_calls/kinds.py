"""Refusing an ``mx.np`` array where an NDArray belongs, and the reverse, as both MXNets do.

Only a program's own calls are refused. Code that mixtape calls, such as a block's, an optimizer's or a Python
operator's, takes either kind: mixtape chose its arrays, and one ``hybrid_forward`` must serve both.
"""

import sys
from collections.abc import Iterable
from types import FrameType

from mixtape.core.errors import _SOURCES, MXTypeError
from mixtape.core.registry import AnyOperator
from mxnet._types import Operand

# The modules that a call passes through on its way from the program to an operator, or to a block's code.
_TO_OPERATORS = frozenset(
    [f"mxnet._calls.{name}" for name in ("arithmetic", "functions", "methods", "operators", "random", "shortcuts")]
    + ["mxnet.ndarray.fast_paths"]
)
_TO_BLOCKS = frozenset(["mxnet.gluon.block.base", "mxnet.gluon.block.hybrid", "mxnet.util"])
_WRAPPERS = "mxnet.util", "mxnet.test_utils"  # they call the program's functions with its own arrays
# MXNet 2.0 takes NDArrays in these, as in all of ``mx.np`` and in the functions of ``numpy_extension/_forms.py``.
_TAKE_EITHER = frozenset(
    f"_npx_{name}"
    for name in "broadcast_like dropout embedding layer_norm leaky_relu masked_log_softmax masked_softmax topk".split()  # noqa: SIM905
)


def wants_numpy(name: str, op: AnyOperator) -> bool | None:
    """Tell which kind the function of this name takes. None is either."""
    if op.calls_python or name in _TAKE_EITHER or name.startswith(("_np_", "_npi_")):
        return None
    return name.startswith("_npx_")


def has_other_kind(values: Iterable[object], numpy: bool | None) -> bool:
    """Tell whether any is an array or a symbol that is not of the wanted kind."""
    return numpy is not None and any(isinstance(x, Operand) and x._is_numpy is not numpy for x in values)


def _is_from_program(passage: frozenset[str]) -> bool:
    frame: FrameType | None = sys._getframe(2)
    while frame is not None and frame.f_globals.get("__name__") in passage:
        frame = frame.f_back
    caller = frame
    while frame is not None:
        is_ours = frame.f_code.co_filename.startswith(_SOURCES)
        if is_ours and (frame is caller or not frame.f_globals["__name__"].startswith(_WRAPPERS)):
            return False
        frame = frame.f_back
    return True


def refuse_for_operator(name: str, numpy: bool | None) -> None:
    """Answer an operand of the other kind."""
    if _is_from_program(_TO_OPERATORS):
        if numpy:
            raise MXTypeError(f"{name}: mx.npx takes mx.np's arrays and symbols; convert with as_np_ndarray()")
        raise MXTypeError(
            f"{name}: mx.nd and mx.sym do not take mx.np's arrays and symbols; "
            "use mx.np or mx.npx, or convert with as_nd_ndarray()"
        )


def refuse_for_block(block: object, verb: str) -> None:
    """Answer an NDArray that a block gets or returns beside ``mx.np`` arrays."""
    if _is_from_program(_TO_BLOCKS):
        raise TypeError(f"{type(block).__name__} {verb} an NDArray among mx.np arrays; convert with as_np_ndarray()")

"""Estimating an operator's work from shapes."""

from collections.abc import Callable, Sequence
from math import prod

from caffe2._base.protos import arguments
from caffe2._ops.symbols import Value
from caffe2._runtime.lowering import Lowering
from caffe2.proto.caffe2_pb2 import OperatorDef
from mixtape.core.errors import MXValueError


def _batch_product(op: OperatorDef, inputs: Sequence[Value], y: Value) -> int:
    a = inputs[0]
    return 2 * y.numel() * a.shape[-2 if arguments(op).get("trans_a") and a.ndim > 1 else -1]


def _layer(op: OperatorDef, inputs: Sequence[Value], y: Value) -> int:
    return y.numel() * (2 * inputs[1].numel() // max(y.shape[-1], 1) + 1)


# The operations on floats, from the operator, its inputs and its first output.
_OPERATIONS: dict[str, Callable[[OperatorDef, Sequence[Value], Value], int]] = {
    **dict.fromkeys(("FC", "FCTransposed"), _layer),
    **dict.fromkeys(("Conv", "Conv1D", "Conv2D", "Conv3D"), lambda op, x, y: 2 * y.numel() * prod(x[1].shape[1:])),
    **dict.fromkeys(("Add", "Sub", "Mul", "Div"), lambda op, x, y: y.numel()),
    **dict.fromkeys(("Relu", "Concat"), lambda op, x, y: 0),
    "BatchMatMul": _batch_product,
    "DotProduct": lambda op, x, y: 2 * x[0].numel(),
    "Sum": lambda op, x, y: y.numel() * (len(x) - 1),
}


def cost_of(op: OperatorDef, examples: Sequence[Value]) -> tuple[int, int]:
    """Give the operations on floats, and the bytes of the result, for inputs like these."""
    if op.type not in _OPERATIONS:
        raise MXValueError(f"the cost of {op.type} is not known; that of {', '.join(sorted(_OPERATIONS))} is")
    if len(examples) != len(op.input):
        raise MXValueError(f"this {op.type} has {len(op.input)} inputs, not {len(examples)}")
    lowering = Lowering()
    lowering.values.update({name: lowering.input(name, x.dtype, x.shape) for name, x in zip(op.input, examples)})
    y = lowering.attempt(op)[0]
    return _OPERATIONS[op.type](op, examples, y), y.numel() * y.dtype.itemsize

"""Matrix products, and products or distances of rows."""

from functools import partial

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer, pullback
from caffe2._ops.operands import check_same_shape, matrix
from caffe2._ops.registry import define
from mixtape.ops.dense import fully_connected
from mixtape.ops.operands import widened


def _connect(x: Tensor, weight: Tensor, bias: Tensor, axis: int) -> Tensor:
    rows = matrix(x, axis)
    if rows.shape[1] != weight.shape[1] or bias.numel() != len(weight):
        raise ValueError(f"{rows.shape[1]} features and {bias.numel()} biases do not suit the weight")
    y = fully_connected(rows, weight, bias.reshape(-1), num_hidden=len(weight))
    return y if axis == 1 else y.reshape(*x.shape[:axis], len(weight))


@define("FC", grad="I0 I1 G0 > D1 D2 D0")
def _fc(x: Tensor, weight: Tensor, bias: Tensor, *, axis: int = 1, axis_w: int = 1) -> Tensor:
    return _connect(x, matrix(weight, axis_w), bias, axis)


@define("FCGradient", outputs=(2, 3))
def _fc_gradient(
    x: Tensor, weight: Tensor, dy: Tensor, *, axis: int = 1, axis_w: int = 1, outputs: int
) -> list[Tensor]:
    rows, weights = matrix(x, axis), matrix(weight, axis_w)
    dy = dy.reshape(len(rows), len(weights))
    grads = [widened(torch.mm, dy.t(), rows).reshape(weight.shape), dy.sum(0)]
    return [*grads, widened(torch.mm, dy, weights).reshape(x.shape)] if outputs == 3 else grads


@define("FCTransposed", grad="I0 I1 G0 > D1 D2 D0")
def _fc_transposed(x: Tensor, weight: Tensor, bias: Tensor, *, axis: int = 1, axis_w: int = 1) -> Tensor:
    return _connect(x, matrix(weight, axis_w).t(), bias, axis)


@define("FCTransposedGradient", outputs=(2, 3))
def _fc_transposed_gradient(
    x: Tensor, weight: Tensor, dy: Tensor, *, axis: int = 1, axis_w: int = 1, outputs: int
) -> list[Tensor]:
    d_weight, *rest = _fc_gradient(x, matrix(weight, axis_w).t(), dy, axis=axis, outputs=outputs)
    return [d_weight.t().reshape(weight.shape), *rest]


def _product_gradient(w: Writer) -> None:
    """Each operand's gradient is a product of the same kind, of the other operand and the output's gradient."""
    if w.args.get("broadcast"):
        return w.follow("I0 I1 G0 > D0 D1")
    flat = w.op.type == "MatMul"
    a, b = ((w.input(i), bool(w.args.get(f"trans_{x}")), w.args.get(f"axis_{x}", 1)) for i, x in enumerate("ab"))
    dy = (w.grad(0), False, 1)

    def flipped(operand: tuple[str, bool, int]) -> tuple[str, bool, int]:
        return operand[0], not operand[1], operand[2]

    pairs = [(b, flipped(dy)) if a[1] else (dy, flipped(b)), (flipped(dy), a) if b[1] else (flipped(a), dy)]
    for index, (left, right) in enumerate(pairs):
        args: dict = {"trans_a": left[1] or None, "trans_b": right[1] or None}
        args |= {"axis_a": left[2], "axis_b": right[2]} if flat else {}
        w.add(w.op.type, [left[0], right[0], *[w.op.input[index]] * flat], [w.result(index)], **args)


@define("MatMul", grad=_product_gradient)
def _mat_mul(
    a: Tensor,
    b: Tensor,
    like: Tensor | None = None,
    *,
    axis_a: int = 1,
    axis_b: int = 1,
    trans_a: bool = False,
    trans_b: bool = False,
) -> Tensor:
    a, b = matrix(a, axis_a), matrix(b, axis_b)
    y = widened(torch.mm, a.t() if trans_a else a, b.t() if trans_b else b)
    return y if like is None else y.reshape(like.shape)


@define("BatchMatMul", grad=_product_gradient)
def _batch_mat_mul(
    a: Tensor, b: Tensor, *, trans_a: bool = False, trans_b: bool = False, broadcast: bool = False
) -> Tensor:
    if not broadcast and a.shape[:-2] != b.shape[:-2] and min(a.ndim, b.ndim) > 1:
        raise ValueError("the batches differ, which needs broadcast=1")
    y = widened(torch.matmul, a.mT if trans_a and a.ndim > 1 else a, b.mT if trans_b and b.ndim > 1 else b)
    return y if y.ndim else y.reshape(1)


@define("BatchMatMulGradient", outputs=(2, 2))
def _broadcast_gradient(
    a: Tensor, b: Tensor, dy: Tensor, *, trans_a: bool = False, trans_b: bool = False
) -> list[Tensor]:
    return pullback(partial(_batch_mat_mul, trans_a=trans_a, trans_b=trans_b, broadcast=True), dy, a, b)


@define("ElementwiseLinear", grad="G0 I0 I1 > D0 D1 D2")
def _elementwise_linear(x: Tensor, weight: Tensor, bias: Tensor, *, axis: int = 1) -> Tensor:
    return torch.addcmul(bias, matrix(x, axis), weight).reshape(x.shape)


@define("ElementwiseLinearGradient", outputs=(3, 3))
def _elementwise_linear_gradient(dy: Tensor, x: Tensor, weight: Tensor, *, axis: int = 1) -> list[Tensor]:
    dy = matrix(dy, axis)
    return [(dy * weight).reshape(x.shape), (dy * matrix(x, axis)).sum(0), dy.sum(0)]


def _row_sums(a: Tensor, b: Tensor, values: Tensor) -> Tensor:
    check_same_shape(a, b)
    return matrix(values, min(values.ndim, 1)).sum(1)


def _cosine(a: Tensor, b: Tensor) -> Tensor:
    lengths = [_row_sums(x, x, x * x).clamp(min=1e-12).sqrt() for x in (a, b)]
    return _row_sums(a, b, a * b) / (lengths[0] * lengths[1])


_PAIRWISE = "derive I0 I1 G0 > D0 D1"
define("DotProduct", grad=_PAIRWISE)(lambda a, b: _row_sums(a, b, a * b))
define("L1Distance", grad=_PAIRWISE)(lambda a, b: _row_sums(a, b, (a - b).abs()))
define("SquaredL2Distance", grad=_PAIRWISE)(lambda a, b: _row_sums(a, b, (a - b).square()) / 2)
define("CosineSimilarity", grad=_PAIRWISE)(_cosine)

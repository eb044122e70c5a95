"""Matrix products, and products or distances of rows."""

from math import prod

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.gradients import Writer
from caffe2._ops.operands import check_same_shape, matrix, merged_from, shaped_like
from caffe2._ops.registry import DEFINITIONS, define, translate
from caffe2._ops.symbols import V, Value, call
from mixtape.core.attributes import Shape
from mixtape.core.registry import Values
from mixtape.ops.operands import widened
from mixtape.ops.unlisted import gather


def _turned(x: V, turn: bool) -> V:
    return x.movedim(-1, -2) if turn and x.ndim > 1 else x


def _define_layer(name: str, transposed: bool) -> None:
    @translate(name, grad="I0 I1 G0 > D1 D2 D0")
    def connect(x: Value, weight: Value, bias: Value, *, axis: int = 1, axis_w: int = 1) -> Value:
        weight, flatten = _turned(matrix(weight, axis_w), transposed), axis == 1 and x.ndim > 0
        x, features = x if flatten else merged_from(x, axis), prod(x.shape[axis:])
        if features != weight.shape[1] or bias.numel() != len(weight):
            raise ValueError(f"{features} features and {bias.numel()} biases do not suit the weight")
        return call("FullyConnected", x, weight, bias.flatten(), num_hidden=len(weight), flatten=flatten)

    def shapes(attrs: Values, x: Shape, weight: Shape, dy: Shape) -> list[Shape]:
        axis = attrs.get("axis_w", 1)
        sizes = weight[axis:] if transposed else weight[:axis]
        return [weight, (-1 if -1 in sizes else prod(sizes),), x]

    @define(f"{name}Gradient", outputs=(2, 3), shapes=shapes)
    def backward(
        x: Tensor, weight: Tensor, dy: Tensor, *, axis: int = 1, axis_w: int = 1, outputs: int
    ) -> list[Tensor]:
        rows, weights = matrix(x, axis), _turned(matrix(weight, axis_w), transposed)
        dy = dy.reshape(len(rows), len(weights))
        grads = [_turned(widened(torch.mm, dy.t(), rows), transposed).reshape(weight.shape), dy.sum(0)]
        return [*grads, widened(torch.mm, dy, weights).reshape(x.shape)] if outputs == 3 else grads


_define_layer("FC", transposed=False)
_define_layer("FCTransposed", transposed=True)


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


@translate("MatMul", inputs=(2, 3), grad=_product_gradient)
def _mat_mul(
    a: Value, b: Value, *like: Value, axis_a: int = 1, axis_b: int = 1, trans_a: bool = False, trans_b: bool = False
) -> Value:
    y = call("_npi_matmul", _turned(matrix(a, axis_a), trans_a), _turned(matrix(b, axis_b), trans_b))
    return shaped_like(y, *like) if like else y


@translate("BatchMatMul", grad=_product_gradient, derive="I0 I1 G0 > D0 D1")
def _batch_product(
    a: Value, b: Value, *, trans_a: bool = False, trans_b: bool = False, broadcast: bool = False
) -> Value:
    if not broadcast and a.shape[:-2] != b.shape[:-2] and min(a.ndim, b.ndim) > 1:
        raise ValueError("the batches differ, which needs broadcast=1")
    y = call("_npi_matmul", _turned(a, trans_a), _turned(b, trans_b))
    return y if y.ndim else y.flatten()


@translate("ElementwiseLinear", grad="G0 I0 I1 > D0 D1 D2")
def _elementwise_linear(x: Value, weight: Value, bias: Value, *, axis: int = 1) -> Value:
    return shaped_like(matrix(x, axis) * weight + bias, x)


@define("ElementwiseLinearGradient", outputs=(3, 3))
def _elementwise_linear_gradient(dy: Tensor, x: Tensor, weight: Tensor, *, axis: int = 1) -> list[Tensor]:
    dy = matrix(dy, axis)
    return [(dy * weight).reshape(x.shape), (dy * matrix(x, axis)).sum(0), dy.sum(0)]


def _row_sums(a: Value, b: Value, values: Value) -> Value:
    check_same_shape(a, b)
    return call("_np_sum", matrix(values, min(values.ndim, 1)), axis=1)


def _cosine(a: Value, b: Value) -> Value:
    lengths = [call("sqrt", call("clip", _row_sums(x, x, x * x), a_min=1e-12, a_max=torch.inf)) for x in (a, b)]
    return _row_sums(a, b, a * b) / (lengths[0] * lengths[1])


_PAIRWISE = "I0 I1 G0 > D0 D1"
translate("DotProduct", derive=_PAIRWISE)(lambda a, b: _row_sums(a, b, a * b))
translate("L1Distance", derive=_PAIRWISE)(lambda a, b: _row_sums(a, b, call("abs", a - b)))
translate("SquaredL2Distance", derive=_PAIRWISE)(lambda a, b: _row_sums(a, b, call("square", a - b)) / 2)
translate("CosineSimilarity", derive=_PAIRWISE)(_cosine)


@define("DotProductWithPadding", derive=_PAIRWISE)
def _padded_dot_product(a: Tensor, b: Tensor, *, pad_value: float = 0.0, replicate: bool = False) -> Tensor:
    """``DotProduct`` of rows of two widths. The narrower are filled up with ``pad_value``, or else ``replicate``d."""
    narrow, wide = sorted((matrix(x, min(x.ndim, 1)) for x in (a, b)), key=lambda x: x.shape[1])
    missing = wide.shape[1] - narrow.shape[1]
    if len(a) != len(b) or (replicate and missing and missing % narrow.shape[1]):
        raise ValueError("the inputs must have the same rows and, to replicate, one width must divide the other")
    if replicate and missing:
        return (wide.unflatten(1, (-1, narrow.shape[1])).sum(1) * narrow).sum(1)
    return (functional.pad(narrow, (0, missing), value=pad_value) * wide).sum(1)


@translate("ConcatBatchMatMulBatchGatherOp")
def _interactions(indices: Value, *features: Value) -> Value:
    """For each row, the products of each feature's vector with each other's that the ``indices`` choose."""
    stacked = call("stack", *features, axis=1)
    return call(gather, call("_npi_matmul", stacked, _turned(stacked, True)).flatten(1), indices, axis=1)


@define("TT", derive="I0 I1 I2 G0 > D0 D1 D2")
def _tensor_train(
    x: Tensor, bias: Tensor, cores: Tensor, *, inp_sizes: Shape, out_sizes: Shape, tt_ranks: Shape
) -> Tensor:
    """``FC`` whose weight is a chain of small ``cores``, the last first, each joining an input and an output size."""
    links = list(zip(inp_sizes, out_sizes, tt_ranks, tt_ranks[1:]))[::-1]
    y, sizes = x, list(map(prod, links))
    for (inputs, outputs, _, rank), core in zip(links, cores.flatten()[: sum(sizes)].split(sizes)):
        y = (y.reshape(-1, inputs * rank) @ core.reshape(inputs * rank, -1)).reshape(-1, outputs).T
    return y.reshape(prod(out_sizes), len(x)).T + bias


def _define_packing(name: str, transposed: bool) -> None:
    @translate(name)
    def pack(weight: Value, *, axis_w: int = 1, no_packing: bool = False) -> Value:
        """The weight for ``FbFCPacked``: a matrix with a row for each output, rounded to float16."""
        rows, most = _turned(matrix(weight, axis_w), transposed), torch.finfo(torch.float16).max
        return call("clip", rows, a_min=-most, a_max=most).to(torch.float16)


_define_packing("FbGemmPack", transposed=False)
_define_packing("FbGemmPackTranspose", transposed=True)


@translate("FbFCPacked")
def _packed_layer(x: Value, weight: Value, bias: Value, *, axis: int = 1, axis_w: int = 1) -> Value:
    """``FC`` in float32, with a weight that is kept in float16."""
    return DEFINITIONS["FC"].kernel(x, weight.to(x.dtype), bias, axis=axis, axis_w=axis_w)

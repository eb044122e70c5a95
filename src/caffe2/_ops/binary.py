"""Elementwise functions of several tensors."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer, pass_through
from caffe2._ops.operands import Order, check_same_shape
from caffe2._ops.registry import MANY, Unparsed, define
from mixtape.ops.operands import check_same_dtype

Align = Callable[[Tensor, Tensor], Tensor]


def align(*, broadcast: bool = False, axis: int = -1, axis_str: str = "", order: Order = "NCHW") -> Align:
    """Choose between NumPy's broadcasting and the legacy one, where ``b`` matches ``a`` from ``axis`` on."""
    if not broadcast and (axis != -1 or axis_str):
        raise ValueError("axis and axis_str need broadcast=1")
    if axis_str and (axis != -1 or axis_str not in list(order)):
        raise ValueError(f"axis_str must be one letter of {order}, and excludes axis")
    axis = order.index(axis_str) if axis_str else axis

    def legacy(a: Tensor, b: Tensor) -> Tensor:
        if b.numel() == 1:
            return b.reshape(())
        start = a.ndim - b.ndim if axis == -1 else axis
        if not 0 <= start <= a.ndim - b.ndim or any(n not in (1, m) for n, m in zip(b.shape, a.shape[start:])):
            raise ValueError(f"shape {tuple(b.shape)} does not match {tuple(a.shape)} at axis {axis}")
        return b.reshape(*b.shape, *[1] * (a.ndim - b.ndim - start))

    return legacy if broadcast else lambda a, b: b


def _define(name: str, function: Align, grad: Any) -> None:
    @define(name, shared=align, grad=grad)
    def kernel(a: Tensor, b: Tensor, *, align: Unparsed) -> Tensor:
        check_same_dtype(a, b)
        return function(a, align(a, b))


def _define_gradient(name: str, function: Callable[..., tuple[Tensor, Tensor]]) -> None:
    @define(f"{name}Gradient", shared=align, outputs=(2, 2))
    def kernel(dy: Tensor, a: Tensor, b: Tensor, y: Tensor | None = None, *, align: Unparsed) -> list[Tensor]:
        if name == "Div" and y is None:  # older nets give the divisor, the output and its gradient
            dy, a, b, y = b, a, dy, a
        aligned = align(a, b)
        da, db = function(dy, a, aligned, y)
        return [da.sum_to_size(a.shape), db.sum_to_size(aligned.shape).reshape(b.shape)]


def _product_gradient(w: Writer) -> None:
    """An operand that was overwritten is recovered as a quotient, which is NaN where the other one is zero."""
    (a, b), y = w.op.input, w.op.output[0]
    if a == y != b:
        a = w.add("Div", [y, b], [f"_{a}_operand"], inherit=True)
    elif b == y != a:
        b = w.add("Div", [y, a], [f"_{b}_operand"])
    else:
        w.input(0)
    w.add("MulGradient", [w.grad(0), a, b], [w.result(0), w.result(1)], inherit=True)


_define("Add", torch.add, "G0 S0 S1 > D0 D1")
_define("Sub", torch.sub, "G0 S0 S1 > D0 D1")
_define("Mul", torch.mul, _product_gradient)
_define("Div", lambda a, b: a.div(b, rounding_mode=None if a.is_floating_point() else "trunc"), "G0 S0 I1 O0 > D0 D1")
_define_gradient("Add", lambda dy, a, b, y: (dy, dy))
_define_gradient("Sub", lambda dy, a, b, y: (dy, -dy))
_define_gradient("Mul", lambda dy, a, b, y: (dy * b, dy * a))
_define_gradient("Div", lambda dy, a, b, y: (dy / b, -dy * y / b))
for _name in ("EQ", "NE", "LT", "LE", "GT", "GE"):
    _define(_name, getattr(torch, _name.lower()), "")
for _name in ("And", "Or", "Xor"):
    _define(_name, getattr(torch, f"logical_{_name.lower()}"), "")
    _define(f"Bitwise{_name}", getattr(torch, f"bitwise_{_name.lower()}"), "")


@define("Pow", shared=align, grad="derive G0 I0 I1 > D0 D1")
def _pow(a: Tensor, b: Tensor | None = None, *, exponent: float | None = None, align: Unparsed) -> Tensor:
    if b is not None and exponent is None:
        return a ** align(a, b)
    if b is not None or exponent is None:
        raise ValueError("give either a second input or the argument exponent")
    return a**exponent


@define("SumReduceLike")
def _sum_reduce_like(
    a: Tensor, b: Tensor, *, broadcast: bool = True, axis: int = -1, axis_str: str = "", order: Order = "NCHW"
) -> Tensor:
    return a.sum_to_size(align(broadcast=True, axis=axis, axis_str=axis_str, order=order)(a, b).shape).reshape(b.shape)


@define("Where", grad="derive G0 I0 I1 I2 > D1 D2")
def _where(condition: Tensor, a: Tensor, b: Tensor, *, broadcast_on_rows: bool = False) -> Tensor:
    check_same_shape(a, b, *([] if broadcast_on_rows else [condition]))
    return torch.where(condition.reshape(-1, *[1] * (a.ndim - 1)) if broadcast_on_rows else condition, a, b)


@define("Conditional")
def _conditional(condition: Tensor, a: Tensor, b: Tensor) -> Tensor:
    return _where(condition, a, b, broadcast_on_rows=True)


def _folded(function: Align) -> Callable[..., Tensor]:
    def kernel(first: Tensor, *rest: Tensor) -> Tensor:
        check_same_shape(first, *rest)
        check_same_dtype(first, *rest)
        return reduce(function, rest, first)

    return kernel


_sum = define("Sum", "SumInt", grad=pass_through)(_folded(torch.add))
define("SumRelu")(lambda first, *rest: _sum(first, *rest).relu())
define("Max", grad="O0 G0 I* > D*")(_folded(torch.maximum))
define("Min", grad="O0 G0 I* > D*")(_folded(torch.minimum))
define("MaxGradient", "MinGradient", outputs=(1, MANY))(lambda y, dy, *xs: [dy * (x == y) for x in xs])
define("Mean", grad="G0 > D*")(lambda first, *rest: _sum(first, *rest) / (1 + len(rest)))


@define("MeanGradient", outputs=(1, MANY))
def _mean_gradient(dy: Tensor, *, outputs: int) -> list[Tensor]:
    return [dy / outputs] * outputs


def _weighted_sum_gradient(w: Writer) -> None:
    count, both = len(w.op.input), w.args.get("grad_on_w")
    inputs = [w.input(index) if both or index % 2 else w.op.input[index] for index in range(count)]
    wanted = [*range(0, count, 2), *(range(1, count, 2) if both else ())]
    w.add("WeightedSumGradient", [w.grad(0), *inputs], list(map(w.result, wanted)), inherit=True)


@define("WeightedSum", grad=_weighted_sum_gradient)
def _weighted_sum(x: Tensor, weight: Tensor, *rest: Tensor, grad_on_w: bool = False, in_place: bool) -> Tensor:
    if len(rest) % 2:
        raise ValueError("the inputs must be pairs of a tensor and its weight")
    check_same_shape(x, *rest[::2])
    factor, factors = weight.item(), [weight.item() for weight in rest[1::2]]
    total = x if in_place and factor == 1 and all(other is not x for other in rest) else x * factor
    for other, factor in zip(rest[::2], factors):
        total.add_(other, alpha=factor)
    return total


@define("WeightedSumGradient", outputs=(1, MANY))
def _weighted_sum_backward(dy: Tensor, *pairs: Tensor, grad_on_w: bool = False) -> list[Tensor]:
    of_weights = [(dy * x).sum().reshape(w.shape) for x, w in zip(pairs[::2], pairs[1::2])] if grad_on_w else []
    return [dy * weight.item() for weight in pairs[1::2]] + of_weights

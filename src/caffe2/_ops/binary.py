"""Elementwise functions of several tensors."""

from collections.abc import Callable
from functools import partial, reduce

from torch import Tensor

from caffe2._base.protos import UniqueNames, make_argument
from caffe2._ops.gradients import Maker, Writer, pass_through
from caffe2._ops.operands import Order, alike, as_rows, check_same_shape
from caffe2._ops.registry import MANY, Given, define, ignored, translate
from caffe2._ops.symbols import V, Value, call, concrete
from mixtape.ops.operands import check_same_dtype

Axis = Given[int | None]
_operands = UniqueNames()


def start(*, broadcast: bool = False, axis: int = -1, axis_str: str = "", order: Order = "NCHW") -> int | None:
    """Choose between NumPy's broadcasting (None) and the legacy one, where ``b`` matches ``a`` from this axis on."""
    if not broadcast and (axis != -1 or axis_str):
        ignored("axis and axis_str need broadcast=1")
        return None
    if axis_str and (axis != -1 or axis_str not in list(order)):
        raise ValueError(f"axis_str must be one letter of {order}, and excludes axis")
    return None if not broadcast else order.index(axis_str) if axis_str else axis


def _aligned(a: Value, b: V, axis: int | None) -> V:
    if axis is None:
        return b
    start = a.ndim - b.ndim if axis == -1 else axis
    if not 0 <= start <= a.ndim - b.ndim or any(n not in (1, m) for n, m in zip(b.shape, a.shape[start:])):
        if b.numel() == 1:
            return b.reshape(())
        raise ValueError(f"shape {tuple(b.shape)} does not match {tuple(a.shape)} at axis {axis}")
    for _ in range(a.ndim - b.ndim - start):
        b = b.unsqueeze(-1)
    return b


def _define(name: str, engine_name: str, grad: str | Maker = "") -> None:
    @translate(name, shared=start, grad=grad, carries=name in ("EQ", "NE"))
    def function(a: Value, b: Value, *, start: Axis) -> Value:
        check_same_dtype(a, b)  # type: ignore[arg-type]
        return call(engine_name, a, _aligned(a, b, start))


def _define_gradient(name: str, function: Callable[..., tuple[Tensor, Tensor]]) -> None:
    @define(f"{name}Gradient", shared=start, outputs=(2, 2))
    def kernel(dy: Tensor, a: Tensor, b: Tensor, y: Tensor | None = None, *, start: Axis) -> list[Tensor]:
        if name == "Div" and y is None:  # older nets give the divisor, the output and its gradient
            dy, a, b, y = b, a, dy, a
        aligned = _aligned(a, b, start)
        da, db = function(dy, a, aligned, y)
        return [da.sum_to_size(a.shape), db.sum_to_size(aligned.shape).reshape(b.shape)]


def _product_gradient(w: Writer) -> None:
    """A Mul that overwrites an operand gets a second output, in which it keeps that."""
    op, y = w.op, w.op.output[0]
    if y in op.input and len(op.output) == 1:
        op.output.append(_operands.claim(f"_{y}_operand"))
        op.arg.append(make_argument("keep_input", list(op.input).index(y)))
    operands = [op.output[1] if name == y else name for name in op.input]
    w.add("MulGradient", [w.grad(0), *operands], [w.result(0), w.result(1)], inherit=True, keep_input=None)


@translate("Mul", shared=start, outputs=(1, 2), grad=_product_gradient)
def _mul(a: Value, b: Value, *, keep_input: int | None = None, start: Axis, outputs: int) -> list[Value]:
    if outputs == 2 and keep_input is None:
        raise ValueError("the number of outputs must be 1, not 2")
    return [call("broadcast_mul", a, _aligned(a, b, start)), b if keep_input else a][:outputs]


_define("Add", "broadcast_add", "G0 S0 S1 > D0 D1")
_define("Sub", "broadcast_sub", "G0 S0 S1 > D0 D1")
_define("Div", "broadcast_div", "G0 S0 I1 O0 > D0 D1")
_define_gradient("Add", lambda dy, a, b, y: (dy, dy))
_define_gradient("Sub", lambda dy, a, b, y: (dy, -dy))
_define_gradient("Mul", lambda dy, a, b, y: (dy * b, dy * a))
_define_gradient("Div", lambda dy, a, b, y: ((dy / b).to(dy.dtype), (-dy * y / b).to(dy.dtype)))
_TESTS = {"EQ": "equal", "NE": "not_equal", "LT": "less", "LE": "less_equal", "GT": "greater", "GE": "greater_equal"}
for _name, _test in _TESTS.items():
    _define(_name, f"_npi_{_test}")
for _name in ("And", "Or", "Xor"):
    _define(_name, f"_npi_logical_{_name.lower()}")
    _define(f"Bitwise{_name}", f"_npi_bitwise_{_name.lower()}")


@translate("Pow", shared=start, derive="G0 I0 I1 > D0 D1")
def _pow(a: Value, b: Value | None = None, *, exponent: float | None = None, start: Axis) -> Value:
    if b is not None and exponent is None:
        return call("_npi_power", a, _aligned(a, b, start))
    if b is not None or exponent is None:
        raise ValueError("give either a second input or the argument exponent")
    return a**exponent


@define("SumReduceLike")
def _sum_reduce_like(
    a: Tensor, b: Tensor, *, broadcast: bool = True, axis: int = -1, axis_str: str = "", order: Order = "NCHW"
) -> Tensor:
    aligned = _aligned(a, b, start(broadcast=True, axis=axis, axis_str=axis_str, order=order))
    return a.sum_to_size(aligned.shape).reshape(b.shape)


@translate("Where", derive="G0 I0 I1 I2 > D1 D2", carries=True)
def _where(condition: Value, a: Value, b: Value, *, broadcast_on_rows: bool = False) -> Value:
    check_same_shape(a, b, *([] if broadcast_on_rows else [condition]))
    return call("_npi_where", as_rows(condition, a) if broadcast_on_rows else condition, a, b)


def _sum(first: Value, *rest: Value) -> Value:
    check_same_shape(first, *rest)
    return call("add_n", first, *rest)


translate("Conditional", grad="", carries=True)(lambda test, a, b: _where(test, a, b, broadcast_on_rows=True))
translate("Sum", "SumInt", grad=pass_through)(_sum)
translate("SumRelu")(lambda first, *rest: call("relu", _sum(first, *rest)))
translate("Max", grad="O0 G0 I* > D*")(lambda x, *rest: reduce(partial(call, "_maximum"), alike(x, *rest), x))
translate("Min", grad="O0 G0 I* > D*")(lambda x, *rest: reduce(partial(call, "_minimum"), alike(x, *rest), x))
translate("Mean", grad="G0 > D*")(lambda first, *rest: _sum(first, *rest) / (1 + len(rest)))


@define("MaxGradient", "MinGradient", outputs=(1, MANY))
def _extreme_gradient(y: Tensor, dy: Tensor, *inputs: Tensor) -> list[Tensor]:
    return [dy.reshape_as(x) * (x == y.reshape_as(x)) for x in inputs]


@translate("MeanGradient", outputs=(1, MANY))
def _mean_gradient(dy: Value, *, outputs: int) -> list[Value]:
    return [dy / outputs] * outputs


def _weighted_sum_gradient(w: Writer) -> None:
    count, both = len(w.op.input), w.args.get("grad_on_w")
    inputs = [w.input(index) if both or index % 2 else w.op.input[index] for index in range(count)]
    wanted = [*range(0, count, 2), *(range(1, count, 2) if both else ())]
    w.add("WeightedSumGradient", [w.grad(0), *inputs], list(map(w.result, wanted)), inherit=True)


@translate("WeightedSum", grad=_weighted_sum_gradient, overwrites={0: 0})
def _weighted_sum(x: Value, weight: Value, *rest: Value, grad_on_w: bool = False, in_place: bool) -> Value:
    if len(rest) % 2:
        raise ValueError("the inputs must be pairs of a tensor and its weight")
    terms = alike(x, *rest[::2])
    if not (in_place and all(isinstance(each, Tensor) and each is not x for each in (weight, *rest))):
        return _sum(*[term * factor.reshape(()) for term, factor in zip((x, *terms), (weight, *rest[1::2]))])
    factor, *factors = (concrete(each).item() for each in (weight, *rest[1::2]))
    total = concrete(x) if factor == 1 else concrete(x).mul_(factor)
    for term, factor in zip(terms, factors):
        total.add_(concrete(term), alpha=factor)
    return total


@define("WeightedSumGradient", outputs=(1, MANY))
def _weighted_sum_backward(dy: Tensor, *pairs: Tensor, grad_on_w: bool = False) -> list[Tensor]:
    terms = [(x, weight, dy.reshape_as(x)) for x, weight in zip(pairs[::2], pairs[1::2])]
    of_weights = [(grad * x).sum().reshape_as(weight) for x, weight, grad in terms if grad_on_w]
    return [grad * weight.item() for _, weight, grad in terms] + of_weights

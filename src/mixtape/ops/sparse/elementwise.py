"""Elementwise operators. The result is sparse where the function keeps zeros."""

from collections.abc import Sequence
from functools import partial, reduce

import torch
from torch import Tensor

from mixtape.core import storage
from mixtape.core.attributes import Attrs
from mixtape.core.gradient import Backward, recomputed
from mixtape.core.registry import Operator, find
from mixtape.core.storage import stype_of
from mixtape.kernels.sparse import pattern
from mixtape.ops import binary, contrib, create, unary
from mixtape.ops.operands import check_same_dtype
from mixtape.ops.sparse.attaching import gradient_of, kernel_of

_KEEP_ZEROS = """
    abs arcsin arcsinh arctan arctanh cbrt ceil degrees expm1 fix floor log1p negative radians relu rint round sign sin
    sinh sqrt square tan tanh trunc _mul_scalar _div_scalar
"""
_MAY_KEEP_ZEROS = """
    _plus_scalar _minus_scalar _equal_scalar _not_equal_scalar _greater_scalar _greater_equal_scalar _lesser_scalar
    _lesser_equal_scalar
"""
_MAY_KEEP_ZEROS += f"{unary.clip.name} {contrib.quadratic.name}"
# The derivative at zero is zero, so the gradient lies where the input stores values.
_FLAT_AT_ZERO = {"abs", "ceil", "fix", "floor", "relu", "rint", "round", "sign", "square", "trunc"}


def _on_values(op: Operator[..., Tensor], data: Tensor, **attrs: object) -> Tensor:
    return pattern.with_values(data, op.kernel(data._values(), **attrs))


def _on_values_if_zeros_stay(op: Operator[..., Tensor], data: Tensor, **attrs: object) -> Tensor:
    if op.kernel(torch.zeros(1, dtype=data.dtype), **attrs).any():
        return op.kernel(data.to_dense(), **attrs)
    return _on_values(op, data, **attrs)


def _unary_gradient(op: Operator[..., Tensor], backward: Backward, attrs: Attrs) -> list[Tensor] | None:
    (grad,), (data,) = backward.grads, backward.inputs
    where = data if op.name in _FLAT_AT_ZERO else grad
    if not where.is_sparse:
        return None
    stored = Backward([pattern.values_at(grad, where)], [pattern.values_at(data, where)], [], [True])
    values = recomputed(partial(op.dense, **vars(attrs)), stored)[0]
    return [] if values is None else [pattern.with_values(where, values)]


for _names, _kernel in ((_KEEP_ZEROS, _on_values), (_MAY_KEEP_ZEROS, _on_values_if_zeros_stay)):
    for _name in _names.split():
        kernel_of(_name)(partial(_kernel, find(_name)))
        gradient_of(_name)(partial(_unary_gradient, find(_name)))


for _name in ("_contrib_round_ste", "_contrib_sign_ste", "_contrib_gradientmultiplier"):
    kernel_of(_name)(partial(_on_values, find(_name)))
    gradient_of(_name)(lambda backward, attrs: [backward.grads[0] * vars(attrs).get("scalar", 1)])


# Their gradient has the storage type of the result's gradient, if the inputs have that too.
_PASS_ON = """
    _copy abs add_n elemwise_add elemwise_sub negative relu sign square
    _div_scalar _minus_scalar _mul_scalar _plus_scalar
"""
for _op in map(find, _PASS_ON.split()):
    _op.gradient_stypes = lambda attrs, stypes, head: stypes if set(stypes) == {head} else []


@create.zeros_like.sparse
def _zeros_like(data: Tensor, *, dtype: torch.dtype | None = None) -> Tensor:
    return storage.zeros(stype_of(data), data.shape, dtype or data.dtype, data.device)


create.zeros_like.sparse_gradient(lambda backward, attrs: [])


def _check_operands(*operands: Tensor) -> None:
    check_same_dtype(*operands)
    if len({operand.shape for operand in operands}) > 1:
        raise ValueError("the shapes must be equal")


def _negated(tensor: Tensor) -> Tensor:
    return pattern.mapped(torch.neg, tensor)


@kernel_of("broadcast_add")
def _broadcast_add(lhs: Tensor, rhs: Tensor) -> Tensor:
    check_same_dtype(lhs, rhs)
    return storage.add(lhs, rhs) if lhs.shape == rhs.shape else lhs.to_dense() + rhs.to_dense()


@kernel_of("elemwise_add")
def _add(lhs: Tensor, rhs: Tensor) -> Tensor:
    _check_operands(lhs, rhs)
    return storage.add(lhs, rhs)


kernel_of("broadcast_sub")(lambda lhs, rhs: _broadcast_add(lhs, _negated(rhs)))
kernel_of("elemwise_sub")(lambda lhs, rhs: _add(lhs, _negated(rhs)))


def _same_shapes(backward: Backward) -> bool:
    return len({operand.shape for operand in backward.inputs}) == 1


@gradient_of("elemwise_add broadcast_add add_n")
def _add_gradient(backward: Backward, attrs: Attrs) -> Sequence[Tensor] | None:
    return [*backward.grads] * len(backward.inputs) if _same_shapes(backward) else None


@gradient_of("elemwise_sub broadcast_sub")
def _subtract_gradient(backward: Backward, attrs: Attrs) -> Sequence[Tensor] | None:
    return [backward.grads[0], _negated(backward.grads[0])] if _same_shapes(backward) else None


@binary.add_n.sparse
def _add_n(*args: Tensor) -> Tensor:
    _check_operands(*args)
    total = reduce(storage.add, args)
    return total if stype_of(total) == "row_sparse" else total.to_dense()


@kernel_of("_maximum")
def _maximum(lhs: Tensor, rhs: Tensor) -> Tensor | None:
    _check_operands(lhs, rhs)
    return pattern.combined(binary.larger, lhs, rhs) if stype_of(lhs) == stype_of(rhs) else None


def _product(lhs: Tensor, rhs: Tensor) -> Tensor:
    if lhs.is_sparse or rhs.is_sparse:
        return pattern.scaled(torch.mul, *((lhs, rhs) if lhs.is_sparse else (rhs, lhs)))
    return lhs * rhs


@kernel_of("elemwise_mul")
def _multiply(lhs: Tensor, rhs: Tensor) -> Tensor | None:
    _check_operands(lhs, rhs)
    return None if {stype_of(lhs), stype_of(rhs)} == {"csr", "row_sparse"} else _product(lhs, rhs)


def _scales_csr(lhs: Tensor, rhs: Tensor) -> bool:
    """Tell whether ``lhs`` is ``csr``, and ``rhs`` is dense and broadcasts to it."""
    check_same_dtype(lhs, rhs)
    fits = rhs.ndim <= 2 and all(size in (1, full) for size, full in zip(rhs.shape[::-1], lhs.shape[::-1]))
    return fits and stype_of(lhs) == "csr" and not rhs.is_sparse


@kernel_of("broadcast_mul")
def _broadcast_multiply(lhs: Tensor, rhs: Tensor) -> Tensor | None:
    if _scales_csr(lhs, rhs):
        return _product(lhs, rhs)
    return _multiply(lhs, rhs) if lhs.is_sparse and lhs.shape == rhs.shape else None


@kernel_of("broadcast_div")
def _broadcast_divide(lhs: Tensor, rhs: Tensor) -> Tensor | None:
    return pattern.scaled(binary.FUNCTIONS["broadcast_div"], lhs, rhs) if _scales_csr(lhs, rhs) else None


def _summed_to(grad: Tensor, like: Tensor) -> Tensor:
    """Undo the broadcasting of ``like``."""
    if grad.shape == like.shape:
        return grad
    if not grad.is_sparse:
        return grad.sum_to_size(like.shape)
    grad, shape = storage.convert(grad, "csr"), (1, 1, *like.shape)[-2:]
    coordinates = tuple(index * (size > 1) for index, size in zip(grad._indices(), shape))
    return like.new_zeros(shape).index_put_(coordinates, grad._values(), accumulate=True).reshape(like.shape)


@gradient_of("elemwise_mul broadcast_mul")
def _multiply_gradient(backward: Backward, attrs: Attrs) -> list[Tensor | None]:
    (grad,), (lhs, rhs) = backward.grads, backward.inputs
    pairs = zip((lhs, rhs), (rhs, lhs), backward.needed)
    return [_summed_to(_product(other, grad), operand) if needed else None for operand, other, needed in pairs]


@gradient_of("broadcast_div")
def _divide_gradient(backward: Backward, attrs: Attrs) -> list[Tensor | None]:
    (grad,), (result,), rhs = backward.grads, backward.outputs, backward.inputs[1]
    return [
        _product(grad, 1 / rhs) if backward.needed[0] else None,
        -_summed_to(_product(result, grad), rhs).to_dense() / rhs if backward.needed[1] else None,
    ]

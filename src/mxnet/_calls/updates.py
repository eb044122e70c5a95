"""The update functions that are more than an operator: they take lists and plain numbers, or write to arrays."""

from collections.abc import Callable, Sequence
from typing import Any

from mixtape.core import dispatch, storage
from mixtape.core.array import wrap
from mixtape.core.errors import MXValueError
from mxnet._calls.operators import call
from mxnet._types import Operand

__all__ = ["reset_arrays"]
CONTRIB: dict[str, Callable[..., object]] = {}
Many = Sequence[Operand]
Rates = Sequence[float]


def reset_arrays(*data: Any, num_arrays: int | None = None, name: str | None = None) -> list[Operand]:
    """Set every array to zero, in place."""
    if num_arrays not in (None, len(data)):
        raise MXValueError(f"reset_arrays: num_arrays is {num_arrays}, but there are {len(data)} arrays")
    for array in data:
        zeros = storage.zeros(array.stype, array.shape, array._tensor.dtype, array._tensor.device)
        dispatch.overwrite(array, wrap(zeros, array._ctx, array._is_numpy))
    return []


def _define(name: str, doc: str) -> Callable[[Callable[..., object]], None]:
    def add(function: Callable[..., object]) -> None:
        function.__name__ = function.__qualname__ = name
        function.__doc__ = doc
        CONTRIB[name] = function

    return add


def _scale(rescale_grad: object, weight: Operand) -> Operand:
    if isinstance(rescale_grad, Operand):
        return rescale_grad
    return call("_full", shape=(1,), value=rescale_grad, ctx=getattr(weight, "_ctx", None))


def _by_weight(*lists: Many) -> list[Operand]:
    return [array for arrays in zip(*lists, strict=True) for array in arrays]


# fmt: off

def _define_scaled(rule: str) -> None:
    @_define(f"{rule}_update", f"A step of {rule}, unless ``rescale_grad``, a number or an array, is 0 or not finite.")
    def _(
        weight: Operand, grad: Operand, mean: Operand, var: Operand, rescale_grad: Operand | float, lr: float,
        eta: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8, wd: float = 0,
        clip_gradient: float = -1, out: Operand | None = None, name: str | None = None, **kwargs: object,
    ) -> Operand:
        return call(
            f"_{rule}_update", weight, grad, mean, var, _scale(rescale_grad, weight),
            lr, beta1, beta2, epsilon, wd, eta, clip_gradient, out=out, name=name, **kwargs,
        )

    @_define(f"mp_{rule}_update", f"``{rule}_update`` on ``weight32``, rounded to the weight's type.")
    def _(
        weight: Operand, grad: Operand, mean: Operand, var: Operand, weight32: Operand, rescale_grad: Operand | float,
        lr: float, eta: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8, wd: float = 0,
        clip_gradient: float = -1, out: Operand | None = None, name: str | None = None, **kwargs: object,
    ) -> Operand:
        return call(
            f"_mp_{rule}_update", weight, grad, mean, var, weight32, _scale(rescale_grad, weight),
            lr, beta1, beta2, epsilon, wd, eta, clip_gradient, out=out, name=name, **kwargs,
        )

    def many(op: str, lists: Sequence[Many], rescale_grad: object, size: int, **kwargs: object) -> Many:
        inputs = *_by_weight(*lists), _scale(rescale_grad, lists[0][0])
        return call(op, *inputs, num_weights=size or len(lists[0]), **kwargs)

    @_define(f"multi_{rule}_update", f"``{rule}_update`` on lists.")
    def _(
        weights: Many, grads: Many, mean: Many, var: Many, rescale_grad: Operand | float, lrs: Rates, wds: Rates,
        etas: Rates, out: Many | None = None, name: str | None = None, size: int = 0, **kwargs: object,
    ) -> Sequence[Operand]:
        kwargs.update(lrs=lrs, wds=wds, etas=etas, out=out, name=name)
        return many(f"_multi_{rule}_update", (weights, grads, mean, var), rescale_grad, size, **kwargs)

    @_define(f"multi_mp_{rule}_update", f"``mp_{rule}_update`` on lists.")
    def _(
        weights: Many, grads: Many, mean: Many, var: Many, weights32: Many, rescale_grad: Operand | float, lrs: Rates,
        wds: Rates, etas: Rates, out: Many | None = None, name: str | None = None, size: int = 0, **kwargs: object,
    ) -> Sequence[Operand]:
        kwargs.update(lrs=lrs, wds=wds, etas=etas, out=out, name=name)
        return many(f"_multi_mp_{rule}_update", (weights, grads, mean, var, weights32), rescale_grad, size, **kwargs)


def _define_layerwise(rule: str) -> None:
    @_define(f"multi_{rule}_update", f"A step of {rule.upper()} on lists.")
    def _(
        weights: Many, grads: Many, mean: Many, var: Many, step_count: Sequence[int], lrs: Rates, wds: Rates,
        out: Many | None = None, num_tensors: int = 0, **kwargs: object,
    ) -> Sequence[Operand]:
        kwargs.update(step_count=step_count, learning_rates=lrs, wds=wds, num_tensors=num_tensors or len(weights))
        return call(f"_multi_{rule}_update", *_by_weight(weights, grads, mean, var), out=out, **kwargs)

    @_define(f"multi_mp_{rule}_update", f"``multi_{rule}_update`` on ``weights32``, rounded to the weights' type.")
    def _(
        weights: Many, grads: Many, mean: Many, var: Many, weights32: Many, step_count: Sequence[int], lrs: Rates,
        wds: Rates, out: Many | None = None, num_tensors: int = 0, **kwargs: object,
    ) -> Sequence[Operand]:
        kwargs.update(step_count=step_count, learning_rates=lrs, wds=wds, num_tensors=num_tensors or len(weights))
        return call(f"_multi_mp_{rule}_update", *_by_weight(weights, grads, mean, var, weights32), out=out, **kwargs)

# fmt: on


_define_scaled("adamw")
_define_scaled("adabelief")
_define_layerwise("lamb")
_define_layerwise("lans")

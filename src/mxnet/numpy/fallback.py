"""The functions that NumPy itself computes, on the arrays' values. They have no gradient and cannot be in a graph."""

from collections.abc import Callable
from typing import Any

import numpy as onp
from torch.utils._pytree import tree_leaves, tree_map

from mixtape.core import dtypes
from mixtape.core.array import Array
from mixtape.core.mode import mode
from mxnet._calls.placement import adopt
from mxnet.numpy._calls import arrays_only, named

_NAMES = """
    allclose apply_along_axis apply_over_axes argpartition array_equal array_equiv choose compress convolve corrcoef
    correlate cov digitize extract frexp gradient histogram2d histogram_bin_edges histogramdd intersect1d isin ix_
    lexsort min_scalar_type nanargmax nanargmin nanmax nanmean nanmedian nanmin nanpercentile nanquantile nanstd nanvar
    packbits partition piecewise poly polyadd polydiv polyfit polyint polymul polysub roots select setdiff1d setxor1d
    spacing trim_zeros union1d unpackbits unwrap vander
"""


# Keywords that NumPy has dropped since MXNet, and what it calls each now, if it had an effect.
_RETIRED: dict[str, dict[str, str]] = {
    "corrcoef": {"bias": "", "ddof": ""},
    **{name: {"interpolation": "method"} for name in ("nanpercentile", "nanquantile")},
    **{name: {"normed": "density"} for name in ("histogram2d", "histogramdd")},
}


def _lent(value: object) -> object:
    if not isinstance(value, Array):
        return value
    values = value._numpy()
    values.flags.writeable = False  # a write would go unseen, or on a GPU be lost
    return values


def through_numpy(function: Callable[..., object], /, *args: object, **kwargs: Any) -> Any:
    """Call a function with NumPy's arrays in the place of ours, and make ours of those that it returns."""
    name, given = getattr(function, "__name__", "the function"), tree_leaves((args, kwargs))
    arrays_only(name, *given)
    out = kwargs.pop("out") if isinstance(kwargs.get("out"), Array) else None
    result = function(*tree_map(_lent, args), **tree_map(_lent, kwargs))
    floats = (x.dtype.kind == "f" for x in tree_leaves(result) if isinstance(x, onp.ndarray | onp.generic))
    if mode.recording and any(floats):
        raise ValueError(f"{name} is computed by NumPy and has no gradient; call it outside autograd.record()")
    if out is not None:
        out[...] = result
        return out
    ctx = next((value._ctx.plain for value in given if isinstance(value, Array)), None)

    def adopted(value: object) -> object:
        fits = isinstance(value, onp.ndarray) and value.dtype.name in dtypes.BY_NAME
        return adopt(dtypes.tensor_from(value), ctx, numpy=True) if fits and not _is_given(value, given) else value

    return tree_map(adopted, result)


def _is_given(value: object, given: list[object]) -> bool:
    return any(value is argument for argument in given)  # NumPy's own ``out``


def forwarded(function: Callable[..., object], name: str) -> Callable[..., Any]:
    """Make a public function of one of NumPy's."""

    def forward(*args: object, **kwargs: object) -> object:
        if kwargs and name in _RETIRED:
            spelled = {_RETIRED[name].get(key, key): value for key, value in kwargs.items()}
            kwargs = {key: value for key, value in spelled.items() if key}
        return through_numpy(function, *args, **kwargs)

    forward.__wrapped__ = function  # type: ignore[attr-defined]
    doc = f"NumPy's ``{name}``, computed by NumPy: it has no gradient and cannot be in a graph."
    return named(forward, name, f"{doc}\n\nThe arguments are those of the installed NumPy, whose help explains them.")


def _in1d(ar1: onp.ndarray, ar2: onp.ndarray, assume_unique: bool = False, invert: bool = False) -> onp.ndarray:
    return onp.isin(ar1, ar2, assume_unique, invert).ravel()


_FUNCTIONS = {name: getattr(onp, name) for name in _NAMES.split()}
_FUNCTIONS |= dict.fromkeys(["trapezoid", "trapz"], vars(onp).get("trapezoid") or vars(onp)["trapz"])  # by version
_FUNCTIONS["in1d"] = _in1d
globals().update({name: forwarded(function, name) for name, function in _FUNCTIONS.items()})
__all__ = list(_FUNCTIONS)

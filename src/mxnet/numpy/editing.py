"""Adding and removing elements."""

from collections.abc import Callable
from typing import Any

import numpy as onp

from mxnet._calls.keywords import renamed
from mxnet._dialect import dialect
from mxnet._types import ArrayLike, Operand
from mxnet.numpy._calls import NpArray, arrays_only, as_number, operands, public, run
from mxnet.numpy.fallback import through_numpy
from mxnet.numpy.shapes import broadcast_to, concatenate


def _places(obj: ArrayLike | slice) -> tuple[str, list[object], dict[str, object]]:
    """Sort an index into the kind of operator, its further inputs, and its attributes."""
    if isinstance(obj, slice):
        return "slice", [], {"start": obj.start, "stop": obj.stop, "step": 1 if obj.step is None else obj.step}
    return ("tensor", [obj], {}) if as_number(obj) is None else ("scalar", [], {"int_ind": obj})


def delete(arr: ArrayLike, obj: ArrayLike | slice, axis: int | None = None) -> NpArray:
    """Drop what is at an index, in a slice or at some indices, along an axis or in the flat array."""
    _, indices, attrs = _places(obj)
    return run("_npi_delete", arr, *indices, **attrs, axis=axis)


def insert(arr: ArrayLike, obj: ArrayLike | slice, values: ArrayLike, axis: int | None = None) -> NpArray:
    """Insert values before an index, or each of a slice or of some indices, along an axis or in the flat array."""
    (kind, indices, attrs), number = _places(obj), as_number(values)
    return run(f"_npi_insert_{kind}", arr, *[values] * (number is None), *indices, **attrs, val=number, axis=axis)


_OWN_MODES = ("constant", "edge", "reflect", "symmetric", "wrap", "maximum", "minimum")


@renamed(array="x")
def pad(
    x: ArrayLike, pad_width: ArrayLike | None = None, mode: str | Callable[..., object] = "constant", **kwargs: Any
) -> NpArray:
    """Pad the edges. NumPy computes it for ``mean``, ``median``, ``linear_ramp``, and options other than one value."""
    widths = onp.asarray(pad_width)
    if widths.dtype.kind not in "iu":
        raise TypeError(f"pad: pad_width must be made of integers, not {pad_width!r}")
    options = {key: value for key, value in kwargs.items() if (key, str(value)) != ("reflect_type", "even")}
    value = as_number(options.pop("constant_values", 0) if mode == "constant" else 0)
    if mode not in _OWN_MODES or options or value is None:
        return through_numpy(onp.pad, x, widths, mode, **kwargs)
    (x,) = operands(x)
    rows = getattr(x, "ndim", len(onp.atleast_2d(widths)))
    pairs = tuple(map(tuple, onp.broadcast_to(widths, (rows, 2)).tolist()))
    constant = {"constant_values" if dialect.npi_graph_names else "constant_value": value}
    return run("_npi_pad", x, pad_width=pairs, mode=mode, **constant)


def fill_diagonal(a: Operand, val: ArrayLike, wrap: bool = False) -> None:
    """Write ``val``, repeated, to the main diagonal. With ``wrap`` that starts anew in a tall matrix."""
    run("_npi_fill_diagonal", a, val=onp.ravel(onp.asarray(val)), wrap=wrap, out=a)


def diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike | None = None, append: ArrayLike | None = None
) -> NpArray:
    """The differences between neighbours along an axis, taken ``n`` times, after values are added at its ends."""
    if prepend is not None or append is not None:
        arrays_only("diff with prepend or append", a)
        parts = operands(*[part for part in (prepend, a, append) if part is not None])
        shape = list(parts[prepend is not None].shape)
        shape[axis] = 1
        a = concatenate([part if part.ndim else broadcast_to(part, shape) for part in parts], axis)
    return run("_npi_diff", a, n=n, axis=axis)


def ediff1d(ary: ArrayLike, to_end: ArrayLike | None = None, to_begin: ArrayLike | None = None) -> NpArray:
    """The differences between neighbours in the flat array, between ``to_begin`` and ``to_end``."""
    ends = {"to_begin": to_begin, "to_end": to_end}
    arrays = {name: end for name, end in ends.items() if end is not None and as_number(end) is None}
    attrs = {f"{name}_arr_given": name in arrays for name in ends}
    attrs |= {f"{name}_scalar": as_number(end) for name, end in ends.items()}
    return run("_npi_ediff1d", ary, *arrays.values(), **attrs)


__all__ = public(globals())

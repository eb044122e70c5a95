"""Rearranging, joining and splitting. Every result is a copy, as in MXNet."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mixtape.core.array import Array
from mixtape.core.errors import MXValueError
from mixtape.core.registry import find
from mixtape.ops.numpy.promotion import axes_of
from mxnet._calls.keywords import renamed
from mxnet._calls.operators import call
from mxnet._dialect import dialect
from mxnet._types import ArrayLike, AxesLike, ShapeLike
from mxnet.numpy._calls import NpArray, Out, arrays_only, named, operands, public, run, several


@renamed(shape="newshape")
def reshape(a: ArrayLike, newshape: ShapeLike, order: str = "C", out: Out = None) -> NpArray:
    """Give the same elements another shape, in which one dimension may be -1. ``npx.reshape``'s codes work too."""
    has_codes = isinstance(newshape, tuple | list) and min(newshape, default=0) < -1
    has_codes |= isinstance(newshape, int) and newshape < -1
    name = "_npx_reshape" if has_codes else "_np_reshape"
    return run(name, a, newshape=newshape, order="C" if order in ("A", "K") else order, out=out)


def ravel(x: ArrayLike, order: str = "C") -> NpArray:
    """The elements as a vector."""
    return reshape(x, -1, order)


def resize(a: ArrayLike, new_shape: ShapeLike) -> NpArray:
    """Fill a new shape with the elements, over and over if they are too few."""
    return run("_npi_resize", a, new_shape=new_shape)


def transpose(a: ArrayLike, axes: Sequence[int] | None = None, out: Out = None) -> NpArray:
    """Reorder the axes; by default, reverse them."""
    return run("_np_transpose", a, axes=axes, out=out)


permute_dims = transpose


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> NpArray:
    """Exchange two axes."""
    return run("_npi_swapaxes", a, dim1=axis1, dim2=axis2)


def moveaxis(a: ArrayLike, source: ShapeLike, destination: ShapeLike) -> NpArray:
    """Move axes to new positions, and keep the others in order."""
    return run("_np_moveaxis", a, source=source, destination=destination)


def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> NpArray:
    """Move an axis to just before the one at ``start``."""
    return run("_npi_rollaxis", a, axis=axis, start=start)


def expand_dims(a: Any, axis: ShapeLike) -> NpArray:
    """Insert dimensions of 1, which the result has at ``axis``.

    Example:
        >>> mx.np.expand_dims(mx.np.ones((2, 3)), 1).shape
        (2, 1, 3)
    """
    if not isinstance(axis, Sequence):
        return run("_npi_expand_dims", a, axis=axis)
    for position in sorted(axes_of(axis, ndim(a) + len(axis))):
        a = expand_dims(a, position)
    return a


def squeeze(a: ArrayLike, axis: AxesLike = None, out: Out = None) -> NpArray:
    """Drop dimensions of 1: all of them, or those given.

    Example:
        >>> mx.np.squeeze(mx.np.ones((1, 3, 1)), axis=2).shape
        (1, 3)
    """
    return run("_np_squeeze", a, axis=axis, out=out)


def _at_least(ndim: int) -> Callable[..., Any]:
    def lift(*arys: ArrayLike) -> Any:
        results = [run(f"_np_atleast_{ndim}d", array) for array in arys]
        return results[0] if len(results) == 1 else results

    return named(lift, f"atleast_{ndim}d", f"Add dimensions of 1 to each array until it has {ndim}.")


atleast_1d, atleast_2d, atleast_3d = map(_at_least, (1, 2, 3))


def broadcast_to(array: ArrayLike, shape: ShapeLike) -> NpArray:
    """Repeat an array to a shape."""
    return run("_npi_broadcast_to", array, shape=shape)


def flip(m: ArrayLike, axis: AxesLike = None, out: Out = None) -> NpArray:
    """Reverse the order along some axes; by default, along all."""
    return call("_npi_flip", *operands(m), axis=axis, out=out)


def flipud(m: ArrayLike) -> NpArray:
    """Reverse the order of the rows."""
    return flip(m, 0)


def fliplr(m: ArrayLike) -> NpArray:
    """Reverse the order of the columns."""
    return flip(m, 1)


def roll(a: ArrayLike, shift: ShapeLike, axis: AxesLike = None) -> NpArray:
    """Shift elements along axes, or through the flat array. Those that leave at one end enter at the other."""
    return run("_np_roll", a, shift=shift, axis=axis)


def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> NpArray:
    """Turn by ``k`` right angles, from the first of ``axes`` towards the second."""
    return run("_npi_rot90", m, k=k, axes=axes)


def tile(A: ArrayLike, reps: ShapeLike) -> NpArray:
    """Repeat the whole array along each axis."""
    return run("_npi_tile", A, reps=reps)


def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> NpArray:
    """Repeat each element, along an axis or in the flat array: all equally often, or each by its own count."""
    if isinstance(repeats, int) and repeats >= 0 and getattr(a, "ndim", None) != 0 and not dialect.npi_graph_names:
        return run("_np_repeat", a, repeats=repeats, axis=axis)  # all that MXNet 1.9 has
    return run("_npi_repeats", a, repeats=_listed(repeats), axis=axis)


def _listed(numbers: Any) -> Any:
    return numbers.tolist() if hasattr(numbers, "tolist") else numbers


def _by_diagonal(name: str) -> Callable[..., NpArray]:
    def function(m: ArrayLike, k: int = 0, out: Out = None) -> NpArray:
        return run(f"_npi_{name}", m, k=k, out=out)

    return renamed(array="m", v="m")(named(function, name, find(f"_npi_{name}").doc))


diag, diagflat, tril, triu = map(_by_diagonal, ("diag", "diagflat", "tril", "triu"))


def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1, out: Out = None) -> NpArray:
    """A diagonal of the plane of two axes, as the last axis."""
    return run("_np_diagonal", a, offset=offset, axis1=axis1, axis2=axis2, out=out)


def concatenate(seq: Iterable[ArrayLike], axis: int | None = 0, out: Out = None) -> NpArray:
    """Join arrays along an axis. With None they are flattened first.

    Their other axes must agree.

    Example:
        >>> mx.np.concatenate([mx.np.ones((2, 3)), mx.np.ones((2, 4))], axis=1).shape
        (2, 7)
    """
    arrays = [ravel(array) for array in seq] if axis is None else seq
    return run("_npi_concatenate", *arrays, out=out, **{"dim" if dialect.npi_graph_names else "axis": axis or 0})


concat = concatenate


def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> NpArray:
    """``concatenate([arr, values], axis)``."""
    return concatenate(operands(arr, values), axis)


def stack(arrays: Iterable[ArrayLike], axis: int = 0, out: Out = None) -> NpArray:
    """Join arrays of one shape along a new axis."""
    return run("_npi_stack", *arrays, axis=axis, out=out)


def _stacker(name: str) -> Callable[..., NpArray]:
    def join(arrays: Iterable[ArrayLike], out: Out = None) -> NpArray:
        return run(f"_npi_{name}", *arrays, out=out)

    return renamed(tup="arrays")(named(join, name, find(f"_npi_{name}").doc))


vstack, hstack, dstack, column_stack = map(_stacker, ("vstack", "hstack", "dstack", "column_stack"))
row_stack = vstack


def _split(name: str, ary: ArrayLike, indices_or_sections: ShapeLike, axis: int) -> list[NpArray]:
    given = sorted(indices_or_sections) if isinstance(indices_or_sections, set) else _listed(indices_or_sections)
    # MXNet 1.9 has no operator of array_split's own.
    by_indices, by_count = ("_npi_split", "_split_v2") if name == "array_split" else (f"_npi_{name}",) * 2
    if isinstance(given, Sequence):
        return several(run(by_indices, ary, indices=(0, *given), axis=axis))
    if given < 1:
        raise ValueError(f"{name}: the number of sections must be positive, not {given}")
    return several(run(by_count, ary, indices=(), sections=given, axis=axis))


def split(ary: ArrayLike, indices_or_sections: ShapeLike, axis: int = 0) -> list[NpArray]:
    """Split into a number of equal parts, or before each of some indices."""
    return _split("split", ary, indices_or_sections, axis)


def array_split(ary: ArrayLike, indices_or_sections: ShapeLike, axis: int = 0) -> list[NpArray]:
    """Like ``split``, but if the parts cannot be equal, the first ones are longer."""
    return _split("array_split", ary, indices_or_sections, axis)


def _splitter(name: str, operator: str, axis: int) -> Callable[..., list[NpArray]]:
    def function(ary: ArrayLike, indices_or_sections: ShapeLike) -> list[NpArray]:
        if axis == 0 and isinstance(ary, Array) and ary._tensor.ndim < 2:
            raise MXValueError(f"{name} needs at least 2 dimensions")
        return _split(operator, ary, indices_or_sections, axis)

    return named(function, name, f"``split`` along axis {axis}.")


vsplit, hsplit, dsplit = map(_splitter, ("vsplit", "hsplit", "dsplit"), ("split", "hsplit", "dsplit"), range(3))


def shape(a: ArrayLike) -> tuple[int, ...]:
    """The size of each dimension."""
    arrays_only("shape", a)
    return operands(a)[0].shape


def ndim(a: ArrayLike) -> int:
    """The number of dimensions."""
    return len(shape(a))


def size(a: ArrayLike, axis: int | None = None) -> int:
    """The number of elements, in all or along an axis."""
    return operands(a)[0].size if axis is None else shape(a)[axis]


__all__ = public(globals())

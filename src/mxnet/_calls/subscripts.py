"""``x[key]`` and ``x[key] = value`` for arrays of both kinds."""

import itertools
import operator
from typing import Any, SupportsIndex

import numpy as np
import torch

from mixtape.core import dispatch, dtypes
from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.errors import SubscriptError
from mixtape.core.locks import writing
from mixtape.core.mode import mode
from mixtape.ops.identity import cast
from mixtape.ops.subscript import INPUT, Key, Part, assign_in_place, subscript, subscript_assign
from mxnet._calls.placement import adopt
from mxnet._types import Operand


def _bound(value: Array | SupportsIndex | None) -> int | None:
    return None if value is None else int(value._read()) if isinstance(value, Array) else operator.index(value)


def split_key(key: object, ctx: Context | None = None) -> tuple[Key, list[Any]]:
    """Separate a subscript into its constant parts and its index arrays. Lists become arrays on ``ctx``."""
    parts: list[Part] = []
    indices = []
    for part in key if isinstance(key, tuple) else (key,):
        if isinstance(part, slice):
            parts.append(slice(_bound(part.start), _bound(part.stop), _bound(part.step)))
        elif part is None or part is ...:
            parts.append(part)
        elif isinstance(part, int | np.integer) and not isinstance(part, bool):
            parts.append(int(part))
        elif isinstance(part, Operand):
            parts.append(INPUT)
            indices.append(part)
        elif isinstance(part, list | tuple | range | np.ndarray | bool | np.bool_):
            parts.append(INPUT)
            indices.append(adopt(dtypes.tensor_from(part), ctx))
        else:
            raise SubscriptError(
                f"cannot index with a {type(part).__name__}; use integers, slices, None, ... or arrays"
            )
    return Key(parts), indices


def _with_masks(array: Array, key: Key, indices: list[Array], writes: bool) -> list[Array]:
    """Make a boolean of each comparison that fits the axes it indexes. As positions, it would mean rows 0 and 1."""
    if not any(index._is_mask for index in indices):
        return indices
    masks = [index._is_mask and bool(((index._tensor == 0) | (index._tensor == 1)).all()) for index in indices]
    spans = iter([x._tensor.ndim if mask or x._tensor.dtype is torch.bool else 1 for x, mask in zip(indices, masks)])
    widths = [next(spans) if part == INPUT else int(part is not None and part is not ...) for part in key]
    skipped = array._tensor.ndim - sum(widths)
    starts = itertools.accumulate([skipped if part is ... else width for part, width in zip(key, widths)], initial=0)
    axes = [start for start, part in zip(starts, key) if part == INPUT]
    result: list[Array] = []
    for index, is_mask, axis in zip(indices, masks, axes):
        shape = tuple(index._tensor.shape)
        is_mask = is_mask and index._tensor.dtype is not torch.bool
        fits = shape == array._tensor.shape[axis : axis + len(shape)]
        # Reading by a comparison's ones and zeros also serves to look a value up in a table of two.
        if is_mask and (not fits if writes else fits and shape == (2,)):
            raise SubscriptError(
                f"a comparison of shape {shape} could be meant as a mask or as positions in an array of shape "
                f"{tuple(array._tensor.shape)}; say which with astype('bool') or astype('int32')"
            )
        result += dispatch.invoke(cast, [index], {"dtype": torch.bool}, False) if is_mask and fits else [index]
    return result


def get(array: Array, subscripts: object) -> Any:
    """Return ``array[subscripts]``, which shares the array's memory if it is a contiguous part of it."""
    key, indices = split_key(subscripts, array._ctx.plain)
    attrs = {"key": key, "legacy": not array._is_numpy}
    if indices:
        indices = _with_masks(array, key, indices, writes=False)
        return dispatch.invoke(subscript, [array, *indices], attrs, array._is_numpy)[0]
    return dispatch.view(subscript, array, attrs, array._is_numpy)


def _as_value(array: Array, value: object) -> Array:
    if isinstance(value, Array):
        return value.tostype("default") if value._tensor.is_sparse else value  # type: ignore[attr-defined]
    dtype = array._tensor.dtype
    if isinstance(value, int | float):
        return adopt(dtypes.constant(value, dtype), array._ctx.plain)
    if not isinstance(value, np.ndarray | np.generic | list | tuple | range):
        raise TypeError(f"cannot assign a {type(value).__name__} to an array")
    return adopt(dtypes.tensor_from(value, dtype), array._ctx.plain)


def assign(array: Array, subscripts: object, value: object) -> None:
    """Do ``array[subscripts] = value``."""
    key, indices = split_key(subscripts, array._ctx.plain)
    if not (array._tensor.ndim or array._is_numpy) and key == (slice(None),):
        key = Key()  # ``x[:] = value`` fills any NDArray
    indices, source = _with_masks(array, key, indices, writes=True), _as_value(array, value)
    if mode.observed:
        dispatch.check_writable(array)
        changed = dispatch.invoke(subscript_assign, [array, source, *indices], {"key": key}, array._is_numpy)[0]
        dispatch.overwrite(array, changed)
        return
    tensors: list[torch.Tensor] = [operand._tensor for operand in (array, source, *indices)]
    try:
        with writing:
            assign_in_place(tensors[0], tensors[1], key, tuple(tensors[2:]))
    except (RuntimeError, IndexError) as error:
        cause = error if isinstance(error, IndexError) else ValueError(f"the value does not fit [{key}]: {error}")
        raise dispatch.explain(subscript_assign, tensors, {"key": key}, cause) from error

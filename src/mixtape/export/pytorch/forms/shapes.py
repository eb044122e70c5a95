"""Reshaping, moving axes, broadcasting, joining and padding."""

from collections.abc import Sequence

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.helpers import helper, tensors
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, F, attribute, torch
from mixtape.export.pytorch.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.ops import unlisted

_COPY, _REST, _MERGE, _SPLIT, _DROP = "copy", "rest", "merge", "split", "drop"
_CODES = {0: _COPY, -2: _REST, -3: _MERGE, -4: _SPLIT}
_NUMPY_CODES = {-2: _COPY, -3: _DROP, -4: _REST, -5: _MERGE, -6: _SPLIT}


def one_or_all(axes: Sequence[int]) -> int | Shape:
    """Write a single axis without its brackets."""
    return axes[0] if len(axes) == 1 else tuple(axes)


def _as_method(x: Value, codes: list[int | str]) -> Expr | None:
    """Recognize a reshape that only merges or splits axes."""
    at = next((at for at, code in enumerate(codes) if code != _COPY), len(codes))
    rest, taken = codes[at + 1 :], {_MERGE: 2, _SPLIT: 1}.get(str(codes[at])) if at < len(codes) else None
    if at and codes[at:] == [-1] and (x.known_rank or 0) > at:
        return x if x.known_rank == at + 1 and not x.is_loose else x.flatten(at)
    parts, rest = (rest[:2], rest[2:]) if taken == 1 else ([], rest)
    if taken and (rest == [_REST] or rest == [_COPY] * ((x.known_rank or -9) - at - taken)) and (x.known_rank or rest):
        return x.unflatten(at, tuple(parts)) if parts else x.flatten(at, at + 1)
    return None


def _reshaped(a: Site, x: Value, shape: Shape, meanings: dict[int, str]) -> Expr:
    if x.stored and tuple(x.stored.tensor.shape) == shape:
        return x
    codes: list[int | str] = [meanings.get(code, code) for code in (shape[::-1] if a.reverse else shape)]
    if not a.reverse and (short := _as_method(x, codes)):
        return short
    sizes: list[object] = []
    at, pending = 0, iter(codes)

    def size(axis: int) -> int | Expr:
        return (x.stored.tensor if x.stored else x).shape[-1 - axis if a.reverse else axis]

    for code in pending:
        if code == _REST:
            sizes += a.dims(x, 0, -at or None)[::-1] if a.reverse else a.dims(x, at)
        elif code == _MERGE:
            sizes.append(size(at) * size(at + 1))
            at += 1
        elif code == _SPLIT:
            parts = int(next(pending)), int(next(pending))
            sizes += [size(at) // max(parts) if part == -1 and codes.count(-1) > 1 else part for part in parts]
        elif code != _DROP:
            sizes.append(size(at) if code == _COPY else code)
        at += 1
    return x.reshape(*(sizes[::-1] if a.reverse else sizes) or [()])


@translates("Reshape")
def _reshape(a: Site, x: Value) -> Expr:
    old = tuple(0 if a.keep_highest and axis == 0 else size or -1 for axis, size in enumerate(a.target_shape))
    return _reshaped(a, x, a.shape or old, _CODES)


@translates("_np_reshape", "_npx_reshape")
def _numpy_reshape(a: Site, x: Value) -> Expr:
    a.only(order="C")
    return _reshaped(a, x, a.newshape, _NUMPY_CODES) if "reverse" in a.attrs else x.reshape(*a.newshape or [()])


@translates("reshape_like")
def _reshape_like(a: Site, x: Value, other: Value) -> Expr:
    if all(a.attrs[f"{side}_{end}"] is None for side in ("lhs", "rhs") for end in ("begin", "end")):
        return x.reshape(other.outline.shape)
    begin, end, _ = slice(a.lhs_begin, a.lhs_end).indices(x.rank)
    return x.reshape(*a.dims(x, 0, begin), *a.dims(other.outline, a.rhs_begin or 0, a.rhs_end), *a.dims(x, end))


def _swapped(a: Site, x: Value, *axes: int) -> Expr:
    if set(axes) != {0, 1}:
        return x.transpose(*axes) if axes[0] != axes[1] else x
    a.result.swapped = x
    return x.swapped or x.transpose(0, 1)


@translates("transpose", "_np_transpose")
def _transpose(a: Site, x: Value) -> Expr:
    axes = [axis % len(a.axes) for axis in a.axes] if a.axes else range(x.rank)[::-1]
    moved = [axis for at, axis in enumerate(axes) if at != axis]
    return x if not moved else _swapped(a, x, *sorted(moved)) if len(moved) == 2 else x.permute(*axes)


@translates("squeeze", "_np_squeeze")
def _squeeze(a: Site, x: Value) -> Expr:
    axes = (a.axis,) if isinstance(a.axis, int) else a.axis
    if axes is None or x.known_rank == 0:
        return torch.atleast_1d(x.squeeze()) if a.op.name == "squeeze" else x.squeeze()
    if a.op.name == "squeeze" and len(axes) == x.known_rank:
        return x.reshape(1)
    result: Expr = x
    for axis in sorted((axis % x.rank for axis in axes), reverse=True) if len(axes) > 1 else axes:
        result = result.squeeze(axis)
    return result


@translates("_npi_rollaxis")
def _rollaxis(a: Site, x: Value) -> Expr:
    axis, start = a.axis % x.rank, a.start if a.start >= 0 else a.start + x.rank
    return x.movedim(axis, start - (axis < start))


def _expanded(a: Site, x: Value, sizes: Sequence[object]) -> Expr:
    a.result.is_zero = x.is_zero
    return x.expand(*sizes or [()])


def _along(a: Site, x: Value, axes: Shape, sizes: Sequence[object]) -> Expr:
    wanted = {axis % x.rank: size for axis, size in zip(axes, sizes)}
    return _expanded(a, x, [wanted.get(axis, -1) for axis in range(x.rank)])


@translates("broadcast_like")
def _broadcast_like(a: Site, x: Value, other: Value) -> Expr:
    if a.lhs_axes is None and a.rhs_axes is None:
        return x.expand_as(other.outline)
    return _along(a, x, a.lhs_axes or (), [other.outline.shape[axis] for axis in a.rhs_axes or ()])


translates("broadcast_to")(lambda a, x: _expanded(a, x, [size or -1 for size in a.shape]))
translates("_npi_broadcast_to")(lambda a, x: _expanded(a, x, [-1 if size == -2 else size for size in a.shape]))
translates("broadcast_axis")(lambda a, x: _along(a, x, a.axis, a.size))
translates("Flatten")(lambda a, x: x.reshape(-1, 1) if x.known_rank in (0, 1) else x.flatten(1))
translates("SwapAxis")(lambda a, x: _swapped(a, x, a.dim1, a.dim2))
translates("expand_dims")(lambda a, x: x.unsqueeze(a.axis))
translates("_np_moveaxis")(lambda a, x: x.movedim(one_or_all(a.source), one_or_all(a.destination)))
translates("repeat")(lambda a, x: x.repeat_interleave(a.repeats, dim=a.axis))
translates("reverse")(lambda a, x: x.flip(one_or_all(a.axis)))
translates("_npi_flip")(lambda a, x: x.flip(tuple(range(x.rank)) if a.axis is None else a.axis))
translates("_npi_rot90")(lambda a, x: x.rot90(a.k, a.axes))
translates("depth_to_space")(lambda a, x: helper(tensors.depth_to_space)(x, a.block_size))
translates("space_to_depth")(lambda a, x: helper(tensors.space_to_depth)(x, a.block_size))
translates("diag")(lambda a, x: x.diag(a.k) if x.rank == 1 else x.diagonal(a.k, a.axis1, a.axis2))
translates("_np_diag")(lambda a, x: x.diag(a.k))
translates("_np_diagflat")(lambda a, x: x.diagflat(a.k))
translates("_np_diagonal")(lambda a, x: x.diagonal(a.offset, a.axis1, a.axis2))
translates("_npi_diff")(lambda a, x: x.diff(a.n, a.axis))
translates("shape_array")(lambda a, x: helper(tensors.shape_of)(x))
translates("size_array")(lambda a, x: helper(tensors.shape_of)(x.flatten()))
translates(unlisted.reshape_by)(lambda a, x, sizes: helper(tensors.reshape_by)(x, sizes))


@translates("tile")
def _tile(a: Site, x: Value) -> Expr:
    if len(a.reps) != x.known_rank:
        return x.tile(a.reps)
    return x.repeat(*a.reps) if set(a.reps) - {1} else x


@translates("_np_atleast_1d", "_np_atleast_2d", "_np_atleast_3d")
def _at_least(a: Site, *xs: Value) -> Sequence[Expr]:
    return [attribute(torch, a.op.name.removeprefix("_np_"))(x) for x in xs]


@translates("_npi_tril", "_npi_triu")
def _triangle(a: Site, x: Value) -> Expr:
    return attribute(x.expand(x.shape[0], -1) if x.known_rank == 1 else x, a.op.name[-4:])(a.k)


@translates("_np_roll")
def _roll(a: Site, x: Value) -> Expr:
    if a.axis is None:
        return x.roll(sum(a.shift))
    count = max(len(a.shift), len(a.axis))
    return x.roll(one_or_all(a.shift * (count // len(a.shift))), one_or_all(a.axis * (count // len(a.axis))))


@translates("_npi_repeats")
def _repeats(a: Site, x: Value) -> Expr:
    counts = a.repeats[0] if len(a.repeats) == 1 else torch.tensor(list(a.repeats), device=x.device)
    return x.repeat_interleave(counts, dim=a.axis if x.known_rank else None)


def _padding(pairs: Sequence[Sequence[int]]) -> Shape:
    """List the widths as PyTorch does: from the last axis, and without the first ones that have none."""
    first = next((axis for axis, pair in enumerate(pairs) if any(pair)), len(pairs))
    return tuple(width for pair in reversed(pairs[first:]) for width in pair)


@translates("Pad")
def _pad(a: Site, x: Value) -> Expr:
    pairs = list(zip(a.pad_width[::2], a.pad_width[1::2]))
    if a.mode == "constant":
        return F.pad(x, _padding(pairs), value=a.number(a.constant_value, x.kind) or None) if any(a.pad_width) else x
    widths = tuple(width for pair in reversed(pairs[2:]) for width in pair)
    return F.pad(x, widths, mode="replicate" if a.mode == "edge" else a.mode)


@translates("_npi_pad")
def _numpy_pad(a: Site, x: Value) -> Expr:
    widths = _padding(a.pad_width * x.rank if len(a.pad_width) == 1 else a.pad_width)
    if a.mode == "constant" or not widths:
        value = a.constant_value if a.constant_values is None else a.constant_values
        return F.pad(x, widths, value=a.number(value, x.kind) or None) if widths else x
    mode, dims = {"edge": "replicate", "reflect": "reflect", "wrap": "circular"}.get(a.mode), len(widths) // 2
    shape = a.scope.shapes.get(a.node.inputs[0]) or ()
    if (
        mode is None
        or dims > 3
        or any(max(widths[2 * at : 2 * at + 2]) >= n for at, n in enumerate(shape[: -dims - 1 : -1]))
    ):
        raise Unsupported(f"mode={a.mode!r} and these widths")
    if x.rank - dims in (1, 2):
        return F.pad(x, widths, mode=mode)
    padded = a.let(F.pad(x.reshape(-1, *a.dims(x, x.rank - dims)), widths, mode=mode), x.kind, dims + 1)
    return padded.reshape(*a.dims(x, 0, x.rank - dims), *a.dims(padded, 1))


@translates("Concat", "_rnn_param_concat", "_npi_concatenate")
def _concatenate(a: Site, *xs: Value) -> Expr:
    axis = a.dim if "axis" not in a.attrs or (a.axis is not None and a.dim is not None) else a.axis
    if axis is None:
        return torch.cat([x.flatten() for x in a.alike(*xs)])
    return torch.cat(a.alike(*xs), axis) if len(xs) > 1 else xs[0]


@translates("_npi_vstack", "_npi_hstack", "_npi_dstack", "_npi_column_stack")
def _stack_along(a: Site, *xs: Value) -> Expr:
    return attribute(torch, a.op.name.removeprefix("_npi_"))(a.alike(*xs))


translates("stack", "_npi_stack")(lambda a, *xs: torch.stack(a.alike(*xs), a.axis))


@translates("SliceChannel")
def _equal_parts(a: Site, x: Value) -> Sequence[Expr]:
    if a.num_outputs == 1:
        return [x.squeeze(a.axis) if a.squeeze_axis else x]
    return a.unpack(x.unbind(a.axis) if a.squeeze_axis else x.chunk(a.num_outputs, a.axis))


@translates("_split_v2", "_npi_split", "_npi_array_split", "_npi_hsplit", "_npi_dsplit")
def _split(a: Site, x: Value) -> Sequence[Expr]:
    axis = min(1, x.rank - 1) if a.op.name == "_npi_hsplit" else a.axis
    if a.sections or not a.indices[0]:
        parts = x.tensor_split(a.sections or a.indices[1:] or 1, axis)
    else:
        parts = x.tensor_split(a.indices, axis)[1:]
    if not a.squeeze_axis:
        return a.unpack(parts)
    parts = a.let(parts)
    return [parts[at].squeeze(axis) for at in range(len(a.results))]

"""Operators that rearrange, join, split, repeat or fill."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import torch

from mixtape.core.attributes import Shape
from mixtape.export.onnx.builder import Size, Value, op, product
from mixtape.export.onnx.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import Entry

_CODES = {0: "copy", -2: "rest", -3: "merge", -4: "split"}
_NUMPY_CODES = {-2: "copy", -3: "drop", -4: "rest", -5: "merge", -6: "split"}


def _reshape(x: Value, codes: Shape, meanings: Mapping[int, str], reverse: bool) -> Value:
    step = -1 if reverse else 1
    axes, pending = list(range(x.ndim))[::step], iter(codes[::step])
    sizes: list[Size] = []
    for code in pending:
        meaning = meanings.get(code)
        count = len(axes) if meaning == "rest" else 2 if meaning == "merge" else 1
        taken, axes = axes[:count], axes[count:]
        if meaning == "split":
            parts = next(pending), next(pending)
            sizes += [x.size(taken[0]) // max(parts) if part == -1 else part for part in parts]
        elif meaning == "merge":
            sizes.append(product([x.size(axis) for axis in taken]))
        elif meaning != "drop":
            sizes += [x.size(axis) for axis in taken] if meaning else [code]
    return x.reshape(*sizes[::step])


@translates("Reshape")
def _reshape_by_codes(a: Site, x: Value) -> Value:
    old = [0 if a.keep_highest and not axis else size or -1 for axis, size in enumerate(a.target_shape)]
    codes = a.shape or tuple(old)
    if codes and min(codes) >= -1 and not a.reverse:
        return op("Reshape", x, codes)  # which reads 0 and -1 as MXNet does
    return _reshape(x, codes, _CODES, a.reverse)


@translates("_np_reshape", "_npx_reshape")
def _reshape_numpy(a: Site, x: Value) -> Value:
    a.only(order="C")
    return _reshape(x, a.newshape, _NUMPY_CODES, a.attrs.get("reverse", False))


@translates("reshape_like")
def _reshape_like(a: Site, x: Value, like: Value) -> Value:
    begin, end, _ = slice(a.lhs_begin, a.lhs_end).indices(x.ndim)
    sizes = x.sizes()
    return x.reshape(*sizes[:begin], *like.sizes()[a.rhs_begin : a.rhs_end], *sizes[end:])


@translates("transpose", "_np_transpose", "SwapAxis", "_np_moveaxis")
def _reorder(a: Site, x: Value) -> Value:
    """Ask the kernel where each axis goes, with an input whose sizes number its axes."""
    return x.permute(*call_node(a.node, [torch.zeros(()).expand(tuple(range(x.ndim)))])[0].shape)


def listed(axis: int | Shape | None, ndim: int) -> list[int]:
    """Count axes from the front. None is all of them."""
    axes = range(ndim) if axis is None else (axis,) if isinstance(axis, int) else axis
    return [each % ndim for each in axes] if ndim else []


@translates("squeeze", "_np_squeeze")
def _squeeze(a: Site, x: Value) -> Value:
    axes = [axis for axis in listed(a.axis, x.ndim) if a.axis is not None or x.example[axis] == 1]
    free = [axis for axis, size in enumerate(x.shape or ()) if size < 0]
    if a.axis is None and set(free) & set(axes):
        raise Unsupported("no axis, where a free dimension is 1 in the example")
    return a.at_least_one(x.squeeze(*axes), x.ndim - len(axes))


@translates("tile")
def _tile(a: Site, x: Value) -> Value:
    return op("Tile", x.unsqueeze(*range(len(a.reps) - x.ndim)), (1,) * (x.ndim - len(a.reps)) + a.reps)


@translates("repeat", "_npi_repeats")
def _repeat(a: Site, x: Value) -> Value:
    repeats = (a.repeats,) if isinstance(a.repeats, int) else a.repeats
    flat = a.axis is None or not x.ndim
    source, axis = (x.reshape(-1), 0) if flat else (x, a.axis % x.ndim)
    if len(repeats) != 1:
        return op("Gather", source, [at for at, count in enumerate(repeats) for _ in range(count)], axis=axis)
    sizes = [source.size(0)] if flat else x.sizes()
    copies = source.unsqueeze(axis + 1).expand(repeats[0], *[1] * (len(sizes) - axis - 1))
    return copies.reshape(*sizes[:axis], sizes[axis] * repeats[0], *sizes[axis + 1 :])


@translates("reverse", "_npi_flip")
def _flip(a: Site, x: Value) -> Value:
    for axis in listed(a.axis, x.ndim):
        x = x.cut(axis, None, None, -1)
    return x


def _broadcast(x: Value, axes: Shape, sizes: Sequence[Size]) -> Value:
    wanted = dict(zip(listed(axes, x.ndim), sizes))
    return x.expand(*[wanted.get(axis, 1) for axis in range(x.ndim)])


@translates("broadcast_like")
def _broadcast_like(a: Site, x: Value, like: Value) -> Value:
    if a.lhs_axes is None and a.rhs_axes is None:
        return x.expand(op("Shape", like))
    return _broadcast(x, a.lhs_axes or (), [like.size(axis) for axis in a.rhs_axes or ()])


@translates("Concat", "_rnn_param_concat", "_npi_concatenate")
def _concat(a: Site, *xs: Value) -> Value:
    axis = a.dim if a.dim is not None and a.attrs.get("axis", 0) is not None else a.attrs.get("axis")
    parts = [(x.reshape(-1) if axis is None else x).to(a.result.dtype) for x in xs]
    return op("Concat", *parts, axis=axis or 0)


@translates("stack", "_npi_stack")
def _stack(a: Site, *xs: Value) -> Value:
    return op("Concat", *[x.to(a.result.dtype).unsqueeze(a.axis) for x in xs], axis=a.axis)


@translates("_npi_vstack", "_npi_hstack")
def _stack_up(a: Site, *xs: Value) -> Value:
    """Join along an axis, after giving each input at least ``ndim`` dimensions."""
    ndim, axis = (2, 0) if a.op.name == "_npi_vstack" else (1, int(xs[0].ndim > 1))
    return op("Concat", *[x.to(a.result.dtype).unsqueeze(*range(ndim - x.ndim)) for x in xs], axis=axis)


@translates("SliceChannel", "_split_v2", "_npi_split", "_npi_array_split", "_npi_dsplit", "_npi_hsplit")
def _split(a: Site, x: Value) -> list[Value]:
    axis = min(1, x.ndim - 1) if a.op.name == "_npi_hsplit" else a.axis
    if count := a.attrs.get("num_outputs") or a.sections:
        # The first parts are longer by one, where ONNX by itself would shorten only the last.
        whole = x.size(axis)
        totals = [whole + extra for extra in reversed(range(count))]
        sizes = [total // count if isinstance(total, int) else op("Div", total, count) for total in totals]
        parts = a.builder.many("Split", [x, sizes], [x.dtype] * count, axis=axis)
    else:
        parts = [x.cut(axis, begin, end) for begin, end in pairwise((*a.indices, None))]
    return [part.squeeze(axis) for part in parts] if a.squeeze_axis else parts


@translates("Pad")
def _pad(a: Site, x: Value) -> Value:
    return op("Pad", x, a.pad_width[::2] + a.pad_width[1::2], a.constant_value, mode=a.mode)


@translates("_npi_pad")
def _pad_numpy(a: Site, x: Value) -> Value:
    if a.mode not in ("constant", "edge", "reflect", "wrap"):
        raise Unsupported(f"mode={a.mode!r}")
    before, after = zip(*a.pad_width * (x.ndim // len(a.pad_width)))
    if a.mode == "reflect" and any(max(pair) >= size for *pair, size in zip(before, after, x.example)):
        raise Unsupported("a reflection wider than its axis")
    fill = a.constant_value if a.constant_values is None else a.constant_values
    return op("Pad", x, before + after, fill, mode=a.mode)


@translates("_np_roll")
def _roll(a: Site, x: Value) -> Value:
    result, axes = (x.reshape(-1), (0,)) if a.axis is None else (x, a.axis)
    count = max(len(a.shift), len(axes))
    for shift, axis in zip(a.shift * (count // len(a.shift)), axes * (count // len(axes))):
        size = a.builder.vector([result.size(axis)])
        result = op("Gather", result, op("Mod", a.builder.count(size) - shift, size), axis=axis)
    return result.reshape_as(x) if a.axis is None else result


@translates("_zeros", "_ones", "_full", "_npi_zeros", "_npi_ones")
def _fill(a: Site) -> Value:
    sizes = a.shape if a.shape and min(a.shape) > 0 else a.scope.sizes_of(Entry(a.node))
    return a.builder.full(sizes, a.attrs.get("value", int("ones" in a.op.name)), a.dtype)


@translates("zeros_like", "ones_like", "_npi_full_like")
def _fill_like(a: Site, x: Value) -> Value:
    return a.builder.full([op("Shape", x)], a.attrs.get("fill_value", int("ones" in a.op.name)), a.result.dtype)


@translates("_contrib_arange_like")
def _arange_like(a: Site, x: Value) -> Value:
    sizes = x.sizes() if a.axis is None else [x.size(a.axis)]
    counts = a.builder.count(product(sizes)) // a.repeat
    if (a.start, a.step) != (0, 1):
        counts = (counts.to(torch.float64) if x.dtype.is_floating_point else counts) * a.step + a.start
    return counts.reshape(*sizes)


@translates("_npi_tril", "_npi_triu")
def _triangle(a: Site, x: Value) -> Value:
    if x.ndim < 2:
        raise Unsupported("a vector")
    return op("Trilu", x, a.builder.number(a.k, torch.int64), upper=int(a.op.name == "_npi_triu"))


translates("Flatten")(lambda a, x: op("Flatten", x, axis=min(x.ndim, 1)))
translates("expand_dims")(lambda a, x: x.unsqueeze(a.axis))
translates("broadcast_to")(lambda a, x: x.expand(*[max(size, 1) for size in a.shape]))
translates("_npi_broadcast_to")(lambda a, x: x.expand(*[1 if size < 0 else size for size in a.shape]))
translates("broadcast_axis")(lambda a, x: _broadcast(x, a.axis, a.size))
translates("depth_to_space")(lambda a, x: op("DepthToSpace", x, blocksize=a.block_size))
translates("space_to_depth")(lambda a, x: op("SpaceToDepth", x, blocksize=a.block_size))
translates("shape_array")(lambda a, x: op("Shape", x))
translates("size_array")(lambda a, x: op("Size", x).unsqueeze(0))

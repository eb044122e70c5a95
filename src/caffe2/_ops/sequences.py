"""Sequences of unequal length: packing them into one tensor, padding, masking, reversing and decoding them."""

from collections import defaultdict
from dataclasses import KW_ONLY, dataclass
from math import inf, prod
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.gradients import Writer
from caffe2._ops.operands import as_rows, shaped_like
from caffe2._ops.ragged import checked_lengths, filled, longest, places
from caffe2._ops.registry import Given, define, translate
from caffe2._ops.symbols import Value, call, concrete, fixed_shape
from mixtape.ops.operands import normalize_axis


def _present(lengths: Tensor, width: int) -> Tensor:
    return torch.arange(width, device=lengths.device) < checked_lengths(lengths)[:, None]


def _pack_gradient(w: Writer) -> None:
    w.follow("UnpackSegments I0 G0 > D1", pad_cut="max_length" in w.args or None)


@define("PackSegments", outputs=(1, 2), grad=_pack_gradient, sized_by=[0], carries=True)
def _pack(
    lengths: Tensor, x: Tensor, *, max_length: int = -1, pad_minf: bool = False, return_presence_mask: bool = False
) -> list[Tensor]:
    """Make (segments, ``max_length`` or the longest, ...), padded with zeros or minus infinity, and its mask."""
    width, (segments, positions) = longest(lengths) if max_length < 0 else max_length, places(lengths, len(x))
    kept, padding = positions < width, -inf if pad_minf and x.is_floating_point() else 0
    packed = filled(x, len(lengths), width, value=padding).index_put_((segments[kept], positions[kept]), x[kept])
    return [packed, _present(lengths, width)]


@define("UnpackSegments", grad="PackSegments I0 G0 > D1", sized_by=[0], carries=True)
def _unpack(lengths: Tensor, x: Tensor, *, max_length: int = -1, pad_cut: bool = False) -> Tensor:
    """Undo PackSegments. ``pad_cut`` is ours, for its gradient: rows that ``max_length`` cut come back as zeros."""
    if (
        x.ndim < 2
        or len(x) != len(lengths)
        or (x.shape[1] != max_length if max_length >= 0 else x.shape[1] < longest(lengths))
    ):
        raise ValueError("the input must have a row for each segment, of max_length or at least as long as the longest")
    rows = x[_present(lengths, x.shape[1])]
    return filled(rows, int(lengths.sum())).index_put_((places(lengths)[1] < x.shape[1],), rows) if pad_cut else rows


@define("PackRNNSequence", grad="UnpackRNNSequence G0 I1 > D0", sized_by=[1])
def _pack_steps(x: Tensor, lengths: Tensor) -> Tensor:
    """Make (steps, sequences, ...), padded with zeros."""
    return _pack(lengths, x)[0].transpose(0, 1).contiguous()


@define("UnpackRNNSequence", grad="PackRNNSequence G0 I1 > D0", sized_by=[1])
def _unpack_steps(x: Tensor, lengths: Tensor) -> Tensor:
    """Undo PackRNNSequence."""
    return _unpack(lengths, x.transpose(0, 1))


@define("ReversePackedSegs", grad="ReversePackedSegs G0 I1 > D0")
def _reverse(x: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each sequence of (steps, sequences, width) within its length."""
    if x.ndim != 3 or len(lengths) != x.shape[1] or longest(lengths) > len(x):
        raise ValueError("the input must be (steps, sequences, width), with a length of at most its steps for each")
    steps = torch.arange(len(x), device=x.device)[:, None]
    sources = torch.where(steps < lengths, checked_lengths(lengths) - 1 - steps, steps)
    return x.gather(0, sources[..., None].expand_as(x))


@define("VariableLengthSequencePadding")
def _zero_tails(x: Tensor, lengths: Tensor) -> Tensor:
    """Zero each sequence of (steps, sequences, width) past its length."""
    return x.masked_fill(~_present(lengths, len(x)).T[..., None], 0)


_MASKED = {"upper": torch.lt, "lower": torch.gt, "upperdiag": torch.le, "lowerdiag": torch.ge}  # by row and column


def _mask_gradient(w: Writer) -> None:
    w.follow("SequenceMask G0 I1 > D0", grad=1)


@translate("SequenceMask", grad=_mask_gradient)
def _sequence_mask(
    x: Value,
    limits: Value | None = None,
    *,
    mode: Literal["sequence", "window", "upper", "lower", "upperdiag", "lowerdiag"],
    axis: int = 1,
    radius: int = 10,
    fill_val: float = -inf,
    grad: bool = False,
    batch: int | None = None,
    repeat_from_axis: int | None = None,
    device: torch.device,
) -> Value:
    """Put ``fill_val``, or for ``grad`` zero, past each row's length, outside its window, or in a triangle.

    Columns start at ``axis``, and end before ``repeat_from_axis``. The axes up to ``batch`` hold several such matrices.
    """
    shape = concrete(x, "a size that may vary").shape if -1 in fixed_shape(x) else x.shape
    first, axis = 0 if batch is None else normalize_axis(batch, x.ndim) + 1, normalize_axis(axis, x.ndim)
    last = x.ndim if repeat_from_axis is None or mode != "sequence" else normalize_axis(repeat_from_axis, x.ndim)
    if first > axis:
        raise ValueError("batch must come before axis")
    sizes = [prod(shape[start:end]) for start, end in ((0, first), (first, axis), (axis, last), (last, x.ndim))]
    columns = torch.arange(sizes[2], device=device)[:, None]
    if limits is not None and limits.numel() > sizes[1]:
        limits = call("slice_axis", limits.flatten(), axis=0, begin=0, end=sizes[1])
    if mode in _MASKED:
        mask: Value = _MASKED[mode](torch.arange(sizes[1], device=device)[:, None, None], columns)
    elif limits is None or limits.numel() < sizes[1]:
        raise ValueError(f"mode {mode!r} needs a second input, with a number for each of the {sizes[1]} rows")
    elif mode == "sequence":
        mask = call("_npi_less_equal", limits.reshape((-1, 1, 1)), columns.to(limits.dtype))
    else:
        mask = (concrete(limits).reshape(-1, 1, 1) - columns).abs() > radius
    return shaped_like(call("_npi_where_lscalar", mask, x.reshape(sizes), scalar=0 if grad else fill_val), x)


@dataclass
class _Widths:
    """How many rows of padding stand before each sequence, and after it if that differs."""

    _: KW_ONLY
    padding_width: int = 1
    end_padding_width: int = -1

    def __post_init__(self) -> None:
        self.start, self.end = self.padding_width, self.end_padding_width
        self.end = self.start if self.end < 0 else self.end
        if self.start < 0:
            raise ValueError("padding_width cannot be negative")

    def margins(self, lengths: Tensor, total: int | None = None) -> tuple[Tensor, Tensor]:
        """Mark the rows of padded sequences that stand before them, and those after."""
        if bool((lengths < self.start + self.end).any()):
            raise ValueError("a sequence is shorter than its padding")
        segments, positions = places(lengths, total)
        return positions < self.start, positions >= lengths[segments] - self.end


Widths = Given[_Widths]


def _lengths_or_all(x: Tensor, lengths: Tensor | None) -> Tensor:
    return torch.tensor([len(x)], dtype=torch.int32, device=x.device) if lengths is None else lengths


def _padding_gradient(w: Writer) -> None:
    if len(w.op.input) > 1 and len(w.op.output) < 2:
        raise ValueError(f"the gradient of {w.op.type} needs its second output, the new lengths")
    w.follow(f"{'Remove' if w.op.type == 'AddPadding' else 'Add'}Padding G0 {'O1' * (len(w.op.input) > 1)} > D0")
    if len(w.op.input) > 2:
        w.follow("GatherPadding G0 O1 > D2 D3")


@define("AddPadding", outputs=(1, 2), shared=_Widths, grad=_padding_gradient, sized_by=[1])
def _add_padding(
    x: Tensor, lengths: Tensor | None = None, start: Tensor | None = None, end: Tensor | None = None, *, widths: Widths
) -> list[Tensor]:
    """Put copies of the row ``start`` before each sequence, and of ``end`` after it; by default, zeros."""
    lengths = _lengths_or_all(x, lengths)
    padded = checked_lengths(lengths, len(x)) + widths.start + widths.end
    before, after = widths.margins(padded)
    y = filled(x, len(before)).index_put_((~(before | after),), x)
    if start is not None:
        y[before], y[after] = (row.reshape(x.shape[1:]) for row in (start, start if end is None else end))
    return [y, padded.to(lengths.dtype)]


@define("RemovePadding", outputs=(1, 2), shared=_Widths, grad=_padding_gradient, sized_by=[1])
def _remove_padding(x: Tensor, lengths: Tensor | None = None, *, widths: Widths) -> list[Tensor]:
    """Undo AddPadding."""
    before, after = widths.margins(lengths := _lengths_or_all(x, lengths), len(x))
    return [x[~(before | after)], lengths - widths.start - widths.end]


@define("GatherPadding", outputs=(1, 2), shared=_Widths, sized_by=[1])
def _gather_padding(x: Tensor, lengths: Tensor | None = None, *, widths: Widths, outputs: int) -> list[Tensor]:
    """Add up the rows of padding; with two outputs, those before and after the sequences apart."""
    before, after = widths.margins(_lengths_or_all(x, lengths), len(x))
    return [x[rows].sum(0).to(x.dtype) for rows in ((before, after) if outputs == 2 else (before | after,))]


def _steps(scores: Tensor, lengths: Tensor | None) -> list[Tensor]:
    if scores.ndim != 3 or (
        lengths is not None and (len(lengths) != scores.shape[1] or longest(lengths) > len(scores))
    ):
        raise ValueError("the input must be (steps, sequences, classes), with a length of at most its steps for each")
    return [x if lengths is None else x[: int(lengths[at])] for at, x in enumerate(scores.unbind(1))]


def _joined(paths: list[list[int]], like: Tensor) -> list[Tensor]:
    columns = list(map(len, paths)), [label for path in paths for label in path]
    return [like.new_tensor(column, dtype=torch.int32) for column in columns]


@define("CTCGreedyDecoder", outputs=(2, 2), grad="", sized_by=[0, 1])
def _greedy_decode(scores: Tensor, lengths: Tensor | None = None, *, merge_repeated: bool = True) -> list[Tensor]:
    """Give the lengths and the labels of the best class at each step, without the blank, which is 0."""
    best = [x.argmax(1).unique_consecutive() if merge_repeated else x.argmax(1) for x in _steps(scores, lengths)]
    return _joined([path[path != 0].tolist() for path in best], scores)


Prefix = tuple[int, ...]


def _beam(steps: list[list[float]], width: int, threshold: float) -> list[tuple[Prefix, float]]:
    """Search the prefixes, each with the chances of its paths that end in a blank and in a label."""
    chances: dict[Prefix, list[float]] = {(): [1.0, 0.0]}
    beam: list[Prefix] = [()]
    for step in steps:
        before, chances = chances, defaultdict(lambda: [0.0, 0.0])
        likely = [label for label, p in enumerate(step) if p > threshold] or range(len(step))
        for prefix, label in ((prefix, label) for prefix in beam for label in likely):
            (blank, labelled), p, longer = before[prefix], step[label], (*prefix, label)
            if not label:
                chances[prefix][0] += p * (blank + labelled)
                continue
            repeats = prefix[-1:] == (label,)
            chances[longer][1] += p * (blank if repeats else blank + labelled)
            if repeats:
                chances[prefix][1] += p * labelled
            if longer not in beam and longer in before:  # it fell out of the beam, and comes back
                chances[longer][0] += step[0] * sum(before[longer])
                chances[longer][1] += p * before[longer][1]
        beam = sorted(sorted(chances), key=lambda prefix: -sum(chances[prefix]))[:width]
    return [(prefix, sum(chances[prefix])) for prefix in beam]


@define("CTCBeamSearchDecoder", outputs=(2, 3), grad="", sized_by=[0, 1])
def _beam_decode(
    chances: Tensor,
    lengths: Tensor | None = None,
    *,
    beam_width: int = 10,
    prune_threshold: float = 0.001,
    num_candidates: int = 1,
) -> list[Tensor]:
    """Give the lengths, labels and chances of each sequence's likeliest ``num_candidates`` readings."""
    beams = [_beam(x.tolist(), beam_width, prune_threshold) for x in _steps(chances, lengths)]
    found = [each for beam in beams for each in [*beam, *[((), 0.0)] * num_candidates][:num_candidates]]
    return [*_joined([list(path) for path, _ in found], chances), chances.new_tensor([p for _, p in found])]


@define("ViterbiPath", grad="")
def _viterbi(scores: Tensor, transitions: Tensor) -> Tensor:
    """Give the labels with the best total of ``scores``, by step and label, and ``transitions``, from and to."""
    best, sources = scores[0], []
    for step in scores[1:]:
        best, source = (best[:, None] + transitions).max(0)
        best = best + step
        sources.append(source)
    path = [best.argmax()]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return torch.stack(path[::-1]).int()


@define("SwapBestPath", grad="")
def _swap_best(scores: Tensor, path: Tensor) -> Tensor:
    """Exchange each row's greatest score with that of its label on the path."""
    (peaks, at), path = scores.max(1, keepdim=True), as_rows(path.long(), scores)
    return scores.scatter(1, at, scores.gather(1, path)).scatter_(1, path, peaks)

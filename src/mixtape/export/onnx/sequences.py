"""The fused RNN, sequences of different lengths, and attention."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate

import torch

from mixtape.export.onnx.builder import Value, op, where
from mixtape.export.onnx.elementwise import sqrt
from mixtape.export.onnx.indexing import positions
from mixtape.export.onnx.writer import Site, translates
from mixtape.kernels.recurrence.layers import PARTS
from mixtape.ops import rnn

# ONNX's operator, and its order of the gates.
_CELLS = {
    "rnn_relu": ("RNN", (0,)),
    "rnn_tanh": ("RNN", (0,)),
    "lstm": ("LSTM", (0, 3, 1, 2)),
    "gru": ("GRU", (1, 0, 2)),
}


def _stepped_lstm(
    a: Site, x: Value, weights: Mapping[str, Value], states: Sequence[Value], lengths: Value | None, side: int
) -> list[Value]:
    """One direction as a Scan, since ONNX's LSTM neither projects nor clips its states. Returns those too."""

    def step(state: Value, memory: Value, driven: Value, valid: Value | None = None) -> list[Value]:
        gates = op("Gemm", state, weights["h2h_weight"], driven, transB=1)
        admit, keep, new, show = a.builder.many("Split", [gates, [a.state_size] * 4], [x.dtype] * 4, axis=1)
        held = op("Sigmoid", keep) * memory + op("Sigmoid", admit) * op("Tanh", new)
        if (low := a.lstm_state_clip_min) is not None:
            held = where(op("IsNaN", held), low, held) if a.lstm_state_clip_nan else held
            held = op("Clip", held, low, a.lstm_state_clip_max)
        shown = op("Sigmoid", show) * op("Tanh", held)
        shown = op("Gemm", shown, weights["h2r_weight"], transB=1) if a.projection_size else shown
        if valid is None:
            return [shown, held, shown]
        return [where(valid, shown, state), where(valid, held, memory), where(valid, shown, 0)]

    scanned = [op("MatMul", x, weights["i2h_weight"].permute(1, 0)) + (weights["i2h_bias"] + weights["h2h_bias"])]
    if lengths:
        scanned.append((a.builder.count(x.size(0)).unsqueeze(1) < lengths.to(torch.int64)).unsqueeze(2))
    given = [*[each.cut(0, side, side + 1).squeeze(0) for each in states], *scanned]
    body = a.builder.nested([each.dtype for each in given], step)
    directions = {"scan_input_directions": [side] * len(scanned), "scan_output_directions": [side]}
    *finals, steps = a.builder.many("Scan", given, [x.dtype] * 3, body=body, num_scan_inputs=len(scanned), **directions)
    return [steps, *finals]


@translates("RNN")
def _rnn(
    a: Site, x: Value, flat: Value, state: Value, cell: Value | None = None, lengths: Value | None = None
) -> list[Value]:
    (kind, gates), sides, hidden = _CELLS[a.mode], "lr"[: 1 + a.bidirectional], a.state_size
    pieces = rnn.layout(a.mode, a.num_layers, x.example[2], hidden, a.bidirectional, a.projection_size)
    starts = dict(zip(pieces, accumulate(map(math.prod, pieces.values()), initial=0)))

    def piece(name: str) -> Value:
        begin, end = starts[name], starts[name] + math.prod(pieces[name])
        if flat.tensor is not None:
            return a.builder.constant(flat.tensor[begin:end].reshape(pieces[name]))
        return flat.cut(0, begin, end).reshape(*pieces[name])

    def packed(layer: int, *parts: str) -> Value:
        names = [f"{side}{layer}_{part}" for side in sides for part in parts]
        rest = pieces[names[0]][1:]
        size = hidden * math.prod(rest)
        spans = [(starts[name] + gate * size, starts[name] + (gate + 1) * size) for name in names for gate in gates]
        if flat.tensor is not None:
            return a.builder.constant(torch.cat([flat.tensor[i:j] for i, j in spans]).reshape(len(sides), -1, *rest))
        return op("Concat", *[flat.cut(0, *span) for span in spans], axis=0).reshape(len(sides), -1, *rest)

    settings: dict[str, object] = {"hidden_size": hidden}
    settings["direction"] = "bidirectional" if a.bidirectional else "forward"
    settings["linear_before_reset"] = 1 if a.mode == "gru" else None
    settings["activations"] = ["Relu"] * len(sides) if a.mode == "rnn_relu" else None
    states, finals = [state, cell] if cell else [state], []
    lengths = lengths and lengths.to(torch.int32)
    for layer in range(a.num_layers):
        first = [each.cut(0, layer * len(sides), (layer + 1) * len(sides)) for each in states]
        if a.projection_size or a.lstm_state_clip_min is not None:
            cells = [{part: piece(n) for part in PARTS if (n := f"{side}{layer}_{part}") in pieces} for side in sides]
            outputs, *ends = zip(*[_stepped_lstm(a, x, each, first, lengths, at) for at, each in enumerate(cells)])
            x = op("Concat", *outputs, axis=2)
            finals.append([op("Concat", *[side.unsqueeze(0) for side in each], axis=0) for each in ends])
            continue
        weights = packed(layer, "i2h_weight"), packed(layer, "h2h_weight"), packed(layer, "i2h_bias", "h2h_bias")
        steps, *last = a.builder.many(kind, [x, *weights, lengths, *first], [x.dtype] * (1 + len(states)), **settings)
        x = op("Reshape", steps.permute(0, 2, 1, 3), [0, 0, -1])
        if lengths:  # an empty sequence keeps its first state
            last = [where(lengths.unsqueeze(1) > 0, new, old) for new, old in zip(last, first)]
        finals.append(last)
    return [x, *[op("Concat", *column, axis=0) for column in zip(*finals) if a.state_outputs]]


def _along(vector: Value, axis: int, x: Value) -> Value:
    return vector.to(torch.int64).unsqueeze(*[each for each in range(x.ndim) if each != axis])


def _steps(a: Site, x: Value) -> Value:
    return _along(a.builder.count(x.size(a.axis)), a.axis, x)


@translates("SequenceMask")
def _sequence_mask(a: Site, x: Value, lengths: Value | None = None) -> Value:
    return where(_steps(a, x) < _along(lengths, 1 - a.axis, x), x, a.value) if lengths else x


@translates("SequenceLast")
def _sequence_last(a: Site, x: Value, lengths: Value | None = None) -> Value:
    if lengths is None:
        return x.cut(a.axis, -1, None).squeeze(a.axis)
    steps = positions(_along(lengths, 1 - a.axis, x) - 1, x.size(a.axis))
    sizes = [1 if axis == a.axis else size for axis, size in enumerate(x.sizes())]
    return op("GatherElements", x, steps.expand(*sizes), axis=a.axis).squeeze(a.axis)


@translates("SequenceReverse")
def _sequence_reverse(a: Site, x: Value, lengths: Value | None = None) -> Value:
    if lengths is None:
        return x.cut(a.axis, None, None, -1)
    steps, ends = _steps(a, x), op("Min", _along(lengths, 1 - a.axis, x), x.size(a.axis))
    return op("GatherElements", x, where(steps < ends, ends - 1 - steps, steps).expand(*x.sizes()), axis=a.axis)


def _head_part(a: Site, projections: Value, part: int, parts: int) -> Value:
    """Take (batch * heads, length, width) from (length, batch, heads * parts * width)."""
    width = projections.size(2) // (a.heads * parts)
    return op("Reshape", projections, [0, -1, parts, width]).cut(2, part, part + 1).squeeze(2).permute(1, 0, 2)


@translates("_contrib_interleaved_matmul_selfatt_qk", "_contrib_interleaved_matmul_encdec_qk")
def _scores(a: Site, x: Value, keys_values: Value | None = None) -> Value:
    queries = _head_part(a, x, 0, 1 if keys_values else 3)
    keys = _head_part(a, keys_values, 0, 2) if keys_values else _head_part(a, x, 1, 3)
    return op("MatMul", queries / sqrt(op("Shape", queries, start=2).to(queries.dtype)), keys.permute(0, 2, 1))


@translates("_contrib_interleaved_matmul_selfatt_valatt", "_contrib_interleaved_matmul_encdec_valatt")
def _attended(a: Site, projections: Value, attention: Value) -> Value:
    parts = 3 if "selfatt" in a.op.name else 2
    mixed = op("MatMul", attention, _head_part(a, projections, parts - 1, parts))
    return op("Reshape", mixed.permute(1, 0, 2), [0, -1, projections.size(2) // parts])

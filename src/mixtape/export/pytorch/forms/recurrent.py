"""Recurrent layers, and batches of sequences."""

from collections.abc import Sequence

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.helpers import helper, sequences
from mixtape.export.pytorch.members import Stored, Value
from mixtape.export.pytorch.text.expressions import Expr, attribute, literal, nn
from mixtape.export.pytorch.text.statements import Statement
from mixtape.export.pytorch.writer import Site, short, translates
from mixtape.export.translation import Unsupported
from mixtape.graph.ir import Entry
from mixtape.ops import rnn

# A cell's parts, in PyTorch's order and with its names.
_PARTS = {"i2h_weight": "weight_ih", "h2h_weight": "weight_hh", "i2h_bias": "bias_ih", "h2h_bias": "bias_hh"}
_PARTS["h2r_weight"] = "weight_hr"


def _pieces(a: Site, flat: Value) -> dict[str, Shape]:
    shape = a.scope.shapes.get(a.node.inputs[1])
    size = shape[0] if shape else sum(x.stored.tensor.numel() for x in _joined(a) if x.stored)
    if size < 1:
        raise Unsupported("parameters of unknown size")
    settings = a.state_size, a.bidirectional, a.projection_size
    return rnn.layout(a.mode, a.num_layers, rnn.input_size(size, a.mode, a.num_layers, *settings), *settings)


def _joined(a: Site) -> list[Value]:
    """Find the weights that were flattened and joined into the parameters, as Gluon's layers do."""
    source = a.node.inputs[1].node
    parts = [entry.node for entry in source.inputs] if source.op and "concat" in source.op.name.lower() else []
    if not all(part.has("reshapes_to") for part in parts):
        return []
    return [a.scope.values[part.inputs[0]] for part in parts]


def _first_weight(a: Site) -> Entry:
    entry = a.node.inputs[1]
    while entry.node.inputs:
        entry = entry.node.inputs[0]
    return entry


def _layer(a: Site, flat: Value, pieces: dict[str, Shape], batch_first: bool) -> Expr | None:
    held: Sequence[Stored | None] = [x.stored for x in _joined(a)]
    if flat.stored and flat.is_movable:
        held = [Stored(part.clone(), flat.stored.sources) for part in rnn.unpack(flat.stored.tensor, pieces).values()]
    if [stored and tuple(stored.tensor.shape) for stored in held] != list(pieces.values()):
        return None
    roles = {}
    for name, stored in zip(pieces, held):
        cell, _, part = name.partition("_")
        roles[f"{_PARTS[part]}_l{cell[1:]}{'_reverse' * (cell[0] == 'r')}"] = stored
    made = attribute(nn, a.mode.partition("_")[0].upper())(
        pieces["l0_i2h_weight"][1],
        a.state_size,
        num_layers=a.num_layers if a.num_layers > 1 else None,
        nonlinearity="relu" if a.mode == "rnn_relu" else None,
        batch_first=batch_first or None,
        dropout=short(a.p) if a.p and a.num_layers > 1 else None,
        bidirectional=a.bidirectional or None,
        proj_size=a.projection_size or None,
    )
    return None if a.projection_size and a.projection_size >= a.state_size else a.layer(made, **roles)


@translates("RNN")
def _rnn(
    a: Site, x: Value, flat: Value, state: Value, memory: Value | None = None, lengths: Value | None = None
) -> Sequence[Expr]:
    a.only(lstm_state_clip_nan=False)
    states, pieces = [state] if memory is None else [state, memory], _pieces(a, flat)
    clip = None if a.lstm_state_clip_min is None else (a.lstm_state_clip_min, a.lstm_state_clip_max)
    is_plain = lengths is None and clip is None
    # A layer that several calls share may get time first in another.
    batch_first = is_plain and x.swapped is not None and a.writer.uses[_first_weight(a)] == 1
    layer, results = _layer(a, flat, pieces, batch_first), [*a.results, Value(""), Value("")][: 1 + len(states)]
    for result, hint in zip(results[1:], ("hidden", "memory")):
        result.hint = f"{a.result.hint}_{hint}"
    if layer and is_plain:
        given = [] if all(each.is_zero for each in states) else [each.contiguous() for each in states]
        call = helper(sequences.recur)(
            layer, x.swapped if batch_first else x, *([tuple(given)] if len(given) > 1 else given)
        )
        output = Value(a.result.hint, a.result.kind, 3) if batch_first else a.result
        last = tuple(results[1:]) if memory is not None and a.state_outputs else results[1]
        a.writer.body.append(Statement(call, literal((output, last)), starts=True))
        a.result.swapped = output if batch_first else None
        return [output.transpose(0, 1) if batch_first else output, *results[1:]]
    cells = dict.fromkeys(name.partition("_")[0] for name in pieces)
    shapes = [[pieces[name] for part in _PARTS if (name := f"{cell}_{part}") in pieces] for cell in cells]
    call = helper(sequences.rnn)(
        a.mode,
        x,
        states,
        layer.all_weights if layer else a.let(helper(sequences.rnn_weights)(flat, shapes)),
        directions=2 if a.bidirectional else None,
        **{"p": short(a.p)} if a.p else {},
        training=a.training,
        lengths=lengths,
        clip=clip,
    )
    a.writer.body.append(Statement(call, literal(tuple(results)), starts=True))
    return results


@translates("SequenceMask")
def _mask(a: Site, x: Value, lengths: Value | None = None) -> Expr:
    if lengths is None:
        return x
    return helper(sequences.sequence_mask)(x, lengths, a.axis, value=a.number(a.value, x.kind) or None)


@translates("SequenceLast")
def _last(a: Site, x: Value, lengths: Value | None = None) -> Expr:
    if lengths is None:
        return x[:, -1] if a.axis else x[-1]
    return helper(sequences.sequence_last)(x, lengths, a.axis)


@translates("SequenceReverse")
def _reverse(a: Site, x: Value, lengths: Value | None = None) -> Expr:
    return x.flip(a.axis) if lengths is None else helper(sequences.sequence_reverse)(x, lengths, a.axis)


@translates("CTCLoss")
def _ctc_loss(a: Site, x: Value, labels: Value, steps: Value | None = None, lengths: Value | None = None) -> Expr:
    return helper(sequences.ctc_loss)(
        x, labels, blank_last=a.blank_label == "last" or None, steps=steps, lengths=lengths
    )

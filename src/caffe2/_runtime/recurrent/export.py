"""A RecurrentNetwork as a function of blobs, for a net that is converted: a ``foreach``, or on tensors, a loop."""

from collections.abc import Callable, Sequence

import torch

from caffe2._base.protos import arguments
from caffe2._ops.symbols import Builder, Symbol, UnknownType, Value, call
from caffe2._runtime.recurrent.wiring import Wiring
from caffe2.proto.caffe2_pb2 import OperatorDef
from mixtape.core.errors import MXValueError
from mixtape.graph.ir import Node, next_serial
from mixtape.graph.subgraph import cut_out
from mixtape.ops.control import FOREACH

# Takes a row of each sequence and the states, which keep an axis for the step, and gives the next states.
Step = Callable[[Sequence[Value], Sequence[Value]], list[Value]]


def _first(state: Value, sequence: Value) -> Value:
    """Give a state its axes for the step and the batch. A vector serves the whole batch."""
    if state.ndim == 1:
        return call("broadcast_like", state.reshape((1, 1, -1)), sequence, lhs_axes=(1,), rhs_axes=(1,))
    return state.unsqueeze(0) if state.ndim == 2 else state


def _loop(step: Step, sequences: Sequence[Value], states: Sequence[Value]) -> list[Value]:
    """Return all the steps of each state, and then the last of each."""
    steps = []
    for at in range(len(sequences[0])):
        rows = [call("slice_axis", x, axis=0, begin=at, end=at + 1).squeeze(0) for x in sequences]
        steps.append(states := step(rows, states))
    return [*[call("Concat", *column, dim=0) for column in zip(*steps)], *states]


def _foreach(
    builder: Builder, name: str, step: Step, sequences: Sequence[Value], states: Sequence[Value]
) -> list[Value]:
    """``_loop``, as one node."""
    data, first = ([builder.symbol(x) for x in part] for part in (sequences, states))
    rows = [builder.input(f"row{at}", x.dtype, x.shape[1:], _free(x.fixed[1:])) for at, x in enumerate(data)]
    before = [builder.input(f"state{at}", x.dtype, x.shape, _free(x.fixed)) for at, x in enumerate(first)]
    start, own = next_serial(), [x.entry for x in (*rows, *before)]
    after = step(rows, before)
    body, outer = cut_out([builder.symbol(x).entry for x in (*[x.squeeze(0) for x in after], *after)], own, start)
    given = dict(zip(own, (*data, *first)))
    read, states_read = [x for x in own[: len(rows)] if x in outer], own[len(rows) :]
    if not read or not set(states_read) <= set(outer):
        raise UnknownType("a state that the step net does not read")
    others = [x for x in outer if x not in given]
    places = {"in_data_locs": read, "in_state_locs": states_read, "remain_locs": others}
    attrs: dict[str, object] = {key: tuple(map(outer.index, entries)) for key, entries in places.items()}
    attrs |= {"subgraphs": [body], "num_outputs": 2 * len(first), "num_out_data": len(first)}
    node = Node(FOREACH, name, [*[given[x].entry for x in (*read, *states_read)], *others], FOREACH.parse(attrs))
    steps, kinds = data[0].entry.type, [x.entry.type for x in first]
    assert steps is not None
    node.types = [
        *[
            x and x._replace(shape=(steps.shape[0], *x.shape[1:]), example=(len(data[0]), *x.example[1:]))
            for x in kinds
        ],
        *kinds,
    ]
    return [Symbol(builder, entry) for entry in node.outputs]


def _free(shape: Sequence[int]) -> list[int]:
    return [axis for axis, size in enumerate(shape) if size < 0]


def recur(
    op: OperatorDef, blobs: dict[str, Value], run: Callable[[Sequence[OperatorDef], dict[str, Value]], None]
) -> None:
    """Add the operator's results to the blobs. ``run`` does the same for the step net's operators."""
    wiring, names = Wiring.of(arguments(op)), list(op.input)
    if not set(names) <= blobs.keys():
        raise UnknownType("an input of unknown shape")
    sequences = {names[at]: blobs[names[at]] for at in wiring.sequences(names)}
    first = [_first(blobs[names[at]], blobs[names[0]]) for at in wiring.initial_recurrent_state_ids]
    written = {link.external: link.internal for link in wiring.links if link.offset}
    if not wiring.is_a_loop(names) or written.keys() != {*wiring.recurrent_states}:
        raise UnknownType("links that a loop cannot express")
    if any(x.shape[:2] != (1, blobs[names[0]].shape[1]) for x in first):
        raise MXValueError(f"RecurrentNetwork ({op.output[0]}): each initial state needs one row of the input's batch")

    def step(rows: Sequence[Value], states: Sequence[Value]) -> list[Value]:
        known = dict(zip([*sequences, *wiring.recurrent_states], [*[x.unsqueeze(0) for x in rows[:-1]], *states]))
        inner = blobs | {link.internal: known[link.external] for link in wiring.links if not link.offset}
        inner[wiring.timestep] = rows[-1]
        run(wiring.forward.op, inner)
        new = [inner[written[name]] for name in wiring.recurrent_states]
        return [x if x.shape == old.shape else call("reshape_like", x, old) for x, old in zip(new, states)]

    data = blobs[names[0]]
    clock = call("_contrib_arange_like", data, axis=0) if isinstance(data, Symbol) else torch.arange(len(data))
    given = [*sequences.values(), clock.to(torch.int32).unsqueeze(1)], first
    if builder := next((x.builder for name in names if isinstance(x := blobs[name], Symbol)), None):
        results = _foreach(builder, op.name or op.output[0], step, *given)
    else:
        results = _loop(step, *given)
    for name, state, offset in zip(op.output, wiring.alias_src, wiring.alias_offset):
        blobs[name] = results[wiring.recurrent_states.index(state) + len(first) * (offset < 0)]

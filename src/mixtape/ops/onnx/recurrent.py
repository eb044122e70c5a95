"""RNN, LSTM and GRU: as the fused operator where that computes the same, and otherwise step by step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from mixtape.ops.onnx.table import Site, imports
from mixtape.ops.onnx.values import Refused, Value, call, calls, join

# The usual activations, and where ONNX has each of our gates.
_CELLS = {
    "RNN": (["Tanh"], (0,)),
    "LSTM": (["Sigmoid", "Tanh", "Tanh"], (0, 2, 3, 1)),
    "GRU": (["Sigmoid", "Tanh"], (1, 0, 2)),
}
_ACTIVATIONS = {"Sigmoid": torch.sigmoid, "Tanh": torch.tanh, "Relu": torch.relu}
Activation = Callable[[Tensor], Tensor]


class _Cell(NamedTuple):
    """One direction's weights and activations. ``bias`` is the one that belongs to the state."""

    weight: Tensor
    bias: Tensor
    peepholes: Tensor
    activations: Sequence[Activation]
    clip: float
    linear_before_reset: bool

    def step(self, given: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        def activate(number: int, x: Tensor) -> Tensor:
            return self.activations[number](x.clamp(-self.clip, self.clip))

        own = state @ self.weight.T + self.bias
        if len(self.activations) == 1:
            return activate(0, given + own), memory
        if len(self.activations) == 2:
            size = state.shape[1]
            keep, reset = activate(0, (given + own)[:, : 2 * size]).chunk(2, 1)
            after = (reset * state) @ self.weight[2 * size :].T + self.bias[2 * size :]
            new = activate(
                1, given[:, 2 * size :] + (reset * own[:, 2 * size :] if self.linear_before_reset else after)
            )
            return (1 - keep) * new + keep * state, memory
        (admit, show, keep, new), (to_admit, to_show, to_keep) = (given + own).chunk(4, 1), self.peepholes.chunk(3)
        memory = activate(0, keep + to_keep * memory) * memory + activate(0, admit + to_admit * memory) * activate(
            1, new
        )
        return activate(0, show + to_show * memory) * self.activations[2](memory), memory

    def run(self, given: Tensor, states: Sequence[Tensor], lengths: Tensor | None, back: bool) -> list[Tensor]:
        state, memory, outputs = states[0], states[-1], {}
        for time in range(len(given))[:: -1 if back else 1]:
            valid = torch.tensor(True, device=given.device) if lengths is None else time < lengths[:, None]
            new_state, new_memory = self.step(given[time], state, memory)
            state, memory = new_state.where(valid, state), new_memory.where(valid, memory)
            outputs[time] = state * valid
        return [torch.stack([outputs[time] for time in range(len(given))]), state, memory]


def _flat(weights: Sequence[Value], bias: Value, gates: Sequence[int], sides: int, hidden: int) -> Value:
    """Lay out the fused operator's one parameter."""

    def pieces(x: Value, side: int, start: int = 0) -> list[Value]:
        rows = [start + gate * hidden for gate in gates]
        return [call("slice", x, begin=(side, row), end=(side + 1, row + hidden)).reshape(-1) for row in rows]

    matrices = [piece for side in range(sides) for x in weights for piece in pieces(x, side)]
    starts = 0, len(gates) * hidden
    return join(matrices + [piece for side in range(sides) for at in starts for piece in pieces(bias, side, at)], 0)


@imports("LSTM", outputs=3)
@imports("RNN GRU", outputs=2)
def _recurrent(
    x: Value,
    weight: Value,
    own_weight: Value,
    bias: Value | None = None,
    lengths: Value | None = None,
    state: Value | None = None,
    memory: Value | None = None,
    peepholes: Value | None = None,
    *,
    activations: Sequence[str] = (),
    clip: float | None = None,
    direction: Literal["forward", "reverse", "bidirectional"] = "forward",
    hidden_size: int | None = None,
    input_forget: Literal[0] = 0,
    layout: int = 0,
    linear_before_reset: int = 0,
    output_sequence: int = 0,
    site: Site,
) -> list[Value]:
    kind, sides, hidden = site.call.kind, 1 + (direction == "bidirectional"), hidden_size or own_weight.size(2)
    usual, gates = _CELLS[kind]
    names = [name.title() for name in activations[: len(usual) * sides]] or usual * sides
    for name in set(names) - _ACTIVATIONS.keys():
        raise Refused(f"the activation {name}")
    x, bias = x.permute(1, 0, 2) if layout else x, bias or x.like(torch.zeros(sides, 2 * len(gates) * hidden))
    given = [each.permute(1, 0, 2) if each and layout else each for each in (state, memory)[: 1 + (kind == "LSTM")]]
    zeros = partial(call, "broadcast_like", x.like(torch.zeros(sides, 1, hidden)), x, lhs_axes=1, rhs_axes=1)
    states = [each or zeros() for each in given]
    mode = "rnn_relu" if kind == "RNN" and set(names) == {"Relu"} else "rnn_tanh" if kind == "RNN" else kind.lower()
    is_plain = clip is None and not peepholes and direction != "reverse" and (kind != "GRU" or linear_before_reset)
    if is_plain and (names == usual * sides or mode == "rnn_relu"):
        settings = {"state_size": hidden, "num_layers": 1, "bidirectional": sides == 2, "state_outputs": True}
        flat = _flat([weight, own_weight], bias, gates, sides, hidden)
        steps, *finals = calls(
            "RNN", x, flat, *states, lengths, mode=mode, use_sequence_length=bool(lengths), **settings
        )
        steps = steps.reshape(0, 0, sides, hidden).permute(0, 2, 1, 3)
    else:
        results = []
        for side in range(sides):
            first, second = bias.data[side].chunk(2)
            functions = [_ACTIVATIONS[name] for name in names[side * len(usual) :][: len(usual)]]
            holes = peepholes.data[side] if peepholes else first.new_zeros(3 * hidden)
            cell = _Cell(own_weight.data[side], second, holes, functions, clip or torch.inf, bool(linear_before_reset))
            starts, back = [each.data[side] for each in states], bool(side) or direction == "reverse"
            results.append(
                cell.run(x.data @ weight.data[side].T + first, starts, lengths.data if lengths else None, back)
            )
        steps, *finals = (site.scope.constant(torch.stack(each, int(not at))) for at, each in enumerate(zip(*results)))
    return [steps.permute(2, 0, 1, 3), *[each.permute(1, 0, 2) for each in finals]] if layout else [steps, *finals]

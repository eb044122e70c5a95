"""Recurrent layers whose weights are one vector, in cuDNN's layout. Caffe2 had them for CUDA alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.pullback import pulled_back
from caffe2._ops.registry import Given, define
from mixtape.ops import rnn

_GATES = "input_gate", "forget_gate", "cell", "output_gate"
Source = Literal["input", "recurrent"]


@dataclass(kw_only=True)
class _Stack:
    """The layers' kind and sizes. Caffe2 had no working dropout between them, and a ``dropout`` of 1 meant none."""

    hidden_size: int
    rnn_mode: Literal["lstm", "gru"]
    num_layers: int
    bidirectional: bool = False
    input_mode: Literal["linear"] = "linear"
    dropout: Literal[0, 1] = 1
    seed: int = 0

    def run(self, x: Tensor, hidden: Tensor, cell: Tensor, weights: Tensor) -> Sequence[Tensor]:
        """Give the outputs, and the last states. A GRU's cell state passes through."""
        shape = self.num_layers * (1 + self.bidirectional), x.shape[1], self.hidden_size
        states = [state.reshape(shape) for state in (hidden, cell)[: 1 + (self.rnn_mode == "lstm")]]
        sizes = {"state_size": self.hidden_size, "num_layers": self.num_layers, "bidirectional": self.bidirectional}
        return [*rnn.rnn.dense(x, weights.flatten(), *states, mode=self.rnn_mode, state_outputs=True, **sizes), cell][
            :3
        ]

    def part(self, x: Tensor, weights: Tensor, layer: int, source: Source, name: str) -> Tensor:
        """See one gate's weight or bias. Each direction counts as a layer."""
        gate, _, kind = name.rpartition("_")
        if self.rnn_mode != "lstm" or gate not in _GATES or kind not in ("w", "b"):
            raise ValueError(f"param_type must be one of an LSTM's {', '.join(_GATES)}, and then _w or _b")
        number, backwards = divmod(layer, 1 + self.bidirectional)
        if not 0 <= number < self.num_layers:
            raise ValueError(f"there is no layer {layer}")
        pieces = rnn.layout("lstm", self.num_layers, x.shape[-1], self.hidden_size, self.bidirectional, None)
        key = f"{'lr'[backwards]}{number}_{'i2h' if source == 'input' else 'h2h'}_{'weight' if kind == 'w' else 'bias'}"
        return rnn.unpack(weights.view(-1), pieces)[key].view(len(_GATES), -1)[_GATES.index(gate)]


Stack = Given[_Stack]


@define("Recurrent", outputs=(5, 5), shared=_Stack, grad="I* G* > D*")
def _recurrent(x: Tensor, hidden: Tensor, cell: Tensor, weights: Tensor, *, stack: Stack) -> list[Tensor]:
    """The last two outputs were cuDNN's scratch space, and are empty."""
    return [*stack.run(x, hidden, cell, weights), x.new_empty(0), x.new_empty(0)]


@define("RecurrentGradient", inputs=(9, 9), outputs=(4, 4), shared=_Stack)
def _recurrent_gradient(*inputs: Tensor, stack: Stack) -> list[Tensor]:
    def joined(parts: Sequence[Tensor]) -> Tensor:
        return torch.cat([part.flatten() for part in parts])

    return pulled_back(lambda *given: joined(stack.run(*given)), joined(inputs[4:7]), *inputs[:4])


@define("RecurrentParamGet", shared=_Stack, grad="")
def _get(x: Tensor, weights: Tensor, *, layer: int = 0, input_type: Source, param_type: str, stack: Stack) -> Tensor:
    return stack.part(x, weights, layer, input_type, param_type)


@define("RecurrentParamSet", shared=_Stack, grad="")
def _set(
    x: Tensor, weights: Tensor, values: Tensor, *, layer: int = 0, input_type: Source, param_type: str, stack: Stack
) -> Tensor:
    part = stack.part(x, weights := weights.clone(), layer, input_type, param_type)
    part.copy_(values.reshape(part.shape))
    return weights

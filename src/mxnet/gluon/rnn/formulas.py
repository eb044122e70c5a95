"""The three recurrences, over any two linear maps: dense ones or convolutions."""

from collections.abc import Sequence
from typing import Any, TypedDict

from mxnet._types import Namespace, Operand
from mxnet.gluon.rnn.base import Activator, HybridRecurrentCell, Step
from mxnet.gluon.rnn.sequences import Steps
from mxnet.initializer import InitializerLike

States = list[Operand]


class Window(TypedDict, total=False):
    """The geometry of a convolution that stands for a linear map."""

    kernel: Sequence[int]
    stride: Sequence[int]
    pad: Sequence[int]
    dilate: Sequence[int]


class Recurrence:
    """Gates that come from a map of the input (``i2h``) and a map of the first state (``h2h``).

    Gluon's cells and those of ``mx.rnn`` both mix these in, and supply ``_gate_inputs`` and ``_apply_activator``.
    """

    _gate_count = 1
    _channel_axis = -1
    _activation: Activator = "tanh"
    _recurrent_activation: Activator = "sigmoid"
    _projection_size: int | None = None

    def _gate_inputs(
        self, F: Namespace, side: str, inputs: Operand, weight: Operand, bias: Operand, name: str
    ) -> Operand:
        raise NotImplementedError

    def _apply_activator(self, F: Namespace, inputs: Operand, activation: Activator, name: str) -> Operand:
        raise NotImplementedError

    def _combine_gates(
        self, F: Namespace, i2h: Operand, h2h: Operand, states: States, tag: str, **others: Operand
    ) -> States:
        """Return the new states, of which the first is also the output."""
        raise NotImplementedError

    def _split_into_gates(self, F: Namespace, gates: Operand, name: str) -> Steps:
        return F.SliceChannel(gates, num_outputs=self._gate_count, axis=self._channel_axis, name=name)

    def _step_once(
        self, F: Namespace, tag: str, inputs: Operand, states: States, *weights: Operand, **others: Operand
    ) -> Step[Any]:
        i2h_weight, h2h_weight, i2h_bias, h2h_bias = weights
        i2h = self._gate_inputs(F, "i2h", inputs, i2h_weight, i2h_bias, f"{tag}i2h")
        h2h = self._gate_inputs(F, "h2h", states[0], h2h_weight, h2h_bias, f"{tag}h2h")
        states = self._combine_gates(F, i2h, h2h, states, tag, **others)
        return states[0], states


class GatedCell(Recurrence, HybridRecurrentCell):
    """A Gluon cell with one of the recurrences."""

    def _add_parameter(self, name: str, shape: Sequence[int], init: InitializerLike | None) -> None:
        setattr(self, name, self.params.get(name, shape=shape, init=init, allow_deferred_init=True))

    def _apply_activator(self, F: Namespace, inputs: Operand, activation: Activator, name: str) -> Operand:
        return self._get_activation(F, inputs, activation, name=name)

    def hybrid_forward(
        self,
        F: Namespace,
        inputs: Operand,
        states: States,
        i2h_weight: Operand,
        h2h_weight: Operand,
        i2h_bias: Operand,
        h2h_bias: Operand,
        **others: Operand,
    ) -> Step[Operand]:
        """Take one step."""
        weights = i2h_weight, h2h_weight, i2h_bias, h2h_bias
        return self._step_once(F, f"t{self._counter}_", inputs, states, *weights, **others)


class Elman(Recurrence):
    """``h = activation(i2h + h2h)``."""

    def _combine_gates(
        self, F: Namespace, i2h: Operand, h2h: Operand, states: States, tag: str, **others: Operand
    ) -> States:
        total = F.elemwise_add(i2h, h2h, name=f"{tag}plus0")
        return [self._apply_activator(F, total, self._activation, name=f"{tag}out")]


class LongShortTerm(Recurrence):
    """Gates in the order input, forget, candidate, output; the states are the output and the memory."""

    _gate_count = 4

    def _combine_gates(
        self, F: Namespace, i2h: Operand, h2h: Operand, states: States, tag: str, **others: Operand
    ) -> States:
        parts = self._split_into_gates(F, F.elemwise_add(i2h, h2h, name=f"{tag}plus0"), f"{tag}slice")
        enter, keep, candidate, emit = (
            self._apply_activator(
                F, part, self._activation if gate == "c" else self._recurrent_activation, name=tag + gate
            )
            for part, gate in zip(parts, "ifco")
        )
        kept = F.elemwise_mul(keep, states[1], name=f"{tag}mul0")
        memory = F.elemwise_add(kept, F.elemwise_mul(enter, candidate, name=f"{tag}mul1"), name=f"{tag}state")
        squashed = self._apply_activator(F, memory, self._activation, name=f"{tag}activation0")
        if "h2r_weight" not in others:
            return [F.elemwise_mul(emit, squashed, name=f"{tag}out"), memory]
        hidden, width = F.elemwise_mul(emit, squashed, name=f"{tag}hidden"), self._projection_size
        projected = F.FullyConnected(hidden, others["h2r_weight"], num_hidden=width, no_bias=True, name=f"{tag}out")
        return [projected, memory]


class GatedRecurrent(Recurrence):
    """Gates in the order reset, update, candidate; the reset gate applies after ``h2h``, as in cuDNN."""

    _gate_count = 3

    def _combine_gates(
        self, F: Namespace, i2h: Operand, h2h: Operand, states: States, tag: str, **others: Operand
    ) -> States:
        driven, fed_back = (
            self._split_into_gates(F, i2h, f"{tag}i2h_slice"),
            self._split_into_gates(F, h2h, f"{tag}h2h_slice"),
        )
        reset, update = (
            self._apply_activator(
                F, F.elemwise_add(a, b, name=f"{tag}plus{n}"), self._recurrent_activation, name=f"{tag}{gate}_act"
            )
            for n, (a, b, gate) in enumerate(zip(driven, fed_back, "rz"))
        )
        total = F.elemwise_add(driven[2], F.elemwise_mul(reset, fed_back[2], name=f"{tag}mul0"), name=f"{tag}plus2")
        candidate = self._apply_activator(F, total, self._activation, name=f"{tag}h_act")
        kept = F.elemwise_mul(update, F.elemwise_sub(states[0], candidate, name=f"{tag}minus0"), name=f"{tag}mul1")
        return [F.elemwise_add(candidate, kept, name=f"{tag}out")]

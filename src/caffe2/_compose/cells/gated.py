"""The cells that have weights of their own."""

from typing import Unpack

from caffe2._compose.cells.base import CellOptions, Extras, RNNCell, StackOptions, StateMaker, States
from caffe2._compose.references import BlobName, BlobReference
from caffe2.python import brew
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.initializers import Initializer

Blob = BlobReference


class LSTMInitializer:
    """Makes an LSTM's first states as parameters, which start at zero."""

    def __init__(self, hidden_size: int) -> None:
        self.hidden_size = hidden_size

    def create_states(self, model: ModelHelper) -> list[Blob]:
        """Return the hidden and the cell state."""
        zeros = Initializer("ConstantFill", value=0.0)
        return [model.create_param(f"initial_{kind}_state", [self.hidden_size], zeros) for kind in ("hidden", "cell")]


class _Layer(RNNCell):
    """A cell that projects its input, of ``input_size``, for each of its gates, of ``hidden_size``.

    Past its length, a sequence keeps its states, or with ``drop_states`` gets zeros. ``memory_optimization`` is a hint.
    """

    _gate_count = 1

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        forget_bias: float,
        memory_optimization: bool,
        drop_states: bool = False,
        initializer: StateMaker | None = None,
        **kwargs: Unpack[CellOptions],
    ) -> None:
        super().__init__(**kwargs)
        self.input_size, self.hidden_size, self.forget_bias = input_size, hidden_size, float(forget_bias)
        self.memory_optimization, self.drop_states = memory_optimization, drop_states
        self.gates_size = self._gate_count * hidden_size
        self.initializer = initializer or self._default_initializer()

    def _default_initializer(self) -> LSTMInitializer | None:
        return None

    def prepare_input(self, model: ModelHelper, input_blob: BlobName) -> Blob:
        return brew.fc(model, input_blob, self.scope("i2h"), self.input_size, self.gates_size, axis=2)

    def get_state_names_override(self) -> list[str]:
        return ["hidden_t"]

    def get_output_dim(self) -> int:
        return self.hidden_size

    def _unit_args(self, seq_lengths: Blob | None) -> dict[str, object]:
        has_lengths = seq_lengths is not None
        return {"forget_bias": self.forget_bias, "drop_states": self.drop_states, "sequence_lengths": has_lengths}

    def _from_state(self, model: ModelHelper, hidden: Blob, extra_inputs: Extras, name: str) -> Blob:
        """Project the hidden state, joined with any further inputs."""
        blobs, widths = zip((hidden, self.hidden_size), *(extra_inputs or ()))
        joined = brew.concat(model, blobs, "gates_concatenated_input_t", axis=2) if extra_inputs else hidden
        return brew.fc(model, joined, name, sum(widths), self.gates_size, axis=2)


class BasicRNNCell(_Layer):
    """A cell without gates, whose ``activation`` is "relu" or "tanh"."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        forget_bias: float,
        memory_optimization: bool,
        drop_states: bool = False,
        initializer: StateMaker | None = None,
        activation: str | None = None,
        **kwargs: Unpack[CellOptions],
    ) -> None:
        super().__init__(input_size, hidden_size, forget_bias, memory_optimization, drop_states, initializer, **kwargs)
        if activation not in ("relu", "tanh"):
            raise RuntimeError(f"BasicRNNCell's activation must be 'relu' or 'tanh', not {activation!r}")
        self.activation = activation

    def apply_override(
        self,
        model: ModelHelper,
        input_t: Blob,
        seq_lengths: Blob | None,
        states: States,
        timestep: Blob,
        extra_inputs: Extras = None,
    ) -> States:
        net, (old,) = model.net, states
        gates = self._from_state(model, old, extra_inputs, "gates_t")
        activate, total = getattr(net, self.activation.title()), net.Sum([gates, input_t], gates)
        if seq_lengths is None:
            return (activate(total, "hidden_t"),)
        running = net.Cast(net.GT([seq_lengths, timestep], "valid_b", broadcast=1), "valid", to="float")
        new = activate(total, "activated")
        if self.drop_states:
            return (net.Mul([new, net.StopGradient(running, running)], "hidden_t", broadcast=1, axis=1),)
        ended = net.Cast(net.LE([seq_lengths, timestep], "invalid_b", broadcast=1), "invalid", to="float")
        pairs = (new, running, "hidden_valid"), (old, ended, "hidden_invalid")
        parts = [net.Mul([x, net.StopGradient(mask, mask)], name, broadcast=1, axis=1) for x, mask, name in pairs]
        return (net.Add(parts, "hidden_t"),)


class LSTMCell(_Layer):
    """Long short-term memory. ``forget_bias`` is added to the forget gate. The states are the hidden and the cell's."""

    _gate_count = 4
    _results, _normalizes = ("hidden_state", "cell_state"), False

    def _default_initializer(self) -> LSTMInitializer:
        return LSTMInitializer(self.hidden_size)

    def _gates(self, model: ModelHelper, input_t: Blob, hidden: Blob, extra_inputs: Extras) -> Blob:
        gates = self._from_state(model, hidden, extra_inputs, "gates_t")
        return model.net.Sum([gates, input_t], gates)

    def apply_override(
        self,
        model: ModelHelper,
        input_t: Blob,
        seq_lengths: Blob | None,
        states: States,
        timestep: Blob,
        extra_inputs: Extras = None,
    ) -> States:
        gates = self._gates(model, input_t, states[0], extra_inputs)
        if self._normalizes:
            gates = brew.layer_norm(model, gates, "gates_t_norm", dim_in=self.gates_size, axis=-1)[0]
        inputs = [*states, gates, *filter(None, [seq_lengths]), timestep]
        after = model.net.LSTMUnit(inputs, self._results, **self._unit_args(seq_lengths))
        model.net.AddExternalOutputs(*after)
        return after

    def get_state_names_override(self) -> list[str]:
        return ["hidden_t", "cell_t"]

    def get_input_params(self) -> dict[str, str]:
        """Name the ``weights`` and ``biases`` that project the input."""
        return {"weights": self.scope("i2h_w"), "biases": self.scope("i2h_b")}

    def get_recurrent_params(self) -> dict[str, str]:
        """Name the ``weights`` and ``biases`` that project the hidden state."""
        return {"weights": self.scope("gates_t_w"), "biases": self.scope("gates_t_b")}


class LayerNormLSTMCell(LSTMCell):
    """An LSTM whose gates are normalized together."""

    _results, _normalizes = ("hidden_t", "cell_t"), True


class MILSTMCell(LSTMCell):
    """An LSTM with multiplicative integration: its gates are ``alpha * x * h + beta1 * h + beta2 * x + b``."""

    _results = "hidden_t_intermediate", "cell_t"

    def _gates(self, model: ModelHelper, input_t: Blob, hidden: Blob, extra_inputs: Extras) -> Blob:
        net, projected = model.net, self._from_state(model, hidden, extra_inputs, "prev_t")
        alpha, beta1, beta2, bias = (
            model.create_param(name, [self.gates_size], Initializer("ConstantFill", value=float(name != "b")))
            for name in ("alpha", "beta1", "beta2", "b")
        )
        factor = net.ElementwiseLinear([input_t, alpha, beta1], "factor", axis=2)
        term = net.ElementwiseLinear([input_t, beta2, bias], "term", axis=2)
        return net.Sum([net.Mul([factor, projected], "product"), term], "gates_t")


class LayerNormMILSTMCell(MILSTMCell):
    """An LSTM with multiplicative integration, whose gates are normalized together."""

    _normalizes = True


class GRUCell(_Layer):
    """A gated recurrent unit. With ``linear_before_reset``, the reset gate scales the state after its projection."""

    _gate_count = 3

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        forget_bias: float,
        memory_optimization: bool,
        drop_states: bool = False,
        linear_before_reset: bool = False,
        **kwargs: Unpack[StackOptions],
    ) -> None:
        super().__init__(input_size, hidden_size, forget_bias, memory_optimization, drop_states, **kwargs)
        self.linear_before_reset = linear_before_reset

    def apply_override(
        self,
        model: ModelHelper,
        input_t: Blob,
        seq_lengths: Blob | None,
        states: States,
        timestep: Blob,
        extra_inputs: Extras = None,
    ) -> States:
        if extra_inputs:
            raise ValueError("a GRUCell takes no extra_inputs")
        net, (hidden,), kinds = model.net, states, ("reset", "update", "output")
        given = dict(zip(kinds, net.Split(input_t, [f"input_t_{kind}" for kind in kinds], axis=2)))

        def project(x: Blob, kind: str) -> Blob:
            return brew.fc(model, x, f"{kind}_gate_t", self.hidden_size, self.hidden_size, axis=2)

        gates = [net.Sum([project(hidden, kind), given[kind]], f"{kind}_gate_t") for kind in kinds[:2]]
        reset = net.Sigmoid(gates[0], "reset_gate_t_sigmoid")
        if self.linear_before_reset:
            candidate = net.Mul([reset, project(hidden, "output")], "output_gate_t_mul")
        else:
            candidate = project(net.Mul([reset, hidden], "modified_hidden_t_prev"), "output")
        gates.append(net.Sum([candidate, given["output"]], "output_gate_t_summed"))
        inputs = [hidden, brew.concat(model, gates, "gates_t", axis=2), *filter(None, [seq_lengths]), timestep]
        net.AddExternalOutputs(new := net.GRUUnit(inputs, "hidden_t", **self._unit_args(seq_lengths)))
        return (new,)

"""The cells that are made of other cells."""

from collections.abc import Callable, Sequence
from itertools import accumulate, count
from typing import Any, Unpack, cast

from caffe2._compose.cells.base import Extras, RNNCell, StackOptions, States
from caffe2._compose.references import BlobName, BlobReference, references
from caffe2.python import attention, brew, core
from caffe2.python.attention import AttentionType
from caffe2.python.model_helper import ModelHelper

Blob = BlobReference


class DropoutCell(RNNCell):
    """A cell whose output, but not its states, gets dropout unless ``is_test``, which must be given."""

    def __init__(
        self, internal_cell: RNNCell, dropout_ratio: float | None = None, use_cudnn: bool = False, **kwargs: Any
    ) -> None:
        if "is_test" not in kwargs:
            raise AssertionError("DropoutCell needs the argument is_test")
        self.internal_cell, self.dropout_ratio, self.is_test = internal_cell, dropout_ratio, kwargs.pop("is_test")
        super().__init__(**{"initializer": internal_cell.initializer, **kwargs})
        self._masks = count()
        for name in ("prepare_input", "get_output_state_index", "get_state_names", "get_output_dim", "_apply"):
            setattr(self, name, getattr(internal_cell, name))

    def _dropped(self, model: ModelHelper, output: Blob) -> Blob:
        if not self.dropout_ratio or self.forward_only:
            return output
        name = self.scope(f"{output}_with_dropout_mask{next(self._masks)}")
        return brew.dropout(model, output, name, ratio=float(self.dropout_ratio), is_test=self.is_test, use_cudnn=False)

    def _prepare_output(self, model: ModelHelper, states: States) -> Blob:
        return self._dropped(model, self.internal_cell._prepare_output(model, states))

    def _prepare_output_sequence(self, model: ModelHelper, state_outputs: States) -> Blob:
        return self._dropped(model, self.internal_cell._prepare_output_sequence(model, state_outputs))


class MultiRNNCellInitializer:
    """Makes the first states of a stack's cells, each by its own initializer."""

    def __init__(self, cells: Sequence[RNNCell]) -> None:
        self.cells = cells

    def create_states(self, model: ModelHelper) -> list[Blob]:
        """Return them all in one list."""
        states: list[Blob] = []
        for number, cell in enumerate(self.cells):
            if cell.initializer is None:
                raise ValueError(f"layer {number} has no initializer, so the stack needs initial_states")
            with core.NameScope(f"layer_{number}"), core.NameScope(cell.name or ""):
                states += cell.initializer.create_states(model)
        return states


class MultiRNNCell(RNNCell):
    """A stack of cells. Those whose numbers are in ``residual_output_layers`` add their input to their output."""

    def __init__(
        self,
        cells: Sequence[RNNCell],
        residual_output_layers: Sequence[int] | None = None,
        **kwargs: Unpack[StackOptions],
    ) -> None:
        super().__init__(**kwargs)
        self.cells, self.residual_output_layers = cells, list(residual_output_layers or ())
        self.initializer = self.initializer or MultiRNNCellInitializer(cells)
        self.state_names = [self.layer_scoper(at)(x) for at, cell in enumerate(cells) for x in cell.get_state_names()]
        self._starts = list(accumulate((len(cell.get_state_names()) for cell in cells), initial=0))
        self._summed = [len(cells) - 1]  # the layers whose outputs add up to the stack's
        while self._summed[0] > 0 and self._summed[0] in self.residual_output_layers:
            self._summed.insert(0, self._summed[0] - 1)

    def layer_scoper(self, layer_id: int) -> Callable[[str], str]:
        """Return what names the blobs of one layer."""
        return lambda name: self.scope(f"layer_{layer_id}/{name}")

    def prepare_input(self, model: ModelHelper, input_blob: BlobName) -> BlobName:
        (input_blob,) = references(input_blob)
        with core.NameScope(self.name or ""):
            return self.cells[0].prepare_input(model, input_blob)

    def apply_override(
        self,
        model: ModelHelper,
        input_t: Blob,
        seq_lengths: Blob | None,
        states: States,
        timestep: Blob,
        extra_inputs: Extras = None,
    ) -> States:
        if len(states) != self._starts[-1]:
            raise ValueError(f"the stack has {self._starts[-1]} states, not {len(states)}")
        after: list[Blob] = []
        for number, cell in enumerate(self.cells):
            with core.NameScope(f"layer_{number}"):
                given = cell.prepare_input(model, input_t) if number else input_t
                own = states[self._starts[number] : self._starts[number + 1]]
                own = cell._apply(model, given, seq_lengths, own, timestep, None if number else extra_inputs)
                after += own
                if number < len(self.cells) - 1:
                    output = cell._prepare_output(model, own)
                    if number and number in self.residual_output_layers:
                        output = model.net.Sum([output, input_t], self.scope(f"residual_output_{number}"))
                    input_t = output
        return after

    def get_state_names(self) -> Sequence[str]:
        return self.state_names

    def get_output_state_index(self) -> int:
        return self._starts[-2] + self.cells[-1].get_output_state_index()

    def get_output_dim(self) -> int:
        return self.cells[-1].get_output_dim()

    def _outputs_with_grads(self) -> Sequence[int]:
        return [2 * self._starts[at] + own for at in self._summed for own in self.cells[at]._outputs_with_grads()]

    def _total(self, model: ModelHelper, outputs: Sequence[Blob], name: str) -> Blob:
        return model.net.Sum(outputs, self.scope(name)) if len(outputs) > 1 else outputs[0]

    def _prepare_output(self, model: ModelHelper, states: States) -> Blob:
        outputs = [self.cells[at]._prepare_output(model, states[self._starts[at] :]) for at in self._summed]
        return self._total(model, outputs, "residual_output")

    def _prepare_output_sequence(self, model: ModelHelper, state_outputs: States) -> Blob:
        parts = [
            (self.cells[at], state_outputs[2 * self._starts[at] : 2 * self._starts[at + 1]]) for at in self._summed
        ]
        outputs = [cell._prepare_output_sequence(model, own) for cell, own in parts]
        return self._total(model, outputs, "residual_output_sequence")


class AttentionCell(RNNCell):
    """A ``decoder_cell`` that attends to ``encoder_outputs``, of (length, batch, ``encoder_output_dim``).

    Its states are the decoder's, the last context and, for soft coverage, the weights so far. Its output joins the
    decoder's and the context. ``weighted_encoder_outputs`` is a projection of the outputs, made here if it is None.
    """

    def __init__(
        self,
        encoder_output_dim: int,
        encoder_outputs: BlobName,
        encoder_lengths: BlobName | None,
        decoder_cell: RNNCell,
        decoder_state_dim: int,
        attention_type: int,
        weighted_encoder_outputs: BlobName | None,
        attention_memory_optimization: bool,
        **kwargs: Unpack[StackOptions],
    ) -> None:
        super().__init__(**kwargs)
        if attention_type not in range(4):
            raise AssertionError(f"attention_type must be one of AttentionType, not {attention_type!r}")
        self.encoder_output_dim, self.encoder_outputs = encoder_output_dim, encoder_outputs
        self.encoder_lengths, self.weighted_encoder_outputs = encoder_lengths, weighted_encoder_outputs
        self.decoder_cell, self.decoder_state_dim, self.attention_type = decoder_cell, decoder_state_dim, attention_type
        self.attention_memory_optimization = attention_memory_optimization
        self.encoder_outputs_transposed: Any = None
        self._has_coverage = attention_type == AttentionType.SoftCoverage

    def _projection(self, model: ModelHelper, name: str) -> Blob:
        width = self.encoder_output_dim
        return brew.fc(model, self.encoder_outputs, self.scope(name), width, width, axis=2)

    def prepare_input(self, model: ModelHelper, input_blob: BlobName) -> BlobName:
        if self.encoder_outputs_transposed is None:
            name = self.scope("encoder_outputs_transposed")
            self.encoder_outputs_transposed = model.net.Transpose(self.encoder_outputs, name, axes=[1, 2, 0])
        if self.weighted_encoder_outputs is None and self.attention_type != AttentionType.Dot:
            self.weighted_encoder_outputs = self._projection(model, "weighted_encoder_outputs")
        return self.decoder_cell.prepare_input(model, input_blob)

    def build_initial_coverage(self, model: ModelHelper) -> Blob:
        """Make the weights of soft coverage, and return its first state: a zero for each of the encoder's steps."""
        if not self._has_coverage:
            raise AssertionError("only AttentionType.SoftCoverage has a coverage")
        self.coverage_weights = self._projection(model, "coverage_weights")
        length = model.net.Shape(self.encoder_outputs, self.scope("encoder_length"), axes=[0])
        return model.net.ConstantFill(length, self.scope("initial_coverage"), value=0.0, input_as_shape=True)

    def _apply(
        self,
        model: ModelHelper,
        input_t: BlobName,
        seq_lengths: BlobName | None,
        states: Sequence[BlobName],
        timestep: BlobName,
        extra_inputs: Extras = None,
    ) -> States:
        if extra_inputs:
            raise ValueError("an AttentionCell takes no extra_inputs")
        decoder, own = self.decoder_cell, len(states) - 1 - self._has_coverage
        context, *coverage = references(states[own:])
        extras = [(context, self.encoder_output_dim)]
        after = list(decoder._apply(model, input_t, seq_lengths, states[:own], timestep, extras))
        query = self.hidden_t_intermediate = decoder._prepare_output(model, after)
        outputs = model, self.encoder_output_dim, self.encoder_outputs_transposed
        inputs = (*outputs, cast("Blob", self.weighted_encoder_outputs), query, self.decoder_state_dim)
        ending: tuple[Any, Any] = self.name, self.encoder_lengths
        match self.attention_type:
            case AttentionType.Regular:
                found: tuple[Any, ...] = attention.apply_regular_attention(*inputs, *ending)
            case AttentionType.Recurrent:
                found = attention.apply_recurrent_attention(*inputs, context, *ending)
            case AttentionType.Dot:
                found = attention.apply_dot_attention(*inputs[:3], *inputs[4:], *ending)
            case _:
                found = attention.apply_soft_coverage_attention(*inputs, *ending, coverage[0], self.coverage_weights)
        context, self.attention_weights_3d, _, *coverage = found
        at = decoder.get_output_state_index()
        after[at] = model.net.Copy(after[at], self.scope("hidden_t_external"))
        return [*after, context, *coverage]

    def get_attention_weights(self) -> Blob:
        """Return the last step's weights, as (batch, length, 1)."""
        return self.attention_weights_3d

    def get_state_names(self) -> Sequence[str]:
        names = list(self.decoder_cell.get_state_names())
        names[self.get_output_state_index()] = self.scope("hidden_t_external")
        own = ["attention_weighted_encoder_context_t", *["coverage_t"] * self._has_coverage]
        return [*names, *map(self.scope, own)]

    def get_output_dim(self) -> int:
        return self.decoder_state_dim + self.encoder_output_dim

    def get_output_state_index(self) -> int:
        return self.decoder_cell.get_output_state_index()

    def _outputs_with_grads(self) -> Sequence[int]:
        return [*self.decoder_cell._outputs_with_grads(), 2 * len(self.decoder_cell.get_state_names())]

    def _joined(self, model: ModelHelper, output: Blob, context: Blob) -> Blob:
        return brew.concat(model, [output, context], self.scope("states_and_context_combination"), axis=2)

    def _prepare_output(self, model: ModelHelper, states: States) -> Blob:
        return self._joined(model, self.hidden_t_intermediate, states[len(self.decoder_cell.get_state_names())])

    def _prepare_output_sequence(self, model: ModelHelper, state_outputs: States) -> Blob:
        own = 2 * len(self.decoder_cell.get_state_names())
        output = self.decoder_cell._prepare_output_sequence(model, state_outputs[:own])
        return self._joined(model, output, state_outputs[own])


class UnrolledCell(RNNCell):
    """A cell whose ``T`` steps are written out in the net, without a RecurrentNetwork."""

    def __init__(self, cell: RNNCell, T: int) -> None:
        super().__init__()
        self.cell, self.T = cell, T

    def apply_over_sequence(
        self,
        model: ModelHelper,
        inputs: BlobName,
        seq_lengths: BlobName | None = None,
        initial_states: Sequence[BlobName] | None = None,
        outputs_with_grads: Sequence[int] | None = None,
    ) -> tuple[Blob, States]:
        cell, net = self.cell, model.net
        if initial_states is None:
            raise ValueError("an unrolled cell needs initial_states")
        prepared, states, history = cell.prepare_input(model, inputs), references(initial_states), []
        rows = references(net.Split(prepared, [f"{prepared!s}_timestep_{t}" for t in range(self.T)], axis=0))
        for t, row in enumerate(rows):
            step = ModelHelper(name=f"timestep_{t}", param_model=model)
            clock = model.param_init_net.ConstantFill([], f"timestep_{t}/timestep", shape=[1], value=t, dtype="int32")
            own = [f"state_{at}" for at in range(len(states))]  # so that no step overwrites what it reads
            after = cell._apply(step, row, seq_lengths, list(map(Blob, own)), clock)
            names = {name: f"timestep_{t}/{name}" for op in step.net.Proto().op for name in op.output}
            renamed = step.net.Clone(step.name, names | dict(zip(own, states)))
            renamed.Proto().ClearField("external_output")
            net.AppendNet(renamed)
            history.append(states := [Blob(names[str(state)], net) for state in after])
            model.weights += step.weights
            model.biases += step.biases
        outputs = []
        for blob, column in zip(after, zip(*history)):
            outputs += [net.Concat(column, [blob + "_concat", blob + "_concat_info"], axis=0)[0], column[-1]]
        wanted = cell._outputs_with_grads() if outputs_with_grads is None else outputs_with_grads
        for at, blob in enumerate(outputs):
            if at not in wanted:
                net.ZeroGradient(blob, [])
        return cell._prepare_output_sequence(model, outputs), outputs

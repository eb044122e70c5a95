"""What all cells share: one step, and a whole sequence."""

from collections.abc import Sequence
from typing import Any, Protocol, TypedDict

from caffe2._compose.references import BlobName, BlobReference, listed, references
from caffe2.python import core, recurrent
from caffe2.python.model_helper import ModelHelper

States = Sequence[BlobReference]
Extras = Sequence[tuple[BlobName, int]] | None  # further inputs of a step, each with its width


class StateMaker(Protocol):
    """Makes a cell's first states."""

    def create_states(self, model: ModelHelper) -> Sequence[BlobReference]:
        """Return a blob for each."""


class CellOptions(TypedDict, total=False):
    """The keywords that every cell takes."""

    name: str | None
    forward_only: bool


class StackOptions(CellOptions, total=False):
    """Those of a cell that does not name its initializer itself."""

    initializer: StateMaker | None


def _given(blob: BlobName | None) -> Any:
    return None if blob is None else references(blob)[0]


class RNNCell:
    """A step from an input and states to new states.

    A subclass defines ``apply_override`` and ``get_state_names_override``. ``name`` goes before those of its blobs.
    With ``forward_only`` there is no gradient. ``initializer.create_states(model)`` makes states that are not given.
    """

    def __init__(
        self, name: str | None = None, forward_only: bool = False, initializer: StateMaker | None = None
    ) -> None:
        self.name, self.forward_only, self.initializer = name, forward_only, initializer
        self.recompute_blobs: list[BlobReference] = []

    def scope(self, name: BlobName) -> Any:
        """Name one of this cell's blobs."""
        return f"{self.name}/{name!s}" if self.name is not None else name

    def apply_over_sequence(
        self,
        model: ModelHelper,
        inputs: BlobName,
        seq_lengths: BlobName | None = None,
        initial_states: Sequence[BlobName] | None = None,
        outputs_with_grads: Sequence[int] | None = None,
    ) -> tuple[BlobReference, States]:
        """Run over a sequence. Return the output at each step, and two blobs a state: all its values, and the last.

        Gradients flow from those at ``outputs_with_grads``; by default, from the output.
        """
        if initial_states is None:
            if self.initializer is None:
                raise ValueError("a cell without an initializer needs initial_states")
            with core.NameScope(self.name or ""):
                initial_states = self.initializer.create_states(model)
        prepared, step = self.prepare_input(model, inputs), ModelHelper(name=self.name, param_model=model)
        row, timestep = step.net.AddScopedExternalInputs("input_t", "timestep")
        if len(initial_states) != len(names := self.get_state_names()):
            raise ValueError(f"the cell has {len(names)} states, but {len(initial_states)} initial ones were given")
        before = step.net.AddScopedExternalInputs(*[f"{name}_prev" for name in names])
        after = self._apply(model=step, input_t=row, seq_lengths=_given(seq_lengths), states=before, timestep=timestep)
        step.net.AddExternalOutput(*[state for state in after if state not in step.net.external_outputs])
        model.weights += step.weights
        model.biases += step.biases
        states = recurrent.recurrent_net(
            net=model.net,
            cell_net=step.net,
            inputs=[(row, _given(prepared))],
            initial_cell_inputs=list(zip(before, references(initial_states))),
            links=dict(zip(before, after)),
            timestep=timestep,
            scope=self.name,
            forward_only=self.forward_only,
            outputs_with_grads=self._outputs_with_grads() if outputs_with_grads is None else outputs_with_grads,
        )
        return self._prepare_output_sequence(model, states), states

    def apply(
        self,
        model: ModelHelper,
        input_t: BlobName,
        seq_lengths: BlobName | None,
        states: Sequence[BlobName],
        timestep: BlobName,
    ) -> tuple[BlobReference, States]:
        """Take one step. Return the output and the new states."""
        after = self._apply(model, self.prepare_input(model, input_t), seq_lengths, states, timestep)
        return self._prepare_output(model, after), after

    def _apply(
        self,
        model: ModelHelper,
        input_t: BlobName,
        seq_lengths: BlobName | None,
        states: Sequence[BlobName],
        timestep: BlobName,
        extra_inputs: Extras = None,
    ) -> States:
        given = model, _given(input_t), _given(seq_lengths), references(states), _given(timestep)
        with core.NameScope(self.name or ""):
            return self.apply_override(*given, **({"extra_inputs": extra_inputs} if extra_inputs else {}))

    def apply_override(self, *args: Any, **kwargs: Any) -> States:
        """Add one step, from ``model, input_t, seq_lengths, states, timestep``, and return the new states."""
        raise NotImplementedError(f"{type(self).__name__} must define apply_override")

    def prepare_input(self, model: ModelHelper, input_blob: BlobName) -> BlobName:
        """Do, for all steps at once, the work that needs no state."""
        return input_blob

    def get_output_state_index(self) -> int:
        """Tell which state is the output."""
        return 0

    def get_state_names(self) -> Sequence[str]:
        """Name the states."""
        return [self.scope(name) for name in listed(self.get_state_names_override())]

    def get_state_names_override(self) -> Sequence[str]:
        """Name the states, without the cell's name."""
        raise NotImplementedError(f"{type(self).__name__} must define get_state_names_override")

    def get_output_dim(self) -> int:
        """Give the output's width."""
        raise NotImplementedError(f"{type(self).__name__} must define get_output_dim")

    def _outputs_with_grads(self) -> Sequence[int]:
        return [2 * self.get_output_state_index()]

    def _prepare_output(self, model: ModelHelper, states: States) -> BlobReference:
        return states[self.get_output_state_index()]

    def _prepare_output_sequence(self, model: ModelHelper, state_outputs: States) -> BlobReference:
        return state_outputs[2 * self.get_output_state_index()]

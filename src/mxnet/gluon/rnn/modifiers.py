"""Cells that add dropout or a shortcut to another."""

from collections.abc import Iterable, Sequence
from typing import Any

from mixtape.core.array import Array
from mixtape.core.mode import mode
from mixtape.graph.trace import NeedsArrays
from mxnet import autograd
from mxnet._calls.operators import call
from mxnet._types import Namespace, Operand, OperandT
from mxnet.gluon.block import Shared
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.rnn import sequences
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, StateInfo, StateMaker, Step, Taken
from mxnet.gluon.rnn.composite import BidirectionalCell
from mxnet.gluon.rnn.sequences import Steps, Unrolling


class DropoutCell(HybridRecurrentCell):
    """Drops its input, with a new mask at every step that is shared along ``axes``. It has no states."""

    def __init__(self, rate: float, axes: Sequence[int] = (), prefix: str | None = None, params: Shared = None) -> None:
        super().__init__(prefix, params)
        self._rate, self._axes = rate, axes

    def _alias(self) -> str:
        return "dropout"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rate={self._rate}, axes={self._axes})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """There is no state to describe."""
        return []

    def hybrid_forward(self, F: Namespace, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        """Take one step."""
        if self._rate > 0:
            inputs = F.Dropout(inputs, p=self._rate, axes=self._axes, name=f"t{self._counter}_fwd")
        return inputs, states

    def _take_steps(self, inputs: Steps, begin_state: Iterable[Operand] | None, run: Unrolling) -> Taken:
        """Drop a whole sequence. Where that is one array, ``axes`` are its axes."""
        inputs = run.formatted(inputs, run.merge)
        if not sequences.is_merged(inputs):
            return super()._take_steps(inputs, begin_state, run)
        return call("Dropout", inputs, p=self._rate, axes=self._axes) if self._rate > 0 else inputs, []


class ModifierCell(HybridRecurrentCell):
    """A cell that wraps ``base_cell``, which from then on is used only through it."""

    def __init__(self, base_cell: RecurrentCell) -> None:
        if base_cell._modified:
            raise AssertionError(f"cell {base_cell.name} is already inside a modifier")
        super().__init__(prefix=base_cell.prefix + self._alias())
        base_cell._modified = True
        self.base_cell = base_cell

    @property
    def params(self) -> ParameterDict:
        """The base cell's parameters."""
        return self.base_cell.params

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_cell})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe the base cell's states."""
        return self.base_cell.state_info(batch_size)

    def begin_state(self, batch_size: int = 0, func: StateMaker | None = None, **kwargs: Any) -> list[Any]:
        """Make the base cell's initial states."""
        self._check_not_wrapped()
        # MXNet's modifiers take the function first.
        size, make = (0, batch_size) if callable(batch_size) else (batch_size, func)
        with self.base_cell._unwrapped() as cell:
            return cell.begin_state(batch_size=size, **({"func": make} if make else {}), **kwargs)

    def _size_from(self, features: int) -> int:
        return self.base_cell._size_from(features)


class ResidualCell(ModifierCell):
    """Adds its input to the base cell's output."""

    def hybrid_forward(self, F: Namespace, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        """Take one step."""
        output, states = self.base_cell(inputs, states)
        return F.elemwise_add(output, inputs, name=f"t{self._counter}_fwd"), states

    def _take_steps(self, inputs: Steps, begin_state: Iterable[Operand] | None, run: Unrolling) -> Taken:
        """Unroll the base cell, which may be bidirectional, and add the inputs."""
        with self.base_cell._unwrapped() as cell:
            outputs, states = cell.unroll(run.length, inputs, begin_state, run.layout, run.merge, run.valid_length)
        merged = sequences.is_merged(outputs)
        inputs = run.formatted(sequences.masked(inputs, run.length, run.axis, run.valid_length), merged)
        if merged:
            return call("elemwise_add", outputs, inputs), states
        return [call("elemwise_add", *pair) for pair in zip(outputs, inputs)], states


class _RememberingCell(ModifierCell):
    """A modifier that carries values of its own from step to step, besides the states, until ``reset``."""

    def reset(self) -> None:
        """Forget the last sequence, before starting another."""
        super().reset()
        self._kept: dict[str, Operand] = {}
        if mode.capture is not None:
            mode.capture.scratch[id(self)] = {}

    def hybridize(self, active: bool = True, *flags: object, **kwargs: object) -> None:
        """Hybridize the base cell. A graph of one step could not hold what this one carries."""
        self.base_cell.hybridize(active, *flags, **kwargs)

    def _memory(self) -> dict[str, Operand] | None:
        """Return what is carried, or None if nothing need be as no dropout will happen."""
        capture = mode.capture
        if capture is None:
            return self._kept
        if id(self) in capture.scratch and not capture.loop_depth:  # the graph holds the whole sequence
            return capture.scratch[id(self)]
        if not autograd.is_training():
            return None
        reason = f"takes a single step of a {type(self).__name__}, which remembers the steps before"
        if mode.tracer is None:
            raise NeedsArrays(reason)
        mode.tracer.give_up(reason)
        return self._kept


class ZoneoutCell(_RememberingCell):
    """In training, keeps each element of the last output, and of the last states, with the given probabilities."""

    def __init__(self, base_cell: RecurrentCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        if any(isinstance(cell, BidirectionalCell) for _, cell in base_cell._walk_blocks()):
            raise AssertionError("a BidirectionalCell cannot be stepped; put a ZoneoutCell around each of its cells")
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def _alias(self) -> str:
        return "zoneout"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out={self.zoneout_outputs}, p_state={self.zoneout_states}, {self.base_cell})"

    def hybrid_forward(self, F: Namespace, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        """Take one step."""

        def mixed(rate: float, new: OperandT, old: Operand) -> OperandT:
            keeps_all = not rate or (isinstance(new, Array) and not (mode.training or mode.observed))
            return new if keeps_all else F.where(F.Dropout(F.ones_like(new), p=rate), new, old)

        memory = self._memory() if self.zoneout_outputs else None
        output, following = self.base_cell(inputs, states)
        if memory is not None:
            previous = memory["output"] if memory else F.zeros_like(output)
            output = memory["output"] = mixed(self.zoneout_outputs, output, previous)
        return output, [mixed(self.zoneout_states, new, old) for new, old in zip(following, states)]


class VariationalDropoutCell(_RememberingCell):
    """Drops the inputs, the first state and the outputs, each with one mask for a whole sequence."""

    def __init__(
        self, base_cell: RecurrentCell, drop_inputs: float = 0.0, drop_states: float = 0.0, drop_outputs: float = 0.0
    ) -> None:
        if drop_states and any(isinstance(cell, BidirectionalCell) for _, cell in base_cell._walk_blocks()):
            raise AssertionError("drop_states cannot reach into a BidirectionalCell; wrap each of its cells instead")
        super().__init__(base_cell)
        self.drop_inputs, self.drop_states, self.drop_outputs = drop_inputs, drop_states, drop_outputs

    def _alias(self) -> str:
        return "vardrop"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out = {self.drop_outputs}, p_state = {self.drop_states})"

    def hybrid_forward(self, F: Namespace, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        """Take one step."""

        def dropped(where: str, rate: float, value: OperandT) -> OperandT:
            memory = self._memory() if rate else None
            if memory is None:
                return value
            if where not in memory:
                memory[where] = F.Dropout(F.ones_like(value), p=rate)
            return F.elemwise_mul(value, memory[where])

        states = [dropped("state", self.drop_states, state) for state in states[:1]] + list(states[1:])
        output, states = self.base_cell(dropped("input", self.drop_inputs, inputs), states)
        return dropped("output", self.drop_outputs, output), states

    def _take_steps(self, inputs: Steps, begin_state: Iterable[Operand] | None, run: Unrolling) -> Taken:
        """Unroll. Without ``drop_states`` the base cell unrolls by itself, and so may be bidirectional."""
        if self.drop_states:
            return super()._take_steps(inputs, begin_state, run)

        def dropped(rate: float, sequence: Steps) -> Operand:
            merged = run.formatted(sequence, True)
            return call("Dropout", merged, p=rate, axes=(run.axis,)) if rate else merged

        inputs = dropped(self.drop_inputs, inputs)
        with self.base_cell._unwrapped() as cell:
            outputs, states = cell.unroll(run.length, inputs, begin_state, run.layout, True, run.valid_length)
        return run.formatted(dropped(self.drop_outputs, outputs), run.merge), states

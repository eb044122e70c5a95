"""Cells made of several others."""

from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from mxnet._calls.operators import call
from mxnet._types import Namespace, Operand, OperandT
from mxnet.gluon.rnn import sequences
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, StateInfo, StateMaker, Step, Taken
from mxnet.gluon.rnn.sequences import Steps, Unrolling
from mxnet.ndarray.ndarray import NDArray


class _Composite(RecurrentCell):
    """Its states are those of its children, one after another."""

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe each state."""
        return [info for cell in self._child_table.values() for info in cell.state_info(batch_size)]

    def begin_state(self, batch_size: int = 0, func: StateMaker | None = None, **kwargs: object) -> list[Any]:
        """Make the initial states of every child."""
        self._check_not_wrapped()
        kwargs |= {"batch_size": batch_size, **({"func": func} if func else {})}
        return [state for cell in self._child_table.values() for state in cell.begin_state(**kwargs)]

    def _with_states(self, states: list[OperandT]) -> Iterator[tuple[RecurrentCell, list[OperandT]]]:
        if len(states) != len(self.state_info()):
            raise ValueError(f"{type(self).__name__} has {len(self.state_info())} states, but got {len(states)}")
        remaining = iter(states)
        for cell in self._child_table.values():
            yield cell, [next(remaining) for _ in cell.state_info()]


class _Stack(_Composite):
    def add(self, cell: RecurrentCell) -> None:
        """Put a cell on top."""
        self.register_child(cell)

    def __getitem__(self, i: int) -> Any:
        return list(self._child_table.values())[i]

    def __len__(self) -> int:
        return len(self._child_table)

    def __repr__(self) -> str:
        return self._listing(self._child_table.items(), "")

    def _step_once(self, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        following: list[OperandT] = []
        for cell, own in self._with_states(states):
            inputs, own = cell(inputs, own)
            following += own
        return inputs, following

    def _size_from(self, features: int) -> int:
        for cell in self._child_table.values():
            features = cell._size_from(features)
        return features

    def _features_above(self, inputs: NDArray, bidirectional: bool) -> int:
        return self._features_of(inputs)  # a stack counts the positions of its own cells

    def _take_steps(self, inputs: Steps, begin_state: Iterable[Operand] | None, run: Unrolling) -> Taken:
        """Unroll each cell over the outputs of the one below."""
        final: list[Operand] = []
        for depth, (cell, own) in enumerate(
            self._with_states(self._initial_states_for(begin_state, inputs, run.layout)), 1
        ):
            merge = run.merge if depth == len(self) else None
            inputs, own = cell.unroll(run.length, inputs, own, run.layout, merge, run.valid_length)
            final += own
        return run.formatted(inputs, run.merge), final


class SequentialRNNCell(_Stack):
    """A stack of cells, each reading the output of the one before."""

    def forward(self, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        """Take one step."""
        return self._step_once(inputs, states)


class HybridSequentialRNNCell(_Stack, HybridRecurrentCell):
    """A stack of cells that can be hybridized.

    Each cell's output is the next one's input, and the list of states holds those of all cells in order.

    Example:
        >>> stack = mx.gluon.rnn.HybridSequentialRNNCell()
        >>> stack.add(mx.gluon.rnn.LSTMCell(8))
        >>> stack.add(mx.gluon.rnn.GRUCell(4))
        >>> stack.initialize()
        >>> output, states = stack(mx.nd.ones((2, 3)), stack.begin_state(batch_size=2))
        >>> output.shape, len(states)
        ((2, 4), 3)
    """

    def hybrid_forward(self, F: Namespace, inputs: OperandT, states: list[OperandT]) -> Step[OperandT]:
        """Take one step."""
        return self._step_once(inputs, states)


class BidirectionalCell(_Composite, HybridRecurrentCell):
    """Runs ``l_cell`` forwards and ``r_cell`` backwards, and joins their outputs. It can only be unrolled."""

    def __init__(self, l_cell: RecurrentCell, r_cell: RecurrentCell, output_prefix: str = "bi_") -> None:
        super().__init__(prefix="")
        self.l_cell, self.r_cell, self._output_prefix = l_cell, r_cell, output_prefix

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError("a BidirectionalCell cannot take a single step; use unroll")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(forward={self.l_cell}, backward={self.r_cell})"

    def _size_from(self, features: int) -> int:
        return self.l_cell._size_from(features) + self.r_cell._size_from(features)

    def _features_above(self, inputs: NDArray, bidirectional: bool) -> int:
        return self.l_cell._features_above(inputs, False) + self.r_cell._features_above(inputs, False)

    def _take_steps(self, inputs: Steps, begin_state: Iterable[Operand] | None, run: Unrolling) -> Taken:
        """Unroll in both directions. With ``valid_length``, each sample is read backwards from its own end."""
        (_, left), (_, right) = self._with_states(self._initial_states_for(begin_state, inputs, run.layout))
        steps = run.formatted(inputs, False)
        ahead, left = self.l_cell.unroll(run.length, steps, left, run.layout, run.merge, run.valid_length)
        turned = sequences.reversed_steps(steps, run.valid_length)
        behind, right = self.r_cell.unroll(run.length, turned, right, run.layout, False, run.valid_length)
        behind = sequences.reversed_steps(behind, run.valid_length)
        if sequences.is_merged(ahead):
            outputs = call("concat", ahead, run.formatted(behind, True), dim=2, name=f"{self._output_prefix}out")
        else:
            pairs = enumerate(zip(ahead, behind))
            outputs = [call("concat", *pair, dim=1, name=f"{self._output_prefix}t{time}") for time, pair in pairs]
        return outputs, left + right

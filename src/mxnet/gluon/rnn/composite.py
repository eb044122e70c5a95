"""Cells made of several others."""

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from mxnet._calls.operators import call
from mxnet._types import Namespace
from mxnet.gluon.rnn import sequences
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, StateInfo


class _Composite(RecurrentCell):
    """Its states are those of its children, one after another."""

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe each state."""
        return [info for cell in self._children.values() for info in cell.state_info(batch_size)]

    def begin_state(self, batch_size: int = 0, func: Callable[..., Any] | None = None, **kwargs: Any) -> list[Any]:
        """Make the initial states of every child."""
        self._check_not_wrapped()
        kwargs |= {"batch_size": batch_size, **({"func": func} if func else {})}
        return [state for cell in self._children.values() for state in cell.begin_state(**kwargs)]

    def _with_states(self, states: list[Any]) -> Iterator[tuple[Any, list[Any]]]:
        if len(states) != len(self.state_info()):
            raise ValueError(f"{type(self).__name__} has {len(self.state_info())} states, but got {len(states)}")
        remaining = iter(states)
        for cell in self._children.values():
            yield cell, [next(remaining) for _ in cell.state_info()]


class _Stack(_Composite):
    def add(self, cell: RecurrentCell) -> None:
        """Put a cell on top."""
        self.register_child(cell)

    def __getitem__(self, i: int) -> Any:
        return list(self._children.values())[i]

    def __len__(self) -> int:
        return len(self._children)

    def __repr__(self) -> str:
        lines = "\n".join(f"({key}): " + repr(cell).replace("\n", "\n  ") for key, cell in self._children.items())
        return f"{type(self).__name__}(\n{lines}\n)"

    def _step(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        following: list[Any] = []
        for cell, own in self._with_states(states):
            inputs, own = cell(inputs, own)
            following += own
        return inputs, following

    def _size_from(self, features: int) -> int:
        for cell in self._children.values():
            features = cell._size_from(features)
        return features

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: Any = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Any = None,
    ) -> tuple[Any, list[Any]]:
        """Unroll each cell over the outputs of the one below."""
        self.reset()
        final: list[Any] = []
        for depth, (cell, own) in enumerate(self._with_states(self._initial(begin_state, inputs, layout)), 1):
            inputs, own = cell.unroll(
                length, inputs, own, layout, merge_outputs if depth == len(self) else None, valid_length
            )
            final += own
        return sequences.formatted(inputs, length, sequences.time_axis(layout), merge_outputs), final


class SequentialRNNCell(_Stack):
    """A stack of cells, each reading the output of the one before."""

    def forward(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        """Take one step."""
        return self._step(inputs, states)


class HybridSequentialRNNCell(_Stack, HybridRecurrentCell):
    """A stack of cells that can be hybridized."""

    def hybrid_forward(self, F: Namespace, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        """Take one step."""
        return self._step(inputs, states)


class BidirectionalCell(_Composite, HybridRecurrentCell):
    """Runs ``l_cell`` forwards and ``r_cell`` backwards, and joins their outputs. It can only be unrolled."""

    def __init__(self, l_cell: RecurrentCell, r_cell: RecurrentCell, output_prefix: str = "bi_") -> None:
        super().__init__(prefix="")
        self.l_cell, self.r_cell, self._output_prefix = l_cell, r_cell, output_prefix

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError("a BidirectionalCell cannot take a single step; use unroll")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(forward={self.l_cell}, backward={self.r_cell})"

    def _size_from(self, features: int) -> int:
        return self.l_cell._size_from(features) + self.r_cell._size_from(features)

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: Any = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Any = None,
    ) -> tuple[Any, list[Any]]:
        """Unroll in both directions. With ``valid_length``, each sample is read backwards from its own end."""
        self.reset()
        axis = sequences.time_axis(layout)
        (_, left), (_, right) = self._with_states(self._initial(begin_state, inputs, layout))
        steps = sequences.as_steps(inputs, length, axis)
        ahead, left = self.l_cell.unroll(length, steps, left, layout, merge_outputs, valid_length)
        turned = sequences.reversed_steps(steps, valid_length)
        behind, right = self.r_cell.unroll(length, turned, right, layout, False, valid_length)
        behind = sequences.reversed_steps(behind, valid_length)
        if sequences.is_merged(ahead):
            outputs = call("concat", ahead, call("stack", *behind, axis=axis), dim=2, name=f"{self._output_prefix}out")
        else:
            pairs = enumerate(zip(ahead, behind))
            outputs = [call("concat", *pair, dim=1, name=f"{self._output_prefix}t{time}") for time, pair in pairs]
        return outputs, left + right

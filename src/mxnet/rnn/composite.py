"""Symbolic cells that hold other cells, or change what passes between them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from mxnet import symbol
from mxnet.gluon.rnn.base import StateInfo, StateMaker, Step
from mxnet.gluon.rnn.sequences import Unrolling, is_merged
from mxnet.ndarray.ndarray import NDArray
from mxnet.rnn.base import BaseRNNCell, RNNParams, Symbols, Unrolled
from mxnet.symbol.symbol import Symbol


class _Container(BaseRNNCell):
    """Its states and weights are those of its cells, one after another."""

    def __init__(self, params: RNNParams | None = None) -> None:
        self._cells: list[BaseRNNCell] = []
        self._lends_params = params is not None
        super().__init__("", params)

    def _adopt(self, cell: BaseRNNCell) -> None:
        if self._lends_params:
            if not cell._own_params:
                raise AssertionError(f"give params either to {type(self).__name__} or to its cells, not to both")
            cell.params._params.update(self._params._params)
        self._params._params.update(cell.params._params)
        self._cells.append(cell)

    def reset(self) -> None:
        super().reset()
        for cell in self._cells:
            cell.reset()

    @property
    def state_info(self) -> StateInfo:
        return [info for cell in self._cells for info in cell.state_info]

    def begin_state(self, func: StateMaker = symbol.zeros, **kwargs: object) -> list[Symbol]:
        self._check_not_wrapped()
        return [state for cell in self._cells for state in cell.begin_state(func=func, **kwargs)]

    def _dealt(self, states: Sequence[Symbol] | None) -> Iterator[tuple[BaseRNNCell, list[Symbol]]]:
        """Pair each cell with its share of the states."""
        rest = self.begin_state() if states is None else list(states)
        if len(rest) != len(self.state_info):
            raise ValueError(f"{type(self).__name__} has {len(self.state_info)} states, not {len(rest)}")
        for cell in self._cells:
            yield cell, [rest.pop(0) for _ in cell.state_info]

    def unpack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        return reduce(lambda arrays, cell: cell.unpack_weights(arrays), self._cells, dict(args))

    def pack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        return reduce(lambda arrays, cell: cell.pack_weights(arrays), self._cells, dict(args))


class SequentialRNNCell(_Container):
    """A stack of cells, each of which reads the one before."""

    def add(self, cell: BaseRNNCell) -> None:
        """Put a cell on top."""
        self._adopt(cell)

    def __call__(self, inputs: Symbol, states: list[Symbol]) -> Step[Symbol]:
        self._counter += 1
        new_states = []
        for cell, own in self._dealt(states):
            inputs, own = cell(inputs, own)
            new_states += own
        return inputs, new_states

    def _take_steps(self, inputs: Symbols, begin_state: Sequence[Symbol] | None, run: Unrolling) -> Unrolled:
        """Unroll each cell over the whole sequence in turn."""
        self.reset()
        last_states = []
        for cell, own in list(self._dealt(begin_state)):
            inputs, own = cell.unroll(run.length, inputs, begin_state=own, layout=run.layout, merge_outputs=None)
            last_states += own
        return run.formatted(inputs, run.merge), last_states


class BidirectionalCell(_Container):
    """One cell reads the sequence forwards and another backwards; their outputs are joined.

    ``unroll`` returns a list of last states for each of the two.
    """

    def __init__(
        self, l_cell: BaseRNNCell, r_cell: BaseRNNCell, params: RNNParams | None = None, output_prefix: str = "bi_"
    ) -> None:
        super().__init__(params)
        self._output_prefix = output_prefix
        self._adopt(l_cell)
        self._adopt(r_cell)

    def _take_steps(self, inputs: Symbols, begin_state: Sequence[Symbol] | None, run: Unrolling) -> Unrolled:
        self.reset()
        steps = run.formatted(inputs, False)
        (ahead, ahead_states), (back, back_states) = (
            cell.unroll(run.length, order, begin_state=own, layout=run.layout, merge_outputs=False)
            for (cell, own), order in zip(list(self._dealt(begin_state)), (steps, steps[::-1]))
        )
        sides, states = (ahead, back[::-1]), [ahead_states, back_states]
        if run.merge:
            merged = [run.formatted(side, True) for side in sides]
            return symbol.concat(*merged, dim=2, name=f"{self._output_prefix}out"), states
        pairs = enumerate(zip(*sides))
        return [symbol.concat(*pair, dim=1, name=f"{self._output_prefix}t{time}") for time, pair in pairs], states


class DropoutCell(BaseRNNCell):
    """Drops out a share of its input while training. It has no states."""

    def __init__(self, dropout: float, prefix: str = "dropout_", params: RNNParams | None = None) -> None:
        super().__init__(prefix, params)
        self.dropout = float(dropout)

    @property
    def state_info(self) -> StateInfo:
        """Nothing."""
        return []

    def __call__(self, inputs: Symbol, states: list[Symbol]) -> Step[Symbol]:
        return symbol.Dropout(inputs, p=self.dropout) if self.dropout else inputs, states

    def _take_steps(self, inputs: Symbols, begin_state: Sequence[Symbol] | None, run: Unrolling) -> Unrolled:
        """Drop out of the whole sequence at once, if it is one symbol."""
        inputs = run.formatted(inputs, run.merge)
        return self(inputs, []) if is_merged(inputs) else ([self(step, [])[0] for step in inputs], [])


class ModifierCell(BaseRNNCell):
    """The base of cells that wrap another, which must from then on be used through the wrapper."""

    def __init__(self, base_cell: BaseRNNCell) -> None:
        self.base_cell = base_cell
        super().__init__()
        base_cell._modified = True

    def reset(self) -> None:
        """Reset the wrapped cell too."""
        super().reset()
        self.base_cell.reset()

    @property
    def params(self) -> RNNParams:
        """The wrapped cell's variables."""
        self._own_params = False
        return self.base_cell.params

    @property
    def state_info(self) -> StateInfo:
        """The wrapped cell's states."""
        return self.base_cell.state_info

    def begin_state(self, func: StateMaker = symbol.zeros, **kwargs: Any) -> list[Symbol]:
        """Make the wrapped cell's initial states. ``init_sym`` is another name for ``func``."""
        self._check_not_wrapped()
        with self.base_cell._unwrapped() as cell:
            return cell.begin_state(kwargs.pop("init_sym", func), **kwargs)

    def unpack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        """Unpack the wrapped cell's weights."""
        return self.base_cell.unpack_weights(args)

    def pack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        """Pack the wrapped cell's weights."""
        return self.base_cell.pack_weights(args)


def _zoned_out(new: Symbol, old: Symbol, share: float) -> Symbol:
    return symbol.where(symbol.Dropout(symbol.ones_like(new), p=share), new, old) if share else new


class ZoneoutCell(ModifierCell):
    """While training, keeps a random share of the outputs and states as they were a step before."""

    def __init__(self, base_cell: BaseRNNCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        if type(base_cell).__call__ is BaseRNNCell.__call__:
            raise AssertionError(f"zoneout needs a cell that takes single steps, unlike {type(base_cell).__name__}")
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def reset(self) -> None:
        """Forget the last output."""
        super().reset()
        self.prev_output: Symbol | None = None

    def __call__(self, inputs: Symbol, states: list[Symbol]) -> Step[Symbol]:
        output, new_states = self.base_cell(inputs, states)
        before = symbol.zeros_like(output) if self.prev_output is None else self.prev_output
        self.prev_output = _zoned_out(output, before, self.zoneout_outputs)
        return self.prev_output, [_zoned_out(new, old, self.zoneout_states) for new, old in zip(new_states, states)]


def _residual(output: Symbol, inputs: Symbol) -> Symbol:
    return symbol.elemwise_add(output, inputs, name=f"{output.name}_plus_residual")


class ResidualCell(ModifierCell):
    """Adds the input to the wrapped cell's output."""

    def __call__(self, inputs: Symbol, states: list[Symbol]) -> Step[Symbol]:
        output, states = self.base_cell(inputs, states)
        return _residual(output, inputs), states

    def _take_steps(self, inputs: Symbols, begin_state: Sequence[Symbol] | None, run: Unrolling) -> Unrolled:
        """Unroll the wrapped cell, which may be fused or bidirectional, and add the inputs."""
        with self.base_cell._unwrapped() as cell:
            outputs, states = cell.unroll(run.length, inputs, begin_state, run.layout, run.merge)
        inputs = run.formatted(inputs, is_merged(outputs))
        return _residual(outputs, inputs) if is_merged(outputs) else list(map(_residual, outputs, inputs)), states

"""What every cell can do: start its states, take a step, and unroll."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from mixtape.core.mode import mode
from mxnet import ndarray, symbol
from mxnet._calls.control_flow import foreach
from mxnet._calls.operators import call, is_symbolic
from mxnet._calls.trees import flatten
from mxnet._dialect import dialect
from mxnet._types import ArrayLike, Namespace, Operand, OperandT
from mxnet.gluon.block import Block, HybridBlock, Shared
from mxnet.gluon.rnn import sequences
from mxnet.gluon.rnn.sequences import Steps, Unrolling

StateInfo = list[dict[str, Any]]
StateMaker = Callable[..., ArrayLike]
Activator = str | Callable[..., Operand]
Step = tuple[OperandT, list[OperandT]]  # the output, and the new states
Taken = tuple[Steps, list[Operand]]  # the outputs of all steps, and the last states


def make_states(infos: StateInfo, names: list[str], func: StateMaker | None, arguments: dict[str, object]) -> list[Any]:
    """Make an initial state for each description, by ``func`` or as zeros."""
    states = []
    for info, name in zip(infos, names):
        given = {**(info or {}), **arguments}
        # mx.np's functions take neither a name nor a layout.
        numpy = "numpy" in getattr(func, "__module__", "").split(".")
        given = (
            {key: value for key, value in given.items() if key != "__layout__"} if numpy else {"name": name, **given}
        )
        state = (func or ndarray.zeros)(**given)
        states.append(state.as_np_ndarray() if mode.np_array and isinstance(state, ndarray.NDArray) else state)
    return states


class BaseCell:
    """What Gluon's cells and those of ``mx.rnn`` share: numbered states, and a guard while inside a modifier."""

    _prefix: str
    _init_counter: int
    _modified = False

    def _check_not_wrapped(self) -> None:
        if self._modified:
            raise AssertionError("this cell is inside a modifier such as ZoneoutCell; call the modifier instead")

    @contextmanager
    def _unwrapped(self) -> Iterator[Self]:
        self._modified = False
        try:
            yield self
        finally:
            self._modified = True

    def _new_states(self, infos: StateInfo, func: StateMaker | None, arguments: dict[str, object]) -> list[Any]:
        names = [f"{self._prefix}begin_state_{self._init_counter + 1 + number}" for number in range(len(infos))]
        self._init_counter += len(infos)
        return make_states(infos, names, func, arguments)


class RecurrentCell(Block, BaseCell):
    """One step of a recurrent network: ``output, states = cell(input, states)``."""

    def __init__(self, prefix: str | None = None, params: Shared = None) -> None:
        super().__init__(prefix=prefix, params=params)
        if dialect.structural_names and prefix is None:
            self._scope_prefix = f"{type(self).__name__.lower()}_"
        self.reset()

    def reset(self) -> None:
        """Forget the last sequence, before starting another."""
        self._init_counter = self._counter = -1
        for child in self._child_table.values():
            if isinstance(child, RecurrentCell):
                child.reset()

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe each state: its ``shape`` and ``__layout__``."""
        raise NotImplementedError(f"{type(self).__name__} must define state_info")

    def begin_state(self, batch_size: int = 0, func: StateMaker | None = None, **kwargs: object) -> list[Any]:
        """Make the initial states with ``func(shape=..., **kwargs)``, by default as zeros."""
        self._check_not_wrapped()
        return self._new_states(self.state_info(batch_size), func, kwargs)

    def _initial_states_for(self, begin_state: Iterable[Operand] | None, inputs: Steps, layout: str) -> list[Operand]:
        """Return the given states, or zeros that suit the inputs."""
        if begin_state is not None:
            return list(begin_state)
        first = flatten(inputs)[0][0]
        if is_symbolic(first):
            weights = [weight for _, block in self._walk_blocks() for weight in block._reg_params.values()]
            dtype = weights[0].dtype if weights else None
            states = self.begin_state(batch_size=-1 if mode.np_shape else 0, func=symbol.zeros, dtype=dtype)
        else:
            batch = first.shape[layout.index("N") if sequences.is_merged(inputs) else 0]
            with first.ctx:
                states = self.begin_state(batch_size=batch, func=ndarray.zeros, dtype=first.dtype)
        return [state.as_np_ndarray() if first._is_numpy else state.as_nd_ndarray() for state in states]

    def unroll(
        self,
        length: int,
        inputs: Steps,
        begin_state: Iterable[Operand] | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Operand | None = None,
    ) -> tuple[Any, list[Any]]:
        """Take ``length`` steps over an array, a symbol or a list of either; return the outputs and the last states.

        ``merge_outputs`` asks for one array or for a list. With ``valid_length``, each sample's states are those of
        its last valid step, and its later outputs are zero.
        """
        self.reset()
        run = Unrolling(length, layout, sequences.time_axis(layout), merge_outputs, valid_length)
        return self._take_steps(inputs, begin_state, run)

    def _take_steps(self, inputs: Steps, begin_state: Iterable[Operand] | None, run: Unrolling) -> Taken:
        states = self._initial_states_for(begin_state, inputs, run.layout)
        outputs, history = [], []
        for step in run.formatted(inputs, False):
            output, states = self(step, states)
            outputs.append(output)
            history.append(states)
        if run.valid_length is not None:
            states = [sequences.last_valid(call("stack", *column), run.valid_length) for column in zip(*history)]
        return run.formatted(sequences.masked(outputs, run.length, run.axis, run.valid_length), run.merge), states

    def _get_activation(self, F: Namespace, inputs: Operand, activation: Activator, **kwargs: Any) -> Operand:
        """Apply an activation that is given by name, or as a block or function."""
        if isinstance(activation, str):
            return F.Activation(inputs, act_type=activation, **kwargs)
        return activation(inputs) if isinstance(activation, Block) else activation(inputs, **kwargs)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        self._counter += 1
        return super().__call__(*args, **kwargs)

    def _size_from(self, features: int) -> int:
        """Take ``features`` as the size of the input, and return the size of the output."""
        return features

    def infer_shape(self, *args: Any) -> None:
        """Settle deferred shapes from ``(input, states)``, or from MXNet 2.0's ``(position, input, bidirectional)``.

        At position 0 the input's last dimension is the cell's input size; above it, the cell reads one like itself.
        """
        if not isinstance(args[0], int):
            super().infer_shape(*args)  # type: ignore[misc]
        elif args[0] == 0:
            self._size_from(self._features_of(args[1]))
        else:
            self._size_from(self._features_above(args[1], args[2]))

    def _features_above(self, inputs: ndarray.NDArray, bidirectional: bool) -> int:
        """Count the features that a layer of cells like this one gives to the next."""
        if cells := [child for child in self._child_table.values() if isinstance(child, RecurrentCell)]:
            return cells[0]._features_above(inputs, bidirectional)
        states = self.state_info()
        return states[0]["shape"][-1] * (2 if bidirectional else 1) if states else inputs.shape[-1]

    def _features_of(self, inputs: ndarray.NDArray) -> int:
        cells = [child for child in self._child_table.values() if isinstance(child, RecurrentCell)]
        return cells[0]._features_of(inputs) if cells else inputs.shape[-1]


class HybridRecurrentCell(RecurrentCell, HybridBlock):
    """A cell that can be hybridized."""

    _first_forward = False  # a cell's ``infer_shape`` is for its owner to call, with other arguments


def dynamic_unroll(
    cell: RecurrentCell,
    inputs: Steps,
    begin_state: Steps,
    drop_inputs: float = 0,
    drop_outputs: float = 0,
    layout: str = "TNC",
    valid_length: Operand | None = None,
) -> tuple[Any, list[Any]]:
    """Like ``unroll``, as a ``foreach``: one graph serves every length. Dropout uses one mask for all steps."""
    axis = sequences.time_axis(layout)
    inputs = sequences.formatted(inputs, 0, axis, True)
    inputs = call("swapaxes", inputs, dim1=0, dim2=1) if axis else inputs
    inputs = call("Dropout", inputs, p=drop_inputs, axes=(0,)) if drop_inputs else inputs

    def step(row: Operand, states: list[Operand]) -> tuple[object, list[Operand]]:
        output, states = cell(row, states)
        return [output, [] if valid_length is None else states], states

    (outputs, history), states = foreach(step, inputs, begin_state)
    outputs = call("Dropout", outputs, p=drop_outputs, axes=(0,)) if drop_outputs else outputs
    if valid_length is not None:
        states = [sequences.last_valid(stacked, valid_length) for stacked in history]
    outputs = sequences.masked(outputs, 0, 0, valid_length)
    return call("swapaxes", outputs, dim1=0, dim2=1) if axis else outputs, states

"""What every symbolic cell can do: own variables, start its states, unroll, and repack its weights."""

from collections.abc import Mapping, Sequence
from typing import Any

from mixtape.core.attributes import Shape
from mixtape.core.errors import MXValueError
from mxnet import ndarray, symbol
from mxnet._types import Operand
from mxnet.gluon.rnn.base import Activator, BaseCell, StateInfo, StateMaker, Step
from mxnet.gluon.rnn.sequences import Unrolling
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

Symbols = Symbol | Sequence[Symbol]
Unrolled = tuple[Any, list[Any]]


def take(args: dict[str, NDArray], name: str) -> NDArray:
    """Remove one of a cell's arrays from a dict of them."""
    if name not in args:
        raise MXValueError(f"there is no array {name!r}; are these another cell's weights, or in the other form?")
    return args.pop(name)


class RNNParams:
    """A cell's variables. Cells that are given the same ``RNNParams`` share their weights."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._params: dict[str, Symbol] = {}

    def get(self, name: str, **kwargs: Any) -> Symbol:
        """Return the variable of this name after the prefix, made with these arguments if it is new."""
        name = self._prefix + name
        if name not in self._params:
            self._params[name] = symbol.var(name, **kwargs)
        return self._params[name]


class BaseRNNCell(BaseCell):
    """One step of a recurrent network: ``output, states = cell(input, states)``."""

    _gate_names: Any = ()

    def __init__(self, prefix: str = "", params: RNNParams | None = None) -> None:
        self._prefix, self._params = prefix, params or RNNParams(prefix)
        self._own_params = params is None
        self.reset()

    def reset(self) -> None:
        """Start numbering steps and states afresh, before building another graph."""
        self._init_counter = self._counter = -1

    def __call__(self, inputs: Symbol, states: list[Symbol]) -> Step[Symbol]:
        raise NotImplementedError(f"{type(self).__name__} cannot take one step at a time; use unroll")

    @property
    def params(self) -> RNNParams:
        """The variables, to give to another cell."""
        self._own_params = False
        return self._params

    @property
    def state_info(self) -> StateInfo:
        """Each state's ``shape``, with 0 for the batch size, and ``__layout__``."""
        raise NotImplementedError(f"{type(self).__name__} must define state_info")

    @property
    def state_shape(self) -> list[Shape]:
        """Each state's shape."""
        return [info["shape"] for info in self.state_info]

    def begin_state(self, func: StateMaker = symbol.zeros, **kwargs: object) -> list[Symbol]:
        """Make the initial states with ``func(name=..., shape=..., **kwargs)``, such as ``mx.sym.Variable``."""
        self._check_not_wrapped()
        return self._new_states(self.state_info, func, kwargs)

    def _packing(self) -> dict[str, list[str]]:
        """Name each array that holds all gates, and its parts."""
        return {
            f"{self._prefix}{side}_{kind}": [f"{self._prefix}{side}{gate}_{kind}" for gate in self._gate_names]
            for side in (("i2h", "h2h") if self._gate_names else ())
            for kind in ("weight", "bias")
        }

    def unpack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        """Return a dict of arrays with this cell's weights split by gate: the form that all kinds of cell share."""
        args = dict(args)
        for whole, parts in self._packing().items():
            array = take(args, whole)
            rows = len(array) // len(parts)
            args |= {name: array[n * rows : (n + 1) * rows].copy() for n, name in enumerate(parts)}
        return args

    def pack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        """Undo ``unpack_weights``."""
        args = dict(args)
        for whole, parts in self._packing().items():
            args[whole] = ndarray.concatenate([take(args, name) for name in parts])
        return args

    def unroll(
        self,
        length: int,
        inputs: Symbols,
        begin_state: Sequence[Symbol] | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
    ) -> Unrolled:
        """Take ``length`` steps over a symbol or a list of them; return the outputs and the last states.

        ``merge_outputs`` asks for one symbol or for a list. With None the cell gives whichever costs less.
        """
        if inputs is None:
            raise MXValueError("unroll needs inputs: a symbol, or a list with one for each step")
        run = Unrolling(length, layout, layout.index("T"), merge_outputs, None, "concat")
        return self._take_steps(inputs, begin_state, run)

    def _take_steps(self, inputs: Symbols, begin_state: Sequence[Symbol] | None, run: Unrolling) -> Unrolled:
        self.reset()
        states, outputs = self.begin_state() if begin_state is None else list(begin_state), []
        for step in run.formatted(inputs, False):
            output, states = self(step, states)
            outputs.append(output)
        return run.formatted(outputs, run.merge), states

    def _get_activation(self, inputs: Symbol, activation: Activator, **kwargs: Any) -> Operand:
        if isinstance(activation, str):
            return symbol.Activation(inputs, act_type=activation, **kwargs)
        return activation(inputs, **kwargs)

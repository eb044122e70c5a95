"""The fused ``RNN`` operator as a symbolic cell."""

import math
from collections.abc import Mapping, Sequence

from mixtape.core.attributes import Shape
from mixtape.ops import rnn
from mxnet import initializer, ndarray, symbol
from mxnet._calls.operators import call
from mxnet._gates import GATE_NAMES, layout_by_gate
from mxnet.gluon.rnn.base import StateInfo
from mxnet.gluon.rnn.sequences import Unrolling
from mxnet.ndarray.ndarray import NDArray
from mxnet.rnn.base import BaseRNNCell, RNNParams, Symbols, Unrolled, take
from mxnet.rnn.composite import BidirectionalCell, DropoutCell, SequentialRNNCell
from mxnet.rnn.gated import GRUCell, LSTMCell, RNNCell
from mxnet.symbol.symbol import Symbol


class FusedRNNCell(BaseRNNCell):
    """A whole stack of layers in one operator, with one flat parameter. It can only be unrolled.

    ``dropout`` applies between the layers. ``unroll`` returns the last states only with ``get_next_state``, and
    the outputs as one symbol unless ``merge_outputs`` is False.
    """

    def __init__(
        self,
        num_hidden: int,
        num_layers: int = 1,
        mode: str = "lstm",
        bidirectional: bool = False,
        dropout: float = 0.0,
        get_next_state: bool = False,
        forget_bias: float = 1.0,
        prefix: str | None = None,
        params: RNNParams | None = None,
    ) -> None:
        super().__init__(f"{mode}_" if prefix is None else prefix, params)
        self._num_hidden, self._num_layers, self._mode = num_hidden, num_layers, mode
        self._bidirectional, self._dropout, self._get_next_state = bool(bidirectional), dropout, get_next_state
        self._forget_bias = forget_bias
        init = initializer.FusedRNN(None, num_hidden, num_layers, mode, bidirectional, forget_bias)
        self._parameter = self._params.get("parameters", init=init)
        self._gate_names = GATE_NAMES[rnn.GATES[mode]]

    @property
    def state_info(self) -> StateInfo:
        """Each state's shape and layout: the layers and directions come first."""
        shape = (1 + self._bidirectional) * self._num_layers, 0, self._num_hidden
        return [{"shape": shape, "__layout__": "LNC"} for _ in range(1 + (self._mode == "lstm"))]

    def _pieces(self, features: int) -> dict[str, Shape]:
        layout = layout_by_gate(self._mode, self._num_layers, features, self._num_hidden, self._bidirectional)
        return {self._prefix + name: shape for name, shape in layout.items()}

    def unpack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        """Return a dict of arrays with the flat parameter split by layer, direction and gate."""
        args = dict(args)
        flat, start = take(args, str(self._parameter.name)), 0
        features = rnn.input_size(flat.size, self._mode, self._num_layers, self._num_hidden, self._bidirectional, None)
        for name, shape in self._pieces(features).items():
            args[name] = flat[start : start + math.prod(shape)].reshape(shape).copy()
            start += math.prod(shape)
        return args

    def pack_weights(self, args: Mapping[str, NDArray]) -> dict[str, NDArray]:
        """Undo ``unpack_weights``."""
        args = dict(args)
        parts = [take(args, name).reshape((-1,)) for name in self._pieces(1)]
        return args | {str(self._parameter.name): ndarray.concatenate(parts)}

    def _take_steps(self, inputs: Symbols, begin_state: Sequence[Symbol] | None, run: Unrolling) -> Unrolled:
        self.reset()

        def time_first(sequence: Symbol) -> Symbol:
            return symbol.swapaxes(sequence, dim1=0, dim2=1) if run.axis else sequence

        results = call(
            "RNN",
            time_first(run.formatted(inputs, True)),
            self._parameter,
            *(self.begin_state() if begin_state is None else begin_state),
            state_size=self._num_hidden,
            num_layers=self._num_layers,
            bidirectional=self._bidirectional,
            p=self._dropout,
            state_outputs=self._get_next_state,
            mode=self._mode,
            name=f"{self._prefix}rnn",
        )
        if self._get_next_state:
            results._set_attr(__layout__="LNC")  # by which Module joins several contexts' states
        outputs, *states = results
        return run.formatted(time_first(outputs), run.merge), states

    def _single(self, prefix: str) -> BaseRNNCell:
        if self._mode == "lstm":
            return LSTMCell(self._num_hidden, prefix, forget_bias=self._forget_bias)
        if self._mode == "gru":
            return GRUCell(self._num_hidden, prefix)
        return RNNCell(self._num_hidden, self._mode.removeprefix("rnn_"), prefix)

    def unfuse(self) -> SequentialRNNCell:
        """Return a stack of ordinary cells that computes the same, from the same unpacked weights."""
        stack = SequentialRNNCell()
        for layer in range(self._num_layers):
            if layer and self._dropout:
                stack.add(DropoutCell(self._dropout, f"{self._prefix}_dropout{layer - 1}_"))
            cell = self._single(f"{self._prefix}l{layer}_")
            if self._bidirectional:
                back = self._single(f"{self._prefix}r{layer}_")
                cell = BidirectionalCell(cell, back, output_prefix=f"{self._prefix}bi_l{layer}_")
            stack.add(cell)
        return stack

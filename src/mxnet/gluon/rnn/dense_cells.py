"""Cells whose linear maps are dense. An ``input_size`` of 0 is settled by the first call."""

from mixtape.core.mode import mode
from mixtape.system import profiling
from mxnet._calls.keywords import reordered
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand
from mxnet.gluon.block import Shared
from mxnet.gluon.block.cache import GraphCache
from mxnet.gluon.block.capture import Body, Call
from mxnet.gluon.rnn.base import Activator, StateInfo
from mxnet.gluon.rnn.formulas import Elman, GatedCell, GatedRecurrent, LongShortTerm
from mxnet.initializer import InitializerLike

_EAGER_STEPS = 16


class _DenseCell(GatedCell):
    _steps_taken = 0
    _own_graphs: GraphCache | None = None  # apart from those that hybridize makes, which export and hooks see

    @reordered(7, "activation", "recurrent_activation", when=lambda: dialect.cells_take_activations_first)
    def __init__(
        self,
        hidden_size: int,
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Shared = None,
        activation: Activator = "tanh",
        recurrent_activation: Activator = "sigmoid",
    ) -> None:
        super().__init__(prefix, params)
        self._hidden_size, self._input_size = hidden_size, input_size
        self._activation, self._recurrent_activation = activation, recurrent_activation
        rows = self._gate_count * hidden_size
        self._add_parameter("i2h_weight", (rows, input_size), i2h_weight_initializer)
        self._add_parameter("h2h_weight", (rows, self._projection_size or hidden_size), h2h_weight_initializer)
        self._add_projection()
        self._add_parameter("i2h_bias", (rows,), i2h_bias_initializer)
        self._add_parameter("h2h_bias", (rows,), h2h_bias_initializer)

    def _add_projection(self) -> None:
        """Add any parameter whose place is between the weights and the biases."""

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe each state."""
        widths = [self._projection_size or self._hidden_size, self._hidden_size][: 1 + (self._gate_count == 4)]
        return [{"shape": (batch_size, width), "__layout__": "NC"} for width in widths]

    def _gate_inputs(
        self, F: Namespace, side: str, inputs: Operand, weight: Operand, bias: Operand, name: str
    ) -> Operand:
        return F.FullyConnected(inputs, weight, bias, num_hidden=self._gate_count * self._hidden_size, name=name)

    def _dispatch_call(self, call: Call, body: Body, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        """A step of one of these very classes runs none of the user's code, so a hot one is a graph unasked."""
        if self._active or kwargs or mode.observed or mode.capture is not None or profiling.active:
            return super()._dispatch_call(call, body, args, kwargs)
        self._steps_taken += 1
        is_stock = type(self).__module__ == __name__ and "hybrid_forward" not in vars(self) and not self._child_table
        is_usual = (
            len(args) == 2
            and isinstance(args[1], list)
            and len(call.arrays) - 1 == len(args[1]) == 1 + (self._gate_count == 4)
        )
        if self._steps_taken <= _EAGER_STEPS or not (
            is_stock and is_usual and type(self._activation) is type(self._recurrent_activation) is str
        ):
            return super()._dispatch_call(call, body, args, kwargs)
        self._own_graphs = self._own_graphs or GraphCache()
        return self._own_graphs.run(self, call, body)

    def _size_from(self, features: int) -> int:
        self._reg_params["i2h_weight"].shape = (self._gate_count * self._hidden_size, features)
        return self._projection_size or self._hidden_size

    def __repr__(self) -> str:
        rows, features = self._reg_params["i2h_weight"].shape or ()
        sizes = " -> ".join(map(str, [features or None, rows, *filter(None, [self._projection_size])]))
        return f"{type(self).__name__}({sizes}{f', {self._activation}' if self._gate_count == 1 else ''})"


class RNNCell(Elman, _DenseCell):
    """A plain recurrent cell: ``h = activation(W x + b + U h + c)``."""

    def __init__(
        self,
        hidden_size: int,
        activation: Activator = "tanh",
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        super().__init__(hidden_size, *initializers, input_size, prefix=prefix, params=params, activation=activation)

    def _alias(self) -> str:
        return "rnn"


class LSTMCell(LongShortTerm, _DenseCell):
    """A long short-term memory cell. ``recurrent_activation`` is that of its three gates.

    ``cell(x, [h, c])`` gives the new ``h``, and both new states. The gates ``i, f, g, o`` are the quarters of
    ``x @ i2h_weight.T + i2h_bias + h @ h2h_weight.T + h2h_bias``. Then ``c = sigmoid(f) * c + sigmoid(i) * tanh(g)``,
    and ``h = sigmoid(o) * tanh(c)``.

    Example:
        >>> cell = mx.gluon.rnn.LSTMCell(8)
        >>> cell.initialize()
        >>> outputs, (h, c) = cell.unroll(5, mx.nd.ones((2, 5, 3)), layout="NTC", merge_outputs=True)
        >>> outputs.shape, c.shape
        ((2, 5, 8), (2, 8))
    """

    def _alias(self) -> str:
        return "lstm"


class GRUCell(GatedRecurrent, _DenseCell):
    """A gated recurrent unit. ``recurrent_activation`` is that of its two gates."""

    def _alias(self) -> str:
        return "gru"


class LSTMPCell(LongShortTerm, _DenseCell):
    """An LSTM cell whose output is projected to ``projection_size`` features."""

    def __init__(
        self,
        hidden_size: int,
        projection_size: int,
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        h2r_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        self._projection_size, self._h2r_weight_initializer = projection_size, h2r_weight_initializer
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        super().__init__(hidden_size, *initializers, input_size, prefix=prefix, params=params)

    def _add_projection(self) -> None:
        shape = self._projection_size or 0, self._hidden_size
        self._add_parameter("h2r_weight", shape, self._h2r_weight_initializer)

    def _alias(self) -> str:
        return "lstmp"

"""Gluon's three recurrences as symbolic cells, over dense maps or convolutions."""

from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from mxnet import initializer, symbol
from mxnet._gates import GATE_NAMES
from mxnet._types import Namespace, Operand
from mxnet.gluon.rnn.base import Activator, StateInfo, Step
from mxnet.gluon.rnn.formulas import Elman, GatedRecurrent, LongShortTerm, Recurrence, Window
from mxnet.initializer import InitializerLike
from mxnet.rnn.base import BaseRNNCell, RNNParams
from mxnet.symbol.symbol import Symbol

_LEAKY = partial(symbol.LeakyReLU, act_type="leaky", slope=0.2)


class _GatedCell(Recurrence, BaseRNNCell):
    _channel_axis = 1

    def __init__(self, num_hidden: int, prefix: str, params: RNNParams | None, **inits: InitializerLike | None) -> None:
        super().__init__(prefix, params)
        self._num_hidden = num_hidden
        names = "i2h_weight", "i2h_bias", "h2h_weight", "h2h_bias"
        self._iW, self._iB, self._hW, self._hB = (self._params.get(name, init=inits.get(name)) for name in names)

    @property
    def _gate_names(self) -> Sequence[str]:
        return GATE_NAMES[self._gate_count]

    @property
    def state_info(self) -> StateInfo:
        return [{"shape": (0, self._num_hidden), "__layout__": "NC"} for _ in range(1 + (self._gate_count == 4))]

    def _gate_inputs(
        self, F: Namespace, side: str, inputs: Operand, weight: Operand, bias: Operand, name: str
    ) -> Operand:
        return F.FullyConnected(inputs, weight, bias, num_hidden=self._gate_count * self._num_hidden, name=name)

    def _apply_activator(self, F: Namespace, inputs: Any, activation: Activator, name: str) -> Operand:
        return self._get_activation(inputs, activation, name=name)

    def __call__(self, inputs: Symbol, states: list[Symbol]) -> Step[Symbol]:
        self._counter += 1
        tag = f"{self._prefix}t{self._counter}_"
        return self._step_once(
            cast(Namespace, symbol), tag, inputs, list(states), self._iW, self._hW, self._iB, self._hB
        )


class RNNCell(Elman, _GatedCell):
    """A plain recurrent cell. ``activation`` is a name, or a function of a symbol and ``name``."""

    def __init__(
        self, num_hidden: int, activation: Activator = "tanh", prefix: str = "rnn_", params: RNNParams | None = None
    ) -> None:
        super().__init__(num_hidden, prefix, params)
        self._activation = activation


class LSTMCell(LongShortTerm, _GatedCell):
    """A long short-term memory cell, whose forget gate's bias starts at ``forget_bias``."""

    def __init__(
        self, num_hidden: int, prefix: str = "lstm_", params: RNNParams | None = None, forget_bias: float = 1.0
    ) -> None:
        super().__init__(num_hidden, prefix, params, i2h_bias=initializer.LSTMBias(forget_bias))


class GRUCell(GatedRecurrent, _GatedCell):
    """A gated recurrent unit."""

    def __init__(self, num_hidden: int, prefix: str = "gru_", params: RNNParams | None = None) -> None:
        super().__init__(num_hidden, prefix, params)


class BaseConvRNNCell(_GatedCell):
    """A cell whose states are images with ``num_hidden`` channels. ``input_shape`` is one step's, batch included."""

    _default_prefix = ""

    def __init__(
        self,
        input_shape: Sequence[int],
        num_hidden: int,
        h2h_kernel: Sequence[int] = (3, 3),
        h2h_dilate: Sequence[int] = (1, 1),
        i2h_kernel: Sequence[int] = (3, 3),
        i2h_stride: Sequence[int] = (1, 1),
        i2h_pad: Sequence[int] = (1, 1),
        i2h_dilate: Sequence[int] = (1, 1),
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        activation: Activator = _LEAKY,
        prefix: str | None = None,
        params: RNNParams | None = None,
        conv_layout: str = "NCHW",
    ) -> None:
        if not all(size % 2 for size in h2h_kernel):
            raise AssertionError(f"h2h_kernel must be odd in every dimension, not {h2h_kernel}")
        super().__init__(
            num_hidden,
            self._default_prefix if prefix is None else prefix,
            params,
            i2h_weight=i2h_weight_initializer,
            h2h_weight=h2h_weight_initializer,
            i2h_bias=i2h_bias_initializer,
            h2h_bias=h2h_bias_initializer,
        )
        self._activation, self._conv_layout, self._channel_axis = activation, conv_layout, conv_layout.index("C")
        same_size = tuple(d * (k - 1) // 2 for k, d in zip(h2h_kernel, h2h_dilate))
        self._geometry: dict[str, Window] = {
            "i2h": {"kernel": i2h_kernel, "stride": i2h_stride, "pad": i2h_pad, "dilate": i2h_dilate},
            "h2h": {"kernel": h2h_kernel, "pad": same_size, "dilate": h2h_dilate},
        }
        probe = symbol.Convolution(
            symbol.var("data"), num_filter=num_hidden, layout=conv_layout, name="probe", **self._geometry["i2h"]
        )
        self._state_shape = (0, *probe.infer_shape(data=(1, *input_shape[1:]))[1][0][1:])

    @property
    def state_info(self) -> StateInfo:
        """Each state's shape and layout."""
        return [{"shape": self._state_shape, "__layout__": self._conv_layout} for _ in super().state_info]

    def _gate_inputs(
        self, F: Namespace, side: str, inputs: Operand, weight: Operand, bias: Operand, name: str
    ) -> Operand:
        rows, layout = self._gate_count * self._num_hidden, self._conv_layout
        return F.Convolution(inputs, weight, bias, num_filter=rows, layout=layout, name=name, **self._geometry[side])


class ConvRNNCell(Elman, BaseConvRNNCell):
    """A plain convolutional cell."""

    _default_prefix = "ConvRNN_"


class ConvLSTMCell(LongShortTerm, BaseConvRNNCell):
    """A convolutional LSTM cell."""

    _default_prefix = "ConvLSTM_"


class ConvGRUCell(GatedRecurrent, BaseConvRNNCell):
    """A convolutional GRU cell."""

    _default_prefix = "ConvGRU_"

"""Cells whose linear maps are convolutions, so that their states are images."""

from collections.abc import Sequence

from mixtape.core.attributes import Shape
from mxnet._types import Namespace, Operand
from mxnet.gluon.block import Shared
from mxnet.gluon.nn._arguments import Sizes
from mxnet.gluon.rnn.base import Activator, StateInfo
from mxnet.gluon.rnn.formulas import Elman, GatedCell, GatedRecurrent, LongShortTerm, Window
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray

__all__ = [f"Conv{dims}D{kind}Cell" for dims in (1, 2, 3) for kind in ("RNN", "LSTM", "GRU")]


class _ConvCell(GatedCell):
    """``input_shape`` is that of one sample at one step; its number of channels may be left unknown.

    The convolution of the state keeps its size, so ``h2h_kernel`` must be odd.
    """

    _dims: int

    def __init__(
        self,
        input_shape: Sequence[int],
        hidden_channels: int,
        i2h_kernel: Sizes,
        h2h_kernel: Sizes,
        i2h_pad: Sizes = 0,
        i2h_dilate: Sizes = 1,
        h2h_dilate: Sizes = 1,
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        conv_layout: str | None = None,
        activation: Activator = "tanh",
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        super().__init__(prefix, params)
        space = "DHW"[-self._dims :]
        self._conv_layout = conv_layout or f"NC{space}"
        if self._conv_layout not in (f"NC{space}", f"N{space}C") or len(input_shape) != self._dims + 1:
            raise ValueError(f"conv_layout must be NC{space} or N{space}C, and input_shape that without the N")
        self._hidden_channels, self._input_shape, self._activation = hidden_channels, tuple(input_shape), activation
        self._channel_axis = self._conv_layout.index("C")
        kernel, pad, dilate, own_kernel, own_dilate = map(
            self._sizes, (i2h_kernel, i2h_pad, i2h_dilate, h2h_kernel, h2h_dilate)
        )
        if not all(size % 2 for size in own_kernel):
            raise AssertionError(f"h2h_kernel must be odd in every dimension, not {h2h_kernel}")
        own_pad = tuple(d * (k - 1) // 2 for k, d in zip(own_kernel, own_dilate))
        self._geometry: dict[str, Window] = {
            "i2h": {"kernel": kernel, "pad": pad, "dilate": dilate},
            "h2h": {"kernel": own_kernel, "pad": own_pad, "dilate": own_dilate},
        }
        sizes = list(input_shape)
        channels = sizes.pop(self._channel_axis - 1)
        self._state_space = tuple(
            n + 2 * p - d * (k - 1) if n > 0 else n for n, k, p, d in zip(sizes, kernel, pad, dilate)
        )
        rows = self._gate_count * hidden_channels
        self._add_parameter("i2h_weight", self._arranged(rows, channels, kernel), i2h_weight_initializer)
        self._add_parameter("h2h_weight", self._arranged(rows, hidden_channels, own_kernel), h2h_weight_initializer)
        self._add_parameter("i2h_bias", (rows,), i2h_bias_initializer)
        self._add_parameter("h2h_bias", (rows,), h2h_bias_initializer)

    def _sizes(self, sizes: Sizes) -> Shape:
        return tuple(sizes) if isinstance(sizes, Sequence) else (sizes,) * self._dims

    def _arranged(self, first: int, channels: int, space: Sequence[int]) -> Shape:
        return (first, channels, *space) if self._channel_axis == 1 else (first, *space, channels)

    def _alias(self) -> str:
        return {1: "conv_rnn", 3: "conv_gru", 4: "conv_lstm"}[self._gate_count]

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe each state."""
        shape = self._arranged(batch_size, self._hidden_channels, self._state_space)
        return [{"shape": shape, "__layout__": self._conv_layout} for _ in range(1 + (self._gate_count == 4))]

    def _gate_inputs(
        self, F: Namespace, side: str, inputs: Operand, weight: Operand, bias: Operand, name: str
    ) -> Operand:
        rows, layout = self._gate_count * self._hidden_channels, self._conv_layout
        return F.Convolution(inputs, weight, bias, num_filter=rows, layout=layout, name=name, **self._geometry[side])

    def _features_of(self, inputs: NDArray) -> int:
        return inputs.shape[self._channel_axis - self._dims - 2]

    def _size_from(self, features: int) -> int:
        rows = self._gate_count * self._hidden_channels
        self._reg_params["i2h_weight"].shape = self._arranged(rows, features, self._geometry["i2h"]["kernel"])
        return self._hidden_channels

    def __repr__(self) -> str:
        shape = self._reg_params["i2h_weight"].shape or ()
        sizes = f"{shape[self._channel_axis] or None} -> {shape[0]}"
        return f"{type(self).__name__}({sizes}, {self._activation}, {self._conv_layout})"


class Conv1DRNNCell(Elman, _ConvCell):
    """A plain convolutional cell over one spatial dimension."""

    _dims = 1


class Conv1DLSTMCell(LongShortTerm, _ConvCell):
    """A convolutional LSTM cell over one spatial dimension."""

    _dims = 1


class Conv1DGRUCell(GatedRecurrent, _ConvCell):
    """A convolutional GRU cell over one spatial dimension."""

    _dims = 1


class Conv2DRNNCell(Elman, _ConvCell):
    """A plain convolutional cell over two spatial dimensions."""

    _dims = 2


class Conv2DLSTMCell(LongShortTerm, _ConvCell):
    """A convolutional LSTM cell over two spatial dimensions."""

    _dims = 2


class Conv2DGRUCell(GatedRecurrent, _ConvCell):
    """A convolutional GRU cell over two spatial dimensions."""

    _dims = 2


class Conv3DRNNCell(Elman, _ConvCell):
    """A plain convolutional cell over three spatial dimensions."""

    _dims = 3


class Conv3DLSTMCell(LongShortTerm, _ConvCell):
    """A convolutional LSTM cell over three spatial dimensions."""

    _dims = 3


class Conv3DGRUCell(GatedRecurrent, _ConvCell):
    """A convolutional GRU cell over three spatial dimensions."""

    _dims = 3

"""Recurrent layers over the fused ``RNN`` operator."""

from collections.abc import Callable
from typing import Any, Unpack

import torch

from mixtape.core.array import wrap
from mixtape.core.attributes import Shape
from mixtape.core.dtypes import DTypeLike
from mixtape.ops import rnn
from mxnet import initializer, ndarray, symbol
from mxnet._calls.operators import call
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand
from mxnet.base import _as_list
from mxnet.gluon.block import BlockOptions, HybridBlock, Shared
from mxnet.gluon.parameter.single import Parameter, ParameterError
from mxnet.gluon.rnn import rnn_cell
from mxnet.gluon.rnn.base import StateInfo, StateMaker, Step, make_states
from mxnet.gluon.rnn.sequences import Steps
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray

__all__ = ["GRU", "LSTM", "RNN"]


class _Options(BlockOptions, total=False):
    use_sequence_length: bool


class _RNNLayer(HybridBlock):
    """``output = layer(inputs)``, or ``output, states = layer(inputs, states)``.

    With ``use_sequence_length``, a third argument gives each sample's length. MXNet 1.9 has a parameter for each
    weight and bias, and 2.0 one flat ``rnn_param``; a file of either kind loads into both.
    """

    def __init__(
        self,
        mode: str,
        hidden_size: int,
        num_layers: int,
        layout: str,
        dropout: float,
        bidirectional: bool,
        input_size: int,
        initializers: tuple[InitializerLike | None, ...],
        dtype: DTypeLike | None,
        projection_size: int | None = None,
        clipping: tuple[float | None, float | None, bool] = (None, None, False),
        *,
        use_sequence_length: bool = False,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        super().__init__(prefix, params)
        if layout not in ("TNC", "NTC"):
            raise AssertionError(f"the layout must be TNC or NTC, not {layout!r}")
        self._mode, self._hidden_size, self._num_layers, self._layout = mode, hidden_size, num_layers, layout
        self._dropout, self._dir, self._input_size, self._dtype = dropout, 1 + bool(bidirectional), input_size, dtype
        self._projection_size, self._clipping = projection_size or None, clipping
        self._use_sequence_length, self._fused = use_sequence_length, dialect.fused_rnn_parameter
        pieces = self._pieces(max(input_size, 0))
        if self._fused:
            init = initializer.RNNFused(mode, num_layers, hidden_size, bidirectional, projection_size, *initializers)
            self._add("rnn_param", (rnn.total_size(pieces) if input_size > 0 else -1,), init)
            return
        by_part = dict(zip(rnn.PARTS, initializers))
        cells = dict.fromkeys(name.partition("_")[0] for name in pieces)
        for cell, part in ((cell, part) for cell in cells for part in rnn.PARTS if f"{cell}_{part}" in pieces):
            self._add(f"{cell}_{part}", pieces[f"{cell}_{part}"], by_part[part])

    def _add(self, name: str, shape: Shape, init: InitializerLike | None) -> None:
        setattr(self, name, self.params.get(name, shape=shape, init=init, allow_deferred_init=True, dtype=self._dtype))

    @property
    def _sizes(self) -> tuple[int, bool, int | None]:
        return self._hidden_size, self._dir == 2, self._projection_size

    def _pieces(self, input_size: int) -> dict[str, Shape]:
        return rnn.layout(self._mode, self._num_layers, input_size, *self._sizes)

    def __repr__(self) -> str:
        features = self._input_size if self._fused else (self._reg_params["l0_i2h_weight"].shape or ())[1]
        parts = [f"{features if features > 0 else None} -> {self._hidden_size}", self._layout]
        parts += [f"num_layers={self._num_layers}"] * (self._num_layers != 1)
        parts += [f"dropout={self._dropout}"] * bool(self._dropout) + ["bidirectional"] * (self._dir - 1)
        return f"{type(self).__name__}({', '.join(parts)})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """Describe each state: its ``shape``, ``__layout__`` and ``dtype``."""
        cells = self._num_layers * self._dir
        shapes = rnn.state_shapes(self._mode, cells, batch_size, self._hidden_size, self._projection_size)
        return [{"shape": shape, "__layout__": "LNC", "dtype": self._dtype} for shape in shapes]

    def begin_state(self, batch_size: int = 0, func: StateMaker | None = None, **kwargs: object) -> list[Any]:
        """Make the initial states with ``func(shape=..., **kwargs)``, by default as zeros."""
        infos = self.state_info(batch_size)
        return make_states(infos, [f"{self.prefix}h0_{number}" for number in range(len(infos))], func, kwargs)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert the parameters, and the states that the layer makes, to another element type."""
        super().cast(dtype)
        self._dtype = dtype

    def infer_shape(self, *args: Any) -> None:
        """Take the input size from the last dimension of the inputs."""
        inputs = args[0]
        if inputs.ndim != 3:
            raise AssertionError(f"the inputs must have three dimensions ({self._layout}), not shape {inputs.shape}")
        pieces = self._pieces(inputs.shape[2])
        for name, shape in ({"rnn_param": (rnn.total_size(pieces),)} if self._fused else pieces).items():
            self._reg_params[name].shape = shape
        self._input_size = inputs.shape[2]

    def _unfuse(self) -> rnn_cell.HybridSequentialRNNCell:
        """Make a stack of cells that share this layer's parameters."""
        if self._fused or self._projection_size or self._clipping[:2] != (None, None):
            raise NotImplementedError("_unfuse needs the 1.9 dialect, and a layer that neither projects nor clips")

        def cell(name: str) -> rnn_cell.RecurrentCell:
            kind: Callable[..., rnn_cell.RecurrentCell] = {"lstm": rnn_cell.LSTMCell, "gru": rnn_cell.GRUCell}.get(
                self._mode, rnn_cell.RNNCell
            )
            options = {"activation": self._mode.removeprefix("rnn_")} if kind is rnn_cell.RNNCell else {}
            made = kind(self._hidden_size, prefix=f"{self.prefix}{name}_", **options)
            return made.share_parameters({part: self._reg_params[f"{name}_{part}"] for part in made._reg_params})

        stack = rnn_cell.HybridSequentialRNNCell(prefix=self.prefix)
        for layer in range(self._num_layers):
            if layer and self._dropout:
                stack.add(rnn_cell.DropoutCell(self._dropout))
            forward = cell(f"l{layer}")
            stack.add(rnn_cell.BidirectionalCell(forward, cell(f"r{layer}")) if self._dir == 2 else forward)
        return stack

    def _saved_name(self, name: str) -> str:
        """MXNet 1.9 saves ``r1_i2h_bias`` as if the layer were a stack of cells: ``_unfused.1.r_cell.i2h_bias``."""
        cell, _, part = name.partition("_")
        return f"_unfused.{cell[1:]}.{f'{cell[0]}_cell.' if self._dir == 2 else ''}{part}"

    def _collect_params_with_prefix(self, prefix: str = "", select: str | None = None) -> dict[str, Parameter]:
        path = f"{prefix}." if prefix else ""
        saved = {path + name: path + self._saved_name(name) for name in self._pieces(0)}
        return {saved.get(name, name): p for name, p in super()._collect_params_with_prefix(prefix, select).items()}

    def _convert_saved(self, values: dict[str, NDArray], prefix: str) -> None:
        flat, saved_as = f"{prefix}rnn_param", {name: prefix + self._saved_name(name) for name in self._pieces(0)}
        values.update({key: values.pop(prefix + name) for name, key in saved_as.items() if prefix + name in values})
        names = list(saved_as.values())
        if self._fused and all(name in values for name in names):
            ctx = values[names[0]].ctx
            values[flat] = wrap(torch.cat([values.pop(name)._tensor.reshape(-1) for name in names]), ctx, False)
        elif not self._fused and flat in values:
            saved = values.pop(flat)
            try:
                features = rnn.input_size(saved.size, self._mode, self._num_layers, *self._sizes)
                pieces = rnn.unpack(saved._tensor, self._pieces(features))
            except ValueError as error:
                raise ParameterError(f"cannot load {flat} into {self!r}: {error}") from None
            values.update({saved_as[name]: wrap(piece, saved.ctx, False) for name, piece in pieces.items()})

    def _zero_states(self, inputs: Any) -> list[Any]:
        axis = self._layout.index("N")
        if isinstance(inputs, NDArray):
            return self.begin_state(inputs.shape[axis], func=ndarray.zeros, ctx=inputs.ctx, dtype=inputs.dtype)
        states = self.begin_state(1, func=symbol.zeros)
        return [symbol.broadcast_like(x, inputs, lhs_axes=1, rhs_axes=axis) for x in states]

    def __call__(self, inputs: Operand, states: Steps | None = None, sequence_length: Operand | None = None) -> Any:
        if (sequence_length is not None) != bool(self._use_sequence_length):
            raise ValueError("a layer takes sequence_length if, and only if, it was made with use_sequence_length=True")
        if isinstance(inputs, NDArray) and inputs.ndim != 3:
            self.infer_shape(inputs)  # which says what is wrong
        given = self._zero_states(inputs) if states is None else list(_as_list(states))
        if isinstance(inputs, NDArray):
            wanted = [info["shape"] for info in self.state_info(inputs.shape[self._layout.index("N")])]
            if (shapes := [state.shape for state in given]) != wanted:
                raise ValueError(f"the recurrent states must have shapes {wanted}, not {shapes}")
        output, final = super().__call__(inputs, given, *[sequence_length] * self._use_sequence_length)
        return output if states is None else (output, final)

    def hybrid_forward(
        self,
        F: Namespace,
        inputs: Operand,
        states: list[Operand],
        sequence_length: Operand | None = None,
        **params: Operand,
    ) -> Step[Operand]:
        """Run the whole sequence."""
        if self._layout == "NTC":
            inputs = F.swapaxes(inputs, dim1=0, dim2=1)
        if self._fused:
            flat = params["rnn_param"]
        else:
            flat = call("_rnn_param_concat", *[F.reshape(params[n], shape=-1) for n in self._pieces(0)], dim=0)
        output, *final = call(
            "RNN",
            inputs,
            flat,
            *states,
            sequence_length=sequence_length,
            mode=self._mode,
            state_size=self._hidden_size,
            num_layers=self._num_layers,
            bidirectional=self._dir == 2,
            projection_size=self._projection_size,
            p=self._dropout,
            state_outputs=True,
            use_sequence_length=self._use_sequence_length,
            **dict(zip(("lstm_state_clip_min", "lstm_state_clip_max", "lstm_state_clip_nan"), self._clipping)),
        )
        return F.swapaxes(output, dim1=0, dim2=1) if self._layout == "NTC" else output, final


class RNN(_RNNLayer):
    """Layers of ``h = activation(W x + b + U h + c)``, where the activation is ``relu`` or ``tanh``."""

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        activation: str = "relu",
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        input_size: int = 0,
        dtype: DTypeLike | None = "float32",
        **kwargs: Unpack[_Options],
    ) -> None:
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        sizes = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        super().__init__(f"rnn_{activation}", *sizes, initializers, dtype, **kwargs)


class LSTM(_RNNLayer):
    """Long short-term memory layers. They can project their output, and clip their memory at every step."""

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        input_size: int = 0,
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        projection_size: int | None = None,
        h2r_weight_initializer: InitializerLike | None = None,
        state_clip_min: float | None = None,
        state_clip_max: float | None = None,
        state_clip_nan: bool = False,
        dtype: DTypeLike | None = "float32",
        **kwargs: Unpack[_Options],
    ) -> None:
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        sizes = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        clipping = state_clip_min, state_clip_max, state_clip_nan
        super().__init__(
            "lstm", *sizes, (*initializers, h2r_weight_initializer), dtype, projection_size, clipping, **kwargs
        )


class GRU(_RNNLayer):
    """Layers of gated recurrent units.

    With ``r`` and ``z`` the sigmoids of the reset and update gates, each step gives ``h = (1 - z) * n + z * h``, where
    ``n = tanh(i2h(x) + r * h2h(h))``. A call returns every step's output or, if it is given a list of states, those and
    the last states. A state has the shape (layers * directions, batch, hidden_size).

    Example:
        >>> gru = mx.gluon.rnn.GRU(8, num_layers=2)
        >>> gru.initialize()
        >>> outputs, (h,) = gru(mx.nd.ones((5, 3, 4)), gru.begin_state(batch_size=3))
        >>> outputs.shape, h.shape
        ((5, 3, 8), (2, 3, 8))
    """

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        input_size: int = 0,
        i2h_weight_initializer: InitializerLike | None = None,
        h2h_weight_initializer: InitializerLike | None = None,
        i2h_bias_initializer: InitializerLike | None = "zeros",
        h2h_bias_initializer: InitializerLike | None = "zeros",
        dtype: DTypeLike | None = "float32",
        **kwargs: Unpack[_Options],
    ) -> None:
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        sizes = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        super().__init__("gru", *sizes, initializers, dtype, **kwargs)

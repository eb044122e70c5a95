"""Recurrent cells, and layers of them. A sequence is (steps, batch, width), and a state (1, batch, width)."""

# ruff: noqa: F401
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, product
from typing import Any

import numpy as np

from caffe2._compose.cells.base import RNNCell
from caffe2._compose.cells.gated import (
    BasicRNNCell,
    LayerNormLSTMCell,
    LayerNormMILSTMCell,
    LSTMCell,
    LSTMInitializer,
    MILSTMCell,
)
from caffe2._compose.cells.wrappers import (
    AttentionCell,
    DropoutCell,
    MultiRNNCell,
    MultiRNNCellInitializer,
    UnrolledCell,
)
from caffe2._compose.references import BlobName, BlobReference, listed
from caffe2._help.variants import variant
from caffe2.python import core, workspace
from caffe2.python.attention import AttentionType
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.initializers import Initializer
from caffe2.python.modeling.parameter_info import ParameterTags
from mixtape.ops import rnn


class LSTMWithAttentionCell(AttentionCell):
    """An AttentionCell around an LSTM from ``decoder_input_dim`` to ``decoder_state_dim``."""

    _decoder = LSTMCell

    def __init__(
        self,
        encoder_output_dim: int,
        encoder_outputs: BlobName,
        encoder_lengths: BlobName | None,
        decoder_input_dim: int,
        decoder_state_dim: int,
        name: str,
        attention_type: int,
        weighted_encoder_outputs: BlobName | None,
        forget_bias: float,
        lstm_memory_optimization: bool,
        attention_memory_optimization: bool,
        forward_only: bool = False,
    ) -> None:
        sizes = decoder_input_dim, decoder_state_dim
        decoder = self._decoder(*sizes, forget_bias, lstm_memory_optimization, name=f"{name}/decoder")
        encoder = encoder_output_dim, encoder_outputs, encoder_lengths
        kind = attention_type, weighted_encoder_outputs, attention_memory_optimization
        super().__init__(*encoder, decoder, decoder_state_dim, *kind, name=name, forward_only=forward_only)


class MILSTMWithAttentionCell(LSTMWithAttentionCell):
    """An AttentionCell around an MILSTMCell, without ``encoder_lengths``."""

    _decoder = MILSTMCell

    def __init__(self, encoder_output_dim: int, encoder_outputs: BlobName, *args: Any, **kwargs: Any) -> None:
        super().__init__(encoder_output_dim, encoder_outputs, None, *args, **kwargs)


def _LSTM(
    cell_class: Callable[..., RNNCell],
    model: ModelHelper,
    input_blob: BlobName,
    seq_lengths: BlobName | None,
    initial_states: Sequence[BlobName] | None,
    dim_in: int,
    dim_out: int | Sequence[int],
    scope: str | None = None,
    outputs_with_grads: Sequence[int] = (0,),
    return_params: bool = False,
    memory_optimization: bool = False,
    forget_bias: float = 0.0,
    forward_only: bool = False,
    drop_states: bool = False,
    return_last_layer_only: bool = True,
    static_rnn_unroll_size: int | None = None,
    **cell_kwargs: object,
) -> tuple[Any, ...]:
    """Run a layer, or one for each width in ``dim_out``. Return two blobs a state: all its values, and the last.

    Those are the last layer's, or without ``return_last_layer_only`` every layer's, and ``outputs_with_grads`` counts
    among them. ``return_params`` adds the names of the parameters. ``static_rnn_unroll_size`` writes that many steps
    out. The other arguments are the cell's.
    """
    widths, settings = listed(dim_out), cell_kwargs | {"forward_only": forward_only, "drop_states": drop_states}
    settings |= {"forget_bias": forget_bias, "memory_optimization": memory_optimization}
    cells = [
        cell_class(input_size=before, hidden_size=width, name=scope if len(widths) == 1 else None, **settings)
        for before, width in zip([dim_in, *widths], widths)
    ]
    cell: Any = MultiRNNCell(cells, name=scope, forward_only=forward_only) if len(cells) > 1 else cells[0]
    skipped = 2 * (len(cell.get_state_names()) - len(cells[-1].get_state_names())) * return_last_layer_only
    runner = cell if static_rnn_unroll_size is None else UnrolledCell(cell, static_rnn_unroll_size)
    wanted = [skipped + at for at in outputs_with_grads]
    results = tuple(runner.apply_over_sequence(model, input_blob, seq_lengths, initial_states, wanted)[1][skipped:])
    if return_params:
        results += ({"input": cell.get_input_params(), "recurrent": cell.get_recurrent_params()},)
    return results


def _layers_of(cell_class: type[RNNCell], name: str) -> Callable[..., tuple[Any, ...]]:
    return variant(name, f"Recurrent layers of ``{cell_class.__name__}``.", _LSTM, cell_class)


LSTM = _layers_of(LSTMCell, f"{__name__}.LSTM")
BasicRNN = _layers_of(BasicRNNCell, f"{__name__}.BasicRNN")
MILSTM = _layers_of(MILSTMCell, f"{__name__}.MILSTM")
LayerNormLSTM = _layers_of(LayerNormLSTMCell, f"{__name__}.LayerNormLSTM")
LayerNormMILSTM = _layers_of(LayerNormMILSTMCell, f"{__name__}.LayerNormMILSTM")


def _layered_LSTM(
    model: ModelHelper,
    input_blob: BlobName,
    seq_lengths: BlobName | None,
    initial_states: Sequence[BlobName],
    dim_in: int,
    dim_out: int | Sequence[int],
    scope: str,
    *args: object,
    create_lstm: Callable[..., tuple[Any, ...]] = LSTM,
    **kwargs: object,
) -> tuple[Any, ...]:
    """As ``LSTM``, with an operator for each width in ``dim_out``."""
    if not isinstance(dim_out, list):
        return create_lstm(model, input_blob, seq_lengths, initial_states, dim_in, dim_out, scope, *args, **kwargs)
    for layer, width in enumerate(dim_out):
        name = f"{scope}_layer_{layer}" if len(dim_out) > 1 else scope
        states = initial_states[2 * layer : 2 * layer + 2]
        results = create_lstm(model, input_blob, seq_lengths, states, dim_in, width, name, *args, **kwargs)
        input_blob, dim_in = results[0], width
    return results


layered_LSTM = _layered_LSTM


def GetLSTMParamNames() -> dict[str, list[str]]:
    """Name the parts of an LSTM's ``weights`` and ``biases``, in their order."""
    gates = "input_gate", "forget_gate", "output_gate", "cell"
    return {"weights": [f"{gate}_w" for gate in gates], "biases": [f"{gate}_b" for gate in gates]}


def InitFromLSTMParams(
    lstm_pblobs: Mapping[str, Mapping[str, BlobName]], param_values: Mapping[str, Mapping[str, np.ndarray]]
) -> None:
    """Feed the parameters that ``return_params`` named, from an array for each of ``GetLSTMParamNames``."""
    for source, values in param_values.items():
        for kind, names in GetLSTMParamNames().items():
            blob = lstm_pblobs[source][kind]
            joined = np.concatenate([np.ravel(values[name]) for name in names]).astype(np.float32)
            workspace.FeedBlob(blob, joined.reshape(workspace.FetchBlob(blob).shape))


def cudnn_LSTM(
    model: ModelHelper,
    input_blob: BlobName,
    initial_states: Sequence[BlobName],
    dim_in: int,
    dim_out: int,
    scope: str,
    recurrent_params: Mapping[str, BlobName] | None = None,
    input_params: Mapping[str, BlobName] | None = None,
    num_layers: int = 1,
    return_params: bool = False,
) -> tuple[object, ...]:
    """Run ``num_layers`` over whole sequences, with all weights in one vector. Return the outputs and both last states.

    ``input_params`` and ``recurrent_params`` may give blobs to start from, by ``GetLSTMParamNames``; the init net then
    needs ``input_blob``. ``return_params`` adds a pair: a net that takes the vector apart, and its results by source,
    name and layer.
    """
    stack = {"hidden_size": dim_out, "num_layers": num_layers, "rnn_mode": "lstm", "engine": "CUDNN"}
    size = rnn.total_size(rnn.layout("lstm", num_layers, dim_in, dim_out, False, None))
    extractor, names = core.Net("lstm_param_extractor"), list(chain(*GetLSTMParamNames().values()))
    given = {"input": input_params or {}, "recurrent": recurrent_params or {}}
    parts = {source: {name: dict[int, BlobReference]() for name in names} for source in given}
    with core.NameScope(scope):
        weights = model.create_param("lstm_weight", [size], Initializer("UniformFill"), ParameterTags.WEIGHT)
        for source, name, layer in product(given, names, range(num_layers)):
            which = {"input_type": source, "param_type": name, "layer": layer, **stack}
            if name in given[source]:
                model.param_init_net.RecurrentParamSet([input_blob, weights, given[source][name]], weights, **which)
            part = f"lstm_{source}_{name}_{layer}"
            parts[source][name][layer] = extractor.RecurrentParamGet([input_blob, weights], part, **which)
        outputs = [f"lstm_{x}" for x in ("output", "hidden_output", "cell_output", "rnn_scratch", "dropout_states")]
        results = model.net.Recurrent([input_blob, *initial_states, weights], outputs, **stack)
    model.net.AddExternalOutputs(*results[1:])
    return (*results[:3], (extractor, parts)) if return_params else results[:3]


def LSTMWithAttention(
    model: ModelHelper,
    decoder_inputs: BlobName,
    decoder_input_lengths: BlobName | None,
    initial_decoder_hidden_state: BlobName,
    initial_decoder_cell_state: BlobName,
    initial_attention_weighted_encoder_context: BlobName,
    encoder_output_dim: int,
    encoder_outputs: BlobName,
    encoder_lengths: BlobName | None,
    decoder_input_dim: int,
    decoder_state_dim: int,
    scope: str,
    attention_type: int = AttentionType.Regular,
    outputs_with_grads: Sequence[int] = (0, 4),
    weighted_encoder_outputs: BlobName | None = None,
    lstm_memory_optimization: bool = False,
    attention_memory_optimization: bool = False,
    forget_bias: float = 0.0,
    forward_only: bool = False,
) -> Sequence[BlobReference]:
    """Run an LSTMWithAttentionCell over a sequence. Return two blobs a state: all its values, and the last."""
    sizes = encoder_output_dim, encoder_outputs, encoder_lengths, decoder_input_dim, decoder_state_dim
    hints = lstm_memory_optimization, attention_memory_optimization
    cell = LSTMWithAttentionCell(
        *sizes, scope, attention_type, weighted_encoder_outputs, forget_bias, *hints, forward_only
    )
    states = [initial_decoder_hidden_state, initial_decoder_cell_state, initial_attention_weighted_encoder_context]
    if attention_type == AttentionType.SoftCoverage:
        states.append(cell.build_initial_coverage(model))
    return cell.apply_over_sequence(model, decoder_inputs, decoder_input_lengths, states, outputs_with_grads)[1]

"""A recurrent layer's flat parameter as the weights of cells."""

from typing import Any

from mixtape.core.array import wrap
from mixtape.ops import rnn


def split_rnn_params(
    param: Any,
    mode: str,
    num_layers: int,
    input_size: int,
    hidden_size: int,
    bidirectional: bool = False,
    projection_size: int | None = None,
) -> dict[str, Any]:
    """Cut ``rnn_param``, or its gradient, into views named ``l0_i2h_weight``, ``r0_h2h_bias`` and so on."""
    layout = rnn.layout(mode, num_layers, input_size, hidden_size, bool(bidirectional), projection_size)
    return {name: wrap(piece, param.ctx, param._is_numpy) for name, piece in rnn.unpack(param._read(), layout).items()}

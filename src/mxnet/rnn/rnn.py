"""Checkpoints with the cells' weights unpacked, which fused and ordinary cells can both load."""

from collections.abc import Callable, Sequence

from mixtape.formats.files import PathLike
from mxnet import callback
from mxnet import symbol as symbols
from mxnet._checkpoints import Params, load_checkpoint, save_checkpoint
from mxnet.base import _as_list
from mxnet.rnn.base import BaseRNNCell, Symbols, Unrolled
from mxnet.symbol.symbol import Symbol

__all__ = ["do_rnn_checkpoint", "load_rnn_checkpoint", "rnn_unroll", "save_rnn_checkpoint"]

Cells = BaseRNNCell | Sequence[BaseRNNCell]


def rnn_unroll(
    cell: BaseRNNCell,
    length: int,
    inputs: Symbols | None = None,
    begin_state: Sequence[Symbol] | None = None,
    input_prefix: str = "",
    layout: str = "NTC",
) -> Unrolled:
    """The old form of ``cell.unroll``. Without ``inputs``, each step reads a variable such as ``t0_data``."""
    if inputs is None:
        inputs = [symbols.var(f"{input_prefix}t{time}_data") for time in range(length)]
    return cell.unroll(length, inputs, begin_state, layout)


def save_rnn_checkpoint(
    cells: Cells, prefix: PathLike, epoch: int, symbol: Symbol | None, arg_params: Params, aux_params: Params
) -> None:
    """Save a checkpoint, with the weights of a cell, or a list of cells, unpacked."""
    for cell in _as_list(cells):
        arg_params = cell.unpack_weights(arg_params)
    save_checkpoint(prefix, epoch, symbol, arg_params, aux_params)


def load_rnn_checkpoint(cells: Cells, prefix: PathLike, epoch: int) -> tuple[Symbol, Params, Params]:
    """Load a checkpoint's symbol, parameters and auxiliary states, with the weights packed for these cells."""
    symbol, arg_params, aux_params = load_checkpoint(prefix, epoch)
    for cell in _as_list(cells):
        arg_params = cell.pack_weights(arg_params)
    return symbol, arg_params, aux_params


def do_rnn_checkpoint(cells: Cells, prefix: PathLike, period: int = 1) -> Callable[..., None]:
    """Make a callback for ``fit`` that calls ``save_rnn_checkpoint`` every ``period`` epochs."""
    return callback.every(period, lambda *checkpoint: save_rnn_checkpoint(cells, prefix, *checkpoint))

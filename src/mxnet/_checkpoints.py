"""A symbol's checkpoint: ``PREFIX-symbol.json`` and ``PREFIX-EPOCH.params``. ``mx.model`` offers these functions."""

import logging

from mixtape.core.errors import MXValueError
from mixtape.formats.files import PathLike, together
from mxnet import ndarray
from mxnet import symbol as symbols

Params = dict[str, ndarray.NDArray]


def checkpoint_path(prefix: PathLike, epoch: int, kind: str = "params") -> str:
    """Name one of a checkpoint's files."""
    return f"{prefix}-{int(epoch):04d}.{kind}"


def write_params(fname: PathLike, arg_params: Params, aux_params: Params) -> None:
    """Save parameters as ``arg:NAME`` and auxiliary states as ``aux:NAME``."""
    tables = {"arg": arg_params, "aux": aux_params}
    ndarray.save(fname, {f"{kind}:{name}": array for kind in tables for name, array in tables[kind].items()})


def read_params(fname: PathLike) -> tuple[Params, Params]:
    """Load what ``write_params`` saved."""
    saved = ndarray.load(fname) or {}
    if isinstance(saved, list) or (saved and not any(key.startswith(("arg:", "aux:")) for key in saved)):
        raise MXValueError(f"{fname} is not a checkpoint, whose names start with arg: or aux:; use mx.nd.load")
    args, states = ({key[4:]: saved[key] for key in saved if key.startswith(kind)} for kind in ("arg:", "aux:"))
    return args, states


def save_checkpoint(
    prefix: PathLike,
    epoch: int,
    symbol: symbols.Symbol | None,
    arg_params: Params,
    aux_params: Params,
    remove_amp_cast: bool = True,
) -> None:
    """Save ``prefix-EPOCH.params`` and, unless the symbol is None, ``prefix-symbol.json``.

    Example:
        >>> import os
        >>> mx.model.save_checkpoint("model", 3, mx.sym.var("w") * 2, {"w": mx.nd.ones(2)}, {})
        >>> sorted(os.listdir())
        ['model-0003.params', 'model-symbol.json']
    """
    with together():
        write_params(checkpoint_path(prefix, epoch), arg_params, aux_params)
        if symbol is not None:
            symbol.save(f"{prefix}-symbol.json", remove_amp_cast=remove_amp_cast)
    logging.info('Saved checkpoint to "%s"', checkpoint_path(prefix, epoch))


def load_params(prefix: PathLike, epoch: int) -> tuple[Params, Params]:
    """Load a checkpoint's parameters and auxiliary states."""
    return read_params(checkpoint_path(prefix, epoch))


def load_checkpoint(prefix: PathLike, epoch: int) -> tuple[symbols.Symbol, Params, Params]:
    """Load a checkpoint's symbol, parameters and auxiliary states.

    Example:
        >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="fc")
        >>> mx.model.save_checkpoint("model", 3, net, {"fc_weight": mx.nd.ones((1, 2))}, {})
        >>> symbol, arg_params, aux_params = mx.model.load_checkpoint("model", 3)
        >>> symbol.list_outputs(), arg_params["fc_weight"].asnumpy().tolist()
        (['fc_output'], [[1.0, 1.0]])
    """
    return symbols.load(f"{prefix}-symbol.json"), *load_params(prefix, epoch)

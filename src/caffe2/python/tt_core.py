"""The cores of the operator ``TT``, which stand for a fully connected layer's weight as a tensor train."""

from collections.abc import Sequence
from math import prod

import numpy as np


def _core_shapes(inp_sizes: Sequence[int], out_sizes: Sequence[int], tt_ranks: Sequence[int]) -> list[tuple[int, ...]]:
    if not len(inp_sizes) == len(out_sizes) == len(tt_ranks) - 1:
        raise AssertionError("there must be as many input sizes as output sizes, and one more rank")
    return list(zip(tt_ranks, inp_sizes, out_sizes, tt_ranks[1:]))


def init_tt_cores(
    inp_sizes: Sequence[int], out_sizes: Sequence[int], tt_ranks: Sequence[int], seed: int = 1234
) -> np.ndarray:
    """Draw cores to train from, as one vector. Each joins one of ``inp_sizes``, one of ``out_sizes`` and two ranks.

    ``tt_ranks`` starts and ends with 1. The same ``seed`` gives Caffe2's numbers.
    """
    shapes, rng = _core_shapes(inp_sizes, out_sizes, tt_ranks), np.random.RandomState(seed)
    cores, rest = list[np.ndarray](), np.eye(tt_ranks[0])
    for shape in shapes:
        tall = (rest @ rng.normal(size=(shape[0], prod(shape[1:])))).reshape(-1, shape[3])
        core, rest = np.linalg.qr(tall) if len(cores) < len(shapes) - 1 else (tall, rest)
        cores.append(core.ravel())
    scale = 0.1 / (prod(inp_sizes) * prod(tt_ranks)) ** (1 / len(shapes))
    return (scale * np.concatenate(cores)).astype(np.float32)


def tt_svd(W: np.ndarray, sizes: Sequence[int], tt_ranks: Sequence[int]) -> np.ndarray:
    """Factor ``W``, seen with axes of these ``sizes``, into cores of ``tt_ranks``, and join those in one vector."""
    cores, rest = [], np.asarray(W)
    for size, before, rank in zip(sizes[:-1], tt_ranks, tt_ranks[1:]):
        left, values, right = np.linalg.svd(rest.reshape(before * size, -1), full_matrices=False)
        missing = max(rank - len(values), 0)  # a rank beyond the matrix's adds only zeros
        cores.append(np.pad(left[:, :rank], ((0, 0), (0, missing))))
        rest = np.pad(values[:rank, None] * right[:rank], ((0, missing), (0, 0)))
    return np.concatenate([*cores, rest], axis=None, dtype=np.float32)


def matrix_to_tt(
    W: np.ndarray, inp_sizes: Sequence[int], out_sizes: Sequence[int], tt_ranks: Sequence[int]
) -> np.ndarray:
    """Find the cores of ``tt_ranks`` with which ``TT`` comes closest to an ``FC`` of the weight ``W``.

    The products of ``inp_sizes`` and of ``out_sizes`` are the layer's widths. A weight that is not square may be
    given either way round.
    """
    shapes, inputs, outputs = _core_shapes(inp_sizes, out_sizes, tt_ranks), prod(inp_sizes), prod(out_sizes)
    if W.shape not in ((outputs, inputs), (inputs, outputs)):
        raise AssertionError(f"a weight of shape {W.shape} does not take {inputs} features to {outputs}")
    by_input = (W.T if W.shape == (outputs, inputs) else W).reshape(*inp_sizes, *out_sizes)
    paired = by_input.transpose(np.arange(by_input.ndim).reshape(2, -1).T.ravel())
    joined = tt_svd(paired, [prod(shape[1:3]) for shape in shapes], tt_ranks)
    cores = np.split(joined, np.cumsum(list(map(prod, shapes)))[:-1])
    laid_out = [core.reshape(shape).transpose(1, 3, 0, 2) for core, shape in zip(cores, shapes)]
    return np.concatenate(laid_out[::-1], axis=None)

"""Parallel branches, and an embedding with a row-sparse weight."""

from typing import Unpack

from mixtape.core.dtypes import DTypeLike
from mxnet._calls.operators import call
from mxnet.gluon.block import BlockOptions
from mxnet.gluon.nn.basic_layers import Concatenate, HybridConcatenate, Identity, SyncBatchNorm, _Table
from mxnet.gluon.nn.conv_layers import PixelShuffle1D, PixelShuffle2D, PixelShuffle3D
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "Concurrent", "HybridConcurrent", "Identity", "PixelShuffle1D", "PixelShuffle2D", "PixelShuffle3D",
    "SparseEmbedding", "SyncBatchNorm",
]  # fmt: skip


class Concurrent(Concatenate):
    """Blocks that all get the same input, and whose outputs are joined along ``axis``."""


class HybridConcurrent(HybridConcatenate):
    """HybridBlocks that all get the same input, and whose outputs are joined along ``axis``.

    Args:
        axis: The axis of the joining. The outputs' other axes must agree.

    Example:
        >>> net = mx.gluon.contrib.nn.HybridConcurrent(axis=1)
        >>> net.add(mx.gluon.nn.Dense(2), mx.gluon.nn.Dense(3))
        >>> net.initialize()
        >>> net(mx.nd.ones((4, 7))).shape
        (4, 5)
    """


class SparseEmbedding(_Table):
    """An Embedding whose weight and gradient are both ``row_sparse``. It cannot be part of a graph."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: DTypeLike | None = "float32",
        weight_initializer: InitializerLike | None = None,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._set_up(input_dim, output_dim, dtype, True, init=weight_initializer, stype="row_sparse")

    def forward(self, x: NDArray) -> NDArray:
        return call("Embedding", x, self.weight.row_sparse_data(x), **self._kwargs)

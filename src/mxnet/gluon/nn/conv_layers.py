"""Layers over sequences, images and volumes: padding and pixel shuffles, with the convolutions and pooling."""

from typing import ClassVar, Unpack

from mxnet._types import Namespace, OperandT
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.nn._arguments import Sizes, per_axis
from mxnet.gluon.nn._convolution import *
from mxnet.gluon.nn._convolution import _Conv
from mxnet.gluon.nn._pooling import *
from mxnet.gluon.nn._pooling import _Pooling
from mxnet.gluon.nn.activations import Activation

__all__ = [
    "Activation", "AvgPool1D", "AvgPool2D", "AvgPool3D", "Conv1D", "Conv1DTranspose", "Conv2D", "Conv2DTranspose",
    "Conv3D", "Conv3DTranspose", "DeformableConvolution", "GlobalAvgPool1D", "GlobalAvgPool2D", "GlobalAvgPool3D",
    "GlobalMaxPool1D", "GlobalMaxPool2D", "GlobalMaxPool3D", "MaxPool1D", "MaxPool2D", "MaxPool3D",
    "ModulatedDeformableConvolution", "PixelShuffle1D", "PixelShuffle2D", "PixelShuffle3D", "ReflectionPad2D",
    "_Conv", "_Pooling",
]  # fmt: skip


class ReflectionPad2D(HybridBlock):
    """Mirror the edges of NCHW images outwards: by one number, or by a before and an after for each axis."""

    def __init__(self, padding: Sizes = 0, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        widths = per_axis(self, "padding", padding, 8)
        self._padding = widths if hasattr(padding, "__len__") else (0, 0, 0, 0, *widths[4:])

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.pad(x, mode="reflect", pad_width=self._padding)


class _PixelShuffle(HybridBlock):
    _rank: ClassVar[int]

    def __init__(self, factor: Sizes, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._factors = per_axis(self, "factor", factor, self._rank)

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        # One axis at a time, from the last, which keeps within the six axes that MXNet can transpose.
        for axis, factor in reversed(list(enumerate(self._factors, start=2))):
            x = F.reshape(x, shape=(0, -4, -1, factor, -2))
            x = F.transpose(x, axes=(0, 1, *range(3, axis + 2), 2, *range(axis + 2, self._rank + 3)))
            x = F.reshape(x, shape=(*[0] * axis, -3, -2))
        return x

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._factors[0] if self._rank == 1 else self._factors})"


class PixelShuffle1D(_PixelShuffle):
    """Trade channels for length: (N, C * factor, W) becomes (N, C, W * factor)."""

    _rank = 1


class PixelShuffle2D(_PixelShuffle):
    """Trade channels for area: (N, C * f1 * f2, H, W) becomes (N, C, H * f1, W * f2)."""

    _rank = 2


class PixelShuffle3D(_PixelShuffle):
    """Trade channels for volume: (N, C * f1 * f2 * f3, D, H, W) becomes (N, C, D * f1, H * f2, W * f3)."""

    _rank = 3

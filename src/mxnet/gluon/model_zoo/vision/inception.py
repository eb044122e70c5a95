"""Inception v3 (Szegedy et al., 2015)."""

from collections.abc import Iterator
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import MODELS, Classifier, ModelOptions, branches, build, chain
from mxnet.gluon.nn._arguments import Sizes
from mxnet.gluon.parameter.single import Contexts

__all__ = ["Inception3", "inception_v3"]

_ROW7, _COLUMN7 = (1, 7), (7, 1)


def _conv(channels: int, kernel: Sizes = 1, stride: int = 1, padded: bool = True) -> HybridBlock:
    """Make a convolution with its norm and ReLU. Unless it strides, it is by default padded to keep the size."""
    sides = (kernel, kernel) if isinstance(kernel, int) else kernel
    padding = [side // 2 for side in sides] if padded and stride == 1 else 0
    convolution = nn.Conv2D(channels, kernel, stride, padding, use_bias=False)
    return chain([convolution, nn.BatchNorm(epsilon=0.001), nn.Activation("relu")])


def _path(
    *steps: HybridBlock | tuple[int, Sizes] | tuple[int, Sizes, int] | tuple[int, Sizes, int, bool],
) -> HybridBlock:
    """Make a branch from pooling layers and the arguments of convolutions."""
    return chain(step if isinstance(step, HybridBlock) else _conv(*step) for step in steps)


def _smoothed(channels: int) -> HybridBlock:
    return _path(nn.AvgPool2D(3, 1, 1), (channels, 1))


def _on_35_grid(pooled_channels: int) -> Iterator[HybridBlock]:
    yield from (_path((64, 1)), _path((48, 1), (64, 5)), _path((64, 1), (96, 3), (96, 3)), _smoothed(pooled_channels))


def _to_17_grid() -> Iterator[HybridBlock]:
    yield from (_path((384, 3, 2)), _path((64, 1), (96, 3), (96, 3, 2)), _path(nn.MaxPool2D(3, 2)))


def _on_17_grid(width: int) -> Iterator[HybridBlock]:
    yield _path((192, 1))
    yield _path((width, 1), (width, _ROW7), (192, _COLUMN7))
    yield _path((width, 1), (width, _COLUMN7), (width, _ROW7), (width, _COLUMN7), (192, _ROW7))
    yield _smoothed(192)


def _to_8_grid() -> Iterator[HybridBlock]:
    yield _path((192, 1), (320, 3, 2))
    yield _path((192, 1), (192, _ROW7), (192, _COLUMN7), (192, 3, 2))
    yield _path(nn.MaxPool2D(3, 2))


def _on_8_grid() -> Iterator[HybridBlock]:
    yield _path((320, 1))
    for trunk in ([(384, 1)], [(448, 1), (384, 3)]):
        yield chain([_path(*trunk), branches(_path((384, kernel)) for kernel in ((1, 3), (3, 1)))])
    yield _smoothed(192)


def _features() -> Iterator[HybridBlock]:
    yield from (_conv(32, 3, 2), _conv(32, 3, padded=False), _conv(64, 3), nn.MaxPool2D(3, 2))
    yield from (_conv(80), _conv(192, 3, padded=False), nn.MaxPool2D(3, 2))
    yield from (branches(_on_35_grid(width), f"A{number}_") for number, width in enumerate((32, 64, 64), start=1))
    yield branches(_to_17_grid(), "B_")
    yield from (branches(_on_17_grid(width), f"C{number}_") for number, width in enumerate((128, 160, 160, 192), 1))
    yield branches(_to_8_grid(), "D_")
    yield from (branches(_on_8_grid(), f"E{number}_") for number in (1, 2))
    yield from (nn.AvgPool2D(8), nn.Dropout(0.5))


def make_aux(classes: int) -> HybridBlock:
    """Make the auxiliary classifier, which in training can be put on the 17x17 grid."""
    return chain([nn.AvgPool2D(5, 3), _conv(128), _conv(768, 5, padded=False), nn.Flatten(), nn.Dense(classes)])


class Inception3(Classifier):
    """Modules of parallel, factorized convolutions, for images of 299x299."""

    def __init__(self, classes: int = 1000, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._assemble(_features(), classes)


def inception_v3(
    pretrained: bool = False, ctx: Contexts = None, root: PathLike | None = None, **kwargs: Unpack[ModelOptions]
) -> Classifier:
    """Make an Inception v3. The arguments are those of ``get_model``."""
    return build(Inception3, (), "inceptionv3", pretrained, ctx, root, **kwargs)


MODELS["inceptionv3"] = inception_v3

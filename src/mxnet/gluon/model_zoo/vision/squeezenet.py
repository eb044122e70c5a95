"""SqueezeNet (Iandola et al., 2016)."""

from collections.abc import Iterator, Sequence
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import Classifier, ModelOptions, branches, build, chain, row_of, variant
from mxnet.gluon.parameter.single import Contexts

__all__ = ["SqueezeNet", "squeezenet1_0", "squeezenet1_1"]

# The first convolution's channels and kernel; then, after each pooling, the channels that each module squeezes to.
_VERSIONS = {
    "1.0": (96, 7, [(16, 16, 32), (32, 48, 48, 64), (64,)]),
    "1.1": (64, 3, [(16, 16), (32, 32), (48, 48, 64, 64)]),
}


def _conv_relu(channels: int, kernel: int, stride: int = 1, padding: int = 0) -> list[HybridBlock]:
    return [nn.Conv2D(channels, kernel, stride, padding), nn.Activation("relu")]


def _fire(channels: int) -> HybridBlock:
    squeeze = chain(_conv_relu(channels, 1))
    return chain([squeeze, branches(chain(_conv_relu(4 * channels, size, padding=size // 2)) for size in (1, 3))])


def _features(channels: int, kernel: int, stages: Sequence[Sequence[int]]) -> Iterator[HybridBlock]:
    yield from _conv_relu(channels, kernel, 2)
    for stage in stages:
        yield nn.MaxPool2D(3, 2, ceil_mode=True)
        yield from map(_fire, stage)
    yield nn.Dropout(0.5)


class SqueezeNet(Classifier):
    """Modules that squeeze the channels and expand them again. ``version`` is "1.0", or the cheaper "1.1"."""

    def __init__(self, version: str, classes: int = 1000, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = chain(_features(*row_of(_VERSIONS, version, "SqueezeNet's version")))
            self.output = chain([*_conv_relu(classes, 1), nn.AvgPool2D(13), nn.Flatten()])


def get_squeezenet(
    version: str,
    pretrained: bool = False,
    ctx: Contexts = None,
    root: PathLike | None = None,
    **kwargs: Unpack[ModelOptions],
) -> Classifier:
    """Make SqueezeNet "1.0" or "1.1". The other arguments are those of ``get_model``."""
    return build(SqueezeNet, [version], f"squeezenet{version}", pretrained, ctx, root, **kwargs)


squeezenet1_0, squeezenet1_1 = (variant(f"squeezenet{version}", get_squeezenet, version) for version in _VERSIONS)

"""DenseNet (Huang et al., 2016)."""

from collections.abc import Iterator, Sequence
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import (
    Classifier,
    ModelOptions,
    branches,
    build,
    chain,
    norm_relu,
    row_of,
    stem,
    variant,
)
from mxnet.gluon.parameter.single import Contexts

__all__ = ["DenseNet", "densenet121", "densenet161", "densenet169", "densenet201"]

# By depth: the stem's channels, the channels that each layer adds, and the layers in each stage.
densenet_spec = {
    121: (64, 32, [6, 12, 24, 16]),
    161: (96, 48, [6, 12, 36, 24]),
    169: (64, 32, [6, 12, 32, 32]),
    201: (64, 32, [6, 12, 48, 32]),
}


def _preactivated(channels: int, kernel: int) -> list[HybridBlock]:
    return [*norm_relu(), nn.Conv2D(channels, kernel, padding=kernel // 2, use_bias=False)]


def _growing(growth: int, bottleneck: int, dropout: float) -> HybridBlock:
    new = [
        *_preactivated(bottleneck * growth, 1),
        *_preactivated(growth, 3),
        *([nn.Dropout(dropout)] if dropout else []),
    ]
    return branches([nn.Identity(), chain(new)])


def _features(
    channels: int, growth: int, stages: Sequence[int], bottleneck: int, dropout: float
) -> Iterator[HybridBlock]:
    yield from stem(channels)
    for number, layers in enumerate(stages, start=1):
        if number > 1:
            channels //= 2
            yield chain([*_preactivated(channels, 1), nn.AvgPool2D(2)])
        yield chain((_growing(growth, bottleneck, dropout) for _ in range(layers)), f"stage{number}_")
        channels += layers * growth
    yield from (*norm_relu(), nn.AvgPool2D(7), nn.Flatten())


class DenseNet(Classifier):
    """Stages of ``block_config[i]`` layers, each of which appends ``growth_rate`` channels to its input.

    A layer's bottleneck is ``bn_size`` times as wide as its output.
    """

    def __init__(
        self,
        num_init_features: int,
        growth_rate: int,
        block_config: Sequence[int],
        bn_size: int = 4,
        dropout: float = 0,
        classes: int = 1000,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._assemble(_features(num_init_features, growth_rate, block_config, bn_size, dropout), classes)


class _Options(ModelOptions, total=False):
    bn_size: int
    dropout: float


def get_densenet(
    num_layers: int,
    pretrained: bool = False,
    ctx: Contexts = None,
    root: PathLike | None = None,
    **kwargs: Unpack[_Options],
) -> Classifier:
    """Make a DenseNet of 121, 161, 169 or 201 layers. The other arguments are those of ``get_model``."""
    spec = row_of(densenet_spec, num_layers, "DenseNet's depth")
    return build(DenseNet, spec, f"densenet{num_layers}", pretrained, ctx, root, **kwargs)


densenet121, densenet161, densenet169, densenet201 = (
    variant(f"densenet{depth}", get_densenet, depth) for depth in densenet_spec
)

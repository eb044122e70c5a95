"""ResNet (He et al., 2015), and v2 with its norms before the convolutions (He et al., 2016)."""

from collections.abc import Callable, Iterator, Sequence
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet._types import Namespace, OperandT
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import Classifier, ModelOptions, build, chain, norm_relu, row_of, stem, variant
from mxnet.gluon.nn._arguments import LayerError
from mxnet.gluon.parameter.single import Contexts

__all__ = [
    "BasicBlockV1", "BasicBlockV2", "BottleneckV1", "BottleneckV2", "ResNetV1", "ResNetV2", "get_resnet", "resnet18_v1",
    "resnet18_v2", "resnet34_v1", "resnet34_v2", "resnet50_v1", "resnet50_v2", "resnet101_v1", "resnet101_v2",
    "resnet152_v1", "resnet152_v2",
]  # fmt: skip

_NARROW, _WIDE = [64, 64, 128, 256, 512], [64, 256, 512, 1024, 2048]
# By depth: the kind of block, the blocks in each stage, and the channels of the stem and of each stage.
resnet_spec = {
    18: ("basic_block", [2, 2, 2, 2], _NARROW),
    34: ("basic_block", [3, 4, 6, 3], _NARROW),
    50: ("bottle_neck", [3, 4, 6, 3], _WIDE),
    101: ("bottle_neck", [3, 4, 23, 3], _WIDE),
    152: ("bottle_neck", [3, 8, 36, 3], _WIDE),
}


def _conv1x1(channels: int, stride: int = 1, in_channels: int = 0) -> HybridBlock:
    return nn.Conv2D(channels, 1, stride, use_bias=False, in_channels=in_channels)


def _conv3x3(channels: int, stride: int, in_channels: int) -> HybridBlock:
    return nn.Conv2D(channels, 3, stride, 1, use_bias=False, in_channels=in_channels)


class _Residual(HybridBlock):
    """Convolutions with a shortcut around them."""

    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[HybridBlock]:
        raise NotImplementedError


class _ResidualV1(_Residual):
    def __init__(
        self, channels: int, stride: int, downsample: bool = False, in_channels: int = 0, **kwargs: Unpack[BlockOptions]
    ) -> None:
        super().__init__(**kwargs)
        *inner, last = self._convolutions(channels, stride, in_channels)
        self.body = chain([*(layer for conv in inner for layer in (conv, *norm_relu())), last, nn.BatchNorm()])
        self.downsample = chain([_conv1x1(channels, stride, in_channels), nn.BatchNorm()]) if downsample else None

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        body, shortcut = self.body(x), x if self.downsample is None else self.downsample(x)
        # The order of the terms sets that of the graph's arguments, which are as in MXNet's exported models.
        return F.Activation(shortcut + body if isinstance(self, _Basic) else body + shortcut, act_type="relu")


class _ResidualV2(_Residual):
    def __init__(
        self, channels: int, stride: int, downsample: bool = False, in_channels: int = 0, **kwargs: Unpack[BlockOptions]
    ) -> None:
        super().__init__(**kwargs)
        convolutions = self._convolutions(channels, stride, in_channels)
        self._steps = [(f"bn{number}", f"conv{number}") for number in range(1, len(convolutions) + 1)]
        for (norm, conv), convolution in zip(self._steps, convolutions):
            setattr(self, norm, nn.BatchNorm())
            setattr(self, conv, convolution)
        self.downsample = _conv1x1(channels, stride, in_channels) if downsample else None

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        shortcut = x
        for position, (norm, conv) in enumerate(self._steps):
            x = F.Activation(getattr(self, norm)(x), act_type="relu")
            if position == 0 and self.downsample is not None:
                shortcut = self.downsample(x)
            x = getattr(self, conv)(x)
        return x + shortcut


class _Basic(_Residual):
    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[HybridBlock]:
        return [_conv3x3(channels, stride, in_channels), _conv3x3(channels, 1, channels)]


class BasicBlockV1(_Basic, _ResidualV1):
    """Two 3x3 convolutions and a shortcut, which ``downsample`` gives a convolution of its own."""


class BasicBlockV2(_Basic, _ResidualV2):
    """A BasicBlockV1 with each norm and ReLU before its convolution."""


class BottleneckV1(_ResidualV1):
    """A 3x3 convolution on a quarter of the channels, between two 1x1 ones, and a shortcut. The first one strides."""

    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[HybridBlock]:
        narrow = channels // 4
        # The published weights have biases here, although norms follow.
        return [nn.Conv2D(narrow, 1, stride), _conv3x3(narrow, 1, narrow), nn.Conv2D(channels, 1)]


class BottleneckV2(_ResidualV2):
    """A BottleneckV1 with each norm and ReLU before its convolution, and the stride in the 3x3 one."""

    def _convolutions(self, channels: int, stride: int, in_channels: int) -> list[HybridBlock]:
        narrow = channels // 4
        return [_conv1x1(narrow), _conv3x3(narrow, stride, narrow), _conv1x1(channels)]


class _ResNet(Classifier):
    def __init__(
        self,
        block: Callable[..., HybridBlock],
        layers: Sequence[int],
        channels: Sequence[int],
        classes: int = 1000,
        thumbnail: bool = False,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        if len(channels) != len(layers) + 1:
            raise LayerError(
                f"{type(self).__name__}: {len(layers)} stages and the stem need {len(layers) + 1} channels"
            )
        self._assemble(self._features(self._trunk(block, layers, channels, thumbnail)), classes, in_units=channels[-1])

    def _make_layer(
        self,
        block: Callable[..., HybridBlock],
        layers: int,
        channels: int,
        stride: int,
        stage_index: int,
        in_channels: int = 0,
    ) -> HybridBlock:
        first = (channels, stride, stride != 1 or channels != in_channels, in_channels)
        rows = [first] + [(channels, 1, False, channels)] * (layers - 1)
        return chain((block(*row[:3], in_channels=row[3], prefix="") for row in rows), f"stage{stage_index}_")

    def _trunk(
        self, block: Callable[..., HybridBlock], layers: Sequence[int], channels: Sequence[int], thumbnail: bool
    ) -> Iterator[HybridBlock]:
        yield from [_conv3x3(channels[0], 1, 0)] if thumbnail else stem(channels[0])
        for number, count in enumerate(layers, start=1):
            yield self._make_layer(block, count, channels[number], min(number, 2), number, channels[number - 1])

    def _features(self, trunk: Iterator[HybridBlock]) -> Iterator[HybridBlock]:
        raise NotImplementedError


class ResNetV1(_ResNet):
    """Stages of ``layers[i]`` blocks with ``channels[i + 1]`` channels. A ``thumbnail``'s stem does not stride."""

    def _features(self, trunk: Iterator[HybridBlock]) -> Iterator[HybridBlock]:
        yield from trunk
        yield nn.GlobalAvgPool2D()


class ResNetV2(_ResNet):
    """A ResNetV1 for the blocks of v2, with a norm on the image and another after the last stage."""

    def _features(self, trunk: Iterator[HybridBlock]) -> Iterator[HybridBlock]:
        yield nn.BatchNorm(scale=False, center=False)
        yield from trunk
        yield from (*norm_relu(), nn.GlobalAvgPool2D(), nn.Flatten())


resnet_net_versions = [ResNetV1, ResNetV2]
resnet_block_versions: list[dict[str, type[HybridBlock]]] = [
    {"basic_block": BasicBlockV1, "bottle_neck": BottleneckV1},
    {"basic_block": BasicBlockV2, "bottle_neck": BottleneckV2},
]


class _Options(ModelOptions, total=False):
    thumbnail: bool


def get_resnet(
    version: int,
    num_layers: int,
    pretrained: bool = False,
    ctx: Contexts = None,
    root: PathLike | None = None,
    **kwargs: Unpack[_Options],
) -> Classifier:
    """Make a ResNet v1 or v2 of 18, 34, 50, 101 or 152 layers. The other arguments are those of ``get_model``."""
    kind = row_of(dict(enumerate(resnet_net_versions, start=1)), version, "ResNet's version")
    block, *design = row_of(resnet_spec, num_layers, "ResNet's depth")
    args = [resnet_block_versions[version - 1][block], *design]
    return build(kind, args, f"resnet{num_layers}_v{version}", pretrained, ctx, root, **kwargs)


resnet18_v1, resnet34_v1, resnet50_v1, resnet101_v1, resnet152_v1 = (
    variant(f"resnet{depth}_v1", get_resnet, 1, depth) for depth in resnet_spec
)
resnet18_v2, resnet34_v2, resnet50_v2, resnet101_v2, resnet152_v2 = (
    variant(f"resnet{depth}_v2", get_resnet, 2, depth) for depth in resnet_spec
)

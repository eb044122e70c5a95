"""MobileNet (Howard et al., 2017) and MobileNet v2 (Sandler et al., 2018)."""

from collections.abc import Iterator, Sequence
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet._types import Namespace, OperandT
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import Classifier, ModelOptions, build, chain, variant
from mxnet.gluon.parameter.single import Contexts

__all__ = [
    "MobileNet", "MobileNetV2", "get_mobilenet", "get_mobilenet_v2", "mobilenet0_5", "mobilenet0_25", "mobilenet0_75",
    "mobilenet1_0", "mobilenet_v2_0_5", "mobilenet_v2_0_25", "mobilenet_v2_0_75", "mobilenet_v2_1_0",
]  # fmt: skip

# Each stage's channels, its number of blocks, and the stride of the first.
_V1_STAGES = [(64, 1, 1), (128, 2, 2), (256, 2, 2), (512, 6, 2), (1024, 2, 2)]
_V2_STAGES = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
_MULTIPLIERS = (0.25, 0.5, 0.75, 1.0)


class RELU6(HybridBlock):
    """A ReLU that stops at 6."""

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.clip(x, 0, 6, name="relu6")


def _conv_norm(channels: int, kernel: int = 1, stride: int = 1, groups: int = 1) -> list[HybridBlock]:
    return [nn.Conv2D(channels, kernel, stride, kernel // 2, groups=groups, use_bias=False), nn.BatchNorm()]


def _blocks(stages: Sequence[tuple[int, int, int]], multiplier: float) -> Iterator[tuple[int, int, int]]:
    """Yield each block's input channels, output channels and stride."""
    before = int(32 * multiplier)
    for channels, count, stride in stages:
        for position in range(count):
            yield before, int(channels * multiplier), 1 if position else stride
            before = int(channels * multiplier)


class LinearBottleneck(HybridBlock):
    """Widen ``t`` times, filter each channel, and narrow to ``channels``; add the input if it has the same shape."""

    def __init__(self, in_channels: int, channels: int, t: int, stride: int, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self.use_shortcut = stride == 1 and in_channels == channels
        wide = in_channels * t
        with self.name_scope():
            layers = [*_conv_norm(wide), RELU6(), *_conv_norm(wide, 3, stride, wide), RELU6(), *_conv_norm(channels)]
            self.out = chain(layers, prefix=None)

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.elemwise_add(self.out(x), x) if self.use_shortcut else self.out(x)


def _v1_features(multiplier: float) -> Iterator[HybridBlock]:
    yield from (*_conv_norm(int(32 * multiplier), 3, 2), nn.Activation("relu"))
    for before, after, stride in _blocks(_V1_STAGES, multiplier):
        yield from (*_conv_norm(before, 3, stride, before), nn.Activation("relu"))
        yield from (*_conv_norm(after), nn.Activation("relu"))
    yield from (nn.GlobalAvgPool2D(), nn.Flatten())


def _v2_features(multiplier: float) -> Iterator[HybridBlock]:
    yield from (*_conv_norm(int(32 * multiplier), 3, 2), RELU6())
    for position, (before, after, stride) in enumerate(_blocks(_V2_STAGES, multiplier)):
        yield LinearBottleneck(before, after, 6 if position else 1, stride)
    yield from (*_conv_norm(int(1280 * max(multiplier, 1))), RELU6(), nn.GlobalAvgPool2D())


def _v2_output(classes: int) -> Iterator[HybridBlock]:
    yield from (nn.Conv2D(classes, 1, use_bias=False, prefix="pred_"), nn.Flatten())


class MobileNet(Classifier):
    """Depthwise separable convolutions, with all widths scaled by ``multiplier``."""

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._assemble(_v1_features(multiplier), classes)


class MobileNetV2(Classifier):
    """Inverted residual blocks, with their widths scaled by ``multiplier``."""

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = chain(_v2_features(multiplier), "features_")
            self.output = chain(_v2_output(classes), "output_")


def get_mobilenet(
    multiplier: float,
    pretrained: bool = False,
    ctx: Contexts = None,
    root: PathLike | None = None,
    **kwargs: Unpack[ModelOptions],
) -> Classifier:
    """Make a MobileNet of any width. The other arguments are those of ``get_model``."""
    return build(MobileNet, [multiplier], f"mobilenet{float(multiplier)}", pretrained, ctx, root, **kwargs)


def get_mobilenet_v2(
    multiplier: float,
    pretrained: bool = False,
    ctx: Contexts = None,
    root: PathLike | None = None,
    **kwargs: Unpack[ModelOptions],
) -> Classifier:
    """Make a MobileNet v2 of any width. The other arguments are those of ``get_model``."""
    return build(MobileNetV2, [multiplier], f"mobilenetv2_{float(multiplier)}", pretrained, ctx, root, **kwargs)


mobilenet0_25, mobilenet0_5, mobilenet0_75, mobilenet1_0 = (
    variant(f"mobilenet{width}", get_mobilenet, width) for width in _MULTIPLIERS
)
mobilenet_v2_0_25, mobilenet_v2_0_5, mobilenet_v2_0_75, mobilenet_v2_1_0 = (
    variant(f"mobilenetv2_{width}", get_mobilenet_v2, width) for width in _MULTIPLIERS
)

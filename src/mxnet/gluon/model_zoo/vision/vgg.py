"""VGG (Simonyan and Zisserman, 2014)."""

from collections.abc import Iterator, Sequence
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import Classifier, ModelOptions, build, norm_relu, row_of, variant
from mxnet.gluon.parameter.single import Contexts
from mxnet.initializer import Xavier

__all__ = ["VGG", "get_vgg", "vgg11", "vgg11_bn", "vgg13", "vgg13_bn", "vgg16", "vgg16_bn", "vgg19", "vgg19_bn"]

_REPEATS = {11: [1, 1, 2, 2, 2], 13: [2, 2, 2, 2, 2], 16: [2, 2, 3, 3, 3], 19: [2, 2, 4, 4, 4]}
vgg_spec = {depth: (repeats, [64, 128, 256, 512, 512]) for depth, repeats in _REPEATS.items()}


def _features(layers: Sequence[int], filters: Sequence[int], batch_norm: bool) -> Iterator[HybridBlock]:
    for repeats, channels in zip(layers, filters, strict=True):
        for _ in range(repeats):
            yield nn.Conv2D(channels, 3, padding=1, weight_initializer=Xavier("gaussian", "out", 2))
            yield from norm_relu() if batch_norm else [nn.Activation("relu")]
        yield nn.MaxPool2D(2)
    for _ in range(2):
        yield from (nn.Dense(4096, "relu", weight_initializer="normal"), nn.Dropout(0.5))


class VGG(Classifier):
    """Stages of ``layers[i]`` 3x3 convolutions with ``filters[i]`` channels, and three dense layers."""

    def __init__(
        self,
        layers: Sequence[int],
        filters: Sequence[int],
        classes: int = 1000,
        batch_norm: bool = False,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._assemble(_features(layers, filters, batch_norm), classes, init="normal")


class _Options(ModelOptions, total=False):
    batch_norm: bool


def get_vgg(
    num_layers: int,
    pretrained: bool = False,
    ctx: Contexts = None,
    root: PathLike | None = None,
    **kwargs: Unpack[_Options],
) -> Classifier:
    """Make a VGG of 11, 13, 16 or 19 layers. The other arguments are those of ``get_model``."""
    name = f"vgg{num_layers}{'_bn' if kwargs.get('batch_norm') else ''}"
    return build(VGG, row_of(vgg_spec, num_layers, "VGG's depth"), name, pretrained, ctx, root, **kwargs)


vgg11, vgg13, vgg16, vgg19 = (variant(f"vgg{depth}", get_vgg, depth) for depth in vgg_spec)
vgg11_bn, vgg13_bn, vgg16_bn, vgg19_bn = (
    variant(f"vgg{depth}_bn", get_vgg, depth, batch_norm=True) for depth in vgg_spec
)

"""AlexNet (Krizhevsky, 2014)."""

from collections.abc import Iterator
from typing import Unpack

from mixtape.formats.files import PathLike
from mxnet.gluon import nn
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.model_zoo.vision._parts import MODELS, Classifier, ModelOptions, build
from mxnet.gluon.parameter.single import Contexts

__all__ = ["AlexNet", "alexnet"]

# Channels, kernel, stride, padding, and whether pooling follows.
_CONVOLUTIONS = [
    (64, 11, 4, 2, True),
    (192, 5, 1, 2, True),
    (384, 3, 1, 1, False),
    (256, 3, 1, 1, False),
    (256, 3, 1, 1, True),
]


def _features() -> Iterator[HybridBlock]:
    for channels, kernel, stride, padding, pooled in _CONVOLUTIONS:
        yield nn.Conv2D(channels, kernel, stride, padding, activation="relu")
        if pooled:
            yield nn.MaxPool2D(3, 2)
    yield nn.Flatten()
    for _ in range(2):
        yield from (nn.Dense(4096, "relu"), nn.Dropout(0.5))


class AlexNet(Classifier):
    """Five convolutions and three dense layers."""

    def __init__(self, classes: int = 1000, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._assemble(_features(), classes)


def alexnet(
    pretrained: bool = False, ctx: Contexts = None, root: PathLike | None = None, **kwargs: Unpack[ModelOptions]
) -> Classifier:
    """Make an AlexNet. The arguments are those of ``get_model``."""
    return build(AlexNet, (), "alexnet", pretrained, ctx, root, **kwargs)


MODELS["alexnet"] = alexnet

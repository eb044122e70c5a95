"""Blocks that transform a sample's image, and ways to combine them. Further arguments pass through."""

import random
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any

from mixtape.core.dtypes import DTypeLike
from mxnet._calls.operators import call
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand
from mxnet.base import _as_list
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.data.vision.transforms import image
from mxnet.gluon.data.vision.transforms.image import *
from mxnet.gluon.nn import HybridSequential, Sequential


def _in_turn(transforms: Iterable[Callable[..., object]], *fields: object) -> object:
    for transform in transforms:
        result = transform(*fields)
        fields = tuple(result) if isinstance(result, tuple | list) else (result,)
    return image.joined(*fields)


class Compose(Sequential):
    """Applies transforms in order.

    Example:
        >>> transforms = mx.gluon.data.vision.transforms
        >>> transforms.Compose([transforms.Resize(4), transforms.ToTensor()])(mx.nd.ones((8, 12, 3))).shape
        (3, 4, 4)
    """

    def __init__(self, transforms: Sequence[Block]) -> None:
        super().__init__()
        # Not hybridized, as in MXNet: images of every size would each need a graph.
        self.add(*transforms)

    def forward(self, x: Any, *args: Any) -> Any:
        return _in_turn(self._child_table.values(), x, *args)


class HybridCompose(HybridSequential):
    """Applies transforms in order; all are HybridBlocks, so the whole can be hybridized and exported."""

    def __init__(self, transforms: Sequence[Block]) -> None:
        super().__init__()
        if others := [type(block).__name__ for block in transforms if not isinstance(block, HybridBlock)]:
            raise ValueError(f"{others[0]} is not a HybridBlock; use Compose")
        self.add(*transforms)

    def hybrid_forward(self, F: Namespace, x: Any, *args: Any) -> Any:
        return _in_turn(self._child_table.values(), x, *args)


class Cast(HybridBlock):
    """Converts every argument's type. In MXNet 2.0's dialect even one result comes in a tuple."""

    def __init__(self, dtype: DTypeLike | None = "float32") -> None:
        super().__init__()
        self._dtype = dtype

    def hybrid_forward(self, F: Namespace, *args: Any) -> Any:
        results = tuple(call("Cast", x, dtype=self._dtype) for x in args)
        return results if dialect.cast_transform_gives_tuple else image.joined(*results)


class RandomApply(Sequential):
    """Applies a transform, or a list of them, with probability ``p``."""

    def __init__(self, transforms: Block | Sequence[Block], p: float = 0.5) -> None:
        super().__init__()
        self.transforms: Any = Compose(transforms) if isinstance(transforms, list | tuple) else transforms
        self.p = p

    def forward(self, x: Any, *args: Any) -> Any:
        return _in_turn([self.transforms] if random.random() < self.p else [], x, *args)


class HybridRandomApply(HybridSequential):
    """Like RandomApply, with the choice inside the graph."""

    def __init__(self, transforms: Block | Sequence[Block], p: float = 0.5) -> None:
        super().__init__()
        self.transforms = HybridCompose(_as_list(transforms))
        self.p = p

    def hybrid_forward(self, F: Namespace, x: Any, *args: Any) -> Any:
        chosen = F.random.uniform(shape=(1,)) < self.p
        return image.joined(F.contrib.cond(chosen, lambda: self.transforms(x), lambda: x), *args)

"""Loading a batch column by column, and not sample by sample, where nothing of the user's could tell."""

from collections.abc import Callable
from typing import NamedTuple, TypeGuard

import numpy as np
import torch
from torch import Tensor

from mixtape.core.context import CPU
from mixtape.core.mode import mode
from mixtape.core.registry import AnyOperator, Values
from mixtape.ops import image_geometry as geometry
from mxnet.gluon.block import Block
from mxnet.gluon.data import dataset as datasets
from mxnet.gluon.data.sampler import Indexed
from mxnet.gluon.data.vision import transforms
from mxnet.io import _batches
from mxnet.ndarray import NDArray
from mxnet.ndarray._feeding import from_tensor

Transform = Callable[..., object]
Step = tuple[AnyOperator, Values]
_ALIKE_FOR_ALL = {"_image_to_tensor", "_image_normalize", "_image_crop", "_cvcopyMakeBorder"}
_FLIPS: dict[str, Callable[[Tensor], Tensor]] = {
    "_image_random_flip_left_right": geometry.mirrored,
    "_image_random_flip_top_bottom": lambda batch: batch.flip(-3),
}


class Columns(NamedTuple):
    """Where a batch's fields are, and the built-in transforms that the first then goes through."""

    columns: list[Indexed]
    rows: np.ndarray
    chain: list[Transform]


def find(dataset: object, rows: np.ndarray) -> Columns | None:
    """See through the built-in datasets and transforms, if there are no others."""
    reads = getattr(type(dataset), "__getitem__", None)
    if isinstance(dataset, datasets.ArrayDataset) and reads is datasets.ArrayDataset.__getitem__:
        return Columns(dataset._data, rows, [])
    if isinstance(dataset, datasets._DownloadedDataset) and reads is datasets._DownloadedDataset.__getitem__:
        columns = [dataset._data, dataset._label]
        has_vector = any(isinstance(x, NDArray) and x.ndim == 1 for x in columns)  # whose items keep an axis
        return None if has_vector or dataset._transform is not None else Columns(columns, rows, [])
    if type(dataset) is datasets._SampledDataset:
        chosen = [dataset._indices[row] for row in rows.tolist()]
        return find(dataset._dataset, np.array(chosen, np.int64)) if set(map(type, chosen)) == {int} else None
    if type(dataset) is datasets._LazyTransformDataset:
        chain = _chain(dataset._fn._fn if type(dataset._fn) is datasets._TransformFirstClosure else dataset._fn)
        if all(map(_steps, chain)) and (found := find(dataset._data, rows)) and _is_small(found.columns[0], 4):
            return found._replace(chain=found.chain + chain)
    return None


def _is_small(images: object, ndim: int) -> TypeGuard[NDArray]:
    if not isinstance(images, NDArray) or images._is_numpy != mode.np_array or mode.observed or mode.symbolic:
        return False
    tensor = images._tensor
    is_plain = images._ctx == CPU and not tensor.is_sparse and tensor.dtype in (torch.uint8, torch.float32)
    return is_plain and tensor.ndim == ndim and 0 < tensor.shape[-3] * tensor.shape[-2] <= _batches.MOST_PIXELS


def _is_unwatched(block: object) -> TypeGuard[Block]:
    if not isinstance(block, Block) or block._forward_hooks or block._forward_pre_hooks:
        return False
    return "forward" not in vars(block) and "hybrid_forward" not in vars(block)


def _chain(transform: Transform) -> list[Transform]:
    """List what a transform calls in turn."""
    if type(transform) in (transforms.Compose, transforms.HybridCompose) and _is_unwatched(transform):
        return [part for child in transform._child_table.values() for part in _chain(child)]
    return [transform]


def _steps(transform: Transform) -> list[Step]:
    """List a built-in transform's operators; any other has none."""
    is_built_in = type(transform).__module__ == transforms.image.__name__ and _is_unwatched(transform)
    return transform._parsed if is_built_in and isinstance(transform, transforms.image._Operators) else []


def _draws(count: int) -> np.ndarray:
    return torch.rand(count, dtype=torch.float64).numpy()


def _applied(op: AnyOperator, attrs: Values, batch: Tensor) -> Tensor:
    if op.name in _ALIKE_FOR_ALL:
        return op.run(batch, **attrs)
    if op.name in _FLIPS:
        return _batches.replaced(batch, _FLIPS[op.name](batch), _draws(len(batch)) < attrs.get("p", 0.5))
    if op.name == "_image_random_crop":
        size, anywhere = (attrs["width"], attrs["height"]), attrs.get("xrange") != (0.5, 0.5)  # that is CenterCrop
        if min(size) > 0 and geometry.fitted(geometry.size_of(batch), size) == size and attrs.get("interp", 1) < 5:
            across, down = _draws(2 * len(batch)).reshape(-1, 2).T if anywhere else np.full((2, len(batch)), 0.5)
            return _batches.cropped(batch, size, across, down, anywhere)
    return torch.stack([op.run(image, **attrs) for image in batch])


def transformed(batch: Tensor, chain: list[Transform]) -> NDArray | None:
    """Take each step for the whole batch. Decline on a mistake, which a single sample's error explains better."""
    try:
        for op, attrs in [step for transform in chain for step in _steps(transform)]:
            batch = _applied(op, attrs, batch)
    except (ValueError, TypeError, IndexError, RuntimeError):
        return None
    return from_tensor(batch)


def _fields(sample: object) -> tuple[object, ...]:
    return sample if isinstance(sample, tuple) else (sample,)


def finish_together(dataset: object, indices: list[object], batchify: Callable[[list[object]], object]) -> object:
    """Read samples one by one, but leave the built-in transforms that end their chain for the batch. Or return None."""
    if type(dataset) is not datasets._LazyTransformDataset or type(dataset._fn) is not datasets._TransformFirstClosure:
        return None
    chain = _chain(dataset._fn._fn)
    cut = max((place + 1 for place, transform in enumerate(chain) if not _steps(transform)), default=0)
    if cut == len(chain):
        return None
    firsts, rests, waiting = list[object](), list[list[object]](), dict[int, Tensor]()
    for place, index in enumerate(indices):
        first, *rest = _fields(dataset._data[index])
        first = transforms._in_turn(chain[:cut], first) if cut else first
        if _is_small(first, 3):
            waiting[place] = first._tensor.clone()  # the dataset may fill the same array again
        else:
            first = transforms._in_turn(chain[cut:], *_fields(first) if cut else [first])
        firsts.append(first)
        rests.append(rest)
    is_uniform = len(waiting) == len(indices) and len({(x.shape, x.dtype) for x in waiting.values()}) == 1
    if is_uniform and (images := transformed(torch.stack(list(waiting.values())), chain[cut:])) is not None:
        return [images, *map(batchify, map(list, zip(*rests, strict=True)))] if any(rests) else images
    for place, image in waiting.items():
        firsts[place] = transforms._in_turn(chain[cut:], from_tensor(image))
    return batchify([transforms.image.joined(first, *rest) for first, rest in zip(firsts, rests)])

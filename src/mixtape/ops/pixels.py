"""Reading images at arbitrary places. With a pixel to a row, ``embedding_bag`` gathers and reduces in one pass."""

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.gradient import twice_differentiable
from mixtape.ops.operands import at_least_float32


def check_images(*tensors: Tensor) -> None:
    """Refuse anything but batches of images."""
    if any(tensor.ndim != 4 for tensor in tensors):
        raise ValueError("it takes images of shape (batch, channels, height, width)")


def steps(count: int, like: Tensor) -> Tensor:
    """Count from 0, in the type and on the device of ``like``."""
    return torch.arange(count, dtype=like.dtype, device=like.device)


def _weighted_rows(rows: Tensor, table: Tensor, weights: Tensor) -> Tensor:
    return twice_differentiable(
        lambda table, weights: functional.embedding_bag(rows, table, mode="sum", per_sample_weights=weights),
        lambda table, weights: (table[rows] * weights[..., None]).sum(1),
        table,
        weights,
    )


class Pixels:
    """Images of shape (..., channels, height, width), numbered along their leading axes."""

    def __init__(self, images: Tensor) -> None:
        self.channels, self.height, self.width = images.shape[-3:]
        self._table = at_least_float32(images).movedim(-3, -1).reshape(-1, self.channels).contiguous()
        self._dtype = images.dtype

    def interpolate(self, image: Tensor, y: Tensor, x: Tensor, weight: Tensor | None = None) -> Tensor:
        """Sum weighted bilinear samples, with zeros outside. Channels replace the arguments' last axis."""

        def neighbours(position: Tensor, size: int) -> tuple[Tensor, Tensor]:
            low = position.detach().floor()
            cells = torch.stack((low, low + 1), -1).long()
            shares = torch.stack((low + 1 - position, position - low), -1)
            return cells.clamp(0, size - 1), shares * ((cells >= 0) & (cells < size))

        (rows, down), (columns, across) = neighbours(y, self.height), neighbours(x, self.width)
        cells = ((image[..., None] * self.height + rows) * self.width)[..., None] + columns[..., None, :]
        shares = (down if weight is None else down * weight[..., None])[..., None] * across[..., None, :]
        cells, shares = (part.flatten(-3) for part in torch.broadcast_tensors(cells, shares.to(self._table.dtype)))
        result = _weighted_rows(cells.flatten(0, -2), self._table, shares.flatten(0, -2))
        return result.reshape(*cells.shape[:-1], self.channels).to(self._dtype)

    def clamped(self, image: Tensor, y: Tensor, x: Tensor, weight: Tensor) -> Tensor:
        """Like ``interpolate``, with the nearest edge's values outside."""

        def inside(position: Tensor, size: int) -> Tensor:
            return position.clamp(min=0).where(position < size - 1, size - 1)

        return self.interpolate(image, inside(y, self.height), inside(x, self.width), weight)

    def pool(self, kind: str, image: Tensor, top: Tensor, bottom: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """Take the "max" or "mean" of rectangles, 0 if empty. The arguments broadcast, and channels follow."""
        rows = [edge.long().clamp(0, self.height) for edge in (top, bottom)]
        columns = [edge.long().clamp(0, self.width) for edge in (left, right)]
        parts = torch.broadcast_tensors(image, *rows, *columns)
        image, top, bottom, left, right = (part.flatten() for part in parts)
        widths = (right - left).clamp(min=0)
        areas = (bottom - top).clamp(min=0) * widths
        starts, owner = areas.cumsum(0) - areas, torch.repeat_interleave(areas)
        within, widths = steps(len(owner), owner) - starts[owner], widths[owner]
        corners = (image * self.height + top) * self.width + left
        cells = corners[owner] + within // widths * self.width + within % widths

        def plain(table: Tensor) -> Tensor:
            owners, reduction = owner[:, None].expand(-1, self.channels), "amax" if kind == "max" else kind
            empty = table.new_zeros(len(areas), self.channels)
            return empty.scatter_reduce(0, owners, table[cells], reduction, include_self=False)

        def fused(table: Tensor) -> Tensor:
            return functional.embedding_bag(cells, table, starts, mode=kind)

        return twice_differentiable(fused, plain, self._table).reshape(*parts[0].shape, self.channels).to(self._dtype)

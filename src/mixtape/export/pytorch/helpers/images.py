"""Reading images at other places than their pixels."""

import torch
import torch.nn.functional as F
from torch import Tensor

from mixtape.export.pytorch.helpers.tensors import round_half_away


def sample_at(images: Tensor, y: Tensor, x: Tensor, outside: str) -> Tensor:
    """``F.grid_sample``, at rows and columns that are counted in pixels."""
    y, x = torch.broadcast_tensors(y, x)
    height, width = images.shape[2:]
    grid = torch.stack([(2 * x + 1) / width - 1, (2 * y + 1) / height - 1], -1)
    return F.grid_sample(images, grid, padding_mode=outside, align_corners=False)


def resize_nearest(x: Tensor, scales: tuple[float, ...]) -> Tensor:
    """Scale the axes after the channels. Place i takes that at ``floor(i / scale)``."""
    for dim, scale in enumerate(scales, 2):
        places = torch.arange(int(x.shape[dim] * scale + 1e-4)) / scale
        x = x.index_select(dim, places.long().clamp(max=x.shape[dim] - 1).to(x.device))
    return x


def flow_grid(flow: Tensor) -> Tensor:
    """Turn a shift of each pixel into places from -1 to 1, with x and y as channels."""
    height, width = flow.shape[2:]
    y, x = (torch.arange(n, device=flow.device) for n in (height, width))
    across = (flow[:, 0] + x) * 2 / (width - 1) - 1
    return torch.stack([across, (flow[:, 1] + y[:, None]) * 2 / (height - 1) - 1], 1)


def count_to(limits: Tensor) -> Tensor:
    """``torch.arange``, up to the largest of some numbers, in all mapped samples."""
    if torch._C._are_functorch_transforms_active():
        limits = torch.func.debug_unwrap(limits)
    most = limits.max() if torch.jit.is_tracing() else limits.max().item()
    return torch.arange(most, device=limits.device)  # type: ignore[arg-type]


def bin_samples(
    start: Tensor, extent: Tensor, bins: int, ratio: int, size: int
) -> tuple[Tensor, Tensor]:
    """Place samples in each bin along one axis, and give each its share of the bin."""
    counts = torch.full_like(extent, ratio) if ratio > 0 else (extent / bins).ceil()
    if ratio > 0:
        samples = torch.arange(ratio, device=start.device)
    else:
        samples = count_to(counts.clamp(1, 4 * size).long())
    start, extent, counts = (x[:, None, None] for x in (start, extent, counts))
    within = (samples + 0.5) / counts.clamp(min=1)
    within = within + torch.arange(bins, device=start.device)[:, None]
    places = start + within * extent / bins
    counted = (samples < counts) & (places >= -1) & (places <= size)
    return places.clamp(0, size - 1), counted / counts.clamp(min=1)


def roi_align(
    images: Tensor,
    regions: Tensor,
    bins: tuple[int, int],
    scale: float,
    ratio: int = 0,
    aligned: bool = False,
) -> Tensor:
    """Average ``ratio`` samples a side in each bin, or about one a pixel.

    A region is its image's number, or -1 for none, and then x1, y1, x2 and y2.
    """
    regions, (height, width) = regions.detach(), images.shape[2:]
    start, end = (regions[:, 1:] * scale - aligned / 2).chunk(2, 1)
    extent = end - start if aligned else (end - start).clamp(min=1)
    y, down = bin_samples(start[:, 1], extent[:, 1], bins[0], ratio, height)
    x, across = bin_samples(start[:, 0], extent[:, 0], bins[1], ratio, width)
    image = regions[:, :1, None].long()
    y, down = y + image.clamp(min=0) * height, down * (image >= 0)
    stacked, rows = images.transpose(0, 1).flatten(1, 2)[None], []
    for row in range(bins[0]):
        at_y, at_x = torch.broadcast_tensors(y[:, row, :, None, None], x[:, None])
        at_y, at_x = at_y.flatten(1)[None], at_x.flatten(1)[None]
        seen = sample_at(stacked, at_y, at_x, "border")
        shares = down[:, row, :, None, None] * across[:, None]
        rows.append((seen[0].reshape(-1, *shares.shape) * shares).sum((2, 4)))
    return torch.stack(rows, 2).transpose(0, 1)


def bin_edges(
    start: Tensor, extent: Tensor, bins: int, size: int, shift: Tensor | int = 0
) -> tuple[Tensor, Tensor]:
    """Return the first pixel of each bin along one axis, and the one after its last."""
    edges = torch.arange(bins + 1, device=start.device) * (extent / bins) + start
    low, high = edges[:, :-1].floor() + shift, edges[:, 1:].ceil() + shift
    return low.long().clamp(0, size), high.long().clamp(0, size)


def bin_maxima(rows: Tensor, first: Tensor, low: Tensor, high: Tensor) -> Tensor:
    """Return the maximum of ``rows[first + low : first + high]``, or 0 if empty."""
    places = low[..., None] + count_to((high - low).clamp(min=1))
    places = places.minimum(high[..., None] - 1).clamp(min=0) + first[..., None]
    return rows[places].max(2).values * (high > low)[..., None]


def roi_pool(
    images: Tensor, regions: Tensor, bins: tuple[int, int], scale: float
) -> Tensor:
    """Take the maximum in each bin of each region, whose corners are rounded.

    A region is its image's number, or -1 for none, and then x1, y1, x2 and y2.
    """
    channels, height, width = images.shape[1:]
    image = regions[:, :1].long()
    left, top, right, bottom = round_half_away(regions[:, 1:, None] * scale).unbind(1)
    down = bin_edges(top * 0, (bottom - top + 1).clamp(min=1), bins[0], height, top)
    across = bin_edges(left * 0, (right - left + 1).clamp(min=1), bins[1], width, left)
    lines, found = images.permute(0, 2, 3, 1).flatten(2).flatten(0, 1), []
    own = torch.arange(regions.shape[0], device=images.device)[:, None] * width
    for low, high in zip(down[0].split(1, 1), down[1].split(1, 1)):
        strips = bin_maxima(
            lines, image.clamp(min=0) * height, low, high * (image >= 0)
        )
        found.append(bin_maxima(strips.reshape(-1, channels), own, *across))
    return torch.stack(found, 1).permute(0, 3, 1, 2)


def position_sensitive_pool(
    images: Tensor, regions: Tensor, bins: int, groups: int, scale: float
) -> Tensor:
    """Average each bin of each region, in the channels that belong to its position."""
    left, top, right, bottom = round_half_away(regions.detach()[:, 1:, None]).unbind(1)
    shares = []
    for first, last, size in zip((top, left), (bottom, right), images.shape[2:]):
        extent = ((last + 1) * scale - first * scale).clamp(min=0.1)
        low, high = bin_edges(first * scale, extent, bins, size)
        places = torch.arange(size, device=images.device)
        inside = (places >= low[..., None]) & (places < high[..., None])
        shares.append((inside / (high - low).clamp(min=1)[..., None]).to(images.dtype))
    own = regions[:, :1].long() == torch.arange(images.shape[0], device=images.device)
    cell = torch.arange(bins, device=images.device) * groups // bins
    maps = images.unflatten(1, (-1, groups, groups))[:, :, cell][:, :, :, cell]
    down = shares[0][:, None] * own[:, :, None, None]
    strips = torch.einsum("rbph,bcpqhw->rcpqw", down, maps)
    return (strips * shares[1][:, None, None]).sum(4)


def deform_conv2d(
    images: Tensor,
    offsets: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    mask: Tensor | None = None,
    stride: tuple[int, int] = (1, 1),
    padding: tuple[int, int] = (0, 0),
    dilation: tuple[int, int] = (1, 1),
    groups: int = 1,
    offset_groups: int = 1,
) -> Tensor:
    """Convolve with taps that ``offsets`` move down and across, and ``mask`` scales."""
    kernel, size = weight.shape[2:], offsets.shape[2:]
    y, x = offsets.reshape(-1, *kernel, 2, *size).unbind(3)
    rows, columns = (
        torch.arange(kernel[i], device=y.device)[:, None] * dilation[i]
        + (torch.arange(size[i], device=y.device) * stride[i] - padding[i])
        for i in range(2)
    )
    y, x = (
        (y + rows[:, None, :, None]).flatten(1, 3),
        (x + columns[:, None]).flatten(1, 3),
    )
    parts = images.unflatten(1, (offset_groups, -1)).flatten(0, 1)
    if mask is None:
        inside = (y >= 0) & (y < images.shape[2]) & (x >= 0) & (x < images.shape[3])
        seen = sample_at(parts, y, x, "border") * inside[:, None]
    else:
        seen = sample_at(parts, y, x, "zeros") * mask.reshape(y.shape)[:, None]
    taps = seen.reshape(images.shape[0], -1, *size)
    return F.conv2d(taps, weight.flatten(1)[..., None, None], bias, groups=groups)


def correlate(
    first: Tensor, second: Tensor, reach: int, step: int, multiply: bool = True
) -> Tensor:
    """Compare images at each shift up to ``reach``, by product or by distance."""
    height, width = (size - 2 * reach for size in first.shape[2:])
    center, maps = first.narrow(2, reach, height).narrow(3, reach, width), []
    starts = range(reach % step, 2 * reach + 1, step)
    for top in starts:
        for left in starts:
            other = second.narrow(2, top, height).narrow(3, left, width)
            maps.append(
                (center * other if multiply else (center - other).abs()).mean(1)
            )
    return torch.stack(maps, 1)

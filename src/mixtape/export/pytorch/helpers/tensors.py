"""Elementwise functions, and ways to choose or move elements."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor


def cbrt(x: Tensor) -> Tensor:
    """The real cube root, of negative numbers too."""
    return x.sign() * x.abs() ** (1 / 3)


def lgamma(x: Tensor) -> Tensor:
    """``torch.lgamma``, and for ONNX, which lacks it, Stirling's series."""
    if not torch.onnx.is_in_onnx_export():
        return x.lgamma()
    wide = x.double()
    z = torch.where(wide > 0, wide, 1 - wide)
    shift = torch.stack([(z + n).log() for n in range(8)]).sum(0)
    z = z + 8
    tail = (1 - (1 - (1 - 0.75 / z**2) / (3.5 * z**2)) / (30 * z**2)) / (12 * z)
    found = (z - 0.5) * z.log() - z + math.log(2 * math.pi) / 2 + tail - shift
    sine = ((x - x.round()).abs() * math.pi).sin().double()
    return torch.where(x > 0, found, (math.pi / sine).log() - found).to(x.dtype)


def gamma_function(x: Tensor) -> Tensor:
    """The gamma function, with its sign."""
    size = lgamma(x).exp()
    return torch.where((x < 0) & (x.floor() % 2 != 0), -size, size)


def round_half_away(x: Tensor) -> Tensor:
    """Round, with ties away from zero."""
    whole = x.trunc()
    return torch.where((x - whole).abs() >= 0.5, whole + x.sign(), whole)


def round_half_down(x: Tensor) -> Tensor:
    """Round, with ties to the lower number."""
    return x.floor() + (x - x.floor() > 0.5)


def maximum(x: Tensor, y: Tensor) -> Tensor:
    """``torch.maximum``, but at a tie ``x`` gets the whole gradient."""
    return torch.where((x >= y) | x.isnan(), x, y)


def minimum(x: Tensor, y: Tensor) -> Tensor:
    """``torch.minimum``, but at a tie ``x`` gets the whole gradient."""
    return torch.where((x <= y) | x.isnan(), x, y)


def amax(x: Tensor, dim: int | tuple[int, ...], keepdim: bool = False) -> Tensor:
    """``torch.amax``, but each of several largest values gets the whole gradient."""
    peak = x.detach().amax(dim, keepdim=True)
    zeros = (x - peak).masked_fill((x != peak) | peak.isinf(), 0)
    return peak.sum(dim, keepdim=keepdim) + zeros.sum(dim, keepdim=keepdim)


def scale_gradient(x: Tensor, factor: float) -> Tensor:
    """Return the same values, with a gradient that is ``factor`` times as large."""
    return x.detach() + (x - x.detach()) * factor


def sort_order(x: Tensor, dim: int, descending: bool = False) -> Tensor:
    """``argsort``, in which equal values keep their order."""
    if torch.onnx.is_in_onnx_export():  # which has no such option, and is stable
        return x.sort(dim, descending).indices
    return x.argsort(dim=dim, descending=descending, stable=True)


def assigned(x: Tensor, key: tuple, value: Tensor | float) -> Tensor:
    """Return a copy after ``x[key] = value``."""
    result = x.clone()
    result[key] = value
    return result


def stepped_back(x: Tensor, dim: int, bounds: slice) -> Tensor:
    """Slice one axis with a negative step."""
    places = torch.arange(*bounds.indices(x.shape[dim]), device=x.device)
    return x.index_select(dim, places)


def depth_to_space(x: Tensor, size: int) -> Tensor:
    """Like ``F.pixel_shuffle``, but a block's row and column vary slowest."""
    by_channel = x.unflatten(1, (size * size, -1)).transpose(1, 2).flatten(1, 2)
    return F.pixel_shuffle(by_channel, size)


def space_to_depth(x: Tensor, size: int) -> Tensor:
    """Like ``F.pixel_unshuffle``, but a block's row and column vary slowest."""
    by_channel = F.pixel_unshuffle(x, size).unflatten(1, (-1, size * size))
    return by_channel.transpose(1, 2).flatten(1, 2)


def shape_of(x: Tensor) -> Tensor:
    """Return the sizes as a tensor."""
    return torch.stack([x.new_ones((), dtype=torch.int64) * size for size in x.shape])


def reshape_by(x: Tensor, sizes: Tensor) -> Tensor:
    """Reshape by the numbers in a tensor, of which 0 keeps a dimension."""
    wanted = sizes.long().tolist()
    return x.reshape([size or x.shape[dim] for dim, size in enumerate(wanted)])


def embedding_bag(
    table: Tensor,
    lengths: Tensor,
    indices: Tensor | None = None,
    weights: Tensor | None = None,
    mode: str = "sum",
) -> Tensor:
    """Sum or average rows of a table, ``lengths`` of them at a time."""
    if indices is None:
        indices = torch.arange(table.shape[0], device=table.device)
    rows, starts = table[..., None].flatten(1), lengths.cumsum(0) - lengths
    bags = F.embedding_bag(
        indices.long(), rows, starts.long(), mode=mode, per_sample_weights=weights
    )
    return bags.reshape(-1, *table.shape[1:])


def sample_gamma(shape: Tensor) -> Tensor:
    """Draw from gamma distributions of scale 1."""
    if not torch.onnx.is_in_onnx_export():
        return torch.distributions.Gamma(shape, 1.0, validate_args=False).rsample()
    found = mode = shape + 2 / 3  # for ONNX, by Marsaglia and Tsang's method
    for _ in range(8):  # each try succeeds 19 times in 20
        noise = torch.randn_like(mode)
        cube = (1 + noise / (9 * mode).sqrt()) ** 3
        bound = noise**2 / 2 + mode * (1 - cube + cube.clamp(min=1e-30).log())
        is_good = (cube > 0) & (torch.rand_like(mode).log() < bound)
        found = torch.where(is_good, mode * cube, found)
    return found * torch.rand_like(mode) ** (1 / shape)


def sample_categories(weights: Tensor, shape: tuple[int, ...]) -> Tensor:
    """Draw ``shape`` indices from each distribution along the last axis."""
    bounds = weights.detach().double().cumsum(-1)
    draws = bounds.new_empty(*bounds.shape[:-1], math.prod(shape)).uniform_()
    found = torch.searchsorted(bounds, draws * bounds[..., -1:], right=True)
    return found.clamp(max=weights.shape[-1] - 1).reshape(weights.shape[:-1] + shape)


def signed_svd(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The reduced SVD in which the largest element of each row of ``v`` is positive."""
    u, s, v = torch.linalg.svd(x, full_matrices=False)
    signs = v.detach().gather(-1, v.abs().argmax(-1, keepdim=True)).sign()
    return u * signs.mT, s, v * signs

"""Choosing where to clip values, so that 8 bits lose the least of their distribution (Migacz, 2017)."""

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.registry import operator
from mixtape.core.rules import fixed_type

SMOOTHING = 1e-4  # the count that an empty bin is given, at the expense of the others
_CANDIDATES_AT_ONCE = 4096


def _running(values: Tensor) -> Tensor:
    return functional.pad(values.cumsum(0), (1, 0))


def _divergences(counts: Tensor, start: Tensor, stop: Tensor, levels: int) -> Tensor:
    """For each range of bins, the KL divergence of P, the clipped histogram, from Q, that range in ``levels`` groups.

    P's end bins take in what lies beyond them. Q spreads each group's count over its occupied bins, and leaves out the
    first. As Q is constant within a group, running sums give each divergence without a pass over the bins.
    """
    occupied, safe = (counts > 0).double(), counts.where(counts > 0, 1)
    mass, filled = _running(counts), _running(occupied)
    size = (stop - start).double()
    first, last = mass[start + 1], counts[stop - 1] + mass[-1] - mass[stop]

    edges = start[:, None] + (stop - start)[:, None] // levels * torch.arange(levels + 1, device=counts.device)
    edges[:, -1] = stop
    edges = edges.maximum(start[:, None] + 1)
    p_mass, p_filled = mass[edges].diff(), filled[edges].diff()
    height = (p_mass / p_filled).nan_to_num(0)
    p_mass[:, 0] += first
    p_mass[:, -1] += last - counts[stop - 1]
    p_filled[:, 0] += first > 0
    p_filled[:, -1] += (last > 0).double() - occupied[stop - 1]
    q_filled = p_filled * (height > 0)

    p_count, q_count = p_filled.sum(1), q_filled.sum(1)
    p_cost, q_cost = (SMOOTHING * (size - count) / count for count in (p_count, q_count))
    # The sum of (p - cost) log(p - cost) over the inner bins, to the second order in the small cost.
    terms = safe * safe.log(), -(safe.log() + 1), 0.5 / safe
    inner = [(total := _running(term * occupied))[stop - 1] - total[start + 1] for term in terms]
    ends = torch.stack((first, last))
    own = inner[0] + p_cost * inner[1] + p_cost**2 * inner[2]
    own += torch.xlogy(ends - p_cost, ends - p_cost).where(ends > 0, 0).sum(0)
    logs = (height - q_cost[:, None]).where(height > 0, SMOOTHING).log()
    crossed = ((p_mass - p_cost[:, None] * p_filled) * logs).sum(1)
    divergence = (own - crossed) / mass[-1] + ((height * q_filled).sum(1) / mass[-1]).log()
    return divergence.where(divergence.isfinite() & (q_cost < 1), torch.inf)


@operator(
    "_contrib_calibrate_entropy",
    "_npx_contrib_calibrate_entropy",
    outputs=("threshold", "divergence"),
    shapes=lambda inputs, outputs, attrs: ([], [(1,), (1,)]),
    types=fixed_type(torch.float32, torch.float32),
    library=True,
)
def calibrate_entropy(hist: Tensor, hist_edges: Tensor, *, num_quantized_bins: int = 255) -> tuple[Tensor, Tensor]:
    """The magnitude at which to clip, and the KL divergence that ``num_quantized_bins`` levels then cause.

    ``hist`` has the counts of an odd number of bins around zero, which ``hist_edges`` bound.
    """
    if hist.ndim != 1 or hist_edges.shape != (len(hist) + 1,) or len(hist) % 2 == 0:
        raise ValueError("hist must be a vector of odd length, and hist_edges one longer")
    if not 1 < num_quantized_bins <= len(hist):
        raise ValueError(f"num_quantized_bins must be from 2 to the number of bins, {len(hist)}")
    centre, counts = len(hist) // 2, hist.detach().double()
    # The widest first, which so wins if nothing is finite.
    halves = torch.arange(centre, num_quantized_bins // 2 - 1, -1, device=hist.device)
    parts = halves.split(_CANDIDATES_AT_ONCE)
    found = torch.cat([_divergences(counts, centre - part, centre + part + 1, num_quantized_bins) for part in parts])
    least, best = found.min(0, keepdim=True)
    return hist_edges.detach()[centre + halves[best] + 1].float(), least.float()

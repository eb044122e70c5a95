"""Histograms, quantiles, and measures of a classifier."""

import math
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from caffe2._ops.registry import Run, Site, define
from mixtape.core.attributes import Floats
from mixtape.ops.unlisted import checked_indices


def _joined(tensors: tuple[Tensor, ...], absolute: bool = False) -> Tensor:
    values = torch.cat([x.flatten() for x in tensors])
    return values.abs() if absolute else values


def _tally(values: Tensor, edges: Tensor) -> Tensor:
    """Count what lies below the edges, from each up to the next, and from the last on."""
    return torch.bucketize(values, edges, right=True).flatten().bincount(minlength=len(edges) + 1)


@define("Histogram", grad="")
def _histogram(first: Tensor, *rest: Tensor, bin_edges: Floats) -> Tensor:
    """Count the elements from each edge up to the next."""
    if len(bin_edges) < 2 or sorted(set(bin_edges)) != list(bin_edges):
        raise ValueError("bin_edges must be at least 2 numbers, in rising order")
    return _tally(_joined((first, *rest)), first.new_tensor(bin_edges))[1:-1]


@define("SelfBinningHistogram", outputs=(2, 2), grad="")
def _self_binning_histogram(
    first: Tensor,
    *rest: Tensor,
    num_bins: int,
    bin_spacing: Literal["linear", "logarithmic"] = "linear",
    logspace_start: float = 1e-24,
    abs: bool = False,
) -> list[Tensor]:
    """Edges that span the elements, and the count from each on. No logarithmic one is below ``logspace_start``."""
    values, shares = _joined((first, *rest), abs), np.linspace(0, 1, max(num_bins, 0) + 1)
    if num_bins < 1 or logspace_start <= 0:
        raise ValueError("num_bins and logspace_start must be positive")
    low, high = map(float, values.aminmax()) if len(values) else (0.0, 0.0)
    if bin_spacing == "linear" or not len(values):
        edges = values.new_tensor(low + shares * (high - low) * 1.0001)
    elif low < 0:
        raise ValueError("logarithmic bins take no negative element")
    else:
        low, high = max(low, logspace_start), max(high, logspace_start)
        edges = values.new_tensor(low * (high * 1.0001 / low) ** shares)
    above = _tally(values, edges[1:-1].masked_fill(edges[0] == edges[-1], torch.inf))
    return [edges, torch.cat((above, above.new_zeros(1)))]


@define("AccumulateHistogram", binds=True, inputs=(1, 1), outputs=(2, 2), grad="")
def _accumulate_histogram(
    site: Site, *, lower_bound: float = 0.0, upper_bound: float = 1.0, num_buckets: int = 1
) -> Run:
    """Count this run's elements and those of all runs, in equal buckets and in one beyond each bound."""
    total = torch.zeros(num_buckets + 2, dtype=torch.int64)

    def run() -> None:
        x = site.inputs[0].numbers().cpu().flatten()
        inner = ((x - lower_bound) / ((upper_bound - lower_bound) / num_buckets)).floor().clamp(-1, num_buckets - 1)
        counts = (inner.long() + 1).masked_fill(x >= upper_bound, num_buckets + 1).bincount(minlength=len(total))
        site.outputs[0].value, site.outputs[1].value = counts, total.add_(counts).clone()

    return run


@define("Quantile", grad="")
def _quantile(first: Tensor, *rest: Tensor, quantile: float, abs: bool = True, tol: float = 1e-3) -> Tensor:
    """A value that this share of the elements does not exceed, found by halving to the relative tolerance ``tol``."""
    values = _joined((first, *rest), abs)
    if not 0 <= quantile <= 1 or tol <= 0 or not len(values):
        raise ValueError("it needs elements, a quantile from 0 to 1, and a positive tol")
    wanted, (low, high) = math.ceil(np.float32(quantile) * np.float32(len(values))), values.aminmax()
    if (values <= low).sum() >= wanted:
        return low[None]
    while high - low > tol * (low.abs() + high.abs()) and low < (middle := (low + high) / 2) < high:
        if (count := (values <= middle).sum()) == wanted:
            return middle[None]
        low, high = (low, middle) if count > wanted else (middle, high)
    return high[None]


@define("Perplexity", grad="")
def _perplexity(chances: Tensor) -> Tensor:
    """The inverse of the probabilities' geometric mean."""
    return (chances.log().sum() / -max(chances.numel(), 1)).exp()


@define("MultiClassAccuracy", outputs=(2, 2), grad="")
def _multi_class_accuracy(scores: Tensor, labels: Tensor) -> list[Tensor]:
    """For each class, the share of its rows that score it highest, and the number of its rows."""
    if scores.ndim != 2 or labels.shape != scores.shape[:1]:
        raise ValueError("it takes a matrix, and a label for each row")
    labels, classes = checked_indices(labels, scores.shape[1], "label"), scores.shape[1]
    hits, counts = labels[scores.argmax(1) == labels].bincount(minlength=classes), labels.bincount(minlength=classes)
    return [hits / counts.clamp(min=1), counts.int()]


@define("APMeter", binds=True, inputs=(2, 2), grad="")
def _average_precision(site: Site, *, buffer_size: int = 1000) -> Run:
    """Each column's average precision, over the last ``buffer_size`` rows of scores and of labels that are 0 or 1."""
    seen: list[Tensor] = []

    def run() -> None:
        new = [blob.numbers() for blob in site.inputs]
        if new[0].ndim != 2 or new[0].shape != new[1].shape:
            raise ValueError("the scores and the labels must be matrices of one shape")
        scores, labels = seen[:] = [torch.cat((*seen[at : at + 1], x))[-buffer_size:] for at, x in enumerate(new)]
        hits = labels.gather(0, scores.argsort(dim=0, descending=True, stable=True))
        precisions = hits.cumsum(0) / torch.ones_like(hits).cumsum(0)
        site.outputs[0].value = (precisions * hits).sum(0) / hits.sum(0).clamp(min=1)

    return run

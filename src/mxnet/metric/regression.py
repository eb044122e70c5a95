"""Metrics of predicted numbers and vectors."""

from __future__ import annotations

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from mixtape.core.errors import ArgumentError
from mxnet._dialect import dialect
from mxnet.metric.base import Averaged, Names, Pooled, alias, register

__all__ = ["MAE", "MSE", "RMSE", "MeanCosineSimilarity", "MeanPairwiseDistance", "PearsonCorrelation"]


def _errors(label: Tensor, pred: Tensor) -> Tensor:
    """Return a row of differences for each sample. A vector stands for a column."""
    left, right = (x.reshape(-1, 1) if x.ndim < 2 else x for x in (label, pred))
    try:
        return (left.double() - right.double()).flatten(1)
    except RuntimeError:
        shapes = tuple(label.shape), tuple(pred.shape)
        raise ArgumentError("Shape of labels {} does not match shape of predictions {}".format(*shapes)) from None


class _MeanError(Averaged):
    """MXNet 1.9 takes the mean of the batches' scores, whatever their sizes; 2.0 takes the samples'."""

    _power, _root = 1, 1

    def __init__(self, name: str | None = None, output_names: Names = None, label_names: Names = None) -> None:
        default = next(kind.__name__ for kind in type(self).__mro__ if kind.__module__.startswith("mxnet.")).lower()
        super().__init__(default if name is None else name, output_names, label_names)

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        by_sample = _errors(label, pred).abs().pow(self._power).mean(1)
        if dialect.revised_metrics:
            return by_sample.sum().item(), len(by_sample)
        return by_sample.mean().item() ** (1 / self._root), 1

    def _value_of_mean(self, mean: float) -> float:
        return mean ** (1 / self._root) if dialect.revised_metrics else mean


@register
class MAE(_MeanError):
    """The mean absolute error."""


@register
class MSE(_MeanError):
    """The mean squared error."""

    _power = 2


@register
class RMSE(MSE):
    """The root of the mean squared error."""

    _root = 2


@register
class MeanPairwiseDistance(Averaged):
    """The mean distance, in the ``p``-norm, between each sample's label and its prediction."""

    def __init__(self, name: str = "mpd", output_names: Names = None, label_names: Names = None, p: float = 2) -> None:
        super().__init__(name, output_names, label_names, p=p)
        self.p = p

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        distances = torch.linalg.vector_norm(_errors(label, pred), self.p, 1)
        return distances.sum().item(), len(distances)


@register
class MeanCosineSimilarity(Averaged):
    """The mean cosine between labels and predictions, along the last axis. ``eps`` keeps the divisor above 0."""

    def __init__(
        self, name: str = "cos_sim", output_names: Names = None, label_names: Names = None, eps: float = 1e-8
    ) -> None:
        super().__init__(name, output_names, label_names, eps=eps)
        self.eps = eps

    def _measure(self, label: Tensor, pred: Tensor) -> tuple[float, int]:
        label, pred = label.double(), pred.double()
        cosines = (label * pred).sum(-1) / (label.norm(dim=-1) * pred.norm(dim=-1)).clamp_min(self.eps)
        return cosines.sum().item(), cosines.numel()


@dataclass
class _Moments:
    """The means of labels and predictions, and their scatter about them, which merge without losing precision."""

    total_examples: int
    means: Tensor
    scatter: Tensor

    def __add__(self, other: _Moments) -> _Moments:
        total, gap = self.total_examples + other.total_examples, other.means - self.means
        share = other.total_examples / max(total, 1)
        scatter = self.scatter + other.scatter + torch.outer(gap, gap) * self.total_examples * share
        return _Moments(total, self.means + gap * share, scatter)


@register
@alias("pearsonr")
class PearsonCorrelation(Pooled[_Moments]):
    """Pearson's correlation coefficient.

    ``average`` is ``macro`` for the mean of the batches' scores, MXNet 1.9's default, or ``micro`` to pool them.
    """

    def __init__(
        self, name: str = "pearsonr", output_names: Names = None, label_names: Names = None, average: str | None = None
    ) -> None:
        self.average = average or ("micro" if dialect.revised_metrics else "macro")
        if self.average not in ("micro", "macro"):
            raise ValueError(f"average must be micro or macro, not {average!r}")
        super().__init__(name, output_names, label_names, average=self.average)
        self._by_batch = self.average == "macro"

    def _batches(self, tallies: list[_Moments]) -> list[_Moments]:
        return tallies

    def _tally(self, label: Tensor, pred: Tensor) -> _Moments:
        if label.numel() != pred.numel():
            raise ArgumentError(f"Shape of labels {tuple(label.shape)} does not match predictions {tuple(pred.shape)}")
        both = torch.stack((label.double().flatten(), pred.double().flatten())).cpu()
        means = both.sum(1) / max(label.numel(), 1)
        centered = both - means[:, None]
        return _Moments(label.numel(), means, centered @ centered.T)

    def _score(self, tally: _Moments) -> float:
        (labels, both), (_, preds) = tally.scatter.tolist()
        return both / math.sqrt(labels * preds) if labels * preds else math.nan

"""Losses on the order of scores within sessions, which are runs of rows."""

import torch
from torch import Tensor
from torch.nn.functional import softplus

from caffe2._ops.registry import define


def _sessions(scores: Tensor, labels: Tensor, lengths: Tensor | None) -> list[tuple[Tensor, Tensor]]:
    if not scores.numel() == labels.numel() == len(scores):
        raise ValueError("each row must have one score and one label")
    sizes = [len(scores)] * bool(len(scores)) if lengths is None else lengths.tolist()
    return list(zip(scores.flatten().split(sizes), labels.flatten().split(sizes))) if sizes else []


def _gaps(x: Tensor) -> Tensor:
    return x[:, None] - x


@define("PairWiseLoss", derive="I0 I1 G0 I2 > D0")
def _pairwise_loss(scores: Tensor, labels: Tensor, lengths: Tensor | None = None) -> Tensor:
    """For each session, the mean logistic loss of the pairs whose labels differ."""
    losses = [scores.new_empty(0)]
    for own, ranks in _sessions(scores, labels, lengths):
        is_above = _gaps(ranks) >= torch.finfo(scores.dtype).eps
        losses.append((softplus(-_gaps(own)) * is_above).sum()[None] / is_above.sum().clamp(min=1))
    return torch.cat(losses)


@define("LambdaRankNdcg", outputs=(2, 2), grad="S0 I2 O1 G0 > D0")
def _lambda_rank(
    scores: Tensor,
    relevance: Tensor,
    lengths: Tensor,
    *,
    use_ndcg_as_loss: bool = False,
    use_idcg_normalization: bool = True,
    use_exp_gain: bool = True,
) -> list[Tensor]:
    """Each session's logistic loss, with a pair weighed by what its swap does to the DCG, and each score's slope.

    ``use_ndcg_as_loss`` reports the DCG's shortfall instead, and only then can ``use_exp_gain=0`` make the gain the
    relevance itself. ``use_idcg_normalization`` divides by the best DCG.
    """
    is_exponential = use_exp_gain or not use_ndcg_as_loss
    losses, slopes = [scores.new_empty(0)], [scores.new_empty(0)]
    for own, worth in _sessions(scores, relevance, lengths):
        gains, places = worth.exp2() if is_exponential else worth, own.argsort(descending=True, stable=True).argsort()
        discounts = 1 / torch.arange(2, len(own) + 2, dtype=own.dtype, device=own.device).log2()
        best, signs = gains.sort(descending=True).values @ discounts, _gaps(worth).sign()
        weights, errors = (_gaps(discounts[places]) * _gaps(gains)).abs(), -signs * _gaps(own)
        loss = best - gains @ discounts[places] if use_ndcg_as_loss else (weights * softplus(errors)).sum()
        share = (worth.abs().sum() >= 1e-6) / (best.clamp(min=1e-5) if use_idcg_normalization else 1)
        losses.append(loss[None] * share)
        slopes.append(-(weights * signs * errors.sigmoid()).sum(1) * share)
    return [torch.cat(losses), torch.cat(slopes)]


@define("LambdaRankNdcgGradient")
def _lambda_rank_gradient(scores: Tensor, lengths: Tensor, slopes: Tensor, dy: Tensor) -> Tensor:
    return (slopes * dy.repeat_interleave(lengths, output_size=len(slopes))).reshape(scores.shape)

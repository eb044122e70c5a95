"""Statistical checks of a generator: a function from a count to that many samples."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import numpy.typing as npt

from mxnet.test_utils._compare import as_numpy

__all__ = ["chi_square_check", "gen_buckets_probs_with_ppf", "mean_check", "var_check", "verify_generator"]

Generator = Callable[[int], npt.ArrayLike]


def _draw(generator: Generator, count: int) -> np.ndarray:
    return as_numpy(generator(count)).astype(float).ravel()


def gen_buckets_probs_with_ppf(
    ppf: Callable[[float], float], nbuckets: int
) -> tuple[list[tuple[float, float]], list[float]]:
    """Cut a distribution into equally likely ranges by its quantile function. Returns them and their probabilities."""
    edges = [ppf(step / nbuckets) for step in range(nbuckets + 1)]
    return list(pairwise(edges)), [1 / nbuckets] * nbuckets


def mean_check(generator: Generator, mu: float, sigma: float, nsamples: int = 1000000) -> bool:
    """Tell whether the samples' mean is within three standard errors of ``mu``."""
    return bool(abs(_draw(generator, nsamples).mean() - mu) < 3 * sigma / math.sqrt(nsamples))


def var_check(generator: Generator, sigma: float, nsamples: int = 1000000) -> bool:
    """Tell whether the samples' variance is within three standard errors of a normal distribution's."""
    return bool(abs(_draw(generator, nsamples).var() / sigma**2 - 1) < 3 * math.sqrt(2 / (nsamples - 1)))


def chi_square_check(
    generator: Generator, buckets: Sequence[float | Sequence[float]], probs: Sequence[float], nsamples: int = 1000000
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the p-value of a chi-square test, and the observed and expected count in each bucket.

    A bucket is a value, or a range ``(low, high)`` without its upper end.
    """
    import scipy.special

    if len(buckets) != len(probs):
        raise ValueError(f"{len(buckets)} buckets got {len(probs)} probabilities")
    samples, edges = np.sort(_draw(generator, nsamples)), np.array(buckets, float)
    if edges.ndim == 1:
        observed = samples.searchsorted(edges, "right") - samples.searchsorted(edges)
    else:
        observed = np.diff(samples.searchsorted(edges))[:, 0]
    expected = nsamples * np.array(probs, float)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistic = np.nansum((observed - expected) ** 2 / expected)
    return float(scipy.special.chdtrc(len(buckets) - 1, statistic)), observed, expected.astype(np.int32)


def verify_generator(
    generator: Generator,
    buckets: Sequence[float | Sequence[float]],
    probs: Sequence[float],
    nsamples: int = 1000000,
    nrepeat: int = 5,
    success_rate: float = 0.2,
    alpha: float = 0.05,
) -> list[float]:
    """Assert that a share ``success_rate`` of ``nrepeat`` chi-square tests exceed ``alpha``; return the p-values."""
    trials = [chi_square_check(generator, buckets, probs, nsamples) for _ in range(nrepeat)]
    values = [trial[0] for trial in trials]
    if sum(value > alpha for value in values) < nrepeat * success_rate:
        _, observed, expected = trials[-1]
        raise AssertionError(f"Generator test fails: p-values {values}; last counted {observed}, expected {expected}")
    return values

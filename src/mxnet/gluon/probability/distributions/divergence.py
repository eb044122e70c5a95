"""The Kullback-Leibler divergence."""

import itertools
from collections.abc import Callable
from typing import Any

from mxnet import numpy as np
from mxnet.gluon.probability._math import compute, sum_right_most
from mxnet.gluon.probability.distributions._family import Family
from mxnet.gluon.probability.distributions.distribution import Distribution
from mxnet.gluon.probability.distributions.independent import Independent
from mxnet.gluon.probability.distributions.normal import Normal

__all__ = ["empirical_kl", "kl_divergence", "register_kl"]

Formula = Callable[[Any, Any], np.ndarray]
_FORMULAS: dict[tuple[type, type], Formula] = {}


def register_kl(typeP: type, typeQ: type) -> Callable[[Formula], Formula]:
    """Make a decorator for the formula, a function of ``(p, q)``, for these classes and their subclasses."""

    def register(formula: Formula) -> Formula:
        _FORMULAS[typeP, typeQ] = formula
        return formula

    return register


def kl_divergence(p: Distribution, q: Distribution) -> np.ndarray:
    """``KL(p || q)`` for each pair in the batch, by its formula. Without one it raises a NotImplementedError."""
    for pair in itertools.product(type(p).__mro__, type(q).__mro__):
        if pair in _FORMULAS:
            return _FORMULAS[pair](p, q)
    raise NotImplementedError(f"there is no formula for KL({type(p).__name__} || {type(q).__name__}); use empirical_kl")


def empirical_kl(p: Distribution, q: Distribution, n_samples: int = 1) -> np.ndarray:
    """Estimate ``KL(p || q)`` from ``n_samples`` samples of ``p``."""
    samples = p.sample_n(n_samples)
    return (p.log_prob(samples) - q.log_prob(samples)).mean(0)


@register_kl(Family, Family)
def _of_families(p: Family, q: Family) -> np.ndarray:
    return compute("_npi_distribution_kl", [*p._parameters, *q._parameters], family=p._family, other=q._family)


@register_kl(Normal, Normal)
def _of_normals(p: Normal, q: Normal) -> np.ndarray:
    ratio, distance = p.scale / q.scale, (p.loc - q.loc) / q.scale
    return (ratio * ratio + distance * distance - 1) / 2 - np.log(ratio)


@register_kl(Independent, Independent)
def _of_independents(p: Independent, q: Independent) -> np.ndarray:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise NotImplementedError("the KL divergence of Independents needs one reinterpreted_batch_ndims")
    return sum_right_most(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)

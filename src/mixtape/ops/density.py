"""Probability densities and masses. The samples have one more axis than the parameters, at the end."""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from mixtape.core.attributes import with_parameters
from mixtape.core.registry import operator
from mixtape.core.rules import like_first
from mixtape.ops.operands import check_same_dtype


def _define(name: str, parameters: str, log_density: Callable[..., Tensor]) -> None:
    def kernel(sample: Tensor, *inputs: Tensor, is_log: bool = False) -> Tensor:
        check_same_dtype(sample, *inputs)
        if any(x.shape != inputs[0].shape or x.shape != sample.shape[: x.ndim] for x in inputs):
            raise ValueError("the parameters must have one shape, with which the samples' shape begins")
        result = log_density(sample, *[x.reshape(x.shape + (1,) * (sample.ndim - x.ndim)) for x in inputs])
        return result if is_log else result.exp()

    doc = f"The {name.replace('_', ' ')} density at each sample, or with ``is_log`` its logarithm."
    operator(f"_random_pdf_{name}", f"random_pdf_{name}", doc=doc, shapes=like_first)(
        with_parameters(kernel, ["sample", *parameters.split()])
    )


def _uniform(x: Tensor, low: Tensor, high: Tensor) -> Tensor:
    return torch.where((low <= x) & (x <= high), -(high - low).log(), -math.inf)


def _normal(x: Tensor, mu: Tensor, sigma: Tensor) -> Tensor:
    return -0.5 * ((x - mu) / sigma).square() - sigma.log() - 0.5 * math.log(2 * math.pi)


def _gamma(x: Tensor, alpha: Tensor, rate: Tensor) -> Tensor:
    return alpha * rate.log() + torch.xlogy(alpha - 1, x) - rate * x - alpha.lgamma()


def _poisson(x: Tensor, lam: Tensor) -> Tensor:
    return torch.xlogy(x.detach(), lam) - lam - (x.detach() + 1).lgamma()


def _negative_binomial(x: Tensor, k: Tensor, p: Tensor) -> Tensor:
    x = x.detach()  # a count
    return (x + k).lgamma() - (x + 1).lgamma() - k.lgamma() + k * p.log() + torch.xlogy(x, 1 - p)


_define("uniform", "low high", _uniform)
_define("normal", "mu sigma", _normal)
_define("gamma", "alpha beta", _gamma)
_define("exponential", "lam", lambda x, lam: lam.log() - lam * x)
_define("poisson", "lam", _poisson)
_define("negative_binomial", "k p", _negative_binomial)
_define("generalized_negative_binomial", "mu alpha", lambda x, mu, a: _negative_binomial(x, 1 / a, 1 / (1 + mu * a)))


@operator("_random_pdf_dirichlet", "random_pdf_dirichlet")
def dirichlet(sample: Tensor, alpha: Tensor, *, is_log: bool = False) -> Tensor:
    """The density of Dirichlet's distribution at each vector along the last axis, or its logarithm."""
    if sample.ndim < alpha.ndim or alpha.shape != (*sample.shape[: alpha.ndim - 1], sample.size(-1)):
        raise ValueError("alpha must have the samples' first dimensions, and their last")
    alpha = alpha.reshape(*alpha.shape[:-1], *[1] * (sample.ndim - alpha.ndim), -1)
    result = (torch.xlogy(alpha - 1, sample) - alpha.lgamma()).sum(-1) + alpha.sum(-1).lgamma()
    return torch.atleast_1d(result if is_log else result.exp())

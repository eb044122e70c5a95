"""NumPy's distributions. A parameter that is None among the attributes is the next input.

Samples are functions of the parameters and of standard noise, so that gradients reach the parameters.
"""

import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape, with_parameters
from mixtape.core.rules import ShapeRule, Shapes, Types, broadcast, fixed_type, given_shape
from mixtape.ops import random as legacy
from mixtape.ops.random import Sampler, draw, draw_positions, drawing, gamma, normal, require, uniform

# As the first of ``size``: the rest is a batch shape, which goes in front of the parameters'.
BATCH = -2


def sample_shape(parameters: Shapes, size: Shape | None, batched: bool) -> Shape | None:
    """Find the shape of samples from those of their parameters, as far as they are known, and ``size``."""
    if size is not None and size[:1] == (BATCH,):
        size, batched = size[1:], True
    if not parameters:
        return size or ()
    if len(known := [shape for shape in parameters if shape is not None]) < len(parameters):
        return None if batched else size or None
    common = broadcast(*known)
    if not size or batched:
        return (*(size or ()), *common)
    if broadcast(size, common) != size:
        raise ValueError(f"parameters of shape {common} cannot be broadcast to size {size}")
    return size


def _shapes(batched: bool) -> ShapeRule:
    return lambda inputs, outputs, attrs: ([], [sample_shape(inputs, attrs.size, batched)])


def _drawn_type(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [], [attrs.dtype]


def _define(name: str, sampler: Sampler, what: str, names: str, batched: bool = False) -> None:
    parameters = names.split()

    def kernel(
        *inputs: Tensor,
        size: Shape | None = None,
        dtype: torch.dtype = torch.float32,
        device: torch.device,
        **given: float,
    ) -> Tensor:
        arrays = [x for x in inputs if x is not None]
        shape = sample_shape([tuple(x.shape) for x in arrays], size, batched) or ()
        values = [arrays.pop(0) if given.get(key) is None else given[key] for key in parameters]
        for key, value in zip(parameters, values):
            if key == "a" or name == "gamma":
                require(value > 0, f"{key} must be positive")
            elif key == "scale" and name != "laplace":  # whose sign MXNet lets pass, and which changes nothing
                require(value >= 0, "scale must not be negative")
        return draw(sampler, shape, dtype, device, *values)

    def has_input(position: int) -> Callable[[Attrs], bool]:
        return lambda attrs: sum(getattr(attrs, key) is None for key in parameters) > position

    uses = {f"input{position + 1}": has_input(position) for position in range(len(parameters))}
    define = drawing(
        f"_npi_{name}", doc=f"Samples of the {what}.", shapes=_shapes(batched), types=_drawn_type, uses=uses
    )
    define(with_parameters(kernel, list(uses), **dict.fromkeys(parameters, (float | None, None))))


def _open_uniform(out: Tensor) -> Tensor:
    return out.uniform_().clamp_(min=torch.finfo(out.dtype).tiny)


def _exponential(out: Tensor) -> Tensor:
    return -_open_uniform(out).log()


def _define_located(name: str, noise: Callable[[Tensor], Tensor], what: str) -> None:
    _define(name, lambda out, loc, scale: noise(out) * scale + loc, what, "loc scale")


for _suffix in ("", "_n"):
    _define(f"uniform{_suffix}", partial(uniform, fused=False), "uniform distribution", "low high", bool(_suffix))
    _define(f"normal{_suffix}", partial(normal, fused=False), "normal distribution", "loc scale", bool(_suffix))
_define_located("logistic", lambda out: _open_uniform(out).logit(), "logistic distribution")
_define_located("gumbel", lambda out: -_exponential(out).log(), "Gumbel distribution")
_define_located("laplace", lambda out: out.exponential_() - out.clone().exponential_(), "Laplace distribution")
_define("exponential", lambda out, scale: out.exponential_() * scale, "exponential distribution", "scale")
_define("rayleigh", lambda out, scale: (2 * out.exponential_()).sqrt() * scale, "Rayleigh distribution", "scale")
_define("weibull", lambda out, a: _exponential(out) ** (1 / a), "Weibull distribution", "a")
_define("pareto", lambda out, a: (_exponential(out) / a).expm1(), "Pareto distribution of the second kind", "a")
_define("powerd", lambda out, a: (-_exponential(out) / a).exp(), "power distribution", "a")
_define("gamma", gamma, "gamma distribution", "shape scale")


_NO_NUMBER = {"input1": lambda attrs: attrs.prob is None and attrs.logit is None}
_counting = partial(drawing, types=fixed_type(torch.int64))


@drawing("_npi_bernoulli", shapes=_shapes(batched=False), types=_drawn_type, uses=_NO_NUMBER)
def bernoulli(
    input1: Tensor | None = None,
    *,
    prob: float | None = None,
    logit: float | None = None,
    size: Shape | None = None,
    dtype: torch.dtype = torch.float32,
    is_logit: bool = False,
    device: torch.device,
) -> Tensor:
    """Ones with a probability, or the sigmoid of a logit, and zeros otherwise."""
    given = torch.tensor(logit if is_logit else prob) if input1 is None else input1.detach()
    chance = given.double().sigmoid() if is_logit else given
    require((chance >= 0) & (chance <= 1), "prob must be in [0, 1]")
    shape = sample_shape([tuple(chance.shape)], size, False)
    return draw(lambda out, p: out.uniform_() < p, shape or (), dtype, device, chance)


@drawing("_npi_random_randint", shapes=given_shape)
def randint(
    *, low: int, high: int, shape: Shape = (), dtype: torch.dtype = torch.int64, device: torch.device
) -> Tensor:
    """Integers from ``low`` up to ``high``, all equally likely."""
    return legacy.randint(low=low, high=high, shape=shape, dtype=dtype, device=device).reshape(shape)


@_counting("_npi_choice", shapes=lambda inputs, outputs, attrs: ([], [attrs.size or ()]), count=None)
def choice(
    *inputs: Tensor,
    a: int | None = None,
    size: Shape | None = None,
    replace: bool = True,
    weighted: bool = False,
    device: torch.device,
) -> Tensor:
    """Indices below ``a``, or into the first input. If ``weighted``, the last input has their probabilities."""
    total, count = len(inputs[0]) if a is None else a, math.prod(size or ())
    if not count:
        return torch.zeros(size or (), dtype=torch.int64, device=device)
    require(total > 0, "there is nothing to choose from")
    if not weighted and replace:
        return torch.randint(total, size or (), device=device)
    weights = inputs[-1].detach().to(device, torch.float64) if weighted else torch.ones(total, device=device)
    require(weights.shape == (total,), f"p must be a vector of {total} probabilities")
    require((weights >= 0) & (weights.sum() > 0), "probabilities must not be negative, nor all zero")
    require(replace or weights.count_nonzero() >= count, f"there are not {count} different elements to choose")
    if replace and count > 1:  # as in torch.multinomial, whose numbers a seed gives
        return draw_positions(weights.cumsum(0), count).reshape(size or ())
    # The first to arrive, if each comes after an exponential wait at its own rate.
    return (weights / torch.empty_like(weights).exponential_()).topk(count).indices.reshape(size or ())


def _multinomial_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    categories = inputs[0] if inputs else (len(attrs.pvals),)
    return [], [categories and (*(attrs.size or ()), *categories)]


@_counting("_npi_multinomial", shapes=_multinomial_shapes, uses={"a": lambda attrs: attrs.pvals is None})
def multinomial(
    a: Tensor | None = None, *, n: int, pvals: Floats | None = None, size: Shape | None = None, device: torch.device
) -> Tensor:
    """How often each category comes in ``n`` trials. The last has the probability that the others leave."""
    given = torch.tensor(pvals, dtype=torch.float64, device=device) if a is None else a.detach().double()
    require(given.ndim == 1, "pvals must be a vector")
    if not len(given):
        return given.new_zeros((*(size or ()), 0), dtype=torch.int64)
    rest = 1 - given[:-1].sum()
    require((given >= 0) & (rest > -1e-5), "pvals must not be negative, nor add up to more than 1")
    chances = torch.cat([given[:-1], rest.clamp(min=0)[None]])
    counts = legacy.multinomial(given.new_full((1,), n), chances, shape=size or (), dtype=torch.int64)[0]
    return counts.reshape(*(size or ()), len(chances))

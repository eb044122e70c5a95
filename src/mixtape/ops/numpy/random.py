"""NumPy's distributions. A parameter that is None among the attributes is the next input.

Samples are functions of the parameters and of standard noise, so that gradients reach the parameters.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types, broadcast_shape, fixed_type
from mixtape.ops import random as legacy
from mixtape.ops.random import require

# Takes an empty tensor of the result's shape, which it may fill, and then the parameters.
Sampler = Callable[..., Tensor]
# As the first of ``size``: the rest is a batch shape, which goes in front of the parameters'.
BATCH = -2


def _sample_shape(parameters: Shapes, size: Shape | None, batched: bool) -> Shape | None:
    if size is not None and size[:1] == (BATCH,):
        size, batched = size[1:], True
    if None in parameters:
        return None if batched else size
    if not parameters:
        return size or ()
    common = broadcast_shape(parameters, [None], Attrs({}))[1][0] or ()
    if size is None or batched:
        return (*(size or ()), *common)
    if broadcast_shape([size, common], [None], Attrs({}))[1][0] != size:
        raise ValueError(f"parameters of shape {common} cannot be broadcast to size {size}")
    return size


def _drawn_type(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [], [attrs.dtype]


def _draw(sampler: Sampler, shape: Any, dtype: torch.dtype, device: torch.device, parameters: Sequence[Any]) -> Tensor:
    if min(shape, default=0) < 0:
        raise ValueError(f"size {shape} has a negative dimension")
    working = torch.float64 if dtype is torch.float64 else torch.float32
    parameters = [x.to(device, working) if isinstance(x, Tensor) else x for x in parameters]
    return sampler(torch.empty(shape, dtype=working, device=device), *parameters).to(dtype)


def _define(name: str, sampler: Sampler, what: str, names: str, batched: bool = False) -> None:
    parameters = names.split()

    def kernel(
        *inputs: Tensor | None, size: Any = None, dtype: Any = torch.float32, device: torch.device, **numbers: Any
    ) -> Tensor:
        arrays = [x for x in inputs if x is not None]
        shape = _sample_shape([tuple(x.shape) for x in arrays], size, batched)
        values = [arrays.pop(0) if numbers.get(key) is None else numbers[key] for key in parameters]
        return _draw(sampler, shape, dtype, device, values)

    def has_input(position: int) -> Callable[[Attrs], bool]:
        return lambda attrs: sum(getattr(attrs, key) is None for key in parameters) > position

    inputs = [f"input{position + 1}" for position in range(len(parameters))]
    attributes: dict[str, Any] = dict.fromkeys(parameters, (float | None, None))
    attributes |= {"size": (Shape | None, None), "dtype": (torch.dtype, torch.float32), "device": (torch.device, None)}
    operator(
        f"_npi_{name}",
        doc=f"Samples of the {what}.",
        shapes=lambda ins, outs, attrs: ([], [_sample_shape(ins, attrs.size, batched)]),
        types=_drawn_type,
        uses={key: has_input(position) for position, key in enumerate(inputs)},
        random=True,
    )(legacy.with_parameters(kernel, inputs, **attributes))


def _open_uniform(out: Tensor) -> Tensor:
    return out.uniform_().clamp_(min=torch.finfo(out.dtype).tiny)


def _uniform(out: Tensor, low: Any, high: Any) -> Tensor:
    return out.uniform_() * (high - low) + low


def _scaled(noise: Callable[[Tensor], Tensor]) -> Sampler:
    def sample(out: Tensor, *parameters: Any) -> Tensor:
        *loc, scale = parameters
        require(scale >= 0, "scale must not be negative")
        return noise(out) * scale + loc[0] if loc else noise(out) * scale

    return sample


def _shaped(transform: Callable[[Tensor, Any], Tensor]) -> Sampler:
    def sample(out: Tensor, a: Any) -> Tensor:
        require(a > 0, "a must be positive")
        return transform(-_open_uniform(out).log(), a)

    return sample


def _gamma(out: Tensor, shape: Any, scale: Any) -> Tensor:
    require((shape > 0) & (scale >= 0), "shape must be positive, and scale not negative")
    return torch._standard_gamma(out.zero_() + shape) * scale


def _laplace_noise(out: Tensor) -> Tensor:
    return out.exponential_() - torch.empty_like(out).exponential_()


for _suffix in ("", "_n"):
    _define(f"uniform{_suffix}", _uniform, "uniform distribution", "low high", batched=bool(_suffix))
    _define(f"normal{_suffix}", _scaled(Tensor.normal_), "normal distribution", "loc scale", batched=bool(_suffix))
_define("logistic", _scaled(lambda out: _open_uniform(out).logit()), "logistic distribution", "loc scale")
_define("gumbel", _scaled(lambda out: -(-_open_uniform(out).log()).log()), "Gumbel distribution", "loc scale")
_define("laplace", _scaled(_laplace_noise), "Laplace distribution", "loc scale")
_define("exponential", _scaled(Tensor.exponential_), "exponential distribution", "scale")
_define("rayleigh", _scaled(lambda out: (2 * out.exponential_()).sqrt()), "Rayleigh distribution", "scale")
_define("weibull", _shaped(lambda noise, a: noise ** (1 / a)), "Weibull distribution", "a")
_define("pareto", _shaped(lambda noise, a: (noise / a).expm1()), "Pareto distribution of the second kind", "a")
_define("powerd", _shaped(lambda noise, a: (-noise / a).exp()), "power distribution", "a")
_define("gamma", _gamma, "gamma distribution", "shape scale")


@operator(
    "_npi_bernoulli",
    shapes=lambda ins, outs, attrs: ([], [_sample_shape(ins, attrs.size, False)]),
    types=_drawn_type,
    uses={"input1": lambda attrs: attrs.prob is None and attrs.logit is None},
    random=True,
)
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
    shape = _sample_shape([tuple(chance.shape)], size, False)
    return _draw(lambda out, p: out.uniform_() < p, shape, dtype, device, [chance])


@operator("_npi_random_randint", shapes=lambda ins, outs, attrs: ([], [attrs.shape]), random=True)
def randint(
    *, low: int, high: int, shape: Shape = (), dtype: torch.dtype = torch.int64, device: torch.device
) -> Tensor:
    """Integers from ``low`` up to ``high``, all equally likely."""
    require(low < high, f"low ({low}) must be less than high ({high})")
    return torch.randint(low, high, shape, dtype=dtype, device=device)


@operator(
    "_npi_choice",
    shapes=lambda ins, outs, attrs: ([], [attrs.size or ()]),
    types=fixed_type(torch.int64),
    count=None,
    random=True,
)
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
    return torch.multinomial(weights, count, replace).reshape(size or ())


def _multinomial_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    categories = inputs[0] if inputs else (len(attrs.pvals),)
    return [], [categories and (*(attrs.size or ()), *categories)]


@operator(
    "_npi_multinomial",
    shapes=_multinomial_shapes,
    types=fixed_type(torch.int64),
    uses={"a": lambda attrs: attrs.pvals is None},
    random=True,
)
def multinomial(
    a: Tensor | None = None, *, n: int, pvals: Floats | None = None, size: Shape | None = None, device: torch.device
) -> Tensor:
    """How often each category comes in ``n`` trials. The last has the probability that the others leave."""
    given = torch.tensor(pvals, dtype=torch.float64, device=device) if a is None else a.detach().double()
    require(given.ndim == 1 and len(given) > 0, "pvals must be a vector")
    rest = 1 - given[:-1].sum()
    require((given >= 0) & (rest > -1e-5), "pvals must not be negative, nor add up to more than 1")
    chances = torch.cat([given[:-1], rest.clamp(min=0)[None]])
    counts = legacy.multinomial(given.new_full((1,), n), chances, shape=size or (), dtype=torch.int64)[0]
    return counts.reshape(*(size or ()), len(chances))

"""Random numbers, from PyTorch's default generator. ``numpy/random.py`` draws through these samplers too.

Each distribution is one function of tensors, which gives three operators: ``_random_x`` takes numbers,
``_random_x_like`` also an array's shape and type, and ``_sample_x`` arrays of parameters.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Scalar, Shape, with_parameters
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types, fixed_type, open_shape, same_shape
from mixtape.ops.index import as_indices
from mixtape.ops.operands import Dtype, scalar_shape

# Takes an empty tensor of the result's shape, which it may fill, and then the parameters.
Sampler = Callable[..., Tensor]
Parameter = Tensor | float
drawing = partial(operator, random=True)


def require(condition: Tensor | bool, what: str) -> None:
    """Raise ``what`` unless a condition on numbers, or on every element, holds."""
    if not (condition if isinstance(condition, bool) else condition.all()):
        raise ValueError(what)


def _positive(value: Parameter) -> Tensor | bool:
    """An array's elements may have underflowed to zero, which gives the distribution's limit."""
    return value >= 0 if isinstance(value, Tensor) else value > 0


def uniform(out: Tensor, low: Parameter, high: Parameter, fused: bool = True) -> Tensor:
    """From ``low`` up to ``high``. PyTorch's ``fused`` scaling is faster, and rounds otherwise."""
    if fused and not (isinstance(low, Tensor) or isinstance(high, Tensor)) and low <= high:
        return out.uniform_(low, high)
    return out.uniform_() * (high - low) + low


def _ordered_uniform(out: Tensor, low: Parameter, high: Parameter) -> Tensor:
    """``mx.np`` takes the bounds in either order, as NumPy does. ``mx.nd`` does so only for arrays."""
    require(isinstance(low, Tensor) or not low > high, "low must not be above high")
    return uniform(out, low, high)


def normal(out: Tensor, mean: Parameter, deviation: Parameter, fused: bool = True) -> Tensor:
    """About ``mean``. A network's output may serve as the deviation, whatever its sign."""
    require(isinstance(deviation, Tensor) or deviation >= 0, "the standard deviation must not be negative")
    if fused and not (isinstance(mean, Tensor) or isinstance(deviation, Tensor)):
        return out.normal_(mean, deviation)
    return out.normal_() * deviation + mean


def gamma(out: Tensor, alpha: Parameter, beta: Parameter) -> Tensor:
    """With shape ``alpha`` and scale ``beta``."""
    require(_positive(alpha) & (beta >= 0), "alpha must be positive, and beta not negative")
    return torch._standard_gamma(out.zero_().add_(alpha)) * beta


def _exponential(out: Tensor, rate: Parameter) -> Tensor:
    require(_positive(rate), "lam must be positive")
    return out.exponential_().div_(rate)


def _poisson(out: Tensor, rate: Parameter) -> Tensor:
    require(rate >= 0, "lam must not be negative")
    return torch.poisson(out.zero_().add_(rate))


def _binomial(out: Tensor, n: Parameter, p: Parameter) -> Tensor:
    require((n >= 0) & (p >= 0) & (p <= 1), "n must not be negative, and p must be in [0, 1]")
    return torch.binomial(out.zero_() + n, out + p)


def _negative_binomial(out: Tensor, k: Parameter, p: Parameter) -> Tensor:
    require(_positive(k) & (p > 0) & (p <= 1), "k must be positive, and p in (0, 1]")
    return torch.poisson(gamma(out, k, (1 - p) / p))


def _generalized_negative_binomial(out: Tensor, mu: Parameter, alpha: Parameter) -> Tensor:
    require((mu >= 0) & (alpha >= 0), "mu and alpha must not be negative")
    spread = (out.zero_() + alpha).clamp(min=1e-12)  # at 0 it is Poisson's distribution
    return torch.poisson(gamma(out, 1 / spread, spread * mu))


def draw(sampler: Sampler, shape: Shape, dtype: torch.dtype, device: torch.device, *parameters: Parameter) -> Tensor:
    """Sample in at least single precision. Gradients reach the parameters of the continuous distributions."""
    if min(shape, default=0) < 0:
        raise ValueError(f"size {shape} has a negative dimension")
    working = torch.float64 if dtype is torch.float64 else torch.float32
    values = [x.to(device, working) if isinstance(x, Tensor) else x for x in parameters]
    return sampler(torch.empty(shape, dtype=working, device=device), *values).to(dtype)


def _floating(dtype: Dtype) -> torch.dtype:
    if dtype and not dtype.is_floating_point:
        raise TypeError("dtype must be a floating type; randint draws integers")
    return dtype or torch.float32


def _sampled_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    shapes = same_shape(inputs, [], attrs)[0]
    return shapes, [None if shapes[0] is None else shapes[0] + attrs.shape]


def _sampled_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [], [attrs.dtype or torch.float32]


def _define(
    name: str, sampler: Sampler, what: str, arrays: str, aliases: str = "", sample_aliases: str = "", **defaults: float
) -> None:
    numbers = {parameter: (Scalar, default) for parameter, default in defaults.items()}

    def from_numbers(*, shape: Shape = (1,), device: torch.device, dtype: Dtype = None, **given: float) -> Tensor:
        size = shape or scalar_shape()
        return draw(sampler, size, _floating(dtype), device, *(defaults | given).values())

    def like(data: Tensor, **given: float) -> Tensor:
        return draw(sampler, data.shape, _floating(data.dtype), data.device, *(defaults | given).values())

    def from_arrays(*inputs: Tensor, shape: Shape = (), dtype: Dtype = None) -> Tensor:
        first = inputs[0]
        if first.shape != inputs[-1].shape:
            raise ValueError("the parameters must have one shape")
        spread = [x.detach().reshape(x.shape + (1,) * len(shape)) for x in inputs]
        unknown = spread[0].isnan() | spread[-1].isnan()
        spread = [x.masked_fill(unknown, 1) for x in spread]  # which is in every parameter's range
        samples = draw(sampler, first.shape + shape, _floating(dtype), first.device, *spread)
        return samples.masked_fill_(unknown, math.nan)

    doc = f"Samples of the {what}".format(*[f"``{parameter}``" for parameter in defaults])
    names = [f"_random_{name}", f"random_{name}", *aliases.split()]
    drawing(*names, doc=f"{doc}.", shapes=open_shape, types=_sampled_types)(
        with_parameters(from_numbers, (), **numbers)
    )
    doc += ", with the input's shape and type."
    drawing(f"_random_{name}_like", doc=doc, shapes=same_shape)(with_parameters(like, ["data"], **numbers))
    doc = f"For each element of the inputs, ``shape`` samples of the {what}.".format(*arrays.split())
    names = [f"_sample_{name}", f"sample_{name}", *sample_aliases.split()]
    drawing(*names, doc=doc, shapes=_sampled_shapes, types=_sampled_types)(with_parameters(from_arrays, arrays.split()))


# fmt: off
_define("uniform", _ordered_uniform, "uniform distribution from {} up to {}", "low high", "uniform",
        low=0.0, high=1.0)
_define("normal", normal, "normal distribution with mean {} and deviation {}", "mu sigma", "normal",
        loc=0.0, scale=1.0)
_define("gamma", gamma, "gamma distribution with shape {} and scale {}", "alpha beta", alpha=1.0, beta=1.0)
_define("exponential", _exponential, "exponential distribution with rate {}", "lam", lam=1.0)
_define("poisson", _poisson, "Poisson distribution with rate {}", "lam", "_npx_scalar_poisson",
        "_npx_tensor_poisson", lam=1.0)
_define("binomial", _binomial, "number of successes in {} trials of probability {}", "n p", n=1, p=1.0)
_define("negative_binomial", _negative_binomial, "number of failures before {} successes of probability {}", "k p",
        k=1, p=1.0)
_define("generalized_negative_binomial", _generalized_negative_binomial,
        "negative binomial distribution with mean {} and dispersion {}", "mu alpha", mu=1.0, alpha=1.0)
# fmt: on


@drawing("_random_randint", "random_randint", shapes=open_shape)
def randint(
    *, low: int, high: int, shape: Shape = (1,), device: torch.device, dtype: torch.dtype = torch.int32
) -> Tensor:
    """Integers from ``low`` up to ``high``, all equally likely."""
    require(low < high, f"low ({low}) must be less than high ({high})")
    return torch.randint(low, high, shape or scalar_shape(), dtype=dtype, device=device)


@drawing("_shuffle", "shuffle", shapes=same_shape)
def shuffle(data: Tensor) -> Tensor:
    """The slices along the first axis, in a random order."""
    return data[torch.randperm(len(data), device=data.device)]


def draw_positions(totals: Tensor, count: int, generator: torch.Generator | None = None) -> Tensor:
    """Draw ``count`` positions along the last axis, from the running totals of their weights.

    Unlike ``torch.multinomial``, it takes more than 2**24 of them, and no bad weight can abort a CUDA context.
    """
    dtype = torch.promote_types(totals.dtype, torch.float32)
    draws = torch.rand(*totals.shape[:-1], count, generator=generator, dtype=dtype, device=totals.device)
    return torch.searchsorted(totals.contiguous(), draws * totals[..., -1:], right=True).clamp(max=totals.size(-1) - 1)


_categorical = partial(
    drawing,
    types=lambda inputs, outputs, attrs: ([], [attrs.dtype, inputs[0]]),
    outputs=lambda attrs: 2 if attrs.get_prob else ("output",),
)


@_categorical("_sample_categorical", "sample_categorical", "_npx__random_categorical")
def categorical(
    data: Tensor, *, shape: Shape = (), get_prob: bool = False, dtype: torch.dtype = torch.int32
) -> Sequence[Tensor]:
    """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities.

    Args:
        data: The probabilities, along the last axis.
    """
    rows = data.reshape(-1, data.size(-1))
    drawn = draw_positions(rows.detach().double().cumsum(1), math.prod(shape))
    size = data.shape[:-1] + shape or (1,)
    indices = as_indices(drawn, rows.shape[1], dtype).reshape(size)
    return (indices, rows.gather(1, drawn).log().reshape(size)) if get_prob else (indices,)


@_categorical("_sample_multinomial", "sample_multinomial", "_npx__random_multinomial", extends=categorical)
def multinomial(data: Tensor, p: Tensor | None = None, *, shape: Shape = (), **attrs: object) -> Sequence[Tensor]:
    """With one input, ``sample_categorical``. With two, how often each category of ``p`` comes in ``data`` trials."""
    if p is None:
        return categorical.dense(data, shape=shape, **attrs)
    require(not attrs.get("get_prob"), "get_prob is for one input, of probabilities")
    require(data.shape == (p.shape[:-1] or (1,)), "there must be a number of trials for each distribution")
    batch = p.shape[:-1] + (1,) * len(shape)
    weights = p.detach().double().reshape(*batch, -1)
    chances = (weights / weights.flip(-1).cumsum(-1).flip(-1)).nan_to_num(0).clamp(0, 1)
    left, counts = data.detach().double().reshape(batch).expand(p.shape[:-1] + shape), []
    for chance in chances.unbind(-1):
        counts.append(_binomial(left.new_empty(left.shape), left, chance))
        left = left - counts[-1]
    return (torch.stack(counts, -1).to(categorical.view(attrs).dtype),)


@drawing("_sample_unique_zipfian", types=fixed_type(torch.int64, torch.int64), outputs=2)
def unique_zipfian(*, range_max: int, shape: Shape, device: torch.device) -> tuple[Tensor, Tensor]:
    """Rows of different integers below ``range_max``, drawn log-uniformly, and how many draws each row took."""
    require(len(shape) == 2 and shape[1] <= range_max, f"shape must be (rows, at most {range_max}), not {shape}")
    rows, tries = [], []
    for _ in range(shape[0]):
        seen: dict[int, None] = {}
        tries.append(0)
        while missing := shape[1] - len(seen):
            draws = (torch.rand(missing, dtype=torch.float64) * math.log(range_max + 1)).exp().long() - 1
            seen |= dict.fromkeys(draws.tolist())
            tries[-1] += missing
        rows.append(list(seen))
    return torch.tensor(rows, device=device).long().reshape(shape), torch.tensor(tries, device=device).long()

"""Densities, moments, samples and divergences of probability distributions, from ``torch.distributions``.

``family`` names the distribution. ``numbers`` lists its parameters, with None for each that is the next input.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor
from torch import distributions as td
from torch.distributions.relaxed_bernoulli import LogitRelaxedBernoulli
from torch.distributions.relaxed_categorical import ExpRelaxedCategorical
from torch.distributions.utils import probs_to_logits
from torch.nn.functional import softplus

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.errors import suggestion
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types, broadcast
from mixtape.ops.numpy.promotion import cast, inexact
from mixtape.ops.numpy.random import sample_shape
from mixtape.ops.random import drawing

Numbers = tuple[float | None, ...]
Quantity = Literal["log_prob", "cdf", "icdf", "mean", "variance", "entropy", "enumerate_support"]
_AT_A_VALUE = ("log_prob", "cdf", "icdf")


class Family(NamedTuple):
    """How to make one of PyTorch's distributions, and which axes of its parameters are not the batch's."""

    kind: Callable[..., td.Distribution]
    arguments: list[str]  # PyTorch's, in the order of ours
    ranks: Shape
    event_rank: int


FAMILIES: dict[str, Family] = {}


def _family(name: str, kind: Callable[..., td.Distribution], arguments: str, *ranks: int, event_rank: int = 0) -> None:
    names = arguments.split()
    FAMILIES[name] = Family(kind, names, ranks or (0,) * len(names), event_rank)
    if "probs" in names:
        _family(f"{name}_logit", kind, arguments.replace("probs", "logits"), *ranks, event_rank=event_rank)


def _by_scale(kind: Callable[..., td.Distribution]) -> Callable[..., td.Distribution]:
    return lambda scale, **others: kind(rate=1 / scale, **others)


def _multinomial(total_count: Tensor, **others: Any) -> td.Distribution:
    return td.Multinomial(int(total_count), **others)


def _negative_binomial(probs: Tensor | None = None, logits: Any = None, **others: Any) -> td.Distribution:
    """Ours counts failures, as NumPy's does, and PyTorch's successes."""
    return td.NegativeBinomial(logits=-(logits if probs is None else probs_to_logits(probs, True)), **others)


_family("normal", td.Normal, "loc scale")
_family("laplace", td.Laplace, "loc scale")
_family("cauchy", td.Cauchy, "loc scale")
_family("gumbel", td.Gumbel, "loc scale")
_family("student_t", td.StudentT, "df loc scale")
_family("uniform", td.Uniform, "low high")
_family("half_normal", td.HalfNormal, "scale")
_family("half_cauchy", td.HalfCauchy, "scale")
_family("exponential", _by_scale(td.Exponential), "scale")
_family("gamma", _by_scale(td.Gamma), "concentration scale")
_family("beta", td.Beta, "concentration1 concentration0")
_family("fisher_snedecor", td.FisherSnedecor, "df1 df2")
_family("pareto", td.Pareto, "alpha scale")
_family("weibull", td.Weibull, "concentration scale")
_family("poisson", td.Poisson, "rate")
_family("bernoulli", td.Bernoulli, "probs")
_family("geometric", td.Geometric, "probs")
_family("binomial", td.Binomial, "total_count probs")
_family("negative_binomial", _negative_binomial, "total_count probs")
_family("logit_relaxed_bernoulli", LogitRelaxedBernoulli, "temperature probs")
_family("categorical", td.Categorical, "probs", 1)
_family("one_hot_categorical", td.OneHotCategorical, "probs", 1, event_rank=1)
_family("multinomial", _multinomial, "total_count probs", 0, 1, event_rank=1)
_family("log_relaxed_categorical", ExpRelaxedCategorical, "temperature probs", 0, 1, event_rank=1)
_family("dirichlet", td.Dirichlet, "concentration", 1, event_rank=1)
for _name, _matrix in {"cov": "covariance_matrix", "precision": "precision_matrix", "scale_tril": "scale_tril"}.items():
    _family(f"multivariate_normal_{_name}", td.MultivariateNormal, f"loc {_matrix}", 1, 2, event_rank=1)


def _find(name: str) -> Family:
    if name not in FAMILIES:
        raise ValueError(f"there is no family {name!r}.{suggestion(name, FAMILIES)}")
    return FAMILIES[name]


def _in_order(numbers: Numbers, inputs: Sequence[Any], of_number: Callable[[float], Any], count: int) -> list[Any]:
    if len(numbers) != count or numbers.count(None) != len(inputs):
        raise ValueError(f"numbers must have {count} items, of which one for each input is None")
    rest = iter(inputs)
    return [next(rest) if number is None else of_number(number) for number in numbers]


def _arguments(
    numbers: Numbers, inputs: Sequence[Tensor], dtype: torch.dtype, device: torch.device, count: int
) -> list[Tensor]:
    working = torch.promote_types(dtype, torch.float32)
    arrays = [cast(x, working).to(device) for x in inputs]
    return _in_order(numbers, arrays, lambda number: torch.full((), number, dtype=working, device=device), count)


def _split(family: Family, shapes: Sequence[Shape]) -> tuple[Shape, Shape]:
    """Find the batch's shape, and the length of the vectors among the parameters, if there are any."""
    if any(len(shape) < rank for shape, rank in zip(shapes, family.ranks)):
        raise ValueError(f"the parameters need at least {family.ranks} dimensions")
    batch = broadcast(*[tuple(shape[: len(shape) - rank]) for shape, rank in zip(shapes, family.ranks)])
    return batch, next((tuple(shape[-1:]) for shape, rank in zip(shapes, family.ranks) if rank), ())


def _made(family: Family, arguments: Sequence[Tensor]) -> Any:
    _split(family, [x.shape for x in arguments])
    return family.kind(**dict(zip(family.arguments, arguments)), validate_args=False)


def _shapes(rule: Callable[[Attrs, Sequence[Shape]], Shape | None]) -> Callable[..., tuple[Shapes, Shapes]]:
    def shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
        if None in inputs:
            return [], []
        return [], [rule(attrs, _in_order(attrs.numbers, inputs, lambda number: (), len(attrs.numbers)))]

    return shapes


def _types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    known = [dtype for dtype in inputs if dtype is not None]
    return [], [inexact(*known) if len(known) == len(inputs) else None]


def _quantity_shape(attrs: Attrs, shapes: Sequence[Shape]) -> Shape:
    family = _find(attrs.family)
    batch, length = _split(family, shapes)
    event = length * family.event_rank
    if attrs.quantity in _AT_A_VALUE:
        return broadcast(batch, shapes[-1][: len(shapes[-1]) - family.event_rank])
    return {"entropy": batch, "enumerate_support": length + batch + event}.get(attrs.quantity, batch + event)


def _at_value(made: Any, quantity: str, value: Tensor) -> Tensor:
    if quantity == "log_prob" and isinstance(made, td.OneHotCategorical):  # PyTorch's has no gradient for the value
        return (made.logits.masked_fill((value == 0) & made.logits.isinf(), 0) * value).sum(-1)
    if quantity == "log_prob" and isinstance(made, td.Uniform):  # a sample may round to the upper end
        result = -(made.high - made.low).log() + 0 * value
    elif quantity == "log_prob" and isinstance(made, td.Weibull):  # PyTorch's is NaN at 0
        power, ratio = made.concentration, value / made.scale
        result = (power / made.scale).log() + torch.xlogy(power - 1, ratio) - ratio**power
    elif quantity == "log_prob" and isinstance(made, td.FisherSnedecor):  # and so is this
        a, b, ratio = made.df1 / 2, made.df2 / 2, made.df1 / made.df2
        result = (a + b).lgamma() - a.lgamma() - b.lgamma() + a * ratio.log()
        result = result + torch.xlogy(a - 1, value) - (a + b) * (ratio * value).log1p()
    else:
        result = getattr(made, quantity)(value)
    if quantity == "icdf" or made.event_shape:
        return result
    # Without validation, PyTorch applies its formulas outside the support too.
    if (low := getattr(made.support, "lower_bound", None)) is not None:
        result = torch.where(value < low, 0 if quantity == "cdf" else -math.inf, result)
    if (high := getattr(made.support, "upper_bound", None)) is not None:
        result = torch.where(value > high, 1 if quantity == "cdf" else -math.inf, result)
    return result


@operator("_npi_distribution", shapes=_shapes(_quantity_shape), types=_types, wide=True)
def distribution(*data: Tensor, family: str, quantity: Quantity, numbers: Numbers) -> Tensor:
    """A quantity of a distribution. For ``log_prob``, ``cdf`` and ``icdf``, the value follows the parameters."""
    kind, dtype = _find(family), inexact(*[x.dtype for x in data])
    at_a_value = quantity in _AT_A_VALUE
    arguments = _arguments(numbers, data, dtype, data[0].device, len(kind.arguments) + at_a_value)
    made = _made(kind, arguments)
    try:
        result = _at_value(made, quantity, arguments[-1]) if at_a_value else getattr(made, quantity)
        result = result() if callable(result) else result
    except NotImplementedError:
        raise NotImplementedError(f"the {family} distribution has no formula for {quantity}") from None
    return cast(result, dtype)


def _sampled_shape(attrs: Attrs, shapes: Sequence[Shape]) -> Shape:
    family = _find(attrs.family)
    batch, length = _split(family, shapes)
    return (sample_shape([batch], attrs.size, False) or ()) + length * family.event_rank


def _sampled_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    if _find(attrs.family).kind is td.Categorical:
        return [], [torch.int64]
    return _types(inputs, outputs, attrs) if inputs else ([], [attrs.dtype])


@drawing("_npi_distribution_sample", shapes=_shapes(_sampled_shape), types=_sampled_types, wide=True)
def sample(
    *data: Tensor,
    family: str,
    numbers: Numbers,
    size: Shape | None = None,
    dtype: torch.dtype = torch.float32,
    device: torch.device,
) -> Tensor:
    """Samples for a batch of shape ``size``, of the inputs' type or else ``dtype``. Continuous ones have gradients."""
    kind, dtype = _find(family), inexact(*[x.dtype for x in data] or [dtype])
    made = _made(kind, _arguments(numbers, data, dtype, device, len(kind.arguments)))
    made = made.expand(sample_shape([tuple(made.batch_shape)], size, False))
    drawn = made.rsample() if made.has_rsample else made.sample()
    return drawn if kind.kind is td.Categorical else cast(drawn, dtype)


def _divergence_shape(attrs: Attrs, shapes: Sequence[Shape]) -> Shape:
    p, q = _find(attrs.family), _find(attrs.other)
    return broadcast(_split(p, shapes)[0], _split(q, shapes[len(p.arguments) :])[0])


def _divergence(p: Any, q: Any) -> Tensor:
    if type(p) is type(q) is td.Bernoulli:  # PyTorch's is infinite once a sigmoid rounds to 1
        sides = [
            (sign * p.logits).sigmoid() * (softplus(-sign * q.logits) - softplus(-sign * p.logits)) for sign in (1, -1)
        ]
        return sides[0] + sides[1]
    if type(p) is type(q) is td.Binomial and (p.total_count < q.total_count).any():  # there is no closed form
        counts = p.enumerate_support()
        own = p.log_prob(counts)
        return (own.exp() * (own - q.log_prob(counts))).sum(0)
    return td.kl_divergence(p, q)


@operator("_npi_distribution_kl", shapes=_shapes(_divergence_shape), types=_types, wide=True)
def kl_divergence(*data: Tensor, family: str, other: str, numbers: Numbers) -> Tensor:
    """The Kullback-Leibler divergence ``KL(family || other)``. The other's parameters come second."""
    first, second, dtype = _find(family), _find(other), inexact(*[x.dtype for x in data])
    count = len(first.arguments)
    arguments = _arguments(numbers, data, dtype, data[0].device, count + len(second.arguments))
    p, q = _made(first, arguments), _made(second, arguments[count:])
    batch = broadcast(tuple(p.batch_shape), tuple(q.batch_shape))
    try:
        return cast(_divergence(p.expand(batch), q.expand(batch)), dtype)
    except NotImplementedError:
        raise NotImplementedError(f"there is no formula for KL({family} || {other}); use empirical_kl") from None

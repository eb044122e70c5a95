"""Arrays that are made from nothing but numbers and shapes, or drawn at random."""

import math
from collections.abc import Callable, Sequence

import torch as real

from mixtape.export.pytorch.helpers import helper, tensors
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, attribute, starred, torch
from mixtape.export.pytorch.writer import Site, cast, translates
from mixtape.export.translation import Unsupported
from mixtape.graph.ir import Entry


def _shape(a: Site) -> tuple[int | Expr, ...]:
    if a.node.has_open_shape:
        return tuple(a.scope.sizes_of(Entry(a.node)))
    return tuple(a.shape) or (1,) * (a.result.known_rank or 0)


def _filled(a: Site, value: float) -> Expr:
    a.result.is_zero, where = value == 0, a.placed(a.dtype)
    name, numbers = {0: ("zeros", []), 1: ("ones", [])}.get(value, ("full", [a.number(value, a.dtype)]))  # type: ignore[call-overload]
    shape = _shape(a)
    sizes = [shape] if numbers or not shape else shape
    if isinstance(where["dtype"], Expr) and a.writer.anchor:
        return attribute(a.writer.anchor, f"new_{name}")(*sizes, *numbers)
    return attribute(torch, name)(*sizes, *numbers, **where)


translates("_zeros", "_npi_zeros")(lambda a: _filled(a, 0))
translates("_ones", "_npi_ones")(lambda a: _filled(a, 1))
translates("_full")(lambda a: _filled(a, a.value))
translates("_npi_full")(
    lambda a: _filled(a, (a.int_value, a.uint_value, a.double_value)[a.value_type] if a.value is None else a.value)
)
translates("zeros_like", "ones_like")(lambda a, x: attribute(torch, a.op.name)(x, dtype=a.dtype))
translates("_npi_full_like")(lambda a, x: torch.full_like(x, a.number(a.fill_value, a.result.kind), dtype=a.dtype))


def _spaced(a: Site, counts: Expr, start: float, step: float) -> Expr:
    start, step = (a.number(number, a.result.kind) for number in (start, step))
    counts = counts if step == 1 else counts * step
    return counts + start if start else counts


@translates("_arange", "_npi_arange")
def _arange(a: Site) -> Expr:
    a.only(**{"infer_range": False} if a.stop is None else {})
    first, end = (0, a.start) if a.stop is None else (a.start, a.stop)
    values = _spaced(a, torch.arange(max(0, math.ceil((end - first) / a.step)), **a.placed(a.dtype)), first, a.step)
    return values.repeat_interleave(a.repeat) if a.attrs.get("repeat", 1) > 1 else values


@translates("_contrib_arange_like")
def _arange_like(a: Site, x: Value) -> Expr:
    count, where = x.numel() if a.axis is None else x.shape[a.axis], a.placed(a.result.kind, x)
    counts = torch.arange(count, **where)
    values = _spaced(a, counts // a.repeat if a.repeat > 1 else counts, a.start, a.step)
    return values.reshape(x.shape) if a.axis is None else values


@translates("_linspace", "_npi_linspace", "_npi_logspace")
def _linspace(a: Site) -> Expr:
    ends = a.start, a.stop
    if None in ends:
        ends = ((a.start_int, a.stop_int), (a.start_uint, a.stop_uint), (a.start_double, a.stop_double))[a.value_type]
    values = torch.linspace(*ends, a.num + (not a.endpoint), **a.placed(real.float64))
    values = values if a.endpoint else values[:-1]
    values = a.base**values if "base" in a.attrs else values
    return cast(values.floor() if a.op.name == "_npi_linspace" and not a.result.is_float else values, a.dtype)


@translates("_eye", "_npi_eye", "_npi_tri")
def _band(a: Site) -> Expr:
    sizes = a.N, a.N if a.M is None or (a.op.name == "_eye" and not a.M) else a.M
    if a.op.name != "_npi_tri" and not a.k:
        return torch.eye(*sizes, **a.placed(a.dtype))
    below = torch.ones(*sizes, **a.placed(a.dtype)).tril(a.k)
    return below if a.op.name == "_npi_tri" else below.triu(a.k)


@translates("_npi_hanning", "_npi_hamming", "_npi_blackman")
def _window(a: Site) -> Expr:
    name = a.op.name.removeprefix("_npi_").replace("hanning", "hann")
    return attribute(torch, f"{name}_window")(max(a.M, 0), periodic=False, **a.placed(a.dtype))


translates("_npi_identity")(lambda a: torch.eye(*a.shape, **a.placed(a.dtype)))

# Each takes an empty tensor and the parameters, and draws just as the engine does, so that one seed serves both.
_gamma = helper(tensors.sample_gamma)


def _full(a: Site, empty: Expr, value: Expr | float) -> Expr:
    return a.let(empty.copy_(value) if isinstance(value, Expr) else empty.fill_(value))


def _moved(noise: Expr, scale: Expr | float, shift: Expr | float = 0) -> Expr:
    noise = noise if scale == 1 else noise * scale
    return noise if shift == 0 else noise + shift


def _waited(empty: Expr) -> Expr:
    return -empty.uniform_().clamp(min=1e-38).log()


def _dispersed(a: Site, empty: Expr, mean: Expr | float, dispersion: Expr | float) -> Expr:
    spread = a.let(_full(a, empty, dispersion).clamp(min=1e-12))
    return torch.poisson(_gamma(1 / spread) * (spread * mean))


def _binomial(a: Site, empty: Expr, n: Expr | float, p: Expr | float) -> Expr:
    zeros = a.let(empty.zero_())
    return torch.binomial(zeros + n, zeros + p)


_SAMPLERS: dict[str, tuple[str, Callable[..., Expr]]] = {
    "uniform": ("low high", lambda a, x, low, high: _moved(x.uniform_(), high if low == 0 else high - low, low)),
    "normal": ("loc scale", lambda a, x, loc, scale: _moved(x.normal_(), scale, loc)),
    "gamma": ("alpha beta", lambda a, x, alpha, beta: _moved(_gamma(_full(a, x, alpha)), beta)),
    "exponential": ("lam", lambda a, x, rate: x.exponential_() / rate),
    "poisson": ("lam", lambda a, x, rate: torch.poisson(_full(a, x, rate))),
    "binomial": ("n p", _binomial),
    "negative_binomial": ("k p", lambda a, x, k, p: torch.poisson(_gamma(_full(a, x, k)) * ((1 - p) / p))),
    "generalized_negative_binomial": ("mu alpha", _dispersed),
}
_NUMPY_SAMPLERS = {name: _SAMPLERS[name.removesuffix("_n")] for name in ("uniform", "normal", "uniform_n", "normal_n")}
_NUMPY_SAMPLERS |= {
    "gamma": ("shape scale", _SAMPLERS["gamma"][1]),
    "exponential": ("scale", lambda a, x, scale: _moved(x.exponential_(), scale)),
    "rayleigh": ("scale", lambda a, x, scale: _moved((2 * x.exponential_()).sqrt(), scale)),
    "gumbel": ("loc scale", lambda a, x, loc, scale: _moved(-_waited(x).log(), scale, loc)),
    "logistic": ("loc scale", lambda a, x, loc, scale: _moved(x.uniform_().logit(1e-30), scale, loc)),
    "laplace": ("loc scale", lambda a, x, loc, scale: _moved(a.let(x.exponential_()) - x.exponential_(), scale, loc)),
    "weibull": ("a", lambda a, x, power: _waited(x) ** (1 / power)),
    "pareto": ("a", lambda a, x, power: (_waited(x) / power).expm1()),
    "powerd": ("a", lambda a, x, power: (-_waited(x) / power).exp()),
}


def _drawn(a: Site, sampler: Callable[..., Expr], shape: object, like: Value | None, *parameters: object) -> Expr:
    kind = real.float64 if a.result.kind is real.float64 else real.float32
    where, like = a.placed(kind, like), like or a.writer.anchor
    empty = like.new_empty(shape) if like and isinstance(where["dtype"], Expr) else torch.empty(shape, **where)
    result = sampler(a, empty, *parameters)
    return result if a.result.kind in (kind, None) else cast(result, a.result.kind)


def _define_samplers(name: str, parameters: str, sampler: Callable[..., Expr]) -> None:
    def numbers(a: Site) -> list[float]:
        return [a.attrs[key] for key in parameters.split()]

    translates(f"_random_{name}")(lambda a: _drawn(a, sampler, _shape(a), None, *numbers(a)))
    translates(f"_random_{name}_like")(lambda a, x: _drawn(a, sampler, x.shape, x, *numbers(a)))

    @translates(f"_sample_{name}")
    def from_arrays(a: Site, *xs: Value) -> Expr:
        spread = [x.detach()[(..., *[None] * len(a.shape))] if a.shape else x.detach() for x in xs]
        shape = (starred(xs[0].shape), *a.shape) if a.shape else xs[0].shape
        return _drawn(
            a, sampler, shape, xs[0], *[a.let(x if each.is_float else x.float()) for x, each in zip(spread, xs)]
        )


def _define_numpy_sampler(name: str, parameters: str, sampler: Callable[..., Expr]) -> None:
    @translates(f"_npi_{name}")
    def draw(a: Site, *inputs: Value | None) -> Expr:
        arrays = [x for x in inputs if x is not None]
        size, pending = a.size or (), iter(arrays)
        shape: object = size[1:] if size[:1] == (-2,) else size
        if arrays and (a.size is None or name.endswith("_n") or shape != size):
            common = torch.broadcast_shapes(*[x.shape for x in arrays]) if len(arrays) > 1 else arrays[0].shape
            shape = (*shape, starred(common)) if shape else common  # type: ignore[misc]
        values = [next(pending) if a.attrs[key] is None else a.attrs[key] for key in parameters.split()]
        return _drawn(a, sampler, shape, next(iter(arrays), None), *values)


for _name, _row in _SAMPLERS.items():
    _define_samplers(_name, *_row)
for _name, _row in _NUMPY_SAMPLERS.items():
    _define_numpy_sampler(_name, *_row)

translates("_random_randint", "_npi_random_randint")(
    lambda a: torch.randint(a.low, a.high, _shape(a), **a.placed(a.dtype))
)
translates("_shuffle")(lambda a, x: x[torch.randperm(x.shape[0], device=x.device)])


@translates("_npi_bernoulli")
def _bernoulli(a: Site, x: Value | None = None) -> Expr:
    chance = (
        (1 / (1 + math.exp(-a.logit)) if a.is_logit else a.prob) if x is None else torch.sigmoid(x) if a.is_logit else x
    )
    size = a.size or ()
    shape = size if x is None or (size and size[0] != -2) else (*size[1:], starred(x.shape)) if size[1:] else x.shape
    drawn = torch.rand(shape[1:] if x is None and size[:1] == (-2,) else shape, **a.placed(real.float32, x))
    return a.counted(a.let(drawn) < chance, real.bool)


@translates("_sample_categorical", "_sample_multinomial")
def _categories(a: Site, x: Value, trials: Value | None = None) -> Sequence[Expr]:
    if trials is not None:
        raise Unsupported("a number of trials")
    drawn = a.let(helper(tensors.sample_categories)(x, tuple(a.shape) or (1,) * (x.rank == 1)), real.int64)
    chances = x.gather(-1, drawn.reshape(*a.dims(x, 0, -1), -1)).log().reshape(drawn.shape)
    return [a.counted(drawn, real.int64), *[chances] * a.get_prob]

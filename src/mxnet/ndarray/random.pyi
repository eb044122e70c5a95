# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._calls.random import Kind, Out, Parameter, Size, Where
from mxnet._types import Number
from mxnet.ndarray.ndarray import NDArray
def binomial(n: Parameter=1, p: Parameter=0.5, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw the number of successes in ``n`` trials of probability ``p``."""
def binomial_like(data: NDArray, n: Number | None=1, p: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the number of successes in ``n`` trials of probability ``p``, with the input's shape and type."""
def categorical(data: NDArray, shape: Size=None, get_prob: bool | None=None, out: Out=None, dtype: Kind='int32', **kwargs: object) -> NDArray: """Draw ``shape`` indices from each distribution along the last axis of ``data``.

``get_prob`` adds their log-probabilities as a second result. For symbols that is the default."""
def exponential(scale: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from the exponential distribution with mean ``scale``."""
def exponential_like(data: NDArray, lam: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the exponential distribution with rate ``lam``, with the input's shape and type."""
def gamma(alpha: Parameter=1, beta: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from the gamma distribution with shape ``alpha`` and scale ``beta``."""
def gamma_like(data: NDArray, alpha: Number | None=1.0, beta: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the gamma distribution with shape ``alpha`` and scale ``beta``, with the input's shape and type."""
def generalized_negative_binomial(mu: Parameter=1, alpha: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw counts with mean ``mu`` and variance ``mu + alpha * mu**2``."""
def generalized_negative_binomial_like(data: NDArray, mu: Number | None=1.0, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the negative binomial distribution with mean ``mu`` and dispersion ``alpha``, with the input's shape and type."""
def multinomial(*args: object, **kwargs: object) -> NDArray: """``multinomial(data, shape, get_prob, out, dtype)`` is ``categorical``, as in MXNet 1.9.

``multinomial(n, p, shape, dtype, ctx, out)`` counts how often each category comes in ``n`` trials, as in 2.0."""
def negative_binomial(k: Parameter=1, p: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw the number of failures before ``k`` successes of probability ``p``."""
def negative_binomial_like(data: NDArray, k: Number | None=1, p: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the number of failures before ``k`` successes of probability ``p``, with the input's shape and type."""
def normal(loc: Parameter=0, scale: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from the normal distribution with mean ``loc`` and standard deviation ``scale``."""
def normal_like(data: NDArray, loc: Number | None=0.0, scale: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the normal distribution with mean ``loc`` and deviation ``scale``, with the input's shape and type."""
def pdf_dirichlet(sample: NDArray, alpha: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The density of Dirichlet's distribution at each vector along the last axis, or its logarithm."""
def pdf_exponential(sample: NDArray, lam: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The exponential density at each sample, or with ``is_log`` its logarithm."""
def pdf_gamma(sample: NDArray, alpha: NDArray, beta: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The gamma density at each sample, or with ``is_log`` its logarithm."""
def pdf_generalized_negative_binomial(sample: NDArray, mu: NDArray, alpha: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The generalized negative binomial density at each sample, or with ``is_log`` its logarithm."""
def pdf_negative_binomial(sample: NDArray, k: NDArray, p: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The negative binomial density at each sample, or with ``is_log`` its logarithm."""
def pdf_normal(sample: NDArray, mu: NDArray, sigma: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The normal density at each sample, or with ``is_log`` its logarithm."""
def pdf_poisson(sample: NDArray, lam: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The poisson density at each sample, or with ``is_log`` its logarithm."""
def pdf_uniform(sample: NDArray, low: NDArray, high: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The uniform density at each sample, or with ``is_log`` its logarithm."""
def poisson(lam: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from Poisson's distribution with rate ``lam``."""
def poisson_like(data: NDArray, lam: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the Poisson distribution with rate ``lam``, with the input's shape and type."""
def randint(low: int, high: int, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw integers from ``low`` up to ``high``, int32 by default."""
def randn(*shape: int, **kwargs: object) -> NDArray: """``normal``, with the dimensions as positional arguments."""
def shuffle(data: NDArray, **kwargs: object) -> NDArray: """Put the slices along the first axis in a random order."""
def uniform(low: Parameter=0, high: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw evenly from ``low`` up to ``high``."""
def uniform_like(data: NDArray, low: Number | None=0.0, high: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the uniform distribution from ``low`` up to ``high``, with the input's shape and type."""

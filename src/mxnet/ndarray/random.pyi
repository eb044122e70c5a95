# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mxnet._calls.random import Kind, Out, Parameter, Size, Where
from mxnet._types import Number
from mxnet.ndarray.ndarray import NDArray
def binomial(n: Parameter=1, p: Parameter=0.5, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw the number of successes in ``n`` trials of probability ``p``.

Args:
    n: The number of trials.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def binomial_like(data: NDArray, n: Number | None=1, p: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the number of successes in ``n`` trials of probability ``p``, with the input's shape and type.

Args:
    data: The input.
    n: The number of trials.
    p: The probability of a success, or of each category.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def categorical(data: NDArray, shape: Size=None, get_prob: bool | None=None, out: Out=None, dtype: Kind='int32', **kwargs: object) -> NDArray: """Draw ``shape`` indices from each distribution along the last axis of ``data``.

``get_prob`` adds their log-probabilities as a second result. For symbols that is the default.

Args:
    data: The input.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    get_prob: Whether the samples' log-probabilities are a second output.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    **kwargs: Further arguments of the operator, such as ``name``."""
def exponential(scale: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from the exponential distribution with mean ``scale``.

Args:
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def exponential_like(data: NDArray, lam: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the exponential distribution with rate ``lam``, with the input's shape and type.

Args:
    data: The input.
    lam: The rate.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def gamma(alpha: Parameter=1, beta: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from the gamma distribution with shape ``alpha`` and scale ``beta``.

Args:
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    beta: The gamma distribution's second parameter.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def gamma_like(data: NDArray, alpha: Number | None=1.0, beta: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the gamma distribution with shape ``alpha`` and scale ``beta``, with the input's shape and type.

Args:
    data: The input.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    beta: The gamma distribution's second parameter.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def generalized_negative_binomial(mu: Parameter=1, alpha: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw counts with mean ``mu`` and variance ``mu + alpha * mu**2``.

Args:
    mu: The mean.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def generalized_negative_binomial_like(data: NDArray, mu: Number | None=1.0, alpha: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the negative binomial distribution with mean ``mu`` and dispersion ``alpha``, with the input's shape and type.

Args:
    data: The input.
    mu: The mean.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def multinomial(*args: object, **kwargs: object) -> NDArray: """``multinomial(data, shape, get_prob, out, dtype)`` is ``categorical``, as in MXNet 1.9.

``multinomial(n, p, shape, dtype, ctx, out)`` counts how often each category comes in ``n`` trials, as in 2.0.

Args:
    *args: The arguments of either form, in its order.
    **kwargs: Further arguments of the operator, such as ``name``."""
def negative_binomial(k: Parameter=1, p: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw the number of failures before ``k`` successes of probability ``p``.

Args:
    k: The number of successes to wait for.
    p: The probability of a success, or of each category.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def negative_binomial_like(data: NDArray, k: Number | None=1, p: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the number of failures before ``k`` successes of probability ``p``, with the input's shape and type.

Args:
    data: The input.
    k: The number of successes to wait for.
    p: The probability of a success, or of each category.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def normal(loc: Parameter=0, scale: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from the normal distribution with mean ``loc`` and standard deviation ``scale``.

Args:
    loc: The mean.
    scale: The standard deviation. Both parameters are numbers, or arrays of one shape.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> x = mx.nd.random.normal(5, 0.01, shape=(2, 3))
    >>> x.shape, x.mean().round().asnumpy().tolist()
    ((2, 3), [5.0])"""
def normal_like(data: NDArray, loc: Number | None=0.0, scale: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the normal distribution with mean ``loc`` and deviation ``scale``, with the input's shape and type.

Args:
    data: The input.
    loc: The mean.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_dirichlet(sample: NDArray, alpha: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The density of Dirichlet's distribution at each vector along the last axis, or its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_exponential(sample: NDArray, lam: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The exponential density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    lam: The rate.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_gamma(sample: NDArray, alpha: NDArray, beta: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The gamma density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    beta: The gamma distribution's second parameter.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_generalized_negative_binomial(sample: NDArray, mu: NDArray, alpha: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The generalized negative binomial density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    mu: The mean.
    alpha: The gamma distribution's shape, Dirichlet's concentrations, or the negative binomial's dispersion.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_negative_binomial(sample: NDArray, k: NDArray, p: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The negative binomial density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    k: The number of successes to wait for.
    p: The probability of a success, or of each category.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_normal(sample: NDArray, mu: NDArray, sigma: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The normal density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    mu: The mean.
    sigma: The standard deviation.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_poisson(sample: NDArray, lam: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The poisson density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    lam: The rate.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def pdf_uniform(sample: NDArray, low: NDArray, high: NDArray, is_log: bool | int | None=False, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """The uniform density at each sample, or with ``is_log`` its logarithm.

Args:
    sample: The values, whose last axis holds those of one distribution.
    low, high: The lower end, which may come, and the upper end, which does not.
    is_log: Whether to give the logarithm.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def poisson(lam: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw from Poisson's distribution with rate ``lam``.

Args:
    lam: The rate.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def poisson_like(data: NDArray, lam: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the Poisson distribution with rate ``lam``, with the input's shape and type.

Args:
    data: The input.
    lam: The rate.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""
def randint(low: int, high: int, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw integers from ``low`` up to ``high``, int32 by default.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``."""
def randn(*shape: int, **kwargs: object) -> NDArray: """``normal``, with the dimensions as positional arguments.

Args:
    *shape: The dimensions of the samples.
    **kwargs: Further arguments of the operator, such as ``name``."""
def shuffle(data: NDArray, **kwargs: object) -> NDArray: """Put the slices along the first axis in a random order.

Args:
    data: The input.
    **kwargs: Further arguments of the operator, such as ``name``."""
def uniform(low: Parameter=0, high: Parameter=1, shape: Size=None, dtype: Kind=None, ctx: Where=None, out: Out=None, **kwargs: object) -> NDArray: """Draw evenly from ``low`` up to ``high``.

The two ends are numbers, or arrays of one shape.

Args:
    low, high: The lower end, which may come, and the upper end, which does not.
    shape: The shape of the samples. Where the parameters are arrays, it follows theirs.
    dtype: The result's element type, such as ``"float32"`` or ``numpy.int64``.
    ctx: The device of the result; by default the current context.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    **kwargs: Further arguments of the operator, such as ``name``.

Example:
    >>> x = mx.nd.random.uniform(2, 3, shape=(2, 3))
    >>> x.shape, x.mean().floor().asnumpy().tolist()
    ((2, 3), [2.0])"""
def uniform_like(data: NDArray, low: Number | None=0.0, high: Number | None=1.0, *, out: NDArray | Sequence[NDArray] | None=None, name: str | None=None, **kwargs: object) -> NDArray: """Samples of the uniform distribution from ``low`` up to ``high``, with the input's shape and type.

Args:
    data: The input.
    low, high: The lower end, which may come, and the upper end, which does not.
    out: An array, or a list of them, to write the result to. Symbols have no use for it.
    name: The node's name in a graph, and its label in the profiler.
    **kwargs: For a symbol, ``attr``, a dict of text, and notes such as ``lr_mult``."""

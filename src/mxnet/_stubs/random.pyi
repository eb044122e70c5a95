# Written by tools/write_stubs.py.
from mxnet._calls.random import binomial as binomial, categorical as categorical, exponential as exponential, gamma as gamma, generalized_negative_binomial as generalized_negative_binomial, multinomial as multinomial, negative_binomial as negative_binomial, normal as normal, poisson as poisson, randint as randint, randn as randn, shuffle as shuffle, uniform as uniform
from mxnet._stubs.operators import random_pdf_dirichlet as _pdf_dirichlet, random_pdf_exponential as _pdf_exponential, random_pdf_gamma as _pdf_gamma, random_pdf_generalized_negative_binomial as _pdf_generalized_negative_binomial, random_pdf_negative_binomial as _pdf_negative_binomial, random_pdf_normal as _pdf_normal, random_pdf_poisson as _pdf_poisson, random_pdf_uniform as _pdf_uniform
def binomial_like(data=None, n=1, p=1.0, *, out=None, name=None, **kwargs): """Samples of the number of successes in ``n`` trials of probability ``p``, with the input's shape and type."""
def exponential_like(data=None, lam=1.0, *, out=None, name=None, **kwargs): """Samples of the exponential distribution with rate ``lam``, with the input's shape and type."""
def gamma_like(data=None, alpha=1.0, beta=1.0, *, out=None, name=None, **kwargs): """Samples of the gamma distribution with shape ``alpha`` and scale ``beta``, with the input's shape and type."""
def generalized_negative_binomial_like(data=None, mu=1.0, alpha=1.0, *, out=None, name=None, **kwargs): """Samples of the negative binomial distribution with mean ``mu`` and dispersion ``alpha``, with the input's shape and type."""
def negative_binomial_like(data=None, k=1, p=1.0, *, out=None, name=None, **kwargs): """Samples of the number of failures before ``k`` successes of probability ``p``, with the input's shape and type."""
def normal_like(data=None, loc=0.0, scale=1.0, *, out=None, name=None, **kwargs): """Samples of the normal distribution with mean ``loc`` and deviation ``scale``, with the input's shape and type."""
pdf_dirichlet = _pdf_dirichlet
pdf_exponential = _pdf_exponential
pdf_gamma = _pdf_gamma
pdf_generalized_negative_binomial = _pdf_generalized_negative_binomial
pdf_negative_binomial = _pdf_negative_binomial
pdf_normal = _pdf_normal
pdf_poisson = _pdf_poisson
pdf_uniform = _pdf_uniform
def poisson_like(data=None, lam=1.0, *, out=None, name=None, **kwargs): """Samples of the Poisson distribution with rate ``lam``, with the input's shape and type."""
def uniform_like(data=None, low=0.0, high=1.0, *, out=None, name=None, **kwargs): """Samples of the uniform distribution from ``low`` up to ``high``, with the input's shape and type."""

"""Helpers for distributions of your own."""

from collections.abc import Callable
from functools import cached_property

import numpy as onp

from mixtape.ops.numpy.random import BATCH
from mxnet._types import AxesLike
from mxnet.gluon.probability._math import Value, logit2prob, prob2logit, require, special
from mxnet.gluon.probability._math import sum_right_most as sum_right_most

__all__ = [
    "cached_property", "constraint_check", "digamma", "erf", "erfinv", "gammaln", "logit2prob", "prob2logit",
    "sample_n_shape_converter",
]  # fmt: skip


def constraint_check() -> Callable[[Value, str], Value]:
    """Return ``check(condition, message)``, which gives 1, or raises a ValueError if an element is false."""
    return require


def digamma() -> Callable[[Value], Value]:
    """Return the digamma function, for arrays and numbers."""
    return special("digamma")


def gammaln() -> Callable[[Value], Value]:
    """Return the logarithm of the gamma function, for arrays and numbers."""
    return special("gammaln")


def erf() -> Callable[[Value], Value]:
    """Return the error function, for arrays and numbers."""
    return special("erf")


def erfinv() -> Callable[[Value], Value]:
    """Return the inverse error function, for arrays and numbers."""
    return special("erfinv")


def as_shape(size: AxesLike) -> tuple[int, ...]:
    """Read a shape that may be a lone number, or None for no axes."""
    return () if size is None else tuple(onp.atleast_1d(size).tolist())


def sample_n_shape_converter(size: AxesLike) -> tuple[int, ...] | None:
    """Make the ``size`` with which a sampler puts these axes before its parameters' own."""
    return None if size is None else (BATCH, *as_shape(size))

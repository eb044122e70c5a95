"""The functions of NumPy that MXNet promises to run on its own arrays. Here, all that ``mx.np`` has do."""

from collections.abc import Callable
from typing import TypeVar

import numpy as onp

from mxnet._dialect import dialect

F = TypeVar("F", bound=Callable[..., object])

_FUNCTIONS = """
    all amax amin any append argmax argmin argsort around array_split atleast_1d atleast_2d atleast_3d bincount
    broadcast_arrays broadcast_to clip column_stack concatenate copy cross cumsum delete diag diag_indices_from diagflat
    diagonal diff dot dsplit dstack ediff1d einsum empty_like expand_dims fix flatnonzero flip fliplr flipud full_like
    hsplit hstack inner insert interp isfinite isinf isnan isneginf isposinf kron linalg.cholesky linalg.eig linalg.eigh
    linalg.eigvals linalg.eigvalsh linalg.inv linalg.lstsq linalg.matrix_rank linalg.norm linalg.pinv linalg.qr
    linalg.solve linalg.tensorinv linalg.tensorsolve max may_share_memory mean median meshgrid min nan_to_num nonzero
    ones_like outer pad percentile polyval prod product quantile ravel repeat reshape resize roll round round_ shape
    shares_memory sometrue sort split squeeze stack std sum swapaxes take tensordot tile trace transpose tril triu
    unique unravel_index var vdot vsplit vstack where zeros_like
"""
_UFUNCS = """
    abs absolute add arccos arccosh arcsin arcsinh arctan arctan2 arctanh bitwise_and bitwise_not bitwise_or bitwise_xor
    cbrt ceil copysign cos cosh degrees equal exp expm1 fabs floor floor_divide fmax fmin fmod gcd greater greater_equal
    hypot invert lcm less less_equal log log10 log2 logaddexp logical_and logical_not logical_or logical_xor matmul
    maximum minimum mod multiply negative not_equal power reciprocal remainder rint sign sin sinh sqrt square subtract
    tan tanh true_divide trunc
"""
_NEW_IN_2_0 = """
    cross flatnonzero floor_divide fmax fmin fmod gcd interp kron linalg.lstsq linalg.matrix_rank linalg.qr logaddexp
    logical_and logical_or logical_xor median triu
"""


def _promised(names: str) -> list[str]:
    """Leave out what the dialect does not list, and what the installed NumPy no longer has."""
    later = _NEW_IN_2_0.split() if dialect.version.startswith("1.") else ()
    listed = [name for name in names.split() if name not in later]
    return [name for name in listed if name.partition(".")[0] in vars(onp)]


_NUMPY_ARRAY_FUNCTION_LIST, _NUMPY_ARRAY_UFUNC_LIST = _promised(_FUNCTIONS), _promised(_UFUNCS)


def with_array_function_protocol(func: F) -> F:
    """Return ``func``, which MXNet skips if NumPy is too old to dispatch. None that is supported here is."""
    return func


with_array_ufunc_protocol = with_array_function_protocol

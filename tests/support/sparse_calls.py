"""Calls that have sparse kernels: a function of ``mx.nd`` or ``mx.sym`` and operands, and their storage types.

Storage types are written by their initials. Operands have one square shape, unless a call gives shapes.
"""

from functools import partial
from typing import NamedTuple

STYPES = {"d": "default", "c": "csr", "r": "row_sparse"}


class Call(NamedTuple):
    name: str
    function: object
    stypes: str
    shapes: object  # from the sizes m, k and n


def _operator(name, attrs, F, *operands):
    return (getattr(F, name, None) or getattr(F.contrib, name[9:], None) or getattr(F._internal, name))(
        *operands, **attrs
    )


def _calls(names, stypes, shapes=None, **attrs):
    label = "".join(f"-{key}={value}" for key, value in attrs.items()).replace(" ", "")
    return [
        Call(f"{name}{label}-{each}", partial(_operator, name, attrs), each, shapes or (lambda m, k, n: [(m, k)] * 3))
        for name in names.split()
        for each in stypes.split()
    ]


def _dot_shapes(transpose_a, transpose_b, m, k, n):
    return [(k, m) if transpose_a else (m, k), (n, k) if transpose_b else (k, n)]


def _named(calls, suffix):
    return [call._replace(name=f"{call.name}-{suffix}") for call in calls]


CALLS = [
    *_calls("abs sign negative square relu sin tan tanh sinh arcsinh arctan expm1 degrees radians", "c r"),
    *_calls("arcsin arctanh log1p floor ceil trunc fix round rint zeros_like identity stop_gradient", "c r"),
    *_calls("_mul_scalar _div_scalar _plus_scalar _minus_scalar _greater_scalar _lesser_scalar", "c r", scalar=0.25),
    *_calls("_plus_scalar _not_equal_scalar _equal_scalar", "c r", scalar=0),
    *_calls("clip", "c r", a_min=-0.3, a_max=0.4),
    *_calls("elemwise_add elemwise_sub", "cc rr cd dc rd dr"),
    *_calls("elemwise_mul", "cc rr cd dc rd dr"),
    *_calls("_maximum", "cc rr"),
    *_calls("add_n", "rrr dcd drd ccc"),
    *_calls("broadcast_add broadcast_sub broadcast_mul", "cd"),
    *_named(_calls("broadcast_add broadcast_mul broadcast_div", "cd", lambda m, k, n: [(m, k), (1, k)]), "row"),
    *_named(_calls("broadcast_sub broadcast_mul broadcast_div", "cd", lambda m, k, n: [(m, k), (m, 1)]), "column"),
    *[call for axis in (None, 0, 1) for call in _calls("sum mean norm", "c r", axis=axis)],
    *_calls("sum mean", "c r", axis=0, keepdims=True, exclude=True),
    *_calls("norm", "c r", ord=1, axis=1, keepdims=True),
    *_calls("_square_sum", "r", axis=0),
    *_calls("_square_sum", "r", axis=1),
    *_calls("_square_sum", "r", axis=1, keepdims=True),
    *_named(_calls("sum norm", "r", lambda m, k, n: [(m, k, n)], axis=(0, 2)), "3d"),
    *_calls("_contrib_quadratic", "c", a=2, b=1),
    *_calls("LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput", "dc"),
    *_calls("make_loss", "c r"),
    *_calls("where", "cdd"),
    *_calls("slice", "c r", begin=(1, 1), end=(3, None)),
    *_calls("slice", "c r", begin=(None, 1), end=(None, None), step=(2, 2)),
    *_calls("concat", "ccc", dim=0),
    *[call for stype in STYPES.values() for call in _calls("cast_storage", "d", stype=stype)],
    *_calls("cast_storage", "c r", stype="default"),
    *[
        call
        for a in (False, True)
        for b in (False, True)
        for call in _calls("dot", "cd cr dc", partial(_dot_shapes, a, b), transpose_a=a, transpose_b=b)
    ],
    *[
        call
        for stype in STYPES.values()
        for call in _calls("dot", "cd dc", partial(_dot_shapes, False, False), forward_stype=stype)
    ],
    *_named(_calls("dot", "cd", lambda m, k, n: [(m, k), (k,)]), "vector"),
    *_named(_calls("dot", "cd", lambda m, k, n: [(m, k), (m,)], transpose_a=True), "vector"),
]


def operands(call, rng, sizes, density):
    """Draw NumPy operands in (-0.9, 0.9). The sparse ones have zeros, in whole rows if they are ``row_sparse``."""
    arrays = []
    for initial, shape in zip(call.stypes, call.shapes(*sizes)):
        values = rng.uniform(0.1, 0.9, shape) * rng.choice([-1, 1], shape)
        mask_shape = shape if initial == "c" else shape[:1] + (1,) * (len(shape) - 1)
        arrays.append((values if initial == "d" else values * (rng.uniform(size=mask_shape) < density)) + 0.0)
    return arrays

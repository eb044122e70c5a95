"""Running a block in the same way here and on the originals."""

import zlib

import numpy as np
import pytest

import mxnet as mx

APIS = ("1.9", "2.0")


def in_dialects(names, only=None):
    """Parametrize over names in both dialects, or in the one that ``only`` gives for a name."""
    return [
        pytest.param(name, marks=pytest.mark.api(api), id=f"{name}-{api}")
        for name in names
        for api in APIS
        if (only or {}).get(name, api) == api
    ]


def use_dialect(request):
    """Turn NumPy's semantics on for a test of 2.0, as importing it does."""
    if request.node.get_closest_marker("api").args[0] == "2.0":
        mx.npx.set_np()


def array(values, dtype="float32"):
    return (mx.np if mx.is_np_array() else mx.nd).array(np.asarray(values, dtype), dtype=dtype)


def normal(*shape):
    return np.random.randn(*shape)


def digest(x):
    """A few numbers that depend on every element, to keep the recordings small."""
    values = x.asnumpy().astype("float64")
    mixed = np.random.RandomState(0).randn(4, values.size) @ values.ravel() / np.sqrt(values.size)
    return [f"{type(x).__name__} {x.shape} {np.dtype(x.dtype).name}", *(float(f"{value:.6g}") for value in mixed)]


def fill(block):
    """Give each parameter values that follow from its structural name, and keep activations near unit size."""
    for name, parameter in block._collect_params_with_prefix().items():
        random, shape = np.random.RandomState(zlib.crc32(name.encode())), tuple(parameter.shape)
        noise = np.resize(random.randn(min(int(np.prod(shape)), 100_003)).astype("float32"), shape)
        if len(shape) > 1:
            values = noise * np.float32(np.sqrt(1.5 / np.prod(shape[1:])))
        else:
            values = noise * 0.1 + name.endswith(("gamma", "running_var"))
        parameter.set_data(array(values, parameter.dtype))


def train_step(block, inputs, differentiable):
    """Return the output in training, and the gradients of the first inputs and of the parameters."""
    arrays = [None if x is None else array(x) for x in inputs]
    for x in arrays[:differentiable]:
        x.attach_grad()
    with mx.autograd.record():
        output = block(*arrays)
    output.backward(array(np.random.RandomState(1).standard_normal(output.shape)))
    learned = [p for _, p in sorted(block._collect_params_with_prefix().items()) if p.grad_req != "null"]
    return [output, *(x.grad for x in arrays[:differentiable]), *(p.grad().copy() for p in learned)]


def assert_same(ours, expected, tolerance=1e-5):
    assert [(type(x), x.shape, x.dtype) for x in ours] == [(type(x), x.shape, x.dtype) for x in expected]
    for x, y in zip(ours, expected):
        np.testing.assert_allclose(x.asnumpy(), y.asnumpy(), rtol=10 * tolerance, atol=tolerance)

"""Running an operator's sample through the public API, on mixtape or on an original."""

import numpy as np
import pytest

import mxnet as mx


def params(cases):
    return [pytest.param(case, id=case.id, marks=pytest.mark.api(case.api)) for case in cases]


def as_list(value):
    return list(value) if isinstance(value, (list, tuple)) else [value]


def is_numpy(case):
    return case.op.startswith("_np")


def semantics(case):
    mx.npx.set_np() if is_numpy(case) else mx.npx.reset_np()


def function(name, F=None):
    F = F or mx.nd
    if hasattr(F._internal, name) or not name.startswith("_"):
        return getattr(F._internal if name.startswith("_") else F, name)
    # The originals file these under their short names only.
    from mxnet.ndarray.register import _LIB, _make_ndarray_function, ctypes

    from mxnet.base import OpHandle, c_str, check_call

    handle = OpHandle()
    check_call(_LIB.NNGetOpHandle(c_str(name), ctypes.byref(handle)))
    return _make_ndarray_function(handle, name, name)


def on_symbols(case, variables=None):
    variables = variables or [mx.sym.var(f"x{i}") for i in range(len(case.inputs))]
    variables = [x.as_np_ndarray() if is_numpy(case) else x for x in variables]
    result = function(case.op, mx.sym)(*variables, **case.attrs)
    return mx.sym.Group(result) if isinstance(result, list) else result


def to_arrays(case, values):
    make = mx.np.array if is_numpy(case) else mx.nd.array
    return [make(value, dtype=value.dtype) for value in values]


def is_float(array):
    return np.dtype(array.dtype).kind == "f"


def head_gradient(shape, position):
    return np.random.RandomState(position).uniform(0.5, 1.5, shape)


def run(case, call, values, gradients):
    """Return the outputs, the gradients of the floating inputs if asked for, and the inputs as they are afterwards."""
    arrays = to_arrays(case, values)
    variables = [x for i, x in enumerate(arrays) if gradients and is_float(x) and i not in case.constant]
    for variable in variables:
        variable.attach_grad()
    with (mx.autograd.record if variables else mx.autograd.pause)(train_mode=case.train):
        outputs = as_list(call(*arrays))
    heads = [output for output in outputs if is_float(output)]
    if variables and heads:
        seeds = [np.asarray(head_gradient(head.shape, i), dtype=head.dtype) for i, head in enumerate(heads)]
        mx.autograd.backward(heads, to_arrays(case, seeds), train_mode=case.train)
    return [[array.asnumpy() for array in group] for group in (outputs, [v.grad for v in variables], arrays)]


def eager(case):
    return lambda *arrays: function(case.op)(*arrays, **case.attrs)

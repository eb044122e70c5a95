"""Comparing an optimized block with its eager self."""

from unittest import mock

import numpy as np
from numpy.testing import assert_allclose

import mxnet as mx
from mixtape.compile.program import Program
from mxnet import autograd, nd


def _trained(net, inputs, higher):
    parameters = [p for p in net.collect_params().values() if p.grad_req != "null"]
    for x in inputs:
        x.attach_grad()
    mx.random.seed(1)
    with autograd.record():
        outputs = net(*inputs)
        outputs = [y.as_nd_ndarray() for y in (outputs if isinstance(outputs, list | tuple) else [outputs])]
        loss = sum((y * nd.arange(y.size, dtype=y.dtype).cos().reshape(y.shape)).sum() for y in outputs)
        if higher:
            loss = autograd.grad(loss, inputs[0], create_graph=True)[0].square().sum()
    loss.backward()
    return [x.asnumpy() for x in (*outputs, *[x.grad for x in inputs], *[p.grad() for p in parameters])]


def _predicted(net, inputs):
    outputs = net(*inputs)
    return [y.asnumpy() for y in (outputs if isinstance(outputs, list | tuple) else [outputs])]


def optimized(net, *inputs, higher=False, tolerance=2e-4):
    """Check values and gradients against eager ones, with no falling back. Returns the source of training."""
    net.initialize(mx.init.Uniform(0.4))
    net(*inputs)
    for name, parameter in net.collect_params().items():
        if name.endswith("bias"):
            parameter.set_data(parameter.data() + 0.1 * np.cos(len(name)))
    expected = _trained(net, inputs, higher) + _predicted(net, inputs)
    net.hybridize()
    with mock.patch.object(Program, "_evaluate", side_effect=AssertionError("the optimized code failed")):
        for _ in range(2):  # a traced block's first call is eager
            found = _predicted(net, inputs)
        with autograd.record():
            source = net.debug_str(*inputs)
        found = _trained(net, inputs, higher) + found
    for ours, eager in zip(found, expected, strict=True):
        assert ours.shape == eager.shape
        assert_allclose(ours, eager, rtol=tolerance, atol=tolerance * max(1, np.abs(eager).max(initial=0)))
    return source

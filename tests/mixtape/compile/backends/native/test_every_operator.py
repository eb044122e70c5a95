"""Each operator's native form against its kernel, on its samples in ``tests/support/op_cases``."""

import dataclasses
from itertools import chain

import numpy as np
import pytest
import torch
from op_calls import eager, is_float, is_numpy, on_symbols, params, run, semantics
from op_cases import all_cases

import mxnet as mx
from mixtape.compile.program import Program
from mixtape.core.registry import find

SPECIAL = [np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0, -1.0, 1e-40, 90.0, -110.0, 1e30]


def outcome(case, call, values):
    torch.default_generator.manual_seed(1)
    try:
        return [*run(case, call, values, True), [torch.rand(1).numpy()]]
    except mx.MXNetError:
        return None


def natively(case):
    graph = on_symbols(case)._graph
    program, kinds = Program(graph), [is_numpy(case)] * len(graph.outputs)
    return lambda *arrays: program([arrays[int(node.name[1:])] for node in graph.inputs], mx.cpu(), kinds)


def assert_alike(found, expected):
    assert (found is None) == (expected is None)
    for ours, theirs in zip(chain(*found or []), chain(*expected or []), strict=True):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        size = np.abs(theirs[np.isfinite(theirs)]).max(initial=0) if is_float(theirs) else 0
        tolerance = 1e-10 if theirs.dtype == "float64" else 2e-5
        np.testing.assert_allclose(ours * 1.0, theirs * 1.0, rtol=tolerance, atol=tolerance * min(size, 10) + 1e-37)


@pytest.mark.parametrize("case", params(all_cases()))
def test_native_code_equals_the_kernel(case, native):
    semantics(case)
    case = dataclasses.replace(case, attrs=case.attrs()) if callable(case.attrs) else case
    values, call = case.arrays(), natively(case)
    expected = outcome(case, eager(case), values)
    for _ in range(2 if len(expected[0]) > 1 else 1):  # the first call shows which of several outputs get gradients
        assert_alike(outcome(case, call, values), expected)
    assert all(native)
    if not native or not any(map(is_float, values)):
        return
    rng, is_elementwise = np.random.RandomState(0), find(case.op).has("elementwise", {})
    for _ in range(8 if is_elementwise else 3):
        choices, share = (SPECIAL, 0.8) if is_elementwise else (SPECIAL[:4], 0.1)
        odd = [
            np.where(rng.rand(*x.shape) < share, rng.choice(choices, x.shape), x).astype(x.dtype) if is_float(x) else x
            for x in values
        ]
        assert_alike(outcome(case, call, odd), outcome(case, eager(case), odd))

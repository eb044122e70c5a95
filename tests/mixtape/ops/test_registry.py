"""What must hold for every operator, checked on its samples in ``tests/support/op_cases``."""

import contextlib
import dataclasses
import json

import numpy as np
import pytest
import torch
from op_calls import (
    as_list,
    eager,
    head_gradient,
    is_float,
    is_numpy,
    on_symbols,
    params,
    run,
    semantics,
    to_arrays,
)
from op_cases import all_cases

import mxnet as mx
from mixtape.compile.program import Program
from mixtape.core.mode import scope
from mixtape.core.registry import OPERATORS, find
from mixtape.graph.ir import variable
from mixtape.graph.trace import Tracer

CASES = all_cases()


def assert_same(got, want, tolerance):
    assert [(x.shape, x.dtype) for x in got] == [(x.shape, x.dtype) for x in want]
    for ours, theirs in zip(got, want):
        np.testing.assert_allclose(ours.astype("float64"), theirs.astype("float64"), rtol=tolerance, atol=tolerance)


def seeded(case, call, values, gradients=True):
    torch.default_generator.manual_seed(1)
    if torch.cuda.is_available():
        torch.cuda.manual_seed_all(1)
    return run(case, call, values, gradients)


def test_every_operator_has_a_sample_and_a_docstring():
    sampled = {find(case.op) for case in CASES}
    assert sorted({op.name for op in OPERATORS.values() if op not in sampled or not op.doc}) == []


def check_reference(case, values, outputs):
    if case.reference:
        expected = [np.asarray(value) for value in as_list(case.reference(*values))]
        assert_same(
            outputs, [want.astype(got.dtype) for want, got in zip(expected, outputs, strict=True)], case.tolerance
        )
    if case.check:
        case.check(*outputs)


def check_graphs(case, values, expected):
    """A symbol, the same after a trip through JSON, and a trace all equal the eager call."""
    symbol = on_symbols(case)
    text = symbol.tojson(remove_amp_cast=False)
    loaded = mx.sym.load_json(text)
    assert json.loads(loaded.tojson(remove_amp_cast=False)) == json.loads(text)
    for graph in (symbol, loaded):
        for got, want in zip(seeded(case, compiled(graph._graph, case), values), expected):
            assert_same(got, want, 1e-5)
    arrays = to_arrays(case, values)
    tracer = Tracer(mx.current_context())
    for i, array in enumerate(arrays):
        tracer.bind(array, variable(f"x{i}"))
    with tracer.active():
        traced = tracer.graph(as_list(eager(case)(*arrays)))
    assert tracer.failure is None
    for got, want in zip(seeded(case, compiled(traced, case), values), expected):
        assert_same(got, want, 1e-5)


def compiled(graph, case):
    def call(*arrays):
        inputs = [arrays[int(node.name[1:])] for node in graph.inputs]
        return Program(graph)(inputs, mx.current_context(), [is_numpy(case)] * len(graph.outputs))

    return call


def check_inference(case, values, outputs):
    symbol = on_symbols(case)
    types = symbol.infer_type(**{f"x{i}": value.dtype for i, value in enumerate(values)})[1]
    assert [np.dtype(dtype) for dtype in types] == [output.dtype for output in outputs]
    if case.static_shape:
        typed = [mx.sym.var(f"x{i}", dtype=value.dtype) for i, value in enumerate(values)]
        symbol = on_symbols(case, typed)
        shapes = symbol.infer_shape(**{f"x{i}": value.shape for i, value in enumerate(values)})[1]
        assert shapes == [output.shape for output in outputs]


def check_memory(case, values, outputs):
    """Results own their memory, only declared inputs change, and a kernel takes any strides."""
    op = find(case.op)
    attrs = op.parse(case.attrs)
    written = op.written_positions(attrs, len(values))
    arrays = to_arrays(case, values)
    with scope(training=case.train):
        results = as_list(eager(case)(*arrays))
    for marker, result in enumerate(results):
        assert result._tensor.to_dense().is_contiguous() and not result._tensor.requires_grad
        result[...] = marker % 2
    assert all((result.asnumpy() == marker % 2).all() for marker, result in enumerate(results))
    for position, (array, value) in enumerate(zip(arrays, values)):
        if position not in written:
            np.testing.assert_array_equal(array.asnumpy(), value)
        elif not np.array_equal(array.asnumpy(), value):
            assert array._tensor._version > 0, "prepared weights would go stale"

    def strided(*arrays):
        for array in arrays:
            backwards = tuple(reversed(range(array.ndim)))
            array._tensor = array._tensor.permute(backwards).contiguous().permute(backwards)
        return eager(case)(*arrays)

    if op.is_pure(attrs):
        case_in_other_mode = dataclasses.replace(case, train=not case.train)
        assert_same(run(case_in_other_mode, strided, values, False)[0], outputs, case.tolerance)
    elif not case.check:
        assert_same(seeded(case, strided, values, False)[0], outputs, case.tolerance)


def check_derivatives(case, values):
    """First and second derivatives along a random direction equal finite differences, in float64."""
    chosen = case.differentiable
    chosen = [i for i, value in enumerate(values) if is_float(value)] if chosen is None else chosen
    if not chosen:
        return
    values = [value.astype("float64") if is_float(value) else value for value in values]
    rng = np.random.RandomState(0)
    directions = {i: np.asarray(rng.standard_normal(values[i].shape)) for i in chosen}

    def derivatives(step):
        torch.default_generator.manual_seed(1)
        if torch.cuda.is_available():
            torch.cuda.manual_seed_all(1)
        arrays = to_arrays(
            case, [np.asarray(x + step * directions[i]) if i in chosen else x for i, x in enumerate(values)]
        )
        variables = [arrays[i] for i in chosen]
        for array in variables:
            array.attach_grad()
        with mx.autograd.record(train_mode=case.train):
            heads = [output for output in as_list(eager(case)(*arrays)) if output.dtype == np.float64]
        if not heads:
            return 0, 0, 0
        seeds = [np.asarray(head_gradient(head.shape, i)) for i, head in enumerate(heads)]
        along = [directions[i] for i in chosen]
        first = mx.autograd.grad(heads, variables, to_arrays(case, seeds), create_graph=True, train_mode=case.train)
        second = mx.autograd.grad(first, variables, to_arrays(case, along), train_mode=case.train)
        pairs = ((heads, seeds), (first, along), (second, along))
        return [sum((x.asnumpy() * y).sum() for x, y in zip(*pair)) for pair in pairs]

    step = 1e-6
    here, ahead, behind = derivatives(0), derivatives(step), derivatives(-step)
    for order in (1, 2):
        estimate = (ahead[order - 1] - behind[order - 1]) / (2 * step)
        np.testing.assert_allclose(here[order], estimate, rtol=1e-4, atol=1e-5, err_msg=f"derivative {order}")


@pytest.mark.parametrize("case", params(CASES))
def test_operator(case, ctx):
    semantics(case)
    is_first = case is next(each for each in CASES if each.op == case.op)
    case = dataclasses.replace(case, attrs=case.attrs()) if callable(case.attrs) else case
    values = case.arrays()
    expected = seeded(case, eager(case), values)
    if ctx != mx.cpu() and find(case.op).is_pure(find(case.op).parse(case.attrs)):
        with mx.cpu():
            for got, want in zip(expected, seeded(case, eager(case), values)):
                assert_same(got, want, case.tolerance * 10)
    check_reference(case, values, expected[0])
    check_graphs(case, values, expected)
    check_inference(case, values, expected[0])
    check_memory(case, values, expected[0])
    if ctx == mx.cpu() or is_first:  # the others' gradients were compared with the CPU's
        check_derivatives(case, values)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int32", "bool"])
def test_an_elementwise_operator_gives_its_input_or_a_new_contiguous_tensor(dtype):
    # Their short way from a call to the kernel checks no more than that.
    source, results = torch.ones(2, 3, dtype=getattr(torch, dtype)), []
    for op in set(OPERATORS.values()):
        if op.options.get("elementwise") and len(op.parameters) == 1 and not op.required_attributes:
            with contextlib.suppress(RuntimeError, TypeError, ValueError):
                results.append(op.kernel(source))
    assert len(results) > 50
    assert all(x is source or (x.data_ptr() != source.data_ptr() and x.is_contiguous()) for x in results)

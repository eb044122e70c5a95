"""One spelling for each computation."""

import numpy as np
import pytest
import torch
from blocks import Of
from op_calls import params, semantics
from op_cases import all_cases

import mxnet as mx
from mixtape.compile import pipeline
from mixtape.core.registry import find
from mixtape.core.rules import ValueType
from mixtape.graph.evaluate import evaluate
from mixtape.graph.ir import Graph, Node, variable
from mxnet import amp, nd, sym
from mxnet.gluon import nn

SHAPES = {"x": (2, 3, 6, 6), "w": (3, 3, 3, 3), "b": (3,), "v": (4, 54), "c": (4,)}


def optimized_structure(graph):
    """What is left of a network with the variables of SHAPES, of which all but ``x`` are weights."""
    inputs = [next(node for node in graph.inputs if node.name == name) for name in SHAPES]
    types = [ValueType(torch.float32, shape, shape) for shape in SHAPES.values()]
    prepared = pipeline.prepare(Graph(graph.outputs, inputs), types)
    parts = pipeline.optimize(prepared, pipeline.enabled(), True, prepared.inputs[1:])

    def described(value):
        return (value.op, {key: described(x) for key, x in value.attrs.items()}) if isinstance(value, Node) else value

    places = [{node: at for at, node in enumerate(part.nodes)} for part in parts]
    return [
        (described(node), [(place[source], slot) for source, slot in node.inputs]) for place in places for node in place
    ]


def in_nd(x, w, b, v, c):
    y = sym.Convolution(x, w, b, kernel=(3, 3), pad=(1, 1), num_filter=3, workspace=64, layout="NCHW")
    y = sym.Pooling(sym.Activation(sym.ElementWiseSum(y, x), "relu"), kernel=(2, 2), stride=(2, 2), pad=(0, 0))
    return sym.tanh(sym.FullyConnected(sym.concat(y, y * 2), v, c, num_hidden=4))


def in_np(*variables):
    x, w, b, v, c = (variable.as_np_ndarray() for variable in variables)
    y = sym.npx.convolution(x, w, b, kernel=(3, 3), stride=(1, 1), pad=(1, 1), num_filter=3)
    y = sym.npx.pooling(sym.npx.relu(y + x), kernel=(2, 2), stride=(2, 2), pool_type="max")
    return sym.np.tanh(sym.npx.fully_connected(sym.np.concatenate([y, y * 2.0], axis=1), v, c, num_hidden=4))


def in_caffe2():
    from caffe2._runtime.lowering import Lowering
    from caffe2.python import core

    net, lowering = core.Net("spelled"), Lowering()
    y = net.Sum([net.Conv(["x", "w", "b"], "y", kernel=3, pad=1, engine="CUDNN"), "x"], "y").Relu([], "y")
    y = y.MaxPool([], kernel=2, stride=2)
    net.Concat([y, y.Scale([], scale=2.0)], 2)[0].FC(["v", "c"]).Tanh()
    lowering.values.update({name: lowering.input(name, torch.float32, shape) for name, shape in SHAPES.items()})
    *_, (result,) = map(lowering.attempt, net.Proto().op)
    return Graph([result.entry])


def test_the_spellings_of_one_network_optimize_to_the_same_graph():
    graphs = [build(*map(sym.var, SHAPES))._graph for build in (in_nd, in_np)]
    first, *others = map(optimized_structure, [*graphs, in_caffe2()])
    assert others == [first] * len(others)
    assert any(attrs.get("activation") == "relu" for (_, attrs), _ in first)


def plain_cases():
    return [case for case in all_cases() if isinstance(case.attrs, dict) and not find(case.op).calls_python]


@pytest.mark.parametrize("case", params([case for case in plain_cases() if not case.check]))
def test_a_prepared_call_gives_the_same_values_in_the_noted_types(case):
    semantics(case)
    op, tensors = find(case.op), [torch.from_numpy(array) for array in case.arrays()]
    attrs = op.parse({key: value for key, value in case.attrs.items() if key in op.attributes})
    inputs = [variable("x") for _ in tensors]
    graph = Graph(Node(op, "call", inputs, attrs).outputs, [entry.node for entry in inputs])
    prepared = pipeline.prepare(graph, [ValueType(x.dtype, (-1,) * x.ndim, tuple(x.shape)) for x in tensors])
    expected, found = (evaluate(each, [x.clone() for x in tensors], torch.device("cpu")) for each in (graph, prepared))
    torch.testing.assert_close(found, expected, rtol=0, atol=0, equal_nan=True)
    for entry, result in zip(prepared.outputs, found, strict=True):
        assert entry.type is None or (entry.type.dtype, entry.type.example) == (result.dtype, result.shape)


def test_a_check_of_shapes_outlives_the_shapes_that_were_compiled_for():
    net = Of(lambda net, F, x, y: F.relu(F.elemwise_add(net.dense(x), y)), dense=nn.Dense(2))
    net.initialize()
    net.hybridize()
    net(nd.ones((3, 4)), nd.ones((3, 2)))
    with pytest.raises(mx.MXNetError, match=r"elemwise_add.*the shapes must be equal"):
        net(nd.ones((3, 4)), nd.ones((1, 2)))


def test_the_other_passes_run_under_mixed_precision():
    def body(net, F, x):
        return F.exp(F.relu(net.dense(x))) + F.exp(F.relu(net.dense(x)))

    net, x = Of(body, dense=nn.Dense(2)), nd.ones((3, 4))
    net.initialize()
    amp.init("bfloat16")
    try:
        expected = net(x).asnumpy()
        net.hybridize()
        source = net.debug_str(x)
        np.testing.assert_array_equal(net(x).asnumpy(), expected, strict=True)
    finally:
        amp.disable()
    # One product, in place under its relu, and only the data and the result are cast on each call.
    assert [source.count(f"= {name}") for name in ("FullyConnected", "in_place", "amp_cast")] == [1, 1, 2]

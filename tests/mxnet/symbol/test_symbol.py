"""Composing, naming, inspecting and saving symbols."""

import copy
import json
import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet import sym


def network():
    hidden = sym.FullyConnected(sym.var("data"), num_hidden=4, name="fc")
    halves = sym.split(sym.BatchNorm(hidden), num_outputs=2)
    return sym.FullyConnected(sym.relu(halves[0] * halves[1]), num_hidden=2, no_bias=True)


def outline(symbol):
    return [symbol.name, symbol.list_arguments(), symbol.list_auxiliary_states(), symbol.list_outputs()]


def structure(symbol):
    document = json.loads(symbol.tojson())
    nodes = [[node["op"], node["name"], [entry[:2] for entry in node["inputs"]]] for node in document["nodes"]]
    return [nodes, document["arg_nodes"], [head[:2] for head in document["heads"]]]


GRAPHS = {
    "network": lambda a, b: network(),
    "arithmetic": lambda a, b: sym.Group([a + b, a - 1, 1 - a, a * b, 2 / a, a**b, a**2, a % b, -a, abs(a), a / 2]),
    "comparisons": lambda a, b: sym.Group([a == b, a != 1, a > b, a >= 1, a < b, a <= 1, 1 < a]),  # noqa: SIM300
    "functions": lambda a, b: sym.Group([sym.maximum(a, b), sym.minimum(a, 1), sym.pow(2, a), sym.hypot(a, b)]),
    "methods": lambda a, b: sym.Group(
        [a.reshape((-1,)), a.sum(), a.astype("int32"), a.flatten(), a.swapaxes(0, 1), a.flip(0), a.split(2), a.norm()]
    ),
    "aliases": lambda a, b: sym.Group([sym.concat(a, b), sym.Concat(a, b), sym.identity(a), sym.stop_gradient(a)]),
    "namespaces": lambda a, b: sym.Group(
        [sym.linalg.gemm2(a, b), sym.linalg_syrk(a), sym.contrib.quadratic(a), sym.op.exp(a), sym.random.shuffle(a)]
    ),
    "constants": lambda a, b: sym.Group([sym.zeros(2), sym.ones(2), sym.arange(3), sym.eye(2), sym.full(2, 3)]),
    "several outputs": lambda a, b: sym.Group(
        [sym.topk(a, ret_typ="both"), sym.moments(a), sym.linalg.gelqf(a), sym.split_v2(a, 2), sym.histogram(a, b)]
    ),
    "one part": lambda a, b: sym.split(a, num_outputs=1),
    "missing inputs": lambda a, b: sym.Group([sym.dot(rhs=a), sym.SequenceMask(use_sequence_length=True), sym.pick(a)]),
    "keyword inputs": lambda a, b: sym.where(y=a, x=b, condition=a, name="choice"),
    "composed by name": lambda a, b: network()(data=a + b, name="whole"),
    "slices": lambda a, b: sym.Group([sym.split(a, 4)[1:3], sym.split(b, 2)[1], sym.Group([a, b])["b"]]),
    "part of a network": lambda a, b: network().get_internals()["fc_output"],
    "children": lambda a, b: network().get_children(),
    "grandchildren": lambda a, b: (sym.exp(a) + sym.log(b)).get_children().get_children(),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_graph_equals_original(name, original):
    symbol = GRAPHS[name](sym.var("a"), sym.var("b"))
    original([outline(symbol), symbol.get_internals().list_outputs(), len(symbol), repr(symbol)])
    original(structure(symbol))


def test_composing_by_position():
    a, b = sym.var("a"), sym.var("b")
    assert (a - b)(b, a * 2).eval(a=mx.nd.array([1]), b=mx.nd.array([7]))[0].asscalar() == 5


def test_name_managers(original):
    a = sym.var("a")
    names = [sym.exp(a).name]
    with mx.name.Prefix("net_"):
        names += [sym.exp(a).name, sym.exp(a, name="e").name, sym.var("b").name]
        names += sym.FullyConnected(a, num_hidden=1).list_arguments()
        with mx.name.NameManager():
            names.append(sym.exp(a).name)
        names.append(sym.exp(a).name)
    original([*names, sym.exp(a).name])


def test_attributes(original):
    with mx.AttrScope(__group__="4"):
        data = sym.var("data", attr={"mood": "calm", "__group__": "1"}, lr_mult=2, shape=(2, 3), dtype="int32")
        with mx.AttrScope(ctx_group="one"):
            layer = sym.FullyConnected(data, num_hidden=3, name="fc", attr={"__mood__": "so so"}, wd_mult=0.5)
    plain = sym.var("plain", init=mx.init.Constant(1), stype="csr", __layout__="NC")
    original(
        [data.list_attr(), layer.list_attr(), plain.list_attr(), layer.attr_dict()["fc"], sym.var("x").list_attr()]
    )
    original(
        [layer.attr(key) for key in ("num_hidden", "__group__", "ctx_group", "__ctx_group__", "wd_mult", "absent")]
    )
    original(layer.attr_dict()["fc_weight"]["__wd_mult__"])
    layer._set_attr(lr_mult="3", __other__="x")
    original([layer.attr("lr_mult"), layer.attr("__lr_mult__"), layer.attr("__other__")])


def test_any_attribute_survives_json():
    with mx.AttrScope(group="4"):
        layer = sym.exp(sym.var("data"), attr={"mood": 'a "calm" é\n'})
    assert sym.load_json(layer.tojson()).attr_dict() == layer.attr_dict()


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_is_equal_and_independent(duplicate):
    symbol = network()
    other = duplicate(symbol)
    assert other.tojson() == symbol.tojson()
    other._set_attr(__mark__="1")
    assert symbol.attr("__mark__") is None


def test_a_saved_graph_computes_the_same(tmp_path):
    symbol = sym.topk(sym.var("x").slice(begin=(None, 1), end=(None, None)) * 0.1, k=2, ret_typ="both")
    symbol.save(str(tmp_path / "graph.json"))
    values, indices = sym.load(str(tmp_path / "graph.json")).eval(x=mx.nd.array([[9, 1, 3, 2]]))
    np.testing.assert_allclose(values.asnumpy(), [[0.3, 0.2]], rtol=1e-6)
    assert indices.asnumpy().tolist() == [[1, 2]]


def test_saving_leaves_out_the_casts_of_mixed_precision():
    symbol = sym.exp(sym.amp_cast(sym.var("x"), dtype="float16"))
    assert "amp_cast" not in symbol.tojson() and "amp_cast" in symbol.tojson(remove_amp_cast=False)


def test_the_onednn_backend_gives_the_same_graph():
    symbol = network()
    assert symbol.get_backend_symbol("default").tojson() == symbol.tojson()
    fused = symbol.get_backend_symbol("MKLDNN")
    assert fused.get_internals().list_outputs() == symbol.get_internals().list_outputs()


def test_a_deep_graph_needs_no_recursion():
    symbol = sym.var("x")
    for _ in range(1500):
        symbol = symbol + 1
    loaded = sym.load_json(copy.deepcopy(symbol).tojson())
    assert loaded.infer_shape(x=(2,))[1] == [(2,)]
    assert loaded.eval(x=mx.nd.zeros(1))[0].asscalar() == 1500


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda a: a + mx.nd.ones(1), "do not mix"),
        (lambda a: sym.exp(mx.nd.ones(1)), "do not mix"),
        (lambda a: sym.exp(sym.split(a, 2)), "2 outputs"),
        (lambda a: sym.exp(a)(b=a), "no input 'b'"),
        (lambda a: sym.exp(a)["nothing"], "nothing"),
        (lambda a: sym.FullyConnected(a), "num_hidden"),
        (lambda a: sym.sum(a, attr={"mood": "calm"}), "sum.*underscores"),
        (lambda a: a.optimize_for("NoSuchBackend"), "NoSuchBackend"),
        (lambda a: bool(a), "bool"),
        (lambda a: sym.Group([a, 1]), "symbols"),
        (lambda a: sym.var("b", mood="calm"), "underscores"),
    ],
)
def test_misuse_is_refused(fault, message):
    with pytest.raises((mx.MXNetError, TypeError, ValueError, NotImplementedError), match=message):
        fault(sym.var("a"))

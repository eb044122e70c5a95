"""Shapes and types, forwards, backwards and in part."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import sym

a, b, c = map(sym.var, "abc")


def dense(data, size, name):
    return sym.FullyConnected(data, num_hidden=size, name=name)


def unrolled():
    state, outputs = sym.zeros((0, 4)), []
    for step, row in enumerate(sym.split(a, num_outputs=2, squeeze_axis=True)):
        gates = sym.split(dense(row, 8, f"x{step}") + dense(state, 8, f"h{step}"), num_outputs=2)
        state = gates[0] * state + gates[1]
        outputs.append(state.expand_dims(1))
    return sym.concat(*outputs)


def packed():
    parts = sym._internal._rnn_param_concat(a.reshape((-1,)), b.reshape((-1,)), sym.var("v", shape=(4,)), dim=0)
    return parts + c


GRAPHS = {
    "weights": (lambda: sym.BatchNorm(dense(a, 4, "fc")), {"a": (2, 3, 5)}),
    "unknown batch": (lambda: dense(a, 4, "fc"), {"a": (0, 3)}),
    "nothing": (lambda: dense(a, 4, "fc") + b, {}),
    "one branch": (lambda: sym.Group([dense(a, 4, "one"), dense(b, 4, "two")]), {"a": (2, 3)}),
    "merged": (lambda: a + b, {"a": (0, 3), "b": (2, 0)}),
    "declared": (lambda: sym.var("v", shape=(0, 3)) * a, {"a": (2, 0)}),
    "unrolled": (unrolled, {"a": (5, 2, 3)}),
    "packed": (packed, {"a": (2, 0), "b": (2, 0), "c": (16,)}),
    "concat": (lambda: sym.concat(a, b), {"a": (0, 3), "b": (2, 1)}),
    "concat backwards": (lambda: sym.concat(a, b) + c, {"a": (0, 3), "b": (0, 1), "c": (2, 4)}),
    "split backwards": (lambda: sym.split(a, 2)[1] + b, {"a": (0, 4), "b": (3, 2)}),
    "squeezed split backwards": (lambda: sym.split(a, 2, 1, True)[0] + b, {"a": (0, 2, 4), "b": (3, 4)}),
    "transpose backwards": (lambda: a.transpose((1, 2, 0)) + b, {"a": (0, 3, 4), "b": (3, 4, 2)}),
    "swapaxes": (lambda: a.swapaxes(0, 1), {"a": (0, 3, 4)}),
    "expand_dims backwards": (lambda: a.expand_dims(1) + b, {"b": (2, 1, 3)}),
    "slice_axis": (lambda: a.slice_axis(1, 1, 3), {"a": (0, 4)}),
    "slice": (lambda: a.slice((None, 1), (None, 3)), {"a": (0, 4)}),
    "where": (lambda: sym.where(a, b, c), {"a": (2, 3), "b": (2, 3)}),
    "dot": (lambda: sym.dot(a, b, transpose_b=True), {"a": (2, 3), "b": (4, 3)}),
    "sum": (lambda: a.sum(1), {"a": (2, 3)}),
    "reshape": (lambda: a.reshape((0, -1)), {"a": (2, 3, 4)}),
    "pick": (lambda: sym.pick(a, b), {"a": (2, 3)}),
    "take": (lambda: sym.take(a, b), {"a": (5, 3), "b": (2, 4)}),
    "lengths": (lambda: sym.SequenceLast(a, b, True), {"a": (5, 3, 2)}),
    "random": (lambda: sym.random.normal(shape=(0, 3)) + a, {"a": (2, 3)}),
    "label": (lambda: sym.SoftmaxOutput(dense(a, 4, "fc"), name="softmax"), {"a": (2, 3)}),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_partial_shapes_equal_original(name, original):
    make, shapes = GRAPHS[name]
    original(make().infer_shape_partial(**shapes))


@pytest.mark.parametrize(
    ("make", "shapes", "expected"),
    [
        (lambda: dense(a.flatten(), 4, "fc") + b, {"a": (0, 3), "b": (2, 4)}, [(2, 3), (4, 3), (4,), (2, 4)]),
        (lambda: sym.concat(a, b) + c, {"a": (2, 3), "c": (2, 7)}, [(2, 3), (2, 4), (2, 7)]),
        (lambda: sym.split(a, 2)[0] + b, {"b": (3, 2)}, [(3, 4), (3, 2)]),
        (lambda: sym.stack(a, b) + c, {"c": (2, 3)}, [(3,), (3,), (2, 3)]),
        (lambda: a.swapaxes(0, 2) + b, {"b": (2, 3, 4)}, [(4, 3, 2), (2, 3, 4)]),
        (lambda: a.flatten() + b, {"a": (0, 0, 2), "b": (5, 6)}, [(5, 3, 2), (5, 6)]),
        (lambda: a.slice_axis(1, 0, 2) + b, {"a": (0, 4), "b": (3, 2)}, [(3, 4), (3, 2)]),
        (lambda: sym.dot(a, b) + c, {"a": (0, 3), "b": (0, 0), "c": (2, 4)}, [(2, 3), (3, 4), (2, 4)]),
    ],
)
def test_inputs_follow_from_outputs(make, shapes, expected):
    assert make().infer_shape(**shapes)[0] == expected


def test_shapes_by_position():
    assert (a + b).infer_shape(None, (2,)) == ([(2,), (2,)], [(2,)], [])


def test_an_open_shape_gives_none():
    with pytest.warns(UserWarning, match="fc_weight"):
        assert dense(a, 4, "fc").infer_shape() == (None, None, None)


def test_a_conflict_names_the_node():
    with pytest.raises(mx.MXNetError, match=r"fc.*fc_weight is \(4, 5\).*\(4, 3\)"):
        dense(a, 4, "fc").infer_shape(a=(2, 3), fc_weight=(4, 5))


TYPED = {
    "weights": (lambda: dense(a, 4, "fc"), {"a": "float64"}),
    "statistics": (lambda: sym.BatchNorm(a), {"a": "float16"}),
    "cast": (lambda: a.astype("int32") + b, {"a": "float32"}),
    "backwards": (lambda: sym.exp(a) + b, {"b": "float64"}),
    "declared": (lambda: sym.var("v", dtype="int64") * a, {}),
    "nothing": (lambda: a + b, {}),
    "indices": (lambda: sym.take(a, b), {"a": "float64", "b": "int32"}),
    "condition": (lambda: sym.where(a, b, c), {"a": "int32", "b": "float16"}),
    "topk": (lambda: sym.topk(a, ret_typ="both"), {"a": "float64"}),
}


@pytest.mark.parametrize("name", TYPED)
def test_partial_types_equal_original(name, original):
    make, types = TYPED[name]
    original([[kind and np.dtype(kind).name for kind in group] for group in make().infer_type_partial(**types)])


@pytest.mark.parametrize("name", ["elemwise_add", "broadcast_mul", "add_n", "concat", "stack", "dot", "batch_dot"])
def test_operands_of_two_types_are_refused(name):
    result = getattr(sym, name)(sym.var("a"), sym.var("b"))
    assert result.infer_type(b="float64")[:2] == ([np.float64] * 2, [np.float64])
    with pytest.raises(mx.MXNetError, match=r"b is .*float64, but must be .*float32"):
        result.infer_type(a="float32", b="float64")


def test_a_graph_tells_whether_values_decide_a_shape():
    a, b = sym.var("a"), sym.var("b")
    assert not (a + b).has_dynamic_shape_op()
    assert (sym.contrib.boolean_mask(a, b) + 1).has_dynamic_shape_op()

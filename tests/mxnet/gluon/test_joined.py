"""What eager code computes in one call."""

import json

import numpy as np
import pytest

import mxnet as mx
from mxnet import autograd, nd
from mxnet.gluon._joined import cross_entropy

SCORES = np.array([[1, 2, 3], [0, -np.inf, 5], [np.nan, 0, 0], [1e30, 0, -1e30]], "float32")


def separately(scores, labels):
    return nd.mean(-nd.pick(nd.log_softmax(scores, axis=-1), labels, axis=-1, keepdims=True), axis=0, exclude=True)


def results(loss, labels):
    scores = nd.array(SCORES)
    scores.attach_grad()
    with autograd.record():
        value = loss(scores, labels)
        nodes = json.loads(autograd.get_symbol(value).tojson())["nodes"]
        (slope,) = autograd.grad(value, [scores], create_graph=True)
        square = slope * slope
    square.backward()
    return [x.asnumpy() for x in (value, slope, scores.grad)], nodes


@pytest.mark.parametrize("labels, dtype", [([2, 1, 0, 2], "int32"), ([-100, 7, 1.9, 0.5], "float32")])
def test_it_equals_the_separate_calls_to_the_second_derivative_and_as_a_symbol(labels, dtype):
    labels = nd.array(labels, dtype=dtype)
    (ours, nodes), (expected, expected_nodes) = results(cross_entropy, labels), results(separately, labels)
    np.testing.assert_allclose(np.concatenate(ours, None), np.concatenate(expected, None), rtol=1e-6)
    assert nodes == expected_nodes


def test_other_operands_take_the_separate_calls():
    scores, labels, loss = nd.array(SCORES[:1]), nd.array([[2]]), mx.gluon.loss.SoftmaxCrossEntropyLoss()
    assert cross_entropy(scores, labels) is None
    np.testing.assert_allclose(loss(scores, labels).asnumpy(), loss(scores, labels[0]).asnumpy())


def test_a_sure_answer_has_no_negative_zero():
    assert not np.signbit(cross_entropy(nd.array([[100, 0]]), nd.array([0])).asnumpy()).any()


@pytest.mark.parametrize("act_type", ["relu", "softrelu"])
def test_a_dense_layer_equals_its_two_calls_until_its_activation_is_watched_or_replaced(act_type):
    layer, seen = mx.gluon.nn.Dense(2, act_type, in_units=3), []
    layer.initialize()
    joined, nodes = results(lambda x, _: layer(x), None)
    layer.act.register_forward_hook(lambda *_: seen.append(1))
    expected, expected_nodes = results(lambda x, _: layer(x), None)
    np.testing.assert_array_equal(np.concatenate(joined, None), np.concatenate(expected, None))
    assert nodes == expected_nodes and seen == [1]
    layer.act._forward_hooks.clear()
    with pytest.raises(mx.MXNetError, match=r"FullyConnected.*weight must have shape"):
        layer(nd.ones((1, 4)))
    layer.act.forward = lambda x: x * 0 + 7
    assert layer(nd.ones((1, 3))).asnumpy().tolist() == [[7, 7]]

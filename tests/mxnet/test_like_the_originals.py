"""Corners in which programs count on what MXNet accepts, on what it refuses, and on the class of its errors."""

import math

import numpy as onp
import pytest

import mxnet as mx
from mxnet import gluon, nd, np, npx


def x(*shape, dtype="float32"):
    return np.array(onp.random.RandomState(0).uniform(1, 5, shape), dtype=dtype)


@pytest.mark.api("2.0")
def test_positional_arguments_have_the_second_versions_order():
    for kind in (gluon.rnn.LSTMCell, gluon.rnn.GRUCell):
        cell = kind(2, "zeros", "zeros", "ones", "zeros", 3, "relu", "relu")
        cell.initialize()
        assert cell(x(1, 3), cell.begin_state(1))[0].tolist() == [[1.0 * (kind is gluon.rnn.LSTMCell)] * 2]
    assert gluon.rnn.RNNCell(2, "relu")._activation == "relu"
    lars, lamb = mx.optimizer.LARS(1, 0, 1, 0, False, False, 3), mx.optimizer.LAMB(1, 0, 0, 0, None, None, True, 3)
    assert (lars.use_fused_step, lars.aggregate_num, lamb.use_fused_step, lamb.aggregate_num) == (False, 3, True, 3)


def test_from_numpy_gives_the_class_that_is_asked_for():
    values = onp.zeros(2)
    shared = nd.from_numpy(values, array_cls=np.ndarray)
    shared += 1
    assert isinstance(shared, np.ndarray) and values.tolist() == [1, 1]


def test_what_a_step_has_summed_is_not_summed_again():
    weight = gluon.Parameter("weight", shape=(1,))
    weight.initialize("zeros", [mx.cpu(0), mx.cpu(1)])
    trainer = gluon.Trainer([weight], "sgd")
    with mx.autograd.record():
        mx.autograd.backward([each + 1 for each in weight.list_data()])
    trainer.step(1)
    for again in (trainer.allreduce_grads, lambda: trainer.update(1)):
        with pytest.raises(AssertionError, match="no new gradients"):
            again()


def described(array):
    return array.shape, str(array.dtype)


def with_float64(make):
    npx.set_np(dtype=True)
    try:
        return make()
    finally:
        npx.set_np()


ACCEPTED = {
    "size of nothing": lambda: [described(f(1.0, x(2, 3), size=())) for f in (np.random.normal, np.random.gamma)],
    "negative laplace": lambda: described(np.random.laplace(1, -1, size=2)),
    "check_valid": lambda: described(np.random.multivariate_normal(x(2), np.eye(2), check_valid="warn")),
    "axis of a number": lambda: [np.sum(x(), axis=[0]), np.average(x(), 0), np.squeeze(x(), [0])],
    "tensordot of numbers": lambda: np.tensordot(x(), x(), 1),
    "tensorsolve": lambda: [np.linalg.tensorsolve(x(1, 1), x(1, 1, 1)), np.linalg.tensorsolve(x(1, 1), x(1, 1))],
    "norms of a batch": lambda: [np.linalg.norm(x(2, 2, 3), order) for order in (1, "fro")],
    "delete beyond the end": lambda: np.delete(x(3), np.array([1, 7], dtype="int64")),
    "argwhere of a number": lambda: np.argwhere(x()),
    "wrapping": lambda: [np.array([300, -1], dtype="uint8"), np.full(1, 2**64 - 1, "uint64")],
    "rounding": lambda: [round(x(2), 1), math.floor(x(2)), math.ceil(x(2)), math.trunc(x())],
    "whole floats as bits": lambda: [x(3, dtype="int32") & 2.0, np.lcm(x(3, dtype="int32"), 2.0)],
    "booleans less a boolean": lambda: (x(3) > 3) - True,
    "retired keywords": lambda: [np.corrcoef(x(2, 3), bias=True), np.nanpercentile(x(5), [30], interpolation="lower")],
    "python's float": lambda: [np.identity(1, float), np.tri(1, dtype=float), np.array(onp.int32(2))],
    "empty floats": lambda: described(np.empty(1, float)),
    "float64 by default": lambda: with_float64(lambda: np.array(onp.ones(1, "int32"))),
    "f1 of each class": lambda: scored(gluon.metric.F1(class_type="multiclass", average=None)).get()[1].asnumpy(),
    "confusion": lambda: [
        float(getattr(scored(gluon.metric.F1()).metrics, f"{truth}_{side}"))
        for truth in ("true", "false")
        for side in ("positives", "negatives")
    ],
    "native dataset": lambda: gluon.data.ArrayDataset(onp.eye(2, dtype="float32")).__mx_handle__()[1],
    "native batches": lambda: gluon.data.batchify.Stack().__mx_handle__()([onp.ones(2, "float32")] * 2),
    "arguments": lambda: [mx.operator.get_operator_arguments(op).types[:4] for op in ("Activation", "Dropout")],
    "other names": lambda: sorted(mx.operator.get_all_registered_operators_grouped()["Flatten"]),
    "one set of features": lambda: mx.runtime.Features() is mx.runtime.Features(),
}
REFUSED = {
    "any order": (NotImplementedError, lambda: np.sin(x(2), order="mxnet")),
    "order of no array": (NotImplementedError, lambda: np.empty(2, order="A")),
    "fractions in place": (mx.MXNetError, lambda: x(2, dtype="int32").__iadd__(x(2)).asnumpy()),
    "order of eye": (NotImplementedError, lambda: np.eye(2, order="F")),
    "split of a missing axis": (ValueError, lambda: np.dsplit(x(2, 2), 2)),
    "transpose of a vector": (ValueError, lambda: x(2).mT),
    "fractional count": (mx.MXNetError, lambda: np.linspace(0, 1, 2.5)),
    "text as an array": (TypeError, lambda: np.array("a")),
    "format of a vector": (TypeError, lambda: f"{x(2):30}"),
    "matrix of coefficients": (ValueError, lambda: np.polyval(x(2, 2), x(2))),
    "gamma of no scale": (ValueError, lambda: np.random.gamma(1, 0).asnumpy()),
    "metric of a number": (AssertionError, lambda: gluon.metric.create(3)),
    "too few labels": (AssertionError, lambda: gluon.metric.CrossEntropy().update([np.zeros(1)], [x(2, 2)])),
    "broadcast to less": (ValueError, lambda: nd.ones((2, 3)).broadcast_to((4, 3))),
    "too few initializers": (AssertionError, lambda: mx.init.Mixed(["a"], [])),
    "too few fields": (AssertionError, lambda: gluon.data.batchify.Group(len)([(1, 2)])),
    "fractional key": (AssertionError, lambda: mx.kv.create().init(1.5, nd.ones(1))),
}


def scored(metric):
    metric.update([np.array([0, 1, 1, 0, 1])], [np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4], [0.7, 0.3], [0.1, 0.9]])])
    return metric


@pytest.mark.api("2.0")
@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name, original):
    original(ACCEPTED[name]())


@pytest.mark.api("2.0")
@pytest.mark.parametrize("name", REFUSED)
def test_refused(name, original):
    kind, call = REFUSED[name]
    with pytest.raises(kind):
        call()
    original(kind.__name__)  # so that the original runs this too


def test_a_mask_counts_beside_a_number(original):
    mask = nd.array([1, 0]).astype("bool")
    original([1 - mask, mask * 2, mask + 1])


def test_a_range_takes_its_length_from_its_users(original):
    graph = mx.sym.arange(2, None, 3, infer_range=True) + mx.sym.var("data")
    original(graph.bind(mx.cpu(), {"data": nd.zeros(4)}).forward())


def test_out_of_the_first_versions_functions(original):
    npx.set_np()
    for function, shape in ((np.transpose, (3, 2)), (np.diag, 2), (np.diagonal, 2)):
        out = np.zeros(shape)
        function(x(2, 3), out=out)
        original(out)

"""Each head meets its own label, and each input its own data, in whatever order an iterator has them."""

import numpy as np
import pytest

import mxnet as mx

NAMES = ["gender_label", "age_label"]
X = np.tile(np.float32([0, 1]), (4, 1))
LABELS = {"gender_label": np.ones(4), "age_label": np.zeros(4)}


def two_heads():
    data = mx.sym.var("data")
    return mx.sym.Group([mx.sym.SoftmaxOutput(data, name="gender"), mx.sym.SoftmaxOutput(-data, name="age")])


class Rows(mx.io.DataIter):
    default_bucket_key = 1

    def __init__(self, labels, data=None):
        super().__init__(4)
        data = data or {"data": X}
        self.provide_data = [mx.io.DataDesc(name, x.shape) for name, x in data.items()]
        self.provide_label = [mx.io.DataDesc(name, (4,)) for name in labels]
        self.arrays = [list(map(mx.nd.array, arrays)) for arrays in (data.values(), map(LABELS.get, labels))]

    def __iter__(self):
        yield mx.io.DataBatch(*self.arrays, 0, None, 1, self.provide_data, self.provide_label)


def chain():
    first = mx.mod.Module(mx.sym.var("data") * 1, label_names=None)
    return mx.mod.SequentialModule().add(first).add(mx.mod.Module(two_heads(), label_names=NAMES), True, True)


MODULES = {
    "plain": lambda: mx.mod.Module(two_heads(), label_names=NAMES),
    "two contexts": lambda: mx.mod.Module(two_heads(), label_names=NAMES[::-1], context=[mx.cpu(0), mx.cpu(1)]),
    "buckets": lambda: mx.mod.BucketingModule(lambda key: (two_heads(), ["data"], NAMES), 1),
    "chain": chain,
}


@pytest.mark.parametrize("kind", MODULES)
@pytest.mark.parametrize("bound", [NAMES, NAMES[::-1]])
@pytest.mark.parametrize("scored", [NAMES, NAMES[::-1]])
def test_heads_are_scored_against_their_own_labels(kind, bound, scored):
    module, rows = MODULES[kind](), Rows(bound)
    module.bind(rows.provide_data, rows.provide_label)
    module.init_params()
    assert module.score(Rows(scored), "acc") == [("accuracy", 1)]
    by_name = mx.metric.Accuracy(output_names=["gender_output"], label_names=["age_label"])
    assert module.score(Rows(scored), by_name) == [("accuracy", 0)]


def test_a_model_that_is_bound_without_labels():
    assert mx.model.FeedForward(two_heads(), arg_params={}).score(mx.io.NDArrayIter(X, LABELS, 2)) == 1


def test_labels_that_are_named_otherwise_than_their_heads():
    data = mx.sym.var("data")
    heads = [mx.sym.SoftmaxOutput(x, mx.sym.var(name) * 1) for x, name in zip((data, -data), NAMES)]
    module, rows = mx.mod.Module(mx.sym.Group(heads), label_names=NAMES), mx.io.NDArrayIter(X, LABELS, 2)
    module.bind(rows.provide_data, rows.provide_label)
    module.init_params()
    assert module.score(rows, "acc") == [("accuracy", 1)]


def test_fit_and_predict_feed_by_name():
    module = mx.mod.Module(two_heads(), label_names=NAMES)
    module.bind([("data", (2, 2))], [(name, (2,)) for name in NAMES], inputs_need_grad=True)
    module.fit(mx.io.NDArrayIter(X, LABELS, 2), num_epoch=1)  # which sorts the names
    np.testing.assert_allclose(module.get_input_grads()[0].asnumpy()[0], [2 / (1 + np.e), -2 / (1 + np.e)], rtol=1e-5)

    difference = mx.mod.Module(mx.sym.var("a") - mx.sym.var("b"), ["a", "b"], None)
    difference.bind([("a", X.shape), ("b", X.shape)], for_training=False)
    difference.init_params()
    np.testing.assert_array_equal(difference.predict(Rows([], {"b": X, "a": 3 * X})).asnumpy(), 2 * X)

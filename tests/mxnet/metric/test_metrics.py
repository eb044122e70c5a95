import json

import numpy as np
import pytest

import mxnet as mx


def metrics():
    return mx.gluon.metric if mx.npx.is_np_array() else mx.metric


def array(values):
    return (mx.np if mx.npx.is_np_array() else mx.nd).array(values, dtype="float32")


def classes(count):
    return lambda n: (np.random.randint(0, count, n), np.random.dirichlet(np.ones(count), n))


def numbers(*shape):
    return lambda n: np.random.standard_normal((2, n, *shape)) + 100


def flags(*shape):
    return lambda n: (np.random.randint(0, 2, (n, *shape)), np.random.rand(n, *shape))


def sequences(n):
    return np.random.randint(0, 4, (n, 3)), np.random.dirichlet(np.ones(4), (n, 3))


SHARED = [
    ("acc", {}, classes(3)),
    ("acc", {"axis": 2}, sequences),
    ("acc", {}, lambda n: np.random.randint(0, 2, (2, n))),
    ("top_k_acc", {"top_k": 2}, classes(4)),
    *[(name, {}, classes(2)) for name in ("f1", "mcc")],
    *[(name, {}, classes(4)) for name in ("pcc", "ce", "loss")],
    ("ce", {"eps": 0.1}, classes(4)),
    ("perplexity", {"ignore_label": 1}, lambda n: (sequences(n)[0], classes(4)(3 * n)[1])),
    *[(name, {}, numbers(*shape)) for name in ("mae", "mse", "rmse", "pearsonr") for shape in ((), (2,))],
]
CLASSIC = [
    ("f1", {"average": "micro"}, classes(2)),
    ("mcc", {"average": "micro"}, classes(2)),
    ("nll_loss", {}, classes(3)),
    ("mse", {}, lambda n: (np.random.rand(n), np.random.rand(n, 1))),
]
REVISED = [
    *[("f1", {"class_type": "multiclass", "average": average}, classes(3)) for average in ("micro", "macro")],
    ("f1", {"threshold": 0.3}, flags()),
    ("fbeta", {"beta": 2, "threshold": 0.3}, classes(2)),
    ("fbeta", {"beta": 2, "class_type": "multilabel", "average": "macro"}, flags(3)),
    ("binaryaccuracy", {"threshold": 0.3}, flags(2)),
    ("ce", {"from_logits": True, "ignore_label": 0}, classes(3)),
    ("meanpairwisedistance", {"p": 4}, numbers(2, 2)),
    ("meancosinesimilarity", {}, flags(2, 3)),
]
CASES = [
    pytest.param(*row, marks=pytest.mark.api(api), id=f"{api}-{row[0]}-{position}")
    for api, rows in (("1.9", SHARED + CLASSIC), ("2.0", SHARED + REVISED))
    for position, row in enumerate(rows)
]


def feed(metric, make, *sizes):
    labels, preds = zip(*[make(size) for size in sizes])
    metric.update(list(map(array, labels)), list(map(array, preds)))


@pytest.mark.parametrize("name, settings, make", CASES)
def test_scores(name, settings, make, original, ctx):
    metric = metrics().create(name, **settings)
    for sizes in ((7, 5), (9,), (), (8,)):
        feed(metric, make, *sizes) if sizes else metric.reset()
        label, value = metric.get()
        original([label, float(value)], rtol=2e-4)
        assert original.recording or type(value) is float
    if not original.recording:
        config = json.loads(json.dumps(metric.get_config()))
        assert metrics().create(**config).get_config() == config


@pytest.mark.parametrize("name, settings", [("acc", {}), ("f1", {}), ("mcc", {"average": "micro"}), ("pcc", {})])
def test_global_scores_outlive_a_local_reset(name, settings, original):
    metric = mx.metric.create([name], **settings)
    feed(metric, classes(2), 9)
    metric.reset_local()
    feed(metric, classes(2), 9)
    original([metric.get_name_value(), metric.get_global_name_value()])


def test_functions_and_names(original):
    metric = mx.metric.CompositeEvalMetric([lambda label, pred: (pred.sum(), len(label))], output_names=["a", "b"])
    metric.get_metric(0).output_names = ["b"]
    metric.add(mx.metric.Loss(output_names=["a"]))
    metric.update_dict({"y": array([1, 2])}, {"a": array([1, 3]), "b": array([5, 6]), "c": array([0, 0])})
    original([[name, float(value)] for name, value in metric.get_name_value()])
    original([mx.metric.Perplexity(0).ignore_label, mx.metric.CrossEntropy(0.1, "x").name])


def test_pooled_pearson_and_scores_by_class():
    values = np.random.standard_normal((2, 20)) + 1e6
    metric = mx.metric.PearsonCorrelation(average="micro")
    for part in np.split(values, [3], axis=1):
        metric.update(*part)
    assert metric.get()[1] == pytest.approx(np.corrcoef(values)[0, 1])
    metric = mx.gluon.metric.F1(class_type="multiclass", average=None)
    metric.update(array([0, 1, 1]), array(np.eye(3)[[0, 0, 1]]))
    np.testing.assert_allclose([metric.get()[1], metric.metrics.recall], [[2 / 3, 2 / 3, 0], [1, 0.5, 0]])


@pytest.mark.parametrize("name", ["acc", "top_k_acc", "f1", "pcc", "ce", "mae", "pearsonr"])
def test_mismatched_shapes(name):
    with pytest.raises(ValueError, match="does not match"):
        mx.metric.create(name).update(mx.nd.ones(3), mx.nd.ones((2, 2)))

"""Ways in which GluonTS, GluonCV and GluonNLP use MXNet, without the libraries."""

import pickle

import mxnet as mx


def test_metric_module_exposes_ndarray():
    from mxnet.metric import ndarray

    assert ndarray is mx.nd


def test_a_context_is_saved_under_its_original_name():
    assert f"{mx.Context.__module__}.{mx.Context.__qualname__}" == "mxnet.context.Context"
    assert pickle.loads(pickle.dumps(mx.cpu(1))) == mx.cpu(1)

"""Ways in which GluonTS, GluonCV and GluonNLP use MXNet, without the libraries."""

import mxnet as mx


def test_metric_module_exposes_ndarray():
    from mxnet.metric import ndarray

    assert ndarray is mx.nd

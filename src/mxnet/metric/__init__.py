"""Metrics: running scores of predictions against labels. They are also ``mx.gluon.metric``."""

from mxnet import ndarray  # GluonTS imports it from here
from mxnet.metric.base import *
from mxnet.metric.classification import *
from mxnet.metric.regression import *

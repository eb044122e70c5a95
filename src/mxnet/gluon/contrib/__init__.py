"""Parts of Gluon that MXNet kept apart from its main interface."""

from mxnet.gluon.contrib import cnn, data, estimator, nn, rnn

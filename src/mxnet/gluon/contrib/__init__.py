"""Parts of Gluon that MXNet kept apart from its main interface."""

from mxnet.gluon.contrib import data
from mxnet.gluon.contrib import cnn
from mxnet.gluon.contrib import nn
from mxnet.gluon.contrib import estimator
from mxnet.gluon.contrib import rnn

"""A training loop that handlers extend: for stopping, validation, logging and checkpoints."""

from mxnet.gluon.contrib.estimator import batch_processor, estimator, event_handler, utils
from mxnet.gluon.contrib.estimator.batch_processor import BatchProcessor
from mxnet.gluon.contrib.estimator.estimator import Estimator
from mxnet.gluon.contrib.estimator.event_handler import *

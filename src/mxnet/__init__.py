"""Apache MXNet's names over the mixtape engine."""

import mixtape.ops as _registered  # first, as the namespaces below are filled from the registry

# isort: split
from mixtape.core.mode import start_with_numpy as _start_with_numpy
from mxnet import _dialect
from mxnet import attribute
from mxnet import autograd
from mxnet import base
from mxnet import context
from mxnet import contrib
from mxnet import device
from mxnet import executor
from mxnet import gluon
from mxnet import initializer
from mxnet import initializer as init
from mxnet import registry
from mxnet import image
from mxnet import image as img
from mxnet import io
from mxnet import name
from mxnet import ndarray
from mxnet import ndarray as nd
from mxnet import numpy
from mxnet import numpy as np
from mxnet import numpy_extension
from mxnet import numpy_extension as npx
from mxnet import random
from mxnet import random as rnd
from mxnet import recordio
from mxnet import operator
from mxnet import symbol
from mxnet import symbol as sym
from mxnet import lr_scheduler
from mxnet import optimizer
from mxnet import kvstore
from mxnet import kvstore as kv
from mxnet import metric
from mxnet import amp
from mxnet import model
from mxnet import onnx
from mxnet import callback
from mxnet import executor_manager
from mxnet import module
from mxnet import module as mod
from mxnet import monitor
from mxnet import monitor as mon
from mxnet import rnn
from mxnet import visualization
from mxnet import visualization as viz
from mxnet import profiler
from mxnet import cuda, dlpack, engine, error, libinfo, library, log, misc, notebook, rtc, runtime
from mxnet import util
from mxnet import test_utils
from mxnet import _mirrors
from mxnet._compat import gluoncv as _gluoncv, pickles as _pickles
from mxnet.attribute import AttrScope
from mxnet.base import MXNetError
from mxnet.context import *
from mxnet.util import is_np_array, is_np_shape, np_array, np_shape, set_np_shape, use_np, use_np_array, use_np_shape
from mxnet.util import is_np_default_dtype, np_default_dtype, use_np_default_dtype

__version__ = _dialect.dialect.version
_start_with_numpy(_dialect.dialect.numpy_at_import)

"""Training and prediction with symbols. This package is also ``mx.mod``."""

from mxnet.module.base_module import BaseModule
from mxnet.module.bucketing_module import BucketingModule
from mxnet.module.module import Module
from mxnet.module.python_module import PythonLossModule, PythonModule
from mxnet.module.sequential_module import SequentialModule

"""Neural networks as Python objects, which ``hybridize`` turns into graphs."""

from mxnet.gluon import block
from mxnet.gluon import loss
from mxnet.gluon import nn
from mxnet.gluon import model_zoo
from mxnet.gluon import data
from mxnet.gluon import parameter
from mxnet.gluon import rnn
from mxnet.gluon import utils
from mxnet.gluon.block import Block, HybridBlock, SymbolBlock
from mxnet.gluon.parameter import Constant, DeferredInitializationError, Parameter, ParameterDict, tensor_types
from mxnet.gluon import metric
from mxnet.gluon import trainer
from mxnet.gluon.trainer import Trainer
from mxnet.gluon import contrib

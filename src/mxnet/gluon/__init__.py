"""Neural networks as Python objects, which ``hybridize`` turns into graphs."""

from mxnet.gluon import block, contrib, data, loss, metric, model_zoo, nn, parameter, probability, rnn, trainer, utils
from mxnet.gluon.block import Block, HybridBlock, SymbolBlock
from mxnet.gluon.parameter import Constant, DeferredInitializationError, Parameter, ParameterDict, tensor_types
from mxnet.gluon.trainer import Trainer

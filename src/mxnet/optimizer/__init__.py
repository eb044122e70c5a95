"""Optimizers: rules that turn gradients into changes of the weights."""

from mxnet.ndarray import abs as NDabs
from mxnet.optimizer.adabelief import AdaBelief
from mxnet.optimizer.adadelta import AdaDelta
from mxnet.optimizer.adagrad import AdaGrad
from mxnet.optimizer.adam import Adam
from mxnet.optimizer.adamax import Adamax
from mxnet.optimizer.adamW import AdamW
from mxnet.optimizer.contrib import GroupAdaGrad
from mxnet.optimizer.dcasgd import DCASGD
from mxnet.optimizer.descent import LBSGD, Test, ccSGD
from mxnet.optimizer.ftml import FTML
from mxnet.optimizer.ftrl import Ftrl
from mxnet.optimizer.lamb import LAMB
from mxnet.optimizer.lans import LANS
from mxnet.optimizer.lars import LARS
from mxnet.optimizer.nadam import Nadam
from mxnet.optimizer.nag import NAG
from mxnet.optimizer.optimizer import Optimizer, create, register
from mxnet.optimizer.rmsprop import RMSProp
from mxnet.optimizer.sgd import SGD
from mxnet.optimizer.sgld import SGLD
from mxnet.optimizer.signum import Signum
from mxnet.optimizer.updater import Updater, get_updater

__all__ = [kind.__name__ for kind in Optimizer.opt_registry.values()]
__all__ += ["NDabs", "Optimizer", "Updater", "create", "get_updater", "register"]

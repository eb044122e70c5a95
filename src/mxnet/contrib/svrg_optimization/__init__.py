"""Stochastic variance-reduced gradients (Johnson and Zhang, 2013)."""

from mxnet import _help
from mxnet.contrib.svrg_optimization import svrg_module

_help.complete("contrib.svrg_optimization.svrg_module")

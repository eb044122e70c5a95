"""Invertible functions of random variables, and the ones that map the real line onto a constraint."""

from mxnet.gluon.probability.transformation.domain_map import *
from mxnet.gluon.probability.transformation.transformation import *

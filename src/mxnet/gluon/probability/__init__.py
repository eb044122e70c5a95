"""Probability distributions, their transformations and divergences, and blocks that collect losses."""

from mxnet.gluon.probability import block, distributions, transformation
from mxnet.gluon.probability.block import *
from mxnet.gluon.probability.distributions import *
from mxnet.gluon.probability.transformation import biject_to, domain_map, transform_to
from mxnet.gluon.probability.transformation.transformation import *

"""Blocks that collect losses beside their outputs."""

from mxnet.gluon.probability.block.stochastic_block import *

"""Graphs, and every operator on them."""

from mxnet._calls import namespaces as _namespaces
from mxnet.symbol import _internal, contrib, image, linalg, op, random, sparse, symbol
from mxnet.symbol.creation import full, ones, zeros
from mxnet.symbol.symbol import *

_namespaces.fill(globals(), "", _namespaces.TOP_LEVEL)

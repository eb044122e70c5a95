"""Blocks: the layers and models of Gluon."""

from mxnet.gluon.block.base import Block, BlockOptions
from mxnet.gluon.block.hybrid import HybridBlock
from mxnet.gluon.block.imported import SymbolBlock, _flatten, _regroup
from mxnet.gluon.parameter import DeferredInitializationError, Parameter, ParameterDict, Shared

__all__ = ["Block", "HybridBlock", "SymbolBlock"]

"""The weights of blocks."""

from mxnet.gluon.parameter.collection import ParameterDict, Shared
from mxnet.gluon.parameter.single import Constant, DeferredInitializationError, Parameter
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

__all__ = ["Constant", "DeferredInitializationError", "Parameter", "ParameterDict", "tensor_types"]

tensor_types = (Symbol, NDArray)

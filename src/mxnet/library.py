"""MXNet's C++ plug-ins, which cannot be loaded here."""

from mxnet._compat.refusals import refused

load = refused("library.load", "plug-ins are built against MXNet's C API; write a CustomOp instead")

"""Functions of ``mx.nd.contrib`` and ``mx.sym.contrib`` that are more than one operator."""

from mxnet._api.control_flow import cond, foreach, while_loop

__all__ = ["cond", "foreach", "while_loop"]

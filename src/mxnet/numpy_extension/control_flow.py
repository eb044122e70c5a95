"""Loops and branches that stay loops and branches in a graph."""

from mxnet._calls.control_flow import cond, foreach, while_loop

__all__ = ["cond", "foreach", "while_loop"]

"""Completes the public docstrings with what their arguments mean, from tables in which each family says it once."""

from mxnet._help.completing import complete, complete_all

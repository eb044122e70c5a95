"""Blocks as PyTorch modules, and the reverse. Users find both functions in ``mixtape``."""

from mxnet._pytorch.as_block import from_torch
from mxnet._pytorch.as_module import to_torch

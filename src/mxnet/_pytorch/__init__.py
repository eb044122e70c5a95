"""Blocks as PyTorch modules, and the reverse. Users find these through ``mixtape``."""

from mxnet._pytorch.as_block import from_torch

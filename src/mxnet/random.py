"""Seeding, and the functions of ``mx.nd.random``."""

import numbers

import torch as _torch

from mixtape.core import gpus as _gpus
from mixtape.core.context import Context
from mxnet.ndarray.random import *  # noqa: F403


def seed(seed_state: int, ctx: Context | str = "all", *, device: Context | str | None = None) -> None:
    """Seed the generator of one context, or of all. Each GPU gets a sequence of its own, unless it is named.

    Example:
        >>> mx.random.seed(7)
        >>> first = mx.nd.random.uniform(shape=3)
        >>> mx.random.seed(7)
        >>> (mx.nd.random.uniform(shape=3) == first).asnumpy().tolist()
        [1.0, 1.0, 1.0]
    """
    if not isinstance(seed_state, numbers.Integral):
        raise ValueError(f"seed_state must be an integer, not {seed_state!r}")
    state, where = int(seed_state) % 2**63, device or ctx
    if where == "all":
        _torch.default_generator.manual_seed(state)
        for index in range(_gpus.num_gpus()):
            _gpus.seed(index, state + (index << 32))
    elif (context := Context.parse(where)).device_type == "gpu":
        _gpus.seed(context.torch_device.index, state)
    else:
        _torch.default_generator.manual_seed(state)

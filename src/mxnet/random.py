"""Seeding, and the functions of ``mx.nd.random``."""

import numbers

import torch as _torch

from mixtape.core.context import Context
from mxnet.ndarray.random import *  # noqa: F403


def seed(seed_state: int, ctx: Context | str = "all", *, device: Context | str | None = None) -> None:
    """Seed the generator of one context, or of all. Each GPU gets a sequence of its own, unless it is named."""
    if not isinstance(seed_state, numbers.Integral):
        raise ValueError(f"seed_state must be an integer, not {seed_state!r}")
    state, where = int(seed_state) % 2**63, device or ctx
    if where == "all":
        _torch.default_generator.manual_seed(state)
        gpus = {index: state + (index << 32) for index in range(_torch.cuda.device_count())}
    elif (context := Context.parse(where)).device_type == "gpu":
        gpus = {context.torch_device.index: state}
    else:
        _torch.default_generator.manual_seed(state)
        gpus = {}
    # Put off until CUDA starts, so that the process can still fork.
    if gpus:
        _torch.cuda._lazy_call(lambda: [_torch.cuda.default_generators[i].manual_seed(gpus[i]) for i in gpus])

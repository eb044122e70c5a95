"""Giving the copies of a weight the same noise, so that an update that draws random numbers keeps them alike."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch

from mixtape.core import gpus
from mixtape.system import distributed


def common_seed(over_workers: bool) -> int:
    """Draw a seed. ``over_workers``, all must ask, and get worker 0's."""
    seed = int(torch.randint(2**62, ()))
    return distributed.firsts_number("seeding an update", seed) if over_workers else seed


@contextmanager
def seeded(seed: int | None, devices: Iterable[torch.device]) -> Iterator[None]:
    """Draw from ``seed``, if there is one, and then go on where the generators were."""
    if seed is None:
        yield
        return
    places = sorted({device for device in devices if device.type != "cpu"}, key=str)
    with gpus.same_random_states(places):
        torch.default_generator.manual_seed(seed)
        for position, device in enumerate(places):
            gpus.seed(device.index, seed + position + 1)
        yield

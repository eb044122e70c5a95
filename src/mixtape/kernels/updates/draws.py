"""Giving the copies of a weight the same noise, so that an update that draws random numbers keeps them alike."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import torch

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
    gpus = sorted({device.index for device in devices if device.type == "cuda"})
    with torch.random.fork_rng(gpus):
        torch.default_generator.manual_seed(seed)
        for position, index in enumerate(gpus):
            torch.cuda.default_generators[index].manual_seed(seed + position + 1)
        yield

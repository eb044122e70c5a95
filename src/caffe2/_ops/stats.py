"""Timers, and the named totals that a process keeps about its work."""

import threading
import time
from collections import Counter
from dataclasses import KW_ONLY, dataclass
from math import isnan

import numpy as np
import torch
from torch import Tensor

from caffe2._base import protos, tensors
from caffe2._ops.registry import Given, Run, Site, define

_LIMIT = 2**63


class Registry:
    """Integers by name, to which any thread may add."""

    def __init__(self) -> None:
        self._totals, self._lock = Counter[str](), threading.Lock()

    def add(self, prefix: str, **amounts: int) -> None:
        """Add to ``prefix/name`` for each name."""
        with self._lock:
            self._totals.update({f"{prefix}/{name}".strip("/"): amount for name, amount in amounts.items()})

    def export(self, reset: bool = False) -> dict[str, int]:
        """Copy the totals out, and with ``reset`` start them again at zero."""
        with self._lock:
            totals = {name: (total + _LIMIT) % (2 * _LIMIT) - _LIMIT for name, total in self._totals.items()}
            self._totals = Counter(dict.fromkeys(totals, 0) if reset else totals)
        return totals


REGISTRY = Registry()
define("StatRegistryCreate", grad="", stateful=True)(lambda: Registry())
define("WallClockTime", grad="", stateful=True)(lambda: torch.tensor(time.time_ns()))


@define("StatRegistryExport", outputs=(3, 3), grad="", stateful=True)
def _export(registry: Registry = REGISTRY, *, reset: bool = True) -> list[object]:
    """Give the names, the totals and the time in nanoseconds; by default, of the process's own registry."""
    totals = registry.export(reset)
    values = torch.tensor(list(totals.values()), dtype=torch.int64)
    return [tensors.strings(list(totals)), values, torch.full_like(values, time.time_ns())]


@define("StatRegistryUpdate", outputs=(0, 0), grad="", stateful=True)
def _update(names: np.ndarray, amounts: Tensor, registry: Registry = REGISTRY) -> None:
    """Add amounts to totals."""
    for name, amount in zip(names.flat, amounts.flatten().tolist(), strict=True):
        registry.add(protos.text(name), **{"": amount})


@dataclass
class _Timer:
    name: str
    start: int = 0

    def elapsed(self) -> int:
        return time.monotonic_ns() - self.start

    def end(self) -> int:
        REGISTRY.add(f"{self.name}/time_ns", sum=(elapsed := self.elapsed()), count=1)
        return elapsed


@define("TimerBegin", binds=True, inputs=(0, 0), grad="")
def _begin(site: Site, *, counter_name: str = "") -> Run:
    """Start a timer. Its times add up under ``counter_name``, or else the name of its blob."""
    blob = site.outputs[0]
    return lambda: setattr(blob, "value", _Timer(counter_name or blob.name, time.monotonic_ns()))


define("TimerGet", grad="", stateful=True)(lambda timer: torch.tensor(timer.elapsed()))
define("TimerGetAndEnd", grad="", stateful=True)(lambda timer: torch.tensor([timer.end()]))
define("TimerEnd", outputs=(0, 0), grad="", stateful=True)(lambda timer: [timer.end()])


@dataclass
class _Reading:
    """A blob's number as an integer, after multiplying by ``magnitude_expand``. With ``bound``, it saturates."""

    _: KW_ONLY
    stat_name: str = ""
    magnitude_expand: int = 1
    bound: bool = False
    default_value: float | None = None  # for an empty blob

    def of(self, x: Tensor) -> int:
        if not x.numel() and self.default_value is None:
            raise ValueError("the input is empty, and there is no default_value")
        value = (x.flatten()[0].item() if x.numel() else self.default_value or 0) * self.magnitude_expand
        if not (self.bound or abs(value) < _LIMIT):
            raise ValueError(f"{value} does not fit in 64 bits; pass bound=1")
        return 0 if isnan(value) else int(min(max(value, -_LIMIT), _LIMIT - 1))


def _define_put(kind: str) -> None:
    @define(f"{kind}Put", binds=True, inputs=(1, 1), outputs=(0, 0), shared=_Reading, grad="")
    def put(site: Site, *, reading: Given[_Reading]) -> Run:
        name, firsts = f"{reading.stat_name or site.inputs[0].name}/stat_value", list[int]()

        def run() -> None:
            value = reading.of(site.inputs[0].numbers())
            REGISTRY.add(name, **({"": value} if kind == "Increment" else {"sum": value, "count": 1}))
            if kind == "StdDev":  # about the first value, so that the squares stay small
                firsts[:] = firsts or [value]
                REGISTRY.add(name, sumoffset=value - firsts[0], sumsqoffset=(value - firsts[0]) ** 2)

        return run


for _kind in ("Average", "Increment", "StdDev"):
    _define_put(_kind)

"""Operators that check, show or free values."""

import itertools
import sys
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from caffe2._base.tensors import to_array
from caffe2._ops.registry import MANY, Run, Site, define
from mixtape.formats import files


@define("Free", binds=True, inputs=(1, MANY), outputs=(1, MANY), grad="")
def _free(site: Site) -> Run:
    def run() -> None:
        for blob in site.outputs:
            blob.value = None

    return run


@define("Assert", outputs=(0, 0))
def _assert(x: Tensor, *, error_msg: str = "") -> None:
    if not x.all():
        raise RuntimeError(f"Assert failed for element {int((x == 0).flatten().nonzero()[0])}. {error_msg}".strip())


@define("Fail", outputs=(0, 0))
def _fail() -> None:
    raise RuntimeError("this operator always fails")


@define("EnforceFinite", outputs=(0, 0))
def _enforce_finite(x: Tensor) -> None:
    if not x.isfinite().all():
        raise ValueError("the input holds NaN or infinity")


@define("NanCheck", grad="NanCheck G0 > D0")
def _nan_check(x: Tensor, *context: Tensor) -> Tensor:
    _enforce_finite(x)
    return x


def _line_writer(site: Site, suffix: str, to_file: bool) -> Callable[[str], None]:
    if not to_file:
        return lambda line: print(line, file=sys.stderr)
    path = Path(site.workspace.root_folder, site.inputs[0].name.replace("/", "_") + suffix)
    files.write(path, b"")

    def append(line: str) -> None:
        with path.open("a", encoding="utf-8") as file:
            print(line, file=file)

    return append


@define("Print", binds=True, inputs=(1, 1), outputs=(0, 0))
def _print(site: Site, *, to_file: bool = False, limit: int = 0, every_n: int = 1) -> Run:
    blob, write, turns = site.inputs[0], _line_writer(site, ".log", to_file), itertools.cycle(range(max(every_n, 1)))

    def run() -> None:
        if next(turns):
            return
        if not blob.is_tensor():
            return write(f"{blob.name}: {blob.fetch()!r}")
        array = to_array(blob.value)
        values = ",".join(map(str, array.ravel()[: limit or 1000]))
        write(f"Tensor {blob.name} of type {array.dtype}. Dims: {array.shape}: {values}")

    return run


@define("Summarize", binds=True, inputs=(1, 1), outputs=(0, 1))
def _summarize(site: Site, *, to_file: bool = False) -> Run:
    write = _line_writer(site, ".summary", to_file)

    def run() -> None:
        x = site.inputs[0].numbers()
        summary = torch.stack([x.min(), x.max(), x.mean(), x.std(correction=int(x.numel() > 1))])
        if to_file:
            write(" ".join(f"{value:g}" for value in summary.tolist()))
        for blob in site.outputs:
            blob.value = summary

    return run


@define("GetGPUMemoryUsage", stateful=True)
def memory_usage() -> Tensor:
    """The bytes that tensors take on each GPU: now in the first row, and at most in the second."""
    gpus = range(torch.cuda.device_count())
    counters = torch.cuda.memory_allocated, torch.cuda.max_memory_allocated
    return torch.tensor([[count(gpu) for gpu in gpus] or [0] for count in counters])

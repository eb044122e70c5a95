"""Operators that run nets, and those that check or show values."""

import itertools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from caffe2._ops.common import truth
from caffe2._ops.registry import MANY, Site, Unparsed, define
from caffe2._runtime.tensors import to_array
from caffe2.proto import caffe2_pb2
from mixtape.attributes import Shape
from mixtape.errors import MXValueError
from mixtape.formats import files

Run = Callable[[], Any]


def _subnet(site: Site, proto: Any, workspace: Any = None) -> Run:
    from caffe2._runtime.executors import create_net  # which imports the operators

    if proto is None:
        return lambda: None
    if not isinstance(proto, caffe2_pb2.NetDef):
        raise MXValueError(f"{site.label}: its nets must be given as NetDefs, not as {type(proto).__name__}")
    net = caffe2_pb2.NetDef(device_option=site.option)
    net.MergeFrom(proto)
    return create_net(net, workspace or site.workspace).run


@define("If", binds=True, inputs=(1, MANY), outputs=(0, MANY))
def _if(site: Site, *, then_net: Unparsed, else_net: Unparsed = None) -> Run:
    condition, then, otherwise = site.inputs[0], _subnet(site, then_net), _subnet(site, else_net)
    return lambda: then() if truth(condition.value, condition.name) else otherwise()


@define("While", binds=True, inputs=(1, MANY), outputs=(0, MANY))
def _while(site: Site, *, loop_net: Unparsed, cond_net: Unparsed = None) -> Run:
    condition, check, body = site.inputs[0], _subnet(site, cond_net), _subnet(site, loop_net)

    def run() -> None:
        check()
        while truth(condition.value, condition.name):
            body()
            check()

    return run


@define("Do", binds=True, inputs=(1, MANY), outputs=(1, MANY))
def _do(
    site: Site,
    *,
    net: Unparsed,
    inner_blobs: tuple[str, ...] = (),
    outer_blobs_idx: Shape = (),
    reuse_workspace: bool = False,
    copy_external_blobs: bool = False,
) -> Run:
    """Run a net that sees only the blobs bound to its names. The last input and output is a scope's blob."""
    outer = list(dict.fromkeys([*site.inputs[:-1], *site.outputs[:-1]]))
    if len(inner_blobs) != len(outer_blobs_idx) or not all(0 <= index < len(outer) for index in outer_blobs_idx):
        raise MXValueError(f"{site.label}: outer_blobs_idx must give each of inner_blobs one of {len(outer)} blobs")
    if reuse_workspace or copy_external_blobs:
        raise MXValueError(f"{site.label}: reuse_workspace and copy_external_blobs, for gradients, are not supported")
    inner = type(site.workspace)(root_folder=site.workspace.root_folder)
    for name, index in zip(inner_blobs, outer_blobs_idx):
        inner.share(name, outer[index])
    return _subnet(site, net, inner)


class Scope:
    """Stands in the blob through which Caffe2 passed a Do operator's workspaces."""


define("CreateScope", grad="")(lambda: Scope())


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


def _line_writer(site: Site, suffix: str, to_file: bool) -> Callable[[str], Any]:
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
        x = site.inputs[0].to_torch()
        summary = torch.stack([x.min(), x.max(), x.mean(), x.std(correction=int(x.numel() > 1))])
        if to_file:
            write(" ".join(f"{value:g}" for value in summary.tolist()))
        for blob in site.outputs:
            blob.value = summary

    return run

"""Operators that concern the workspace or the order of a net, and compute nothing."""

import torch

from caffe2._base import protos, tensors
from caffe2._ops.gradients import pass_through
from caffe2._ops.registry import MANY, Run, Site, define


@define("GetAllBlobNames", binds=True, inputs=(0, 0), grad="")
def _blob_names(site: Site, *, include_shared: bool = True) -> Run:
    """List the workspace's blobs, and with ``include_shared`` those of its parents."""
    workspace, blob = site.workspace, site.outputs[0]
    return lambda: setattr(blob, "value", tensors.strings(workspace.names() if include_shared else [*workspace.blobs]))


@define("FeedBlob", grad="", stateful=True)
def _feed(*, value: str) -> bytes:
    """Store a string, as ``workspace.FeedBlob`` does."""
    return protos.raw(value)


@define("AsyncNetBarrier", "DataCouple", binds=True, inputs=(1, MANY), outputs=(1, MANY), grad=pass_through)
def _barrier(site: Site, *, cross_device: bool = False) -> Run:
    """Make the later uses of its outputs, which are its first inputs, wait for all its inputs."""
    if list(site.outputs) != list(site.inputs[: len(site.outputs)]):
        raise ValueError(f"{site.label}: it works in place")
    return lambda: None


@define("UnsafeCoalesce", binds=True, inputs=(1, MANY), outputs=(2, MANY))
def _coalesce(site: Site) -> Run:
    """Move the inputs into one buffer of bytes, the last output, of which the other outputs are parts."""

    def run() -> None:
        values = [blob.numbers() for blob in site.inputs]
        sizes = [-(-x.nbytes // 64) * 64 for x in values]
        whole = site.outputs[-1].value = torch.zeros(sum(sizes), dtype=torch.uint8, device=site.device)
        for blob, x, part in zip(site.outputs[:-1], values, whole.split(sizes), strict=True):
            blob.value = part[: x.nbytes].view(x.dtype).reshape(x.shape).copy_(x)

    return run


@define("ThrowException", "ThrowChildThreadException", "LogFatal", outputs=(0, 0), grad="", stateful=True)
def _throw(*, message: str = "this operator always fails") -> None:
    """Raise an error with this ``message``."""
    raise RuntimeError(message)

"""Shapes and types, found by running the kernels on stand-ins in a workspace of their own."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import torch

from caffe2._ops import DEFINITIONS
from caffe2._runtime.operators import bind
from caffe2._runtime.tensors import code_of
from caffe2._runtime.workspace import Workspace
from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError, warn

_SHAPED_BY_VALUES = {"BooleanMask", "Unique", "LengthsToSegmentIds"}
_SHAPED_BY_VALUES |= {f"{order}Segment{kind}" for order in ("Sorted", "Unsorted") for kind in ("Sum", "Mean")}


def infer(nets: Iterable[caffe2_pb2.NetDef], values: Mapping[str, Any]) -> tuple[dict[str, list[int]], dict[str, int]]:
    """Describe every blob that follows from ``values``, which may be written to.

    What depends on an operator with effects of its own, such as Python or Load, stays unknown and is left out.
    """
    scratch = Workspace()
    for name, value in values.items():
        scratch.create_blob(name).value = value
    with torch.random.fork_rng(devices=[]):
        for net in nets:
            for original in net.op:
                op = caffe2_pb2.OperatorDef()
                op.CopyFrom(original)
                op.ClearField("device_option")
                _infer_operator(op, scratch)
    found = {name: blob.value for name, blob in scratch.blobs.items() if blob.is_tensor()}
    return {name: list(x.shape) for name, x in found.items()}, {name: code_of(x) for name, x in found.items()}


def _infer_operator(op: caffe2_pb2.OperatorDef, scratch: Workspace) -> None:
    definition = DEFINITIONS.get(op.type)
    runs = op.output and op.type not in _SHAPED_BY_VALUES and all(scratch.has_blob(name) for name in op.input)
    if definition and runs and (not definition.binds or op.type in ("Alias", "Iter")):
        if definition.stand_ins:
            with suppress(RuntimeError, IndexError):  # the kernel then reports what is wrong
                definition.stand_ins(*[scratch.blob(name).value for name in op.input])
        try:
            return bind(op, scratch)()
        except MXNetError as error:
            warn(f"cannot infer the shapes of {error}")
    for name in op.output:
        scratch.remove_blob(name)

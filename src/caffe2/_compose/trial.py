"""Running operators on given arrays in a workspace of their own, for the checkers."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import workspace

Option: TypeAlias = DeviceOption | None
Options = Mapping[str, DeviceOption] | None  # by the blobs' names


def on_device(op: OperatorDef, option: DeviceOption) -> OperatorDef:
    """Copy an operator to a device. It keeps its seed."""
    placed = copy.deepcopy(op)
    placed.device_option.ClearField("device_type")
    placed.device_option.MergeFrom(option)
    return placed


@contextmanager
def scratch_workspace(name: str | bytes = "temp_ws") -> Iterator[None]:
    """Switch to a named workspace for a block, and empty it afterwards."""
    with workspace.WorkspaceGuard(name):
        try:
            yield
        finally:
            workspace.ResetWorkspace()


def feed(names: Iterable[object], values: Sequence[object], option: Option, options: Options = None) -> None:
    """Feed each value, on its own device in ``options`` or else on ``option``."""
    names = list(names)
    if len(names) > len(values):
        raise ValueError(f"{len(names)} inputs must be fed, but there are {len(values)} values")
    for name, value in zip(map(str, names), values):
        workspace.FeedBlob(name, value, (options or {}).get(name, option))


def run(op: OperatorDef, inputs: Sequence[object], option: Option, options: Options = None) -> None:
    """Feed an operator's inputs, and run it on a device."""
    feed(op.input, inputs, option, options)
    workspace.RunOperatorOnce(on_device(op, option))


def inference_mismatch(op: OperatorDef, inputs: Sequence[object]) -> str | None:
    """Say which output, in the current workspace, differs from what shape inference finds, if any does."""
    with scratch_workspace("inference_check"):
        feed(op.input, inputs, None)
        shapes, _ = workspace.InferShapesAndTypes([NetDef(op=[op])])
    for name in op.output:
        if shapes.get(name) != list(getattr(workspace.FetchBlob(name), "shape", ())):
            return f"the shape inferred for {name!r} is {shapes.get(name)}"
    return None

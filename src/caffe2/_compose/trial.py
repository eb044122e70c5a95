"""Running operators on given arrays in a workspace of their own, for the checkers."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from caffe2._runtime.operators import bind
from caffe2._runtime.workspace import Workspace
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import workspace

Option: TypeAlias = DeviceOption | None
Options = Mapping[str, DeviceOption] | None  # by the blobs' names


def on_device(op: OperatorDef, option: Option) -> OperatorDef:
    """Copy an operator to a device, if one is given. It keeps its seed."""
    placed = copy.deepcopy(op)
    if option is not None:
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


def varying(
    op: OperatorDef, inputs: Sequence[object], name: str, option: Option, options: Options
) -> Callable[[object], None]:
    """Return a function that does as ``run``, with another value for the input ``name``, and repeats little."""
    op, given = on_device(op, option), dict(zip(op.input, inputs))
    feed(op.input, inputs, option, options)
    bound, overwritten = bind(op, Workspace.current), [blob for blob in given if blob in op.output and blob != name]
    remembers = bound.operation.has_effects or bound.operation.trait("random")

    def run_with(value: object) -> None:
        feed([*overwritten, name], [*map(given.get, overwritten), value], option, options)
        (bind(op, Workspace.current) if remembers else bound).run()

    return run_with


def assert_close(found: object, wanted: object, rtol: float, atol: float, message: str) -> None:
    """Compare numbers to within the tolerances, and strings exactly."""
    if np.asarray(found).dtype.kind in "OS":
        np.testing.assert_array_equal(found, wanted, err_msg=message)
    else:
        np.testing.assert_allclose(np.asarray(found), np.asarray(wanted), rtol, atol, err_msg=message)


def inference_mismatch(op: OperatorDef, inputs: Sequence[object]) -> str | None:
    """Say which output, in the current workspace, differs from what shape inference finds, if any does."""
    with scratch_workspace("inference_check"):
        feed(op.input, inputs, None)
        shapes, _ = workspace.InferShapesAndTypes([NetDef(op=[op])])
    for name in op.output:
        if shapes.get(name) != list(getattr(workspace.FetchBlob(name), "shape", ())):
            return f"the shape inferred for {name!r} is {shapes.get(name)}"
    return None

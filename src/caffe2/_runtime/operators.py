"""Binding an operator to its blobs, once, so that running it is one call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from caffe2._ops import find
from caffe2._ops.registry import Definition, Site
from caffe2._runtime import protos
from caffe2._runtime.blob import Blob
from caffe2.proto import caffe2_pb2
from mixtape.core.dtypes import NAMES
from mixtape.core.errors import MXNetError, error_like

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace


def bind(
    op: caffe2_pb2.OperatorDef, workspace: Workspace, default: caffe2_pb2.DeviceOption | None = None
) -> Callable[[], None]:
    """Check an operator, parse its arguments, create its outputs, and return the function that runs it."""
    definition = find(op.type)
    label = f"{op.type}({', '.join(op.input)}) -> ({', '.join(op.output)})"
    option = caffe2_pb2.DeviceOption()
    for source in (default, op.device_option):
        if source is not None:
            option.MergeFrom(source)
    try:
        definition.check_blobs(op.input, op.output)
        for name in op.input:
            if workspace.find(name) is None:
                raise MXNetError(f"Encountered a non-existing input blob: {name}")
        device = protos.device_of(option)
        seeded = definition.takes("generator") and option.HasField("random_seed")
        generator = torch.Generator(device).manual_seed(option.random_seed) if seeded else None
        in_place = bool(op.input and op.output) and op.input[0] == op.output[0]
        supplied = {"device": device, "outputs": len(op.output), "generator": generator, "in_place": in_place}
        attrs = definition.parse(protos.arguments(op), supplied, inherited=op.is_gradient_op)
    except (MXNetError, ValueError, TypeError) as error:
        raise error_like(error, f"{label}: {str(error).removeprefix(f'{op.type}: ')}") from None
    inputs = [workspace.blob(name) for name in op.input]
    outputs = [workspace.create_blob(name) for name in op.output]
    if definition.binds:
        action = definition.kernel(Site(label, inputs, outputs, workspace, device, option), **attrs)
        return action if definition.names_itself else _labelled(label, action)
    return _runner(definition, attrs, label, inputs, outputs, None if device is protos.CPU else device)


def _labelled(label: str, action: Callable[[], Any]) -> Callable[[], None]:
    def run() -> None:
        try:
            action()
        except MXNetError:
            raise
        except Exception as error:
            raise error_like(error, f"{label}: {error}") from error

    return run


def _runner(
    definition: Definition,
    attrs: dict[str, Any],
    label: str,
    inputs: Sequence[Blob],
    outputs: Sequence[Blob],
    gpu: torch.device | None,
) -> Callable[[], None]:
    kernel = definition.kernel

    def run() -> None:
        values = [blob.value for blob in inputs]
        try:
            owners = {}
            for position, value in enumerate(values):
                if type(value) is Tensor:
                    if gpu:
                        value = values[position] = value.to(gpu)
                    owners[value.untyped_storage().data_ptr()] = inputs[position]
                elif value is None:
                    raise ValueError(f"input {inputs[position].name!r} has no value yet")
            results = kernel(*values, **attrs)
        except Exception as error:
            given = ", ".join(map(_describe, values))
            raise error_like(error, f"{label}: {error}" + (f" (inputs: {given})" if given else "")) from error
        if results is None:
            return
        for blob, result in zip(outputs, results if isinstance(results, tuple | list) else (results,)):
            # Blobs are written in place, so a kernel's view of one blob must not end up in another.
            if type(result) is Tensor and owners.setdefault(result.untyped_storage().data_ptr(), blob) is not blob:
                result = result.clone()
            blob.value = result

    return run


def _describe(value: Any) -> str:
    if isinstance(value, Tensor):
        return f"{NAMES[value.dtype]}{list(value.shape)}"
    return "nothing" if value is None else type(value).__name__

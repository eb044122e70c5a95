"""Checking an operator and binding it to its blobs, once, so that running it is one call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from caffe2._base import protos
from caffe2._base.blob import Blob
from caffe2._base.carrying import carried
from caffe2._base.deferred import before_write
from caffe2._ops import find
from caffe2._ops.gradients import Derived, Tape
from caffe2._ops.registry import Run, Site
from caffe2._ops.symbols import NoTranslation, Symbol, UnknownType
from caffe2.proto.caffe2_pb2 import DeviceOption, OperatorDef
from mixtape.core.attributes import Attrs
from mixtape.core.dtypes import NAMES
from mixtape.core.errors import MXNetError, error_like

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace

Owners = dict[int, Blob | None]  # the blob that holds each buffer


class Operation:
    """An operator with its arguments parsed, apart from any blobs. With no ``option``, it runs on the CPU."""

    def __init__(self, op: OperatorDef, option: DeviceOption | None = None) -> None:
        definition = self.definition = find(op.type)
        self.label, self.options = f"{op.type}({', '.join(op.input)}) -> ({', '.join(op.output)})", definition.options
        self.name, self.output_count = next(iter(op.output), op.type), len(op.output)
        pairs = self.options.get("overwrites", {0: 0}).items()
        in_place = all(at < len(op.input) and op.input[at : at + 1] == op.output[to : to + 1] for at, to in pairs)
        try:
            definition.check_blobs(op.input, op.output)
            device = self.device = protos.device_of(option)
            seeded = self.options.get("random") and option is not None and option.HasField("random_seed")
            generator = torch.Generator(device).manual_seed(option.random_seed) if option and seeded else None
            supplied = {"device": device, "outputs": len(op.output), "generator": generator, "in_place": in_place}
            self.attrs = definition.parse(protos.arguments(op), supplied, inherited=op.is_gradient_op)
        except (MXNetError, ValueError, TypeError) as error:
            raise error_like(error, f"{self.label}: {str(error).removeprefix(f'{op.type}: ')}") from None
        self.kernel, self.translates = partial(definition.kernel, **self.attrs), definition.translates
        self.writes = list((self.options.get("overwrites") if in_place else None) or self.options.get("updates", ()))
        self._carries = self.options.get("carries", False)
        self.has_effects = bool(self.options.get("binds") or self.options.get("stateful") or not op.output)

    def trait(self, name: str) -> Any:
        """Read an option that may depend on the arguments."""
        value, defaults = self.options.get(name, ()), getattr(self.definition.kernel, "__kwdefaults__", None) or {}
        return value(Attrs({**defaults, **self.attrs})) if callable(value) else value

    @property
    def is_pure(self) -> bool:
        """Whether it only computes its outputs from its inputs."""
        return not (self.has_effects or self.writes or self.trait("random"))

    def untaped(self) -> Operation:
        """Give the operator as it was before ``share_tapes``."""
        plain = copy(self)
        plain.kernel, plain.translates = partial(self.definition.kernel, **self.attrs), self.definition.translates
        return plain

    def compute(self, values: Sequence[object]) -> Sequence[Any]:
        """Apply the definition to tensors, objects or symbols."""
        try:
            if self.device is not protos.CPU:
                values = [x.to(self.device) if type(x) is Tensor else x for x in values]
            holds_strings = self._carries and np.ndarray in map(type, values)
            results = carried(self.kernel, values) if holds_strings else self.kernel(*values)
        except (NoTranslation, UnknownType):
            raise
        except Exception as error:
            raise self.explained(error, values) from error
        return results if isinstance(results, tuple | list) else () if results is None else (results,)

    def explained(self, error: Exception, values: Sequence[object]) -> MXNetError:
        """Say which operator failed, and on what."""
        given = ", ".join(map(_describe, values))
        return error_like(error, f"{self.label}: {error}" + (f" (inputs: {given})" if given else ""))

    def run(self, inputs: Sequence[Blob], outputs: Sequence[Blob]) -> None:
        """Compute from blobs into blobs."""
        values = [blob.value for blob in inputs]
        for blob, value in zip(inputs, values):
            if value is None:
                raise self.explained(ValueError(f"input {blob.name!r} has no value yet"), values)
        for position in self.writes:
            before_write(values[position])
        store(outputs, self.compute(values), owners_of(inputs, values))


def _describe(value: object) -> str:
    if isinstance(value, Tensor | Symbol):
        return f"{NAMES[value.dtype]}{list(value.shape)}"
    return "nothing" if value is None else type(value).__name__


def owners_of(blobs: Iterable[Blob | None], values: Iterable[object]) -> Owners:
    """Note whose buffers these are."""
    return {x.untyped_storage().data_ptr(): blob for blob, x in zip(blobs, values) if type(x) is Tensor}


def store(blobs: Iterable[Blob], results: Iterable[object], owners: Owners) -> None:
    """Put results into blobs. These are written in place, so a view of one blob must not end up in another."""
    for blob, result in zip(blobs, results):
        if type(result) is Tensor and owners.setdefault(result.untyped_storage().data_ptr(), blob) is not blob:
            result = result.clone()
        blob.content = result


class Bound(NamedTuple):
    """An operator in a workspace."""

    operation: Operation
    inputs: Sequence[Blob]
    outputs: Sequence[Blob]
    run: Run

    @property
    def type(self) -> str:
        """The operator's type, such as Conv."""
        return self.operation.definition.name


def bind(op: OperatorDef, workspace: Workspace, default: DeviceOption | None = None) -> Bound:
    """Check an operator, parse its arguments, and create its outputs."""
    option = DeviceOption()
    for source in filter(None, (default, op.device_option)):
        option.MergeFrom(source)
    operation = Operation(op, option)
    for name in op.input:
        if workspace.find(name) is None:
            raise MXNetError(f"{operation.label}: Encountered a non-existing input blob: {name}")
    inputs, outputs = list(map(workspace.blob, op.input)), list(map(workspace.create_blob, op.output))
    if not operation.options.get("binds"):
        return Bound(operation, inputs, outputs, partial(operation.run, inputs, outputs))
    action = operation.kernel(Site(operation.label, inputs, outputs, workspace, operation.device, option))
    named = action if operation.options.get("names_itself") else partial(_labelled, operation.label, action)
    return Bound(operation, inputs, outputs, named)


def _labelled(label: str, action: Run) -> None:
    try:
        action()
    except MXNetError:
        raise
    except Exception as error:
        raise error_like(error, f"{label}: {error}") from error


def share_tapes(ops: Sequence[OperatorDef], operations: Sequence[Operation]) -> None:
    """Have each derived gradient use the tape of its forward operator, if that is among these."""
    untaped: dict[tuple[str, ...], int] = {}
    for position, (op, operation) in enumerate(zip(ops, operations)):
        if "derive" in operation.options:
            untaped[f"{op.type}Gradient", *op.input] = position
        elif isinstance(derived := operation.definition.kernel, Derived) and (layout := derived.layout(len(op.input))):
            source = untaped.pop((op.type, *[op.input[at] for at in layout.inputs]), None)
            if source is not None and list(ops[source].arg) == list(op.arg):
                forward, tape = operations[source], Tape()
                forward.kernel = partial(derived.record, tape, layout.wanted[: len(op.output)], **forward.attrs)
                forward.translates, operation.kernel = False, partial(operation.kernel, tape=tape)

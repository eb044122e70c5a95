"""An ONNX graph as plain data, and as the text in which a graph file keeps it."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.attributes import Shape

_IN_CODE_ORDER = "- float32 uint8 int8 uint16 int16 int32 int64 - bool float16 float64 uint32 uint64 - - bfloat16"
TYPES = {code: dtypes.BY_NAME[name] for code, name in enumerate(_IN_CODE_ORDER.split()) if name != "-"}


class Described(NamedTuple):
    """What is known of a value. A size that is not known is -1."""

    dtype: torch.dtype | None = None
    shape: Shape | None = None


class Call(NamedTuple):
    """A node. An input that is absent has an empty name, and so has an output that nothing reads."""

    kind: str
    name: str
    inputs: list[str]
    outputs: list[str]
    attrs: dict[str, Any]

    @property
    def bodies(self) -> list["Body"]:
        return [value for value in self.attrs.values() if isinstance(value, Body)]

    @property
    def reads(self) -> list[str]:
        """The inputs, and what the bodies take from outside."""
        names = [*self.inputs, *[name for body in self.bodies for name in body.captured]]
        return [name for name in dict.fromkeys(names) if name]

    @property
    def place(self) -> str:
        return self.name or next(filter(None, self.outputs), self.kind)


@dataclass(eq=False)
class Body:
    """A graph, or the body of a loop or a branch."""

    inputs: list[str]
    constants: dict[str, Tensor]
    calls: list[Call]
    outputs: list[str]
    described: dict[str, Described]

    @cached_property
    def captured(self) -> list[str]:
        """The names that it reads and does not define."""
        own = {*self.inputs, *self.constants, *[name for call in self.calls for name in call.outputs]}
        read = [*[name for call in self.calls for name in call.reads], *self.outputs]
        return [name for name in dict.fromkeys(read) if name not in own]

    @cached_property
    def all_calls(self) -> list[Call]:
        """The calls, with those of the bodies within."""
        return [*self.calls, *[each for call in self.calls for body in call.bodies for each in body.all_calls]]


def _encode(value: Body | Tensor | torch.dtype) -> dict[str, object]:
    """Users' names never become keys, so each JSON object is one of these three."""
    if isinstance(value, torch.dtype):
        return {"type": dtypes.NAMES[value]}
    if isinstance(value, Tensor):
        return {"tensor": [value.dtype, value.shape, value.reshape(-1).tolist()]}
    calls = [(*call[:4], list(call.attrs.items())) for call in value.calls]
    described = [(name, *value.described.get(name, Described())) for name in value.outputs]
    return {"body": [value.inputs, list(value.constants.items()), calls, value.outputs, described]}


def _decode(record: dict[str, Any]) -> Body | Tensor | torch.dtype:
    if "type" in record:
        return dtypes.BY_NAME[record["type"]]
    if "tensor" in record:
        dtype, shape, numbers = record["tensor"]
        return torch.tensor(numbers, dtype=dtype).reshape(shape)
    inputs, constants, calls, outputs, described = record["body"]
    steps = [Call(kind, name, reads, writes, dict(attrs)) for kind, name, reads, writes, attrs in calls]
    known = {name: Described(dtype, None if shape is None else tuple(shape)) for name, dtype, shape in described}
    return Body(inputs, dict(constants), steps, outputs, known)


def dumps(body: Body) -> str:
    """Write a body as JSON."""
    return json.dumps(body, default=_encode, separators=(",", ":"), ensure_ascii=False)


def loads(text: str) -> Body:
    """Undo ``dumps``."""
    if not isinstance(body := json.loads(text, object_hook=_decode), Body):
        raise ValueError("it is not an ONNX graph")
    return body

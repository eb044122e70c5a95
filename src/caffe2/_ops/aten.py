"""Calling one of PyTorch's functions by its name.

A model file chooses the name, so only public functions of tensors and numbers are offered. None of those writes to its
inputs, takes a string, such as a file's name, or says where in memory a tensor lies.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch._ops import OpOverload

from caffe2._ops.registry import MANY, Given, define

# PyTorch's exporter wrote these private names.
_OFFERED = re.compile(r"(?!unsafe_|as_strided|empty|new_empty|sparse_)[a-z]\w*|_unique2?|_cast_[A-Za-z]+")
_TENSORS = {"Tensor", "Optional[Tensor]", "List[Tensor]", "List[Optional[Tensor]]"}
_NUMBERS: dict[str, Callable[..., object]] = {"int": int, "float": float, "bool": bool, "number": lambda x: x}
_SETTING = re.compile(r"(?:Optional\[)?(List\[)?(int|float|bool|number)\]*")


@cache
def _overloads(name: str) -> list[OpOverload]:
    packet = getattr(torch.ops.aten, name, None) if _OFFERED.fullmatch(name) else None
    found = (
        [getattr(packet, each) for each in packet.overloads()]
        if isinstance(packet, torch._ops.OpOverloadPacket)
        else []
    )
    return [x for x in found if torch._C._dispatch_has_kernel(x.name()) and not x._schema.is_mutable]


def _arguments(function: OpOverload, inputs: Sequence[Tensor], settings: Mapping[str, object]) -> list[object] | None:
    """Deal the inputs and the settings out to a function's parameters, if that uses all and leaves none wanting."""
    tensors, unused, found = list(inputs), dict(settings), list[object]()
    kinds = [str(each.type) for each in function._schema.arguments]
    for at, (parameter, kind) in enumerate(zip(function._schema.arguments, kinds)):
        if kind in _TENSORS:
            spare = len(tensors) - kinds[at + 1 :].count("Tensor")
            if spare < 1 and kind != "Optional[Tensor]":
                return None
            taken = [tensors.pop(0) for _ in range(spare if kind.startswith("List") else min(spare, 1))]
            found.append(taken if kind.startswith("List") else next(iter(taken), None))
        elif parameter.name in unused and (match := _SETTING.fullmatch(kind)):
            value, convert = np.asarray(unused.pop(parameter.name)), _NUMBERS[match[2]]
            if value.dtype.kind not in ("iub" if match[2] in ("int", "bool") else "iubf") or value.ndim > bool(
                match[1]
            ):
                return None
            found.append(list(map(convert, value.ravel().tolist())) if match[1] else convert(value.item()))
        elif parameter.has_default_value() or kind.startswith("Optional"):
            found.append(parameter.default_value)
        else:
            return None
    return None if tensors or unused else found


@define("ATen", inputs=(0, MANY), outputs=(1, MANY), open_ended=True, stateful=True)
def _aten(
    *inputs: Tensor,
    operator: str,
    overload_name: str = "",
    others: Given[Mapping[str, object]],
    device: torch.device,
    outputs: int,
) -> list[Tensor]:
    """Call PyTorch's function ``operator``, or its form ``overload_name``, with the further arguments by name."""
    if not (functions := _overloads(operator)):
        raise ValueError(f"{operator!r} is no public function of PyTorch that leaves its inputs as they are")
    for function in functions:
        arguments = _arguments(function, inputs, others)
        if arguments is not None and overload_name in ("", function._schema.overload_name):
            named = {each.name: x for each, x in zip(function._schema.arguments, arguments) if each.kwarg_only}
            made = function(*arguments[: len(arguments) - len(named)], **named)
            results = list(made) if isinstance(made, list | tuple) else [made]
            if len(results) < outputs:
                raise ValueError(f"{operator} has {len(results)} results, not {outputs}")
            return [torch.as_tensor(x, device=device).contiguous() for x in results[:outputs]]
    raise ValueError(f"no form of {operator} takes {len(inputs)} tensors, and numbers for {sorted(others)}")

"""The table of Caffe2's operators.

A kernel is a typed function, as in the engine: positional parameters are inputs, keyword-only ones arguments, and it
returns its outputs. It may also ask, by keyword, for its ``device``, the number of ``outputs``, a seeded
``generator``, and whether its first output is its first input (``in_place``).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypedDict, TypeVar, Unpack

import torch

from caffe2._ops import gradients
from caffe2._ops.gradients import Maker
from caffe2._runtime.blob import Blob
from mixtape.core.errors import MXNetError, MXValueError, suggestion
from mixtape.core.registry import Operator

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace

Kernel = TypeVar("Kernel", bound=Callable[..., Any])
MANY = 2**31

# Annotations for arguments that need no parsing.
Run = Callable[[], object]  # an operator that is bound to its blobs
Unparsed = Annotated[Any, lambda value: value]
Generator = Annotated[torch.Generator | None, lambda value: value]

# These choose among kernels that compute the same. brew also passes order and is_test to operators without them.
_HINTS = frozenset(
    """use_cudnn cudnn_exhaustive_search exhaustive_search ws_nbytes_limit cudnn_state deterministic force_algo
    force_algo_fwd force_algo_dgrad force_algo_wgrad enable_tensor_core float16_compute shared_buffer algo
    convolution_transform_strategy use_scratch net_pos run_once consumed_inputs order is_test""".split()  # noqa: SIM905
)


class Site(NamedTuple):
    """Where an operator stands, for those that work on blobs rather than on values."""

    label: str
    inputs: Sequence[Blob]
    outputs: Sequence[Blob]
    workspace: Workspace
    device: torch.device
    option: Any


class Options(TypedDict, total=False):
    """What a definition may say beside its kernel."""

    grad: str | Maker | None  # a recipe (see gradients.py) or a function that writes the gradient's operators
    outputs: tuple[int, int]  # the least and the most; one by default
    inputs: tuple[int, int]  # where the kernel's signature does not say
    shared: Callable[..., Any]  # parses arguments that a family shares, into the kernel's parameter of its name
    binds: bool  # the kernel takes a Site, once, and returns the function to run
    names_itself: bool  # that function's errors already say which operator failed
    updates: Mapping[int, int]  # inputs that the kernel writes to, each with the output that must be the same blob
    stand_ins: Callable[..., None]  # makes inputs of zeros valid, in place, for shape inference


@dataclass
class Definition:
    """An operator's kernel and rules."""

    name: str
    kernel: Callable[..., Any]
    grad: str | Maker | None = None
    outputs: tuple[int, int] = (1, 1)
    inputs: tuple[int, int] | None = None
    shared: Callable[..., Any] | None = None
    binds: bool = False
    names_itself: bool = False
    updates: Mapping[int, int] | None = None
    stand_ins: Callable[..., None] | None = None
    arguments_of: Callable[..., Any] | None = None  # the forward kernel, for a gradient that takes its arguments

    @cached_property
    def _signature(self) -> Operator[..., Any]:
        return Operator(self.arguments_of or self.kernel, [self.name])

    @cached_property
    def _shared(self) -> Operator[..., Any] | None:
        return Operator(self.shared, [self.name]) if self.shared else None

    def takes(self, name: str) -> bool:
        """Tell whether the kernel has this parameter."""
        return name in self._signature.signature.parameters

    def check_blobs(self, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        """Refuse a wrong number of blobs, and an update that is not in place."""
        kernel = self._signature
        takes = (kernel.required_inputs, MANY if kernel.variadic else len(kernel.parameters))
        takes = self.inputs or ((0, MANY) if self.binds else takes)
        for what, blobs, (least, most) in (("inputs", inputs, takes), ("outputs", outputs, self.outputs)):
            if not least <= len(blobs) <= most:
                wanted = least if least == most else f"at least {least}" if most == MANY else f"{least} to {most}"
                raise MXValueError(f"the number of {what} must be {wanted}, not {len(blobs)}")
        for source, target in (self.updates or {}).items():
            if inputs[source] != outputs[target]:
                raise MXValueError(f"it works in place, so output {target} must be {inputs[source]!r}")

    def parse(self, given: Mapping[str, Any], supplied: Mapping[str, Any], inherited: bool) -> dict[str, Any]:
        """Check and convert arguments. A gradient operator has ``inherited`` the forward one's, needed or not."""
        own, shared = self._signature, self._shared
        given = dict(given)
        extra = {name: value for name, value in supplied.items() if self.takes(name)}
        if self.arguments_of:
            extra["outputs"] = supplied["outputs"]
        if shared:
            picked = {name: given.pop(name) for name in shared.attributes if name in given}
            extra[shared.kernel.__name__] = shared.kernel(**shared.parse(picked))
        for name in given.keys() & extra.keys():
            raise MXValueError(f"there is no argument {name!r}")
        kept = {name: x for name, x in given.items() if name in own.attributes or not (inherited or name in _HINTS)}
        return own.parse(kept | {name: x for name, x in extra.items() if name in own.attributes}) | extra


DEFINITIONS: dict[str, Definition] = {}


def define(*names: str, **options: Unpack[Options]) -> Callable[[Kernel], Kernel]:
    """Define operators. A recipe that starts with ``derive`` also defines each one's gradient operator."""

    def enter(kernel: Kernel) -> Kernel:
        for name in names:
            _enter(definition := Definition(name, kernel, **options))
            if isinstance(definition.grad, str) and definition.grad.startswith("derive "):
                definition.grad = recipe = definition.grad.removeprefix("derive ")
                backward = gradients.derived(kernel, recipe)
                counts, shared = (1, MANY), definition.shared
                _enter(Definition(f"{name}Gradient", backward, None, counts, counts, shared, arguments_of=kernel))
        return kernel

    return enter


def _enter(definition: Definition) -> None:
    if DEFINITIONS.setdefault(definition.name, definition) is not definition:
        raise ValueError(f"operator {definition.name} is defined twice")


def find(name: str) -> Definition:
    """Look an operator up."""
    if name not in DEFINITIONS:
        raise MXNetError(
            f"Cannot create operator of type {name!r}: it is not supported.{suggestion(name, DEFINITIONS)}"
        )
    return DEFINITIONS[name]

"""The table of Caffe2's operators.

A definition is a typed function, as in the engine: positional parameters are inputs, keyword-only ones arguments, and
it returns its outputs. It may also ask, by keyword, for its ``device``, the number of ``outputs``, a seeded
``generator``, and whether its first output is its first input (``in_place``). ``translate`` enters a function of
``Value``s, which calls the engine's operators, and ``define`` a kernel of tensors, for what the engine has none for.

An argument that the function lacks is ignored with a warning, so it must have every one that Caffe2 reads. One that it
cannot honour is refused by its annotation, as in ``mode: Literal[0] = 0``.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypedDict, TypeVar, Unpack

import torch

from caffe2._base.blob import Blob
from caffe2._ops.gradients import Derived, Maker
from caffe2.proto import caffe2_pb2
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXValueError, suggestion, warn
from mixtape.core.registry import AnyKernel, AnyOperator, Attribute, ByAttrs, Kernel, Operator, Values

if TYPE_CHECKING:
    from caffe2._runtime.workspace import Workspace

T = TypeVar("T")
MANY = 2**31
Run = Callable[[], object]  # an operator that is bound to its blobs
Given = Annotated[T, lambda value: value]  # an argument that needs no parsing
Generator = Given[torch.Generator | None]

# These choose among kernels that compute the same. brew also passes order and is_test to operators without them.
_HINTS = frozenset(
    """use_cudnn cudnn_exhaustive_search exhaustive_search ws_nbytes_limit cudnn_state deterministic force_algo
    force_algo_fwd force_algo_dgrad force_algo_wgrad enable_tensor_core float16_compute shared_buffer algo
    convolution_transform_strategy use_scratch net_pos run_once consumed_inputs rnn_executor.num_threads
    rnn_executor.max_cuda_streams freeze_bias use_grad_hack training_mode order is_test""".split()  # noqa: SIM905
)


class Site(NamedTuple):
    """Where an operator stands, for those that work on blobs rather than on values."""

    label: str
    inputs: Sequence[Blob]
    outputs: Sequence[Blob]
    workspace: Workspace
    device: torch.device
    option: caffe2_pb2.DeviceOption


class Options(TypedDict, total=False):
    """What a definition may say beside its function."""

    grad: str | Maker | None  # a recipe (see gradients.py) or a function that writes the gradient's operators
    derive: str  # the recipe of a gradient operator that is derived from the function; ``grad`` by default
    outputs: tuple[int, int]  # the least and the most; one by default
    inputs: tuple[int, int]  # where the signature does not say
    shared: AnyKernel  # parses arguments that a family shares, into the parameter of its name in lower case
    arguments_of: AnyKernel  # the function whose arguments this one takes
    gathers: str  # a prefix: the arguments that start with it come as a dict, in the parameter of that name
    open_ended: bool  # the arguments that it does not name come as a dict, in the parameter ``others``
    carries: bool  # it only moves elements about, so it takes strings and records too
    arithmetic: bool  # a kernel that never looks at values, so native code can try it; by default, a gradient
    binds: bool  # the function takes a Site, once, and returns the function to run
    names_itself: bool  # that function's errors already say which operator failed
    on_values: AnyKernel  # what such an operator computes, if that is all that shape inference and export need
    stateful: bool  # it makes or uses an object, such as a queue
    moves: bool  # its result may be on another device than its own
    random: ByAttrs[bool]
    updates: Mapping[int, int]  # inputs that it writes to, each with the output that must be the same blob
    overwrites: Mapping[int, int]  # inputs that it writes to if it is in place, which is if each is that output
    shapes: Callable[..., list[Shape]]  # of a costly kernel's results, from its arguments and its inputs' shapes
    sized_by: ByAttrs[Sequence[int]]  # the inputs of a kernel whose values decide its results' shapes


@dataclass
class Definition:
    """An operator's function and rules."""

    name: str
    kernel: AnyKernel
    translates: bool = False
    options: Options = field(default_factory=Options)

    @cached_property
    def signature(self) -> AnyOperator:
        """The function's inputs and arguments, as the engine reads them."""
        return Operator(self.options.get("arguments_of", self.kernel), [self.name])

    @cached_property
    def _shared(self) -> AnyOperator | None:
        return Operator(self.options["shared"], [self.name]) if "shared" in self.options else None

    @cached_property
    def _parameters(self) -> set[str]:
        return {*inspect.signature(self.kernel).parameters, *self.signature.signature.parameters}

    @cached_property
    def arguments(self) -> frozenset[str]:
        """The names of the arguments that it reads, or passes over without a warning."""
        return frozenset((*self.signature.attributes, *(self._shared.attributes if self._shared else ()), *_HINTS))

    @property
    def attributes(self) -> dict[str, Attribute]:
        """The arguments that a program can give it, but for hints."""
        every = self.signature.attributes | (self._shared.attributes if self._shared else {})
        inner = "outputs", "generator", "in_place", "others", self._family, self.options.get("gathers")
        return {name: attribute for name, attribute in every.items() if name not in inner}

    @property
    def counts(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The least and the most inputs, and outputs."""
        kernel, options = self.signature, self.options
        takes = (kernel.required_inputs, MANY if kernel.variadic else len(kernel.parameters))
        return options.get("inputs", (0, MANY) if options.get("binds") else takes), options.get("outputs", (1, 1))

    def check_blobs(self, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        """Refuse a wrong number of blobs, and an update that is not in place."""
        for what, blobs, (least, most) in zip(("inputs", "outputs"), (inputs, outputs), self.counts):
            if not least <= len(blobs) <= most:
                wanted = least if least == most else f"at least {least}" if most == MANY else f"{least} to {most}"
                raise MXValueError(f"the number of {what} must be {wanted}, not {len(blobs)}")
        for source, target in self.options.get("updates", {}).items():
            if inputs[source] != outputs[target]:
                raise MXValueError(f"it works in place, so output {target} must be {inputs[source]!r}")

    @cached_property
    def _family(self) -> str:
        """The parameter that gets the shared arguments."""
        return self.options["shared"].__name__.strip("_").lower() if "shared" in self.options else ""

    @cached_property
    def _switches(self) -> set[str]:
        """The arguments for which any integer but zero is true."""
        return {name for name, attribute in self.attributes.items() if attribute.annotation is bool}

    def parse(self, given: Values, supplied: Values, inherited: bool) -> Values:
        """Check and convert arguments. A gradient operator has ``inherited`` the forward one's, needed or not."""
        own, shared = self.signature, self._shared
        if prefix := self.options.get("gathers"):
            gathered = {name.removeprefix(prefix): x for name, x in given.items() if name.startswith(prefix)}
            given = {name: x for name, x in given.items() if not name.startswith(prefix)} | {prefix: gathered}
        if self.options.get("open_ended"):
            others = {name: x for name, x in given.items() if name not in self.attributes}
            given = {name: x for name, x in given.items() if name not in others} | {"others": others}
        known = {*own.attributes, *(shared.attributes if shared else ())} - {*supplied, self._family}
        for name in () if inherited else sorted(given.keys() - known - _HINTS):
            _report_stray(self.name, name, frozenset(known))
        given = {name: bool(x) if type(x) is int and name in self._switches else x for name, x in given.items()}
        given = {name: x for name, x in given.items() if name in known}
        extra = {name: value for name, value in supplied.items() if name in self._parameters}
        if shared:
            picked = {name: given.pop(name) for name in shared.attributes if name in given}
            asked = {name: value for name, value in supplied.items() if name in shared.parameters}
            extra[self._family] = shared.kernel(**asked, **shared.parse(picked))
        return own.parse(given | {name: x for name, x in extra.items() if name in own.attributes}) | extra


@cache  # so that each is reported once
def _report_stray(operator: str, name: str, known: frozenset[str]) -> None:
    warn(f"{operator} has no argument {name!r}, and ignores it as Caffe2 does.{suggestion(name, known)}")


@cache
def ignored(reason: str) -> None:
    """Report, once, an argument that Caffe2 reads only in other company."""
    warn(f"{reason}, so this is ignored, as in Caffe2.")


DEFINITIONS: dict[str, Definition] = {}


def _enter(names: Sequence[str], translates: bool, options: Options, kernel: Kernel) -> Kernel:
    for name in names:
        if name in DEFINITIONS:
            raise ValueError(f"operator {name} is defined twice")
        DEFINITIONS[name] = Definition(name, kernel, translates, options)
        if recipe := options.get("derive"):
            options.setdefault("grad", recipe)
            derived = Derived(kernel, recipe, options.get("outputs", (1, 1))[1])
            rules = Options(inputs=(1, MANY), outputs=(1, MANY), arguments_of=kernel, shapes=derived.shapes)
            rules |= {"shared": options["shared"]} if "shared" in options else {}
            _enter([f"{name}Gradient"], False, rules, derived)
    return kernel


def define(*names: str, **options: Unpack[Options]) -> Callable[[Kernel], Kernel]:
    """Define operators by a kernel of tensors. In a graph, each is one node that passes cannot see into."""
    return partial(_enter, names, False, options)


def translate(*names: str, **options: Unpack[Options]) -> Callable[[Kernel], Kernel]:
    """Define operators by a function of tensors or symbols, which calls the engine's operators."""
    return partial(_enter, names, True, options)


def find(name: str) -> Definition:
    """Look an operator up."""
    if name not in DEFINITIONS:
        hint = suggestion(name, DEFINITIONS)
        raise MXNetError(f"Cannot create operator of type {name!r}: it is not supported.{hint}")
    return DEFINITIONS[name]

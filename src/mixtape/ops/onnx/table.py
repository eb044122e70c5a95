"""The table of ONNX's operators, and the walk that applies it to a graph.

In a translation's signature, a parameter of type ``Value`` is an input. Any other is a setting, which older opsets give
as an attribute and newer ones as the input at its position. A keyword ``site`` gets the ``Site``.
"""

from __future__ import annotations

import inspect
from collections import ChainMap, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import torch
from torch import Tensor

from mixtape.core.errors import error_like
from mixtape.ops.onnx.calls import Body, Call, Described
from mixtape.ops.onnx.values import Deferred, Maker, Refused, Value

Result = Value | Tensor
Function = Callable[..., Result | Sequence[Result]]
F = TypeVar("F", bound=Function)
Ints = Sequence[int]
MANY = 2**31
# These say how to use memory, or concern types that we lack.
_HINTS = "consumed_inputs", "saturate", "round_mode"


@dataclass
class Translation:
    """A function for an operator, from the opset ``since`` on. It gives at most ``outputs`` results."""

    function: Function
    since: int = 1
    outputs: int = 1
    sized_by_values: bool = False
    random: bool = False

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self.function)

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def settings(self) -> dict[int, Any]:
        """The annotation of each input that is a setting, by its position."""
        positional = [name for name, each in self._parameters.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
        hints = [self._hints.get(name, Value) for name in positional]
        return {position: hint for position, hint in enumerate(hints) if hint not in (Value, Value | None)}

    def _attrs(self, call: Call) -> dict[str, Any]:
        return {name: value for name, value in call.attrs.items() if name not in _HINTS}

    def check(self, call: Call) -> None:
        """Refuse an attribute, a value of one, an input or an output that the function does not know."""
        for name, value in (attrs := self._attrs(call)).items():
            if name == "site" or name not in self._parameters:
                raise Refused(name)
            if get_origin(hint := self._hints.get(name)) is Literal and value not in get_args(hint):
                raise Refused(f"{name}={value!r}")
        for name in filter(None, call.outputs[self.outputs :]):
            raise Refused(f"the output {name}")
        try:
            inspect.signature(self.function).bind(*call.inputs, **attrs, **self._site(None))
        except TypeError as error:
            raise ValueError(f"its inputs and attributes do not fit: {error}") from None

    def _site(self, site: Site | None) -> dict[str, Site | None]:
        return {"site": site} if "site" in self._parameters else {}

    def __call__(self, site: Site, inputs: Sequence[Value | None]) -> list[Value]:
        arguments: list[Any] = list(inputs)
        for position, hint in self.settings.items():
            if position < len(inputs) and (x := inputs[position]) is not None:
                if x.tensor is None:
                    raise Deferred
                is_number = (
                    not {int, float, bool}.isdisjoint(get_args(hint) or [hint]) and get_origin(hint) is not Sequence
                )
                arguments[position] = x.tensor.item() if is_number else x.tensor.reshape(-1).tolist()
        made = self.function(*arguments, **self._attrs(site.call), **self._site(site))
        results = [made] if isinstance(made, Value | Tensor) else made
        return [x if isinstance(x, Value) else site.scope.constant(x) for x in results]


TRANSLATIONS: dict[str, list[Translation]] = defaultdict(list)


def imports(kinds: str, **options: Any) -> Callable[[F], F]:
    """Register a function for some operators. The options are the fields of ``Translation``."""

    def register(function: F) -> F:
        for kind in kinds.split():
            TRANSLATIONS[kind].append(Translation(function, **options))
        return function

    return register


def translation(kind: str, opset: int) -> Translation:
    """Find the function for an operator at an opset."""
    if kind not in TRANSLATIONS:
        raise Refused("no translation")
    return max(TRANSLATIONS[kind], key=lambda each: (each.since <= opset, each.since))


def located(call: Call, error: Exception) -> Exception:
    """Say at which node something failed."""
    if isinstance(error, Refused):
        return error_like(error, f"{call.kind} with {error} (at {call.place}) cannot be imported")
    return error_like(error, f"{call.kind} (at {call.place}): {error}")


FAILURES = ValueError, TypeError, LookupError, ArithmeticError, RuntimeError


class Site(NamedTuple):
    """The node under translation, and the values that it can see."""

    scope: Scope
    call: Call
    values: Mapping[str, Value]

    @property
    def opset(self) -> int:
        return self.scope.opset

    def wants(self, output: int) -> bool:
        return any(self.call.outputs[output : output + 1])

    def defer(self) -> None:
        """Go on only when the model runs."""
        if not self.scope.is_running:
            raise Deferred

    def run(self, body: Body, inputs: Sequence[Value]) -> list[Value]:
        return self.scope.run(body, inputs, self.values)


class Scope(Maker):
    """Follows the calls of a graph of one opset."""

    def __init__(self, opset: int, device: torch.device) -> None:
        super().__init__(device)
        self.opset = opset

    def stored(self, name: str, tensor: Tensor) -> Value:
        """Make the value for one of a body's constants."""
        return self.constant(tensor)

    def apply(self, site: Site, described: Mapping[str, Described]) -> list[Value]:
        """Translate one call."""
        inputs = [site.values[name] if name else None for name in site.call.inputs]
        return translation(site.call.kind, self.opset)(site, inputs)

    def run(self, body: Body, inputs: Sequence[Value], outer: Any = None) -> list[Value]:
        """Translate a body, which can read the ``outer`` values too."""
        if len(inputs) != len(body.inputs):
            raise ValueError(f"a graph takes {len(body.inputs)} inputs, and gets {len(inputs)}")
        own = {name: self.stored(name, tensor) for name, tensor in body.constants.items()}
        values = ChainMap(own | dict(zip(body.inputs, inputs)), outer or {})
        for call in body.calls:
            try:
                values.update(zip(call.outputs, self.apply(Site(self, call, values), body.described)))
            except FAILURES as error:
                raise located(call, error) from error
        return [values[name] for name in body.outputs]

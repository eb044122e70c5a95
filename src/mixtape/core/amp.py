"""Automatic mixed precision: the one rule that says in which type an operator gets each input.

While a policy is active, an eager call casts its inputs by it, and a pass writes the same casts into each graph.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import torch
from torch import Tensor

from mixtape.core.attributes import as_text
from mixtape.core.errors import ArgumentError, MXValueError
from mixtape.core.gradient import attach
from mixtape.core.mode import close_fast_paths
from mixtape.core.registry import OPERATORS, AnyOperator, Values, find

Condition = tuple[str, str, Sequence[object]]  # an operator, an attribute, and the values that call for float32

HALVES = (torch.float16, torch.bfloat16)
MIXED = (*HALVES, torch.float32)


def _with(trait: str) -> list[AnyOperator]:
    return [op for op in dict.fromkeys(OPERATORS.values()) if op.options.get(trait) is True]


def conditionally_wide() -> list[Condition]:
    """List the settings with which operators need float32."""
    declared = [(op.name, op.options.get("wide")) for op in dict.fromkeys(OPERATORS.values())]
    return [(name, key, list(wide[key])) for name, wide in declared if isinstance(wide, Mapping) for key in wide]


class Policy:
    """``narrow`` operators run in ``dtype``, ``wide`` ones in float32, and others in the widest of their inputs' types.

    The arguments add to the defaults and overrule them. Inputs of other types, such as float64, are left alone.
    """

    def __init__(
        self,
        dtype: torch.dtype,
        narrow: Iterable[str] = (),
        wide: Iterable[str] = (),
        conditional: Iterable[Condition] = (),
    ) -> None:
        self.dtype = dtype
        narrowed, widened = set(map(find, narrow)), set(map(find, wide))
        if both := narrowed & widened:
            raise ArgumentError(f"{both.pop().name} cannot run both in reduced precision and in float32")
        self.losses = _with("loss")  # they ignore the gradient that reaches them, and with it the loss scale
        self.narrow = {*_with("narrow"), *_with("product")} - widened | narrowed
        self.wide = {*_with("wide"), *self.losses} - narrowed | widened
        self._conditions: dict[AnyOperator, list[tuple[str, set[str]]]] = {}
        for name, attribute, values in (*[c for c in conditionally_wide() if find(c[0]) not in narrowed], *conditional):
            op = find(name)
            if isinstance(values, str):
                raise ArgumentError(f"{name}: the values of {attribute!r} are given as a list, not as one string")
            if attribute not in op.attributes:
                raise MXValueError(f"{name} has no attribute {attribute!r}")
            parsed = {as_text(op.attributes[attribute].parse(value)) for value in values}
            self._conditions.setdefault(op, []).append((attribute, parsed))
        joins = {op for op in OPERATORS.values() if (op.variadic or len(op.parameters) > 1) and not op.writes}
        self.widest = joins - set(_with("mixes_types")) - self.narrow - self.wide
        self.operators = {*self.narrow, *self.wide, *self.widest, *self._conditions, *self.losses}

    def input_types(
        self, op: AnyOperator, attrs: Values, types: Sequence[torch.dtype | None], sparse: bool = False
    ) -> list[torch.dtype | None]:
        """Choose the type of each input. A call with a ``sparse`` input is never narrowed."""
        conditions = self._conditions.get(op, ())
        if op in self.wide or any(as_text(getattr(op.view(attrs), name)) in values for name, values in conditions):
            wanted = torch.float32
        elif op in self.narrow and not sparse:
            wanted = self.dtype
        elif (op in self.widest or op in self.narrow) and len({*types}.intersection(MIXED)) > 1:
            wanted = torch.float32
        else:
            return list(types)
        kept = [*op.written_positions(attrs, len(types))] if op.writes else []
        if attrs.get("use_sequence_length"):
            kept.append(len(types) - 1)  # bfloat16 counts only to 256
        return [wanted if dtype in MIXED and i not in kept else dtype for i, dtype in enumerate(types)]

    def cast(self, op: AnyOperator, attrs: Values, inputs: Sequence[Tensor]) -> Sequence[Tensor]:
        """Convert a call's inputs."""
        if op not in self.operators:
            return inputs
        types = self.input_types(op, attrs, [x.dtype for x in inputs], any(x.is_sparse for x in inputs))
        cast = [x if x.is_sparse else x.to(dtype) for x, dtype in zip(inputs, types)]
        if op in self.losses and cast[0].requires_grad:
            cast[0] = attach(cast[:1], cast[:1], lambda backward: [backward.grads[0] * loss_scale])[0]
        return cast


active: Policy | None = None
loss_scale = 1.0  # of the backward pass in hand


def activate(policy: Policy | None) -> None:
    """Apply a policy in every thread from now on, or with None turn mixed precision off."""
    global active, loss_scale
    close_fast_paths(__name__, policy is not None)  # they would skip the casts
    active, loss_scale = policy, 1.0


def are_alike(first: torch.dtype, second: torch.dtype) -> bool:
    """Tell whether two types are the same, but for what an active policy may have done."""
    return first is second or (active is not None and first in MIXED and second in MIXED)

"""Ways past the sorting and parsing of arguments, which cost more than a small kernel does.

Whatever is unusual, errors included, is left to the general way, so that the two cannot disagree on it.
"""

import sys
from collections.abc import Callable, Hashable, Sequence
from types import BuiltinFunctionType
from typing import Any, NamedTuple

import numpy as np
import torch

from mixtape.core import dispatch, small
from mixtape.core.array import Array
from mixtape.core.mode import mode
from mixtape.core.registry import AnyOperator, Values
from mixtape.ops import unary
from mxnet._calls import kinds
from mxnet._dialect import CHOICES

_MOST_SITES = 256
_KINDS, _new = Array._kinds, object.__new__
_ABSENT = object()
Function = Callable[..., Any]


class Site(NamedTuple):
    """What the general way made of a call's arguments. An operator in Python parses its own anew each time."""

    attrs: Values
    numpy: bool
    name: str | None
    input_count: int


# Takes a call's arguments, and where to report its site.
General = Callable[[Sequence[object], dict[str, Any], Callable[[Site], None]], object]


def _is_settled(value: object) -> bool:
    """Tell whether whatever equals a value, and has its type, means the same. A zero may differ in its sign."""
    if type(value) is tuple:
        return all(type(item) is int or item is None for item in value)
    return (
        value is None
        or type(value) in (int, bool, str, type)
        or isinstance(value, np.dtype)
        or (type(value) in (float, np.float32, np.float64) and value != 0)
    )


def remembering(op: AnyOperator, wanted: bool | None, general: General) -> Function:
    """Make the function that goes straight to the operator when it has seen arguments like these.

    ``wanted`` says whether its operands should have NumPy's semantics.
    """
    sites: dict[Hashable, tuple[Site, bool, Callable[[Sequence[Array]], object] | None]] = {}
    arity, choices = sys.maxsize if op.variadic else len(op.parameters), op.choices

    def learn(key: Hashable, values: Sequence[object], args: Sequence[Any], kwargs: dict[str, Any]) -> object:
        if is_mixed := kinds.has_other_kind((*args, *kwargs.values()), wanted):
            kinds.refuse_for_operator(op.name, wanted)

        def remember(site: Site) -> None:
            if all(map(_is_settled, values)):
                if len(sites) >= _MOST_SITES:
                    sites.clear()
                are_inputs = len(args) == site.input_count and not is_mixed
                are_dense = are_inputs and not any(array._tensor.is_sparse for array in args)
                call = dispatch.direct(op, site.attrs, site.numpy, len(args), site.name) if are_dense else None
                sites[key] = site, is_mixed, call

        return general(args, kwargs, remember)

    def operator(*args: Any, **kwargs: object) -> object:
        values = (*kwargs.values(), *args[arity:])
        key = *map(type, args + values), *kwargs, *values
        if choices:
            key = *key, *map(CHOICES.get, choices)
        try:
            site, is_mixed, call = sites[key]
        except (KeyError, TypeError):  # the second for a list, or an array
            site = None
        if site is None or mode.symbolic:
            return learn(key, values, args, kwargs)
        if call is not None and (result := call(args)) is not None:
            return result
        attrs, numpy, name, count = site
        if is_mixed:
            kinds.refuse_for_operator(op.name, wanted)
        inputs = args if len(args) == count else [value for value in args[:arity] if value is not None]
        results = dispatch.invoke(op, inputs, op.parse(attrs, CHOICES) if op.calls_python else attrs, numpy, None, name)
        return results[0] if len(results) == 1 else results

    return operator


def unobserved(op: AnyOperator, numpy: bool, general: Function) -> Function:
    """Put the bare kernel in front of a function of one dense array, for when nothing records or traces."""
    is_plain = len(op.parameters) == 1 and not (op.variadic or op.required_attributes or op.writes or op.is_predicate)
    if not is_plain or op.takes_device or op.options.keys() & {"outputs", "pure", "makes_sparse"}:
        return general
    name, kernel, may_rearrange = op.name, op.kernel, not op.options.get("elementwise")
    bare = unary.FUNCTIONS.get(op.name)
    # Only for floats is PyTorch's own function all that the kernel does.
    for_floats = bare if isinstance(bare, BuiltinFunctionType) else kernel
    wanted, single = "numpy" if numpy else "default", torch.float32

    def operator(data: Any = _ABSENT, /, *args: object, **kwargs: object) -> object:
        kind = type(data)
        is_dense = kind is _KINDS[wanted] or kind is _KINDS["numpy"]
        if is_dense and not (args or kwargs or data._is_mask or mode.observed or mode.symbolic):
            if data._is_numpy and not numpy:
                kinds.refuse_for_operator(name, False)
            source = data._tensor
            try:
                tensor = None if may_rearrange else small.compute(name, source, source)
                if tensor is None:
                    tensor = for_floats(source) if source.dtype is single else kernel(source)
            except Exception:
                tensor = source
            if tensor is not source:
                result = _new(kind)
                result._tensor = dispatch.owned([tensor], [source])[0] if may_rearrange else tensor
                result._ctx = data._ctx.plain
                result._taped = None
                result._is_mask = False
                return result
        return general(**kwargs) if data is _ABSENT else general(data, *args, **kwargs)

    return operator

"""Operator attributes: parsed by their annotations, from Python values or from the text in graph files."""

import json
import numbers
import operator
import re
import types
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import numpy as np
import torch

from mixtape.core import dtypes

Parser = Callable[[object], Any]
Kernel = TypeVar("Kernel", bound=Callable[..., object])
Shape = tuple[int, ...]
Floats = tuple[float, ...]
Axes = int | tuple[int, ...] | None

_WORDS = {"none": "null", "true": "true", "false": "false", "(": "[", ")": "]", ",": ",", "[": "[", "]": "]"}
_TOKEN = re.compile(r"[()\[\],]|[^\s()\[\],]+")
_INTEGER = re.compile(r"[-+]?\d+L?")
# What MXNet reads after a number's digits and ignores: an exponent without digits, and C's suffixes.
_SUFFIX = re.compile(r"(?<=[\d.])([eE][-+]?)?[fFL]?$")
_MAX_NESTING = 32


def literal(value: object) -> Any:
    """Read text such as ``(3L, 3L)``, ``1.0f`` or ``TRUE`` without evaluating it; other values pass through."""
    if not isinstance(value, str):
        return value
    tokens: list[str] = []
    depth = 0
    value = re.sub(r"(?i)\bnan\(\w*\)", "nan", re.sub(r"np\.\w+\(([^()]*)\)", r"\1", value))
    for token in _TOKEN.findall(value):
        depth += (token in "([") - (token in ")]")
        if depth > _MAX_NESTING:
            raise ValueError("brackets nest too deeply")
        if token in ")]" and tokens[-1:] == [","]:
            tokens.pop()
        number = int if _INTEGER.fullmatch(token) else float
        tokens.append(_WORDS.get(token.lower()) or json.dumps(number(_SUFFIX.sub("", token))))
    return json.loads(" ".join(tokens))


def _int(value: object) -> int:
    if type(value) is int:
        return value
    read = literal(value)
    if isinstance(read, float | np.floating) and float(read).is_integer():
        return int(read)
    return operator.index(read)


def _float(value: object) -> float:
    return value if type(value) is float else float(literal(value))


def _bool(value: object) -> bool:
    read = literal(value)
    if read not in (0, 1):
        raise ValueError
    return bool(read)


def _number(value: object) -> float:
    read = literal(value)
    if isinstance(read, bool | np.bool_):
        return bool(read)
    return int(read) if isinstance(read, numbers.Integral) else float(read)


# A number that stays an int or a bool if it was given as one.
Scalar = Annotated[float, _number]


# Where two versions of a front end conflict, it passes its side in. Signatures and files do not show it.
Choice = Annotated[bool, _bool, "choice"]


def _str(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _dtype(value: object) -> torch.dtype:
    if value is None:  # which NumPy would read as float64
        raise TypeError
    return dtypes.to_torch(value)


def _tuple_of(parse_item: Parser) -> Parser:
    def parse(value: object) -> tuple[object, ...]:
        read = literal(value)
        if read is None:
            raise TypeError
        is_sequence = isinstance(read, tuple | list | range) or (isinstance(read, np.ndarray) and read.ndim)
        return tuple(map(parse_item, read)) if is_sequence else (parse_item(read),)

    return parse


def _one_of(choices: tuple[object, ...]) -> Parser:
    spellings = {spelling: choice for choice in choices for spelling in (choice, str(choice))}
    return spellings.__getitem__


def _any_of(options: tuple[object, ...]) -> Parser:
    optional = type(None) in options
    *parsers, last = [parser_for(option) for option in options if option is not type(None)]

    def parse(value: object) -> object:
        if optional and (value is None or (isinstance(value, str) and value.strip() == "None")):
            return None
        if optional and bool in options and isinstance(value, str) and value.strip().lower() == "none":
            return None
        for parser in parsers:
            try:
                return parser(value)
            except (TypeError, ValueError, KeyError):
                continue
        return last(value)

    return parse


_SIMPLE: dict[object, Parser] = {int: _int, float: _float, bool: _bool, str: _str, torch.dtype: _dtype}


@cache
def parser_for(annotation: object) -> Parser:
    """Build the parser that an annotation calls for. ``Annotated[T, parse]`` brings its own."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return arguments[1]
    if origin is Literal:
        return _one_of(arguments)
    if origin in (Union, types.UnionType):
        return _any_of(arguments)
    if origin is tuple:
        return _tuple_of(parser_for(arguments[0]))
    return _SIMPLE[annotation]


def describe(annotation: object) -> str:
    """Say what an annotation accepts, for error messages."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return describe(arguments[0])
    if origin is Literal:
        return "one of " + ", ".join(map(repr, arguments))
    if origin in (Union, types.UnionType):
        return " or ".join(map(describe, arguments))
    if origin is tuple:
        return f"tuple of {describe(arguments[0])}"
    return "None" if annotation is type(None) else getattr(annotation, "__name__", str(annotation))


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if type(value) is tuple or type(value) is list:
        return type(value)(map(_plain, value))
    return value


def as_text(value: object) -> str:
    """Write a value as graph files hold it. NumPy scalars lose their ``np.float32(...)`` wrapping."""
    if type(value) is str:
        return value
    if isinstance(value, torch.dtype):
        return dtypes.NAMES[value]
    return str(value if isinstance(value, np.generic) else _plain(value))


def with_parameters(kernel: Kernel, inputs: Sequence[str], **attributes: tuple[object, object]) -> Kernel:
    """Name a generic kernel's inputs for the registry, and put attributes, as (type, default), before its own."""
    own = [p for p in signature(kernel).parameters.values() if p.kind is p.KEYWORD_ONLY and p.name not in attributes]
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in inputs]
    parameters += [Parameter(name, Parameter.KEYWORD_ONLY, default=spec[1]) for name, spec in attributes.items()]
    kernel.__signature__ = Signature(parameters + own)  # type: ignore[attr-defined]
    kernel.__annotations__ = kernel.__annotations__ | {name: spec[0] for name, spec in attributes.items()}
    return kernel


class Attrs:
    """A node's attributes, defaults included, as rules read them: ``attrs.kernel``."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self.__dict__.update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the operator has no attribute {name!r}")

"""Operator attributes: parsed by their annotations, from Python values or from the text in graph files."""

import json
import numbers
import operator
import re
import types
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import numpy as np
import torch

from mixtape.core import dtypes

Parser = Callable[[Any], Any]
Shape = tuple[int, ...]
Floats = tuple[float, ...]
Axes = int | tuple[int, ...] | None

_WORDS = {"none": "null", "true": "true", "false": "false", "(": "[", ")": "]", ",": ",", "[": "[", "]": "]"}
_TOKEN = re.compile(r"[()\[\],]|[^\s()\[\],]+")
_INTEGER = re.compile(r"[-+]?\d+L?")
# What MXNet reads after a number's digits and ignores: an exponent without digits, and C's suffixes.
_SUFFIX = re.compile(r"(?<=[\d.])([eE][-+]?)?[fFL]?$")
_MAX_NESTING = 32


def literal(value: Any) -> Any:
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


def _int(value: Any) -> int:
    if type(value) is int:
        return value
    value = literal(value)
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return int(value)
    return operator.index(value)


def _float(value: Any) -> float:
    return value if type(value) is float else float(literal(value))


def _bool(value: Any) -> bool:
    value = literal(value)
    if value not in (0, 1):
        raise ValueError
    return bool(value)


def _number(value: Any) -> float:
    value = literal(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return int(value) if isinstance(value, numbers.Integral) else float(value)


# A number that stays an int or a bool if it was given as one.
Scalar = Annotated[float, _number]


# Where two versions of a front end conflict, it passes its side in. Signatures and files do not show it.
Choice = Annotated[bool, _bool, "choice"]


def _str(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _dtype(value: Any) -> torch.dtype:
    if value is None:  # which NumPy would read as float64
        raise TypeError
    return dtypes.to_torch(value)


def _tuple_of(parse_item: Parser) -> Parser:
    def parse(value: Any) -> tuple[Any, ...]:
        value = literal(value)
        if value is None:
            raise TypeError
        is_sequence = isinstance(value, tuple | list | range) or (isinstance(value, np.ndarray) and value.ndim)
        return tuple(map(parse_item, value)) if is_sequence else (parse_item(value),)

    return parse


def _one_of(choices: tuple[Any, ...]) -> Parser:
    spellings = {spelling: choice for choice in choices for spelling in (choice, str(choice))}
    return spellings.__getitem__


def _any_of(options: tuple[Any, ...]) -> Parser:
    optional = type(None) in options
    *parsers, last = [parser_for(option) for option in options if option is not type(None)]

    def parse(value: Any) -> Any:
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


_SIMPLE: dict[Any, Parser] = {int: _int, float: _float, bool: _bool, str: _str, torch.dtype: _dtype}


@cache
def parser_for(annotation: Any) -> Parser:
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


def describe(annotation: Any) -> str:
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


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if type(value) in (tuple, list):
        return type(value)(map(_plain, value))
    return value


def as_text(value: Any) -> str:
    """Write a value as graph files hold it. NumPy scalars lose their ``np.float32(...)`` wrapping."""
    if type(value) is str:
        return value
    if isinstance(value, torch.dtype):
        return dtypes.NAMES[value]
    return str(value if isinstance(value, np.generic) else _plain(value))


class Attrs:
    """A node's attributes, defaults included, as rules read them: ``attrs.kernel``."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.__dict__.update(values)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the operator has no attribute {name!r}")

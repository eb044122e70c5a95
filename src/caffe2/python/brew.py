"""Layers with their parameters: ``brew.fc(model, "data", "fc1", dim_in=4, dim_out=2)``.

A keyword that a call leaves out comes from the enclosing ``arg_scope``, or else from the model's.
"""

import functools
import inspect
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from caffe2._compose.layers import LAYERS, Layer

_registry: dict[str, Layer] = dict(LAYERS)


class _Defaults(threading.local):
    by_layer: dict[str, dict[str, object]] = {}  # replaced, never changed


_defaults = _Defaults()


@contextmanager
def arg_scope(single_helper_or_list: Layer | list[Layer], **kwargs: object) -> Iterator[None]:
    """Give one layer, or each in a list, default keywords for a block."""
    helpers = single_helper_or_list if isinstance(single_helper_or_list, list) else [single_helper_or_list]
    outer = _defaults.by_layer
    _defaults.by_layer = outer | {helper.__name__: outer.get(helper.__name__, {}) | kwargs for helper in helpers}
    try:
        yield
    finally:
        _defaults.by_layer = outer


def get_current_scope() -> dict[str, dict[str, object]]:
    """Give the default keywords of each layer, by its name."""
    return _defaults.by_layer


def Register(helper: Layer) -> None:
    """Add ``helper(model, ...)`` to this module, under its name."""
    if helper.__name__ in _registry:
        raise AttributeError(f"there already is a helper {helper.__name__}")
    _registry[helper.__name__] = helper


def has_helper(helper_or_helper_name: Layer | str) -> bool:
    """Tell whether a layer, or its name, is known."""
    return getattr(helper_or_helper_name, "__name__", helper_or_helper_name) in _registry


def __getattr__(name: str) -> Layer:
    if name not in _registry:
        raise AttributeError(f"Helper function {name} not registered.")
    return _with_defaults(name, _registry[name])


@functools.cache
def _with_defaults(name: str, layer: Layer) -> Layer:
    @functools.wraps(layer)
    def with_defaults(*args: Any, **kwargs: Any) -> object:
        parameters = inspect.signature(layer).parameters
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        model = args[0] if args else kwargs["model"]
        defaults = {key: value for key, value in model.arg_scope.items() if takes_any or key in parameters}
        defaults |= _defaults.by_layer.get(name, {})
        given = list(parameters)[: len(args)]
        return layer(*args, **{key: value for key, value in defaults.items() if key not in given} | kwargs)

    with_defaults.__name__ = with_defaults.__qualname__ = name
    return with_defaults


def __dir__() -> list[str]:
    return sorted({*globals(), *_registry})

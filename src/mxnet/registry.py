"""Registries of subclasses by name, behind ``mx.init.create``, ``mx.metric.create`` and their like."""

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from mixtape.core.errors import ArgumentTypeError, suggestion, warn

T = TypeVar("T")
Class = TypeVar("Class", bound=type)

_REGISTRY: defaultdict[type, dict[str, type]] = defaultdict(dict)


class _NotRegistered(ValueError, AssertionError):
    """MXNet reports an unknown name by an assertion, which programs catch."""


def get_registry(base_class: type[T]) -> dict[str, type[T]]:
    """Return a copy of the names registered for ``base_class``, with their classes."""
    return dict(_REGISTRY[base_class])


class _Register(Protocol):
    def __call__(self, klass: Class, name: str | None = None) -> Class: ...


def get_register_func(base_class: type, nickname: str) -> _Register:
    """Make a class decorator that registers subclasses of ``base_class``."""
    classes = _REGISTRY[base_class]

    def register(klass: Class, name: str | None = None) -> Class:
        """Register a class under ``name``, by default its own. Case does not matter."""
        if not issubclass(klass, base_class):
            raise ArgumentTypeError(
                f"{klass.__name__} cannot be registered: it is not a subclass of {base_class.__name__}"
            )
        key = (name or klass.__name__).lower()
        earlier = classes.get(key, klass)
        if earlier is not klass:
            warn(f"{nickname} {key!r} was {earlier.__module__}.{earlier.__name__}, and is registered anew")
        classes[key] = klass
        return klass

    return register


def get_alias_func(base_class: type, nickname: str) -> Callable[..., Callable[[Class], Class]]:
    """Make a decorator factory that registers a class under further names."""
    register = get_register_func(base_class, nickname)

    def alias(*aliases: str) -> Callable[[Class], Class]:
        """Register a class under each of these names."""

        def decorate(klass: Class) -> Class:
            for name in aliases:
                register(klass, name)
            return klass

        return decorate

    return alias


def get_create_func(base_class: type, nickname: str) -> Callable[..., Any]:
    """Make a function that builds the registered subclasses of ``base_class``."""
    classes = _REGISTRY[base_class]

    def create(*args: Any, **kwargs: Any) -> Any:
        """Build an instance from a name and arguments, from a dict, or from JSON. An instance is returned as it is."""
        what, *rest = args or [kwargs.pop(nickname, None)]
        if isinstance(what, str) and not what.startswith(("[", "{")):
            key = what.lower()
            if key not in classes:
                raise _NotRegistered(f"{nickname} {what!r} is not registered.{suggestion(key, classes)}")
            return classes[key](*rest, **kwargs)
        if not isinstance(what, base_class | dict | str):
            raise ArgumentTypeError(
                f"{nickname} must be a name, JSON or an instance of {base_class.__name__}, not {what!r}"
            )
        if rest or kwargs:
            raise TypeError(f"{nickname} {what!r} is complete, and takes no further arguments")
        config = json.loads(what) if isinstance(what, str) else what
        if isinstance(config, list):
            return create(config[0], **config[1])
        return create(**config) if isinstance(config, dict) else what

    return create

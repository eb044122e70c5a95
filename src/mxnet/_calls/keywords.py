"""Checking the keywords of public functions, and taking them in NumPy's spellings."""

import functools
from collections.abc import Callable, Mapping
from typing import ParamSpec, TypeVar

from mixtape.core.dtypes import BY_NAME, TO_NUMPY

P = ParamSpec("P")
T = TypeVar("T")


def one_of(name: str, value: T, *choices: T) -> T:
    """Return an argument, if it is among the choices."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
    return value


def renamed(**new_names: str) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Make a decorator with which a function also takes keywords under other names: ``renamed(ctx="device")``."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @functools.wraps(function)
        def accepting(*args: object, **kwargs: object) -> T:
            for old in new_names.keys() & kwargs.keys() if kwargs else ():
                if kwargs.get(new_names[old]) is not None and kwargs[old] is not None:
                    raise TypeError(f"{function.__name__}: {old} and {new_names[old]} are one argument; give one")
                if (value := kwargs.pop(old)) is not None:
                    kwargs[new_names[old]] = value
            return function(*args, **kwargs)

        return accepting

    return decorate


def reordered(start: int, *names: str, when: Callable[[], bool]) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Make a decorator with which, in one dialect, the positional arguments from ``start`` on are these."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @functools.wraps(function)
        def accepting(*args: object, **kwargs: object) -> T:
            if not when():
                return function(*args, **kwargs)
            return function(*args[:start], *args[start + len(names) :], **dict(zip(names, args[start:])), **kwargs)

        return accepting

    return decorate


# The options of NumPy's universal functions, and the values that ask for nothing.
_UFUNC_DEFAULTS = {"where": True, "casting": "same_kind", "order": "K", "dtype": None, "subok": True}


def np_ufunc_legal_option(key: str, value: object) -> bool:
    """Tell whether NumPy's universal functions take this option."""
    if key == "dtype":
        return any(value == spelling for name in BY_NAME for spelling in (name, TO_NUMPY[BY_NAME[name]].type))
    choices = {"casting": ("no", "equiv", "safe", "same_kind", "unsafe"), "subok": (True, False)}
    return key == "where" or (key == "order" and isinstance(value, str)) or value in choices.get(key, ())


def check_ufunc_options(name: str, options: Mapping[str, object]) -> None:
    """Refuse the options of NumPy's universal functions, unless they have their defaults."""
    for key, value in options.items():
        default = _UFUNC_DEFAULTS.get(key, ...)
        if value is not default and not (isinstance(value, str) and value == default):
            if np_ufunc_legal_option(key, value):
                raise NotImplementedError(f"{name}: {key}={value!r} is not supported")
            raise TypeError(f"{name}: {key}={value!r} is not understood")


def _checking_options(func: Callable[..., T]) -> Callable[..., T]:
    @functools.wraps(func)
    def checked(*args: object, out: object = None, **options: object) -> T:
        check_ufunc_options(func.__name__, options)
        return func(*args) if out is None else func(*args, out=out)

    return checked


# Decorators for functions in the manner of mx.np's.
wrap_np_unary_func = wrap_np_binary_func = _checking_options
wrap_ctx_to_device_func = renamed(ctx="device")
wrap_data_api_statical_func = renamed(ddof="correction")


def wrap_data_api_linalg_func(func: Callable[..., T]) -> Callable[..., T]:
    """Let a function with ``rtol`` and ``upper`` take NumPy's ``rcond`` and ``UPLO``."""

    @functools.wraps(func)
    def accepting(*args: object, UPLO: str | None = None, **kwargs: object) -> T:
        return func(*args, **kwargs) if UPLO is None else func(*args, upper=UPLO == "U", **kwargs)

    return renamed(rcond="rtol")(accepting)


def wrap_sort_functions(func: Callable[..., T]) -> Callable[..., T]:
    """Let a function that always sorts stably take NumPy's ``kind``, and ``order=None``."""

    @functools.wraps(func)
    def accepting(*args: object, kind: str | None = None, order: object = None, **kwargs: object) -> T:
        if order is not None:
            raise NotImplementedError(f"{func.__name__}: order is for arrays with fields, and there are none")
        return func(*args, **kwargs)

    return accepting

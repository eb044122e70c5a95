"""Functions of tensors that a back end above the operators may compute in a quicker way."""

import functools
from collections.abc import Callable
from typing import ParamSpec

from torch import Tensor

P = ParamSpec("P")
_forms: dict[object, Callable[..., Tensor | None]] = {}


def replaceable(plain: Callable[P, Tensor]) -> Callable[P, Tensor]:
    """Have a function's quick form tried first, if it gets one."""

    @functools.wraps(plain)
    def either(*args: P.args, **kwargs: P.kwargs) -> Tensor:
        result = _forms[either](*args, **kwargs) if either in _forms else None
        return plain(*args, **kwargs) if result is None else result

    return either


def quick_form(function: Callable[P, Tensor]) -> Callable[[Callable[P, Tensor | None]], Callable[P, Tensor | None]]:
    """Give a ``replaceable`` function another form, with the same parameters. That returns None to decline."""
    return lambda form: _forms.setdefault(function, form)

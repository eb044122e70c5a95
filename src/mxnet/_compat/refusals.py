"""Names that exist only to say why they cannot work. The coverage table counts them as missing."""

from collections.abc import Callable
from typing import NoReturn

from mixtape.core.errors import MXNotImplementedError


def refused(name: str, reason: str) -> Callable[..., NoReturn]:
    """Make a function that raises NotImplementedError, and has the reason as ``unsupported``."""

    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise MXNotImplementedError(f"{name} is not supported: {reason}")

    refuse.__name__ = refuse.__qualname__ = name
    refuse.__doc__ = f"Not supported: {reason}."
    vars(refuse)["unsupported"] = reason
    return refuse

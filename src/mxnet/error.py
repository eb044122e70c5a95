"""MXNet's exception classes."""

from mixtape.core.errors import MXNetError
from mxnet.base import register_error

__all__ = ["InternalError", "MXNetError", "register", "register_error"]

register = register_error


@register_error
class InternalError(MXNetError):
    """A fault of the framework itself, and not of its user."""

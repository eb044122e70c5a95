"""The errors of a conversion."""

from mixtape.core.errors import MXNetError, MXNotImplementedError

BaseException, Unsupported = MXNetError, MXNotImplementedError

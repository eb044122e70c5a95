"""``dyndep``, for libraries that are looked at only once an operator is needed."""

import os
from collections.abc import Callable

from caffe2.python import dyndep, lazy

_waiting: list[str | os.PathLike[str]] = []
_handlers: list[Callable[[BaseException], object]] = []


def RegisterOpsLibrary(name: str | os.PathLike[str]) -> None:
    """Pass the file ``name`` to ``dyndep.InitOpsLibrary`` later."""
    _waiting.append(name)


def SetErrorHandler(handler: Callable[[BaseException], object] | None) -> None:
    """Give errors from that to the function ``handler``, in place of raising them."""
    _handlers[:] = [handler] if handler else []


def GetImportedOpsLibraries() -> set[str]:
    """Name the files that were asked for, and whose operators are present."""
    _load()
    return dyndep.GetImportedOpsLibraries()


def _load() -> None:
    while _waiting:
        try:
            dyndep.InitOpsLibrary(_waiting.pop(0), trigger_lazy=False)
        except Exception as error:
            if not _handlers:
                raise
            _handlers[0](error)


lazy.RegisterLazyImport(_load)

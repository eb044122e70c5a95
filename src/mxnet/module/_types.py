"""What the modules' arguments may be."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from mixtape.core.context import Context
from mxnet.kvstore import KVStoreBase
from mxnet.ndarray import NDArray

Callbacks = Callable[..., object] | Sequence[Callable[..., object]] | None
Contexts = Context | Sequence[Context]
Descs = Sequence[tuple[str, Sequence[int], *tuple[Any, ...]]]  # DataDescs, or their arguments
Groups = Mapping[str, Contexts] | Sequence[Mapping[str, Context]] | None
Labels = Sequence[Any] | None  # arrays, or a list of them for each context
Logger = logging.Logger | logging.LoggerAdapter | ModuleType
Names = Sequence[str] | None
Options = Mapping[str, object] | Iterable[tuple[str, object]] | None
States = Sequence[NDArray | np.ndarray | Sequence[NDArray]]
Store = str | KVStoreBase | None
Target = NDArray | Sequence[tuple[slice, NDArray]]


class Batch(Protocol):
    """A DataBatch, or whatever else has its ``data``."""

    @property
    def data(self) -> Sequence[object]: ...

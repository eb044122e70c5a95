"""What the modules' arguments may be."""

import logging
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Protocol, TypedDict, TypeVar

import numpy as np

from mixtape.core.context import Context
from mxnet.io.io import Descs as Descs
from mxnet.kvstore import KVStoreBase
from mxnet.ndarray import NDArray

Callbacks = Callable[..., object] | Sequence[Callable[..., object]] | None
Contexts = Context | Sequence[Context]
Groups = Mapping[str, Contexts] | Sequence[Mapping[str, Context]] | None
Labels = (
    Sequence[NDArray | np.ndarray] | Sequence[Sequence[NDArray]] | None
)  # arrays, or a list of them for each context
Logger = logging.Logger | logging.LoggerAdapter | ModuleType
Names = Sequence[str] | None
Options = Mapping[str, object] | Iterable[tuple[str, object]] | None
States = Sequence[NDArray | np.ndarray | Sequence[NDArray]]
Store = str | KVStoreBase | None
Target = NDArray | Sequence[tuple[slice, NDArray]]


class Placement(TypedDict, total=False):
    """The keywords that every kind of module which runs a symbol takes."""

    logger: Logger
    context: Contexts
    work_load_list: Sequence[float] | None
    fixed_param_names: Names
    state_names: Names
    group2ctxs: Groups
    compression_params: Mapping[str, object] | None


class ModuleOptions(Placement, total=False):
    """The keywords of ``Module``."""

    data_names: Names
    label_names: Names


class Batch(Protocol):
    """A DataBatch, or whatever else has its ``data``."""

    @property
    def data(self) -> Sequence[object]: ...


class LabelledBatch(Batch, Protocol):
    """A batch to train or score on."""

    @property
    def label(self) -> Sequence[NDArray]: ...


class BucketBatch(Batch, Protocol):
    """A batch that says which graph it is for."""

    @property
    def bucket_key(self) -> Hashable: ...
    @property
    def provide_data(self) -> Descs: ...
    @property
    def provide_label(self) -> Descs | None: ...


BatchT = TypeVar("BatchT")  # a batch, or a list with one for each context

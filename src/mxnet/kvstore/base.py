"""The interface of a key-value store, and ``create``."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from mixtape.core.errors import MXNotImplementedError, MXValueError, suggestion, warn_once
from mixtape.formats.files import PathLike
from mxnet import registry
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer

Key = int | str
Keys = Key | Sequence[Key]
Values = NDArray | Sequence[NDArray | Sequence[NDArray]]  # for each key, an array or one for each device
LOCAL_TYPES = ("local", "device", "local_update_cpu", "local_allreduce_cpu", "local_allreduce_device")
DISTRIBUTED_TYPES = ("dist_sync", "dist_device_sync", "dist_sync_device", "dist", "nccl")


class KVStoreBase:
    """What ``Trainer`` needs of a store. Register a subclass, and ``create`` finds it by its name."""

    OPTIMIZER = "optimizer"
    kv_registry: ClassVar[dict[str, type]]

    @staticmethod
    def register(klass: registry.Class) -> registry.Class:
        """Register a subclass under its name."""
        return registry.get_register_func(KVStoreBase, "kvstore")(klass)

    def _missing(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} does not define {name}")

    def broadcast(self, key: Keys, value: Values, out: Values, priority: int = 0) -> None:
        """Copy the first worker's ``value`` to every array in ``out``."""
        raise self._missing("broadcast")

    def pushpull(self, key: Keys, value: Values, out: Values | None = None, priority: int = 0) -> None:
        """Sum ``value`` across devices and workers, into ``out`` or else into ``value``."""
        raise self._missing("pushpull")

    def set_optimizer(self, optimizer: Optimizer) -> None:
        """Treat what is pushed as gradients, with which ``optimizer`` updates the stored values."""
        raise self._missing("set_optimizer")

    @staticmethod
    def is_capable(capability: str) -> bool:
        """Tell whether the store has a capability, of which there is one: ``OPTIMIZER``."""
        raise NotImplementedError("the store does not define is_capable")

    def save_optimizer_states(self, fname: PathLike, dump_optimizer: bool = False) -> None:
        """Save the optimizer's states and, with ``dump_optimizer``, the optimizer."""
        raise self._missing("save_optimizer_states")

    def load_optimizer_states(self, fname: PathLike) -> None:
        """Load what ``save_optimizer_states`` saved."""
        raise self._missing("load_optimizer_states")

    @property
    def type(self) -> str:
        """The store's name."""
        raise self._missing("type")

    @property
    def rank(self) -> int:
        """This worker's number, from 0."""
        raise self._missing("rank")

    @property
    def num_workers(self) -> int:
        """How many workers share the store."""
        raise self._missing("num_workers")


KVStoreBase.kv_registry = registry._REGISTRY[KVStoreBase]


def create(name: str = "local") -> Any:
    """Make a store: ``local`` or ``device`` for one process, or one that is registered.

    ``dist_sync``, ``dist_device_sync`` and ``nccl`` also sum over the workers that ``torchrun`` started.

    Example:
        >>> store, total = mx.kv.create("local"), mx.nd.empty(2)
        >>> store.init("w", mx.nd.zeros(2))
        >>> store.push("w", [mx.nd.array([1, 2]), mx.nd.array([10, 20])])
        >>> store.pull("w", out=total)
        >>> total.asnumpy().tolist()
        [11.0, 22.0]
    """
    if not isinstance(name, str):
        raise TypeError(f"a kvstore's name is a string, not {type(name).__name__}")
    kind, known = name.lower(), KVStoreBase.kv_registry
    if kind in LOCAL_TYPES:
        return known["kvstore"](kind)
    if kind in DISTRIBUTED_TYPES:
        return known["distkvstore"](kind)
    if kind in known:
        return known[kind]()
    if (kind.startswith("dist") and "async" in kind) or kind in ("horovod", "byteps"):
        raise MXNotImplementedError(f"kvstore {name!r} is not supported; 'dist_sync' trains on several workers")
    hint = suggestion(kind, (*LOCAL_TYPES, *DISTRIBUTED_TYPES, *known))
    if "dist" in kind or "sync" in kind:  # as a local store, it would leave each worker to train alone
        raise MXValueError(f"there is no kvstore {name!r}.{hint}")
    warn_once(f"there is no kvstore {name!r}, so a local one is used, as in MXNet.{hint}")
    return known["kvstore"](kind)

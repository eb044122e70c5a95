"""The store that several workers share."""

from collections.abc import Sequence

from torch import Tensor

from mixtape.core import lockstep
from mixtape.core.errors import warn
from mixtape.kernels.updates import draws
from mixtape.system import distributed
from mxnet.kvstore.base import KVStoreBase, Values
from mxnet.kvstore.kvstore import Key, KVStore

# MXNet's launcher runs a job's script as its scheduler and its servers too. As there, importing mxnet ends those.
distributed.leave_unless_worker()


@KVStoreBase.register
class DistKVStore(KVStore):
    """A store for the workers that a launcher started. ``init`` takes worker 0's values, and ``push`` sums over all.

    There are no servers: each worker holds every value, and applies the same updates to it.
    """

    def __init__(self, handle: str = "dist_sync") -> None:
        super().__init__(handle)
        # In MXNet, nccl serves the GPUs of one process.
        if not distributed.join() and handle != "nccl":
            warn(f"kvstore {handle!r} has only this worker; for more, {distributed.HOW_TO_START}")

    @property
    def rank(self) -> int:
        """This worker's number, from 0."""
        return distributed.rank()

    @property
    def num_workers(self) -> int:
        """How many workers share the store."""
        return distributed.size()

    def _from_first_worker(self, keys: Sequence[Key], tensors: list[Tensor]) -> list[Tensor]:
        return distributed.from_first(f"the broadcast of keys {keys}", tensors) if self.num_workers > 1 else tensors

    def _over_workers(self, keys: Sequence[Key], tensors: list[Tensor]) -> list[Tensor]:
        lockstep.settle()
        return distributed.add_up(f"the push of keys {keys}", tensors) if self.num_workers > 1 else tensors

    def _seed_over_workers(self) -> int | None:
        return draws.common_seed(True) if self.num_workers > 1 else None

    def _barrier(self) -> None:
        """Wait for the other workers."""
        if self.num_workers > 1:
            distributed.agree("a barrier")


def has_peers(store: object) -> bool:
    """Tell whether this is our distributed store, with more than one worker."""
    return isinstance(store, DistKVStore) and store.num_workers > 1


def compresses(store: object) -> bool:
    """Tell whether this is a store of ours that rounds what is pushed."""
    return isinstance(store, KVStore) and store._compression is not None


def send(store: object, method: str, rows: Sequence[tuple[Key, Values, Values]]) -> None:
    """Call any store's ``broadcast`` or ``pushpull`` for each ``(key, value, out)``."""
    if has_peers(store) and rows:
        # In one call, so that small arrays share a message, and in an order that all workers' buckets agree on.
        getattr(store, method)(*map(list, zip(*sorted(rows, key=lambda row: row[0]))))
        return
    for position, (key, value, out) in enumerate(rows):
        getattr(store, method)(key, value, out=out, priority=-position)

"""From the gradients of a module's executors to new weights."""

from collections.abc import Mapping
from typing import Any

from mixtape.core.errors import warn
from mixtape.formats import files
from mixtape.kernels.updates import draws
from mxnet import kvstore as stores
from mxnet import optimizer as optimizers
from mxnet.kvstore.distributed import compresses, has_peers, send
from mxnet.module._types import Options
from mxnet.module.dealing import copy_into
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.optimizer import Optimizer
from mxnet.optimizer.updater import copy_of


def sum_key(name: str) -> str:
    """Return the store's key for the sum of a weight's gradients."""
    return f"{name}_grad"


class Updates:
    """An optimizer and its states, which modules that share their parameters share too.

    As in ``Trainer``, a store only sums: the sum updates the first context's weights, and the others copy them.
    Without a store, each context trains by itself.
    """

    def __init__(
        self,
        group: DataParallelExecutorGroup,
        kvstore: Any,
        optimizer: str | Optimizer,
        options: Options,
        compression: Mapping[str, object] | None,
    ) -> None:
        self._names, self._copies = group.param_names, len(group.contexts)
        store = stores.create(kvstore) if isinstance(kvstore, str) else kvstore
        if not (store is None or hasattr(store, "broadcast")):
            raise TypeError(f"kvstore must be a name, a KVStore or None, not {type(kvstore).__name__}")
        self._has_workers = store is not None and type(store) is not stores.KVStore
        self.store = None if isinstance(kvstore, str) and self._copies == 1 and not self._has_workers else store
        self._positions = {name: position for position, name in enumerate(self._names)}
        if self.store is not None and compression:
            self.store.set_gradient_compression(compression)
        self._sums = self.store is not None and (self._copies > 1 or self._has_workers or compresses(self.store))
        if self._sums:
            outs = [weights if self._has_workers else weights[:1] for weights in group.param_arrays]
            send(store, "broadcast", [(sum_key(name), out[0], out) for name, out in zip(self._names, outs)])

        is_synchronous = self._has_workers and (
            has_peers(store) or ("dist" in store.type and "_async" not in store.type)
        )
        scale = 1 / (group.batch_size * (store.num_workers if is_synchronous else 1))
        names = {self._key(name, copy): name for name in self._names for copy in range(self._copies)}
        if isinstance(optimizer, str):
            options = {"rescale_grad": scale, **dict(options or ())}
            optimizer = optimizers.create(optimizer, sym=group.symbol, param_idx2name=names, **options)
        elif optimizer.rescale_grad != scale:
            warn(f"the optimizer's rescale_grad is {optimizer.rescale_grad}, and not {scale}, one over the batch size")
        optimizer.idx2name = optimizer.idx2name or names
        self.updater = optimizers.get_updater(optimizer)

    def _key(self, name: str, copy: int) -> int | str:
        """Key a weight's state as MXNet does, since files of states hold these keys."""
        return name if self.store is not None else self._positions[name] * self._copies + copy

    def step(self, group: DataParallelExecutorGroup) -> None:
        """Update all the weights that have gradients, in one call of the optimizer."""
        due = [row for row in zip(group.param_names, group.param_arrays, group.grad_arrays) if row[2][0] is not None]
        for copy in range(self._copies if self.store is None else 1):
            grads = [grads[copy].copy() if self._sums else grads[copy] for _, _, grads in due]
            if self._sums:
                send(self.store, "pushpull", [(sum_key(row[0]), row[2], total) for row, total in zip(due, grads)])
            seed = draws.common_seed(True) if has_peers(self.store) and self.updater.optimizer._may_draw() else None
            with draws.seeded(seed, (grad._tensor.device for grad in grads)):
                self.updater([self._key(name, copy) for name, _, _ in due], grads, [row[1][copy] for row in due])
        if self._sums:
            for _, (first, *others), _ in due:
                for other in others:
                    copy_into(other, first)

    def load(self, fname: files.PathLike) -> None:
        """Take states from a file, which may have been saved with another number of contexts."""
        self.updater.set_states(files.read(fname), str(fname))
        saved = self.updater.states
        copies = max([key for key in saved if isinstance(key, int)], default=0) // max(len(self._names), 1) + 1
        own = self._copies if self.store is None else 1
        states = {}
        for name, position in self._positions.items():
            for copy in range(own):
                key = name if name in saved else position * copies + min(copy, copies - 1)
                if key in saved:
                    states[self._key(name, copy)] = copy_of(saved[key])
        self.updater.states, self.updater.states_synced = states, dict.fromkeys(states, False)

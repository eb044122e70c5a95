"""The helpers of ``mxnet.model`` with which projects' own copies of Module update their weights.

``param_arrays`` and ``grad_arrays`` hold a list for each weight, with an array for each context.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mixtape.formats import files
from mxnet import kvstore as stores
from mxnet.base import _as_list
from mxnet.module._types import Callbacks, Store
from mxnet.module.dealing import copy_into
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.module.updates import sum_key
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Updater

Copies = Sequence[Sequence[NDArray]]
_MOST_ON_A_LOCAL_STORE = 2**24  # elements of one weight, beyond which each context does its own update


def _create_sparse_kvstore(kvstore: Store) -> tuple[stores.KVStoreBase, bool]:
    """Make the store for sparse weights, which always updates them."""
    if not isinstance(kvstore, str | stores.KVStoreBase):
        raise TypeError(f"kvstore must be a name or a KVStore, not {type(kvstore).__name__}")
    return stores.create(kvstore) if isinstance(kvstore, str) else kvstore, True


def _create_kvstore(
    kvstore: Store, num_device: int, arg_params: Mapping[str, NDArray]
) -> tuple[stores.KVStoreBase | None, bool]:
    """Make the store for so many contexts, or None if none is needed, and say whether it is to update the weights."""
    if kvstore is None or (isinstance(kvstore, str) and num_device == 1 and "dist" not in kvstore):
        return None, False
    store = _create_sparse_kvstore(kvstore)[0]
    too_large = kvstore == "local" and any(array.size > _MOST_ON_A_LOCAL_STORE for array in arg_params.values())
    declined = os.environ.get("MXNET_UPDATE_ON_KVSTORE") == "0"
    return store, store.is_capable(stores.KVStoreBase.OPTIMIZER) and not (too_large or declined)


def _initialize_kvstore(
    kvstore: stores.KVStore,
    param_arrays: Copies,
    arg_params: Mapping[str, NDArray],
    param_names: Sequence[str],
    update_on_kvstore: bool,
) -> None:
    """Store each weight under its name. If the store is to update them, the contexts start from its values."""
    for name, copies in zip(param_names, param_arrays):
        if update_on_kvstore and arg_params[name].stype == "default":
            kvstore.broadcast(name, arg_params[name], out=copies)
        else:
            kvstore.init(name, arg_params[name])


def _trained(param_arrays: Copies, grad_arrays: Copies) -> Iterator[tuple[int, Sequence[NDArray], Sequence[NDArray]]]:
    rows = enumerate(zip(param_arrays, grad_arrays))
    return ((position, weights, grads) for position, (weights, grads) in rows if grads[0] is not None)


def _update_params_on_kvstore(
    param_arrays: Copies, grad_arrays: Copies, kvstore: stores.KVStore, param_names: Sequence[str]
) -> None:
    """Have the store's optimizer take a step by the summed gradients, and copy the dense weights back."""
    for position, weights, grads in _trained(param_arrays, grad_arrays):
        kvstore.push(param_names[position], grads)
        if weights[0].stype == "default":
            kvstore.pull(param_names[position], weights)


def _update_params(
    param_arrays: Copies,
    grad_arrays: Copies,
    updater: Callable[..., object],
    num_device: int,
    kvstore: stores.KVStoreBase | None = None,
    param_names: Sequence[str] = (),
) -> None:
    """Sum the gradients through the store, if any, and update each context's copy under an index of its own."""
    work: dict[int, list[tuple[int, NDArray, NDArray]]] = {}
    for position, weights, grads in _trained(param_arrays, grad_arrays):
        if isinstance(kvstore, stores.KVStore) and param_names[position] not in kvstore._stored:
            # The store and the updater are our own Module's, which keeps one state for all copies of a weight.
            if len(grads) > 1 or sum_key(param_names[position]) in kvstore._stored:
                kvstore.pushpull(sum_key(param_names[position]), grads)
            updater(param_names[position], grads[0], weights[0])
            for other in weights[1:]:
                copy_into(other, weights[0])
            continue
        if kvstore:
            kvstore.pushpull(param_names[position], grads)
        for copy, (weight, grad) in enumerate(zip(weights, grads)):
            work.setdefault(copy, []).append((position * num_device + copy, grad, weight))
    for rows in work.values():
        updater(*map(list, zip(*rows)))


def _multiple_callbacks(callbacks: Callbacks, *args: object, **kwargs: object) -> None:
    """Call a callback, each of a list of them, or for None nothing."""
    for callback in _as_list(callbacks or []):
        callback(*args, **kwargs)


@dataclass
class AssignedUpdates:
    """Stands for a module's ``Updates`` where the program has itself assigned ``_updater`` or ``_kvstore``."""

    store: stores.KVStoreBase | None
    updater: Updater
    on_store: bool

    def step(self, group: DataParallelExecutorGroup) -> None:
        """Update all the weights that have gradients."""
        arrays, names = (group.param_arrays, group.grad_arrays), group.param_names
        if self.on_store and isinstance(self.store, stores.KVStore):
            _update_params_on_kvstore(*arrays, self.store, names)
        else:
            _update_params(*arrays, self.updater, len(group.contexts), self.store, names)

    def load(self, fname: files.PathLike) -> None:
        """Take states from a file."""
        self.updater.set_states(files.read(fname), str(fname))


HELPERS = {
    "_create_kvstore": _create_kvstore,
    "_create_sparse_kvstore": _create_sparse_kvstore,
    "_initialize_kvstore": _initialize_kvstore,
    "_update_params": _update_params,
    "_update_params_on_kvstore": _update_params_on_kvstore,
    "_update_params_on_kvstore_nccl": _update_params_on_kvstore,
    "_multiple_callbacks": _multiple_callbacks,
}

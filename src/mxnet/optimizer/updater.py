"""``Updater``: an optimizer together with the states of its weights."""

import sys
from collections.abc import Sequence
from typing import Any

from torch.utils._pytree import tree_map

from mixtape.core import lockstep
from mixtape.core.array import Array, wrap
from mixtape.core.context import Context
from mixtape.core.errors import MXNetError
from mixtape.formats import pickles
from mixtape.kernels.updates.step import with_all_rows
from mxnet.lr_scheduler import LRScheduler
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import _states
from mxnet.optimizer.builtin import Builtin
from mxnet.optimizer.optimizer import Index, Optimizer, as_lists


class Updater:
    """Call it as ``updater(index, grad, weight)``, or with lists. It makes each weight's state on first sight."""

    _sparse_weights: frozenset[Index] = frozenset()

    def __init__(self, optimizer: Optimizer) -> None:
        self.optimizer = optimizer
        self.states: dict[Index, Any] = {}
        self.states_synced: dict[Index, bool] = {}
        self._loaded_counts: dict[Index, int] = {}

    @property
    def aggregate_updates(self) -> bool:
        """Whether the optimizer asks for several weights at a time."""
        return self.optimizer.aggregate_num > int(self.optimizer._revised)

    def __call__(
        self, index: Index | Sequence[Index], grad: NDArray | Sequence[NDArray], weight: NDArray | Sequence[NDArray]
    ) -> None:
        """Update the weights in place."""
        indices, grads, weights = as_lists(index, grad, weight)
        if not indices:
            return
        lockstep.settle()
        optimizer, synced = self.optimizer, self.states_synced
        optimizer._set_current_context(weights[0]._ctx.device_id)
        if self._loaded_counts:  # this device may not be the one that counted the updates so far
            optimizer._index_update_count.update(self._loaded_counts)
            self._loaded_counts = {}
        known = self.states  # programs empty it to start afresh
        states = [
            known[i] if i in known and synced.get(i) else self._first_state(i, w) for i, w in zip(indices, weights)
        ]
        if isinstance(optimizer, Builtin) and optimizer._is_untouched():
            optimizer.update_multi_precision(indices, weights, grads, states)
        else:
            self._call_subclass(indices, weights, grads, states)

    def _call_subclass(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any
    ) -> None:
        """Give users' code what MXNet does: NDArrays, singly or in lists of one type and of ``aggregate_num``."""
        optimizer = self.optimizer
        by_type: dict[object, list[tuple[object, ...]]] = {}
        for index, weight, grad, state in zip(indices, weights, grads, states):
            by_type.setdefault(weight.dtype, []).append((index, weight.as_nd_ndarray(), grad.as_nd_ndarray(), state))
        for rows in by_type.values():
            size = int(min(max(optimizer.aggregate_num, 1), len(rows)))
            for start in range(0, len(rows), size):
                in_lists = optimizer.aggregate_num > 0 or optimizer._revised
                optimizer.update_multi_precision(*(map(list, zip(*rows[start:][:size])) if in_lists else rows[start]))

    def _first_state(self, index: Index, weight: NDArray) -> Any:
        if index in self.states:
            self.states[index] = self.sync_state_context(self.states[index], weight._ctx)
        else:
            self.states[index] = self.optimizer.create_state_multi_precision(index, weight.as_nd_ndarray())
        self.states_synced[index] = True
        if weight.stype == "row_sparse" and not self.optimizer._has_master(weight):
            self._sparse_weights |= {index}
        return self.states[index]

    def sync_state_context(self, state: Any, context: Context) -> Any:
        """Return a state with its arrays in ``context``."""
        return tree_map(lambda part: part.as_in_context(context) if hasattr(part, "as_in_context") else part, state)

    def _to_save(self) -> dict[Index, Any]:
        """MXNet updates a ``row_sparse`` weight lazily only if its states are stored so too, with every row."""
        if not (isinstance(self.optimizer, Builtin) and self.optimizer._is_lazy(True, False)):
            return self.states

        def by_rows(part: Any) -> Any:
            return wrap(with_all_rows(part._tensor), part._ctx, False) if isinstance(part, Array) else part

        return {i: tree_map(by_rows, x) if i in self._sparse_weights else x for i, x in self.states.items()}

    def get_states(self, dump_optimizer: bool = False) -> bytes:
        """Pickle the states and, with ``dump_optimizer``, the optimizer with its counts and its scheduler."""
        return _states.dumps(self._to_save(), self.optimizer if dump_optimizer else None)

    def set_states(self, states: bytes, source: str = "the optimizer's states") -> None:
        """Restore what ``get_states`` gave, here or in MXNet. Errors name ``source``, and change nothing.

        The pickle may hold arrays, numbers, containers, and optimizers and schedulers whose classes are imported.
        """
        self._restore(states, source)

    def _dump(self, extras: dict[str, Any]) -> bytes:
        """Pickle the states and the optimizer, and with them whatever else a trainer has to remember."""
        return _states.dumps(self._to_save(), self.optimizer, extras)

    def _restore(self, states: bytes, source: str) -> dict[str, Any]:
        """Undo ``get_states`` or ``_dump``, and return the extras."""
        loaded, optimizer = pickles.decode(bytes(states), source, self._allowed), self.optimizer
        extras: Any = {}
        if isinstance(loaded, tuple) and len(loaded) in (2, 3):
            loaded, optimizer, extras = [*loaded, extras][:3]
            extras = getattr(optimizer, "__dict__", {}).pop(_states.EXTRAS, extras)
        if not (isinstance(loaded, dict) and isinstance(optimizer, Optimizer) and isinstance(extras, dict)):
            raise MXNetError(f"cannot load {source}: it is a pickle, but not of an optimizer's states")
        optimizer.param_dict = self.optimizer.param_dict
        self._loaded_counts = {} if optimizer is self.optimizer else dict(optimizer._index_update_count)
        self.states, self.optimizer, self.states_synced = loaded, optimizer, dict.fromkeys(loaded, False)
        return extras

    def _allowed(self, module: str, name: str) -> object:
        # The built-in optimizers' modules differ from version to version.
        home = sys.modules.get("mxnet.optimizer" if module.startswith("mxnet.optimizer.") else module)
        found = getattr(home, "__dict__", {}).get(name)
        scheduler = self.optimizer.lr_scheduler  # any callable can be one, and the program itself chose this one
        if found is scheduler or found is type(scheduler):
            return found
        return found if isinstance(found, type) and issubclass(found, Array | Optimizer | LRScheduler) else None


def copy_of(state: Any) -> Any:
    """Copy one weight's state, with its arrays."""
    return tree_map(lambda part: part.copy() if hasattr(part, "copy") else part, state)


def get_updater(optimizer: Optimizer) -> Updater:
    """Wrap an optimizer as a function of ``(index, grad, weight)``, as a KVStore takes it.

    Example:
        >>> update, weight = mx.optimizer.get_updater(mx.optimizer.SGD(learning_rate=0.25)), mx.nd.array([1])
        >>> update(0, mx.nd.array([2]), weight)
        >>> weight.asnumpy().tolist()
        [0.5]
    """
    return Updater(optimizer)

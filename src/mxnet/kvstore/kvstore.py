"""The store that serves the devices of one process."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from mixtape.core import dispatch, storage
from mixtape.core.array import Array, wrap
from mixtape.core.errors import ArgumentError, ArgumentTypeError, MXTypeError, MXValueError, warn
from mixtape.core.mode import unobserved
from mixtape.formats import files
from mixtape.kernels.sparse import pattern
from mixtape.kernels.updates import draws
from mxnet.base import _as_list
from mxnet.kvstore.base import Key, Keys, KVStoreBase, Values
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer, Updater


def _pairs(keys: Keys, values: Values | None) -> list[tuple[Key, NDArray]]:
    """Pair each array with its key. A key has an array or a list of them, and ``keys`` may be a list too."""
    if isinstance(keys, list | tuple):
        if not isinstance(values, list | tuple) or len(keys) != len(values):
            raise ArgumentError(f"kvstore: {len(keys)} keys need a list of {len(keys)} values")
        if {int, str} <= set(map(type, keys)):
            raise ArgumentTypeError(f"kvstore: the keys must be all ints or all strings, not {list(keys)}")
        return [pair for key, value in zip(keys, values) for pair in _pairs(key, value)]
    if not isinstance(keys, int | str):
        raise ArgumentTypeError(f"kvstore: a key is an int or a string, not {type(keys).__name__}")
    if not all(isinstance(value, Array) for value in _as_list(values)):
        raise ArgumentTypeError(f"kvstore: key {keys!r} needs an array or a list of arrays")
    return [(keys, value) for value in _as_list(values)]


def _write(target: Array, source: Array) -> None:
    with unobserved():
        dispatch.overwrite(target, source)


def _rows(tensor: Tensor, rows: Tensor) -> Tensor:
    return pattern.lookup(storage.convert(tensor, "row_sparse"), rows)[0] if tensor.is_sparse else tensor[rows]


@KVStoreBase.register
class KVStore(KVStoreBase):
    """Arrays by key. A push sums its values, which replace the stored array or, given an optimizer, update it.

    Every call is finished when it returns, so ``priority`` has nothing to reorder.
    """

    def __init__(self, handle: str = "local") -> None:
        self._type = handle
        self._stored: dict[Key, NDArray] = {}
        self._updater: Callable[..., None] | None = None
        self._compression: tuple[str, float] | None = None
        self._residuals: dict[tuple[Key, int], Tensor] = {}

    @property
    def type(self) -> str:
        """The name that the store was created with."""
        return self._type

    @property
    def rank(self) -> int:
        """Always 0."""
        return 0

    @property
    def num_workers(self) -> int:
        """Always 1."""
        return 1

    @staticmethod
    def is_capable(capability: str) -> bool:
        """Tell whether the store has a capability. It has the only one, ``OPTIMIZER``."""
        if capability.lower() != KVStoreBase.OPTIMIZER:
            raise MXValueError(f"unknown capability {capability!r}")
        return True

    def _at(self, key: Key, like: Array) -> NDArray:
        if key not in self._stored:
            raise MXValueError(f"kvstore: key {key!r} has not been initialized")
        stored = self._stored[key]
        if stored._tensor.shape != like._tensor.shape:
            raise MXValueError(f"kvstore: key {key!r} has shape {stored.shape}, not {tuple(like._tensor.shape)}")
        return stored

    def init(self, key: Keys, value: Values) -> None:
        """Store a copy of each value under its new key."""
        pairs = _pairs(key, value)
        arrays = dict(reversed(pairs))
        if len(arrays) < len(pairs):
            raise MXValueError(
                f"kvstore: init takes one array for each key, and each key once, not {len(pairs)} for {key!r}"
            )
        first = next(iter(self._stored or arrays), None)
        for name in arrays:
            if isinstance(name, str) != isinstance(first, str):
                raise MXTypeError(f"kvstore: the keys must be all ints or all strings, not {first!r} and {name!r}")
        for name in filter(self._stored.__contains__, arrays):
            raise MXValueError(f"kvstore: key {name!r} is already initialized")
        tensors = self._from_first_worker(list(arrays), [array._read() for array in arrays.values()])
        for (name, array), tensor in zip(arrays.items(), tensors):
            self._stored[name] = wrap(tensor.clone(), array._ctx.plain, array._is_numpy)

    def _init_from_firsts(self, key: Keys, value: Values) -> None:
        firsts: dict[Key, NDArray] = {}
        for name, array in _pairs(key, value):
            firsts.setdefault(name, array)
        self.init(list(firsts), list(firsts.values()))

    def _from_first_worker(self, keys: Sequence[Key], tensors: list[Tensor]) -> list[Tensor]:
        return tensors

    def _over_workers(self, keys: Sequence[Key], tensors: list[Tensor]) -> list[Tensor]:
        return tensors

    def _seed_over_workers(self) -> int | None:
        return None

    def push(self, key: Keys, value: Values, priority: int = 0) -> None:
        """Sum each key's values, and store the sum or update by it."""
        parts: dict[Key, list[Tensor]] = {}
        for name, array in _pairs(key, value):
            device, tensors = self._at(name, array)._tensor.device, parts.setdefault(name, [])
            tensors.append(self._compressed((name, len(tensors)), array._read()).to(device))
        names, weights = list(parts), [self._stored[name] for name in parts]
        totals = [reduce(storage.add, tensors) if tensors[1:] else tensors[0].clone() for tensors in parts.values()]
        totals = self._over_workers(names, totals)
        sums = [wrap(total, weight._ctx, weight._is_numpy) for total, weight in zip(totals, weights)]
        if self._updater is None:
            self._stored.update(zip(names, sums))
            return
        may_draw = not isinstance(self._updater, Updater) or self._updater.optimizer._may_draw()
        seed = self._seed_over_workers() if may_draw else None
        with draws.seeded(seed, (total.device for total in totals)):
            if isinstance(self._updater, Updater):
                self._updater(names, sums, weights)
            else:
                for arguments in zip(names, sums, weights):
                    self._updater(*arguments)

    def pull(self, key: Keys, out: Values | None = None, priority: int = 0, ignore_sparse: bool = True) -> None:
        """Copy stored values into ``out``. With ``ignore_sparse``, sparse arrays are left to ``row_sparse_pull``."""
        for name, target in _pairs(key, out):
            stored = self._at(name, target)
            if ignore_sparse and target._tensor.is_sparse:
                warn(
                    f"kvstore: pull skips the sparse array of key {name!r}; use row_sparse_pull or ignore_sparse=False"
                )
            else:
                _write(target, stored)

    def pushpull(self, key: Keys, value: Values, out: Values | None = None, priority: int = 0) -> None:
        """``push`` the values, and ``pull`` into ``out`` or else into the values."""
        self.push(key, value)
        self.pull(key, value if out is None else out, ignore_sparse=False)

    def broadcast(self, key: Keys, value: Values, out: Values, priority: int = 0) -> None:
        """``init`` the keys, and ``pull`` into ``out``."""
        self._init_from_firsts(key, value)
        self.pull(key, out, ignore_sparse=False)

    def row_sparse_pull(
        self, key: Keys, out: Values | None = None, priority: int = 0, row_ids: Values | None = None
    ) -> None:
        """Copy only the rows in ``row_ids``, in any order and with repeats, into ``row_sparse`` arrays.

        There is one array of row numbers for each array in ``out``, or one for all.
        """
        pairs, wanted = _pairs(key, out), [ids for nested in _as_list(row_ids) for ids in _as_list(nested)]
        if len(wanted) not in (1, len(pairs)) or not all(isinstance(ids, Array) for ids in wanted):
            raise ArgumentError(f"row_sparse_pull: row_ids must be an array, or a list of {len(pairs)}")
        for (name, target), ids in zip(pairs, wanted * len(pairs)):
            stored = self._at(name, target)._tensor
            if target.stype != "row_sparse":
                raise MXValueError(f"row_sparse_pull: out must be stored as row_sparse, not {target.stype}")
            rows = ids._read().to(stored.device, torch.int64).unique()
            if len(rows) and not 0 <= rows[0] <= rows[-1] < len(stored):
                raise MXValueError(f"row_sparse_pull: row_ids for key {name!r} must lie in [0, {len(stored)})")
            _write(target, wrap(storage.from_rows(rows, _rows(stored, rows), stored.shape), target._ctx, False))

    def set_gradient_compression(self, compression_params: Mapping[str, Any]) -> None:
        """Quantize dense values as they are pushed, and carry what is lost over to the next push.

        ``{'type': '2bit', 'threshold': t}`` sends ``t``, ``-t`` or 0. ``1bit`` sends 1 above ``t``, and else -1.
        """
        kind = compression_params.get("type")
        threshold = float(compression_params.get("threshold", 0.5))
        if unknown := compression_params.keys() - {"type", "threshold"}:
            raise MXValueError(f"gradient compression has no setting {min(unknown)!r}")
        if kind not in ("1bit", "2bit") or (kind == "2bit" and threshold <= 0):
            raise MXValueError(f"gradient compression is 1bit, or 2bit with a threshold above 0: {compression_params}")
        self._compression = kind, threshold

    def _compressed(self, source: tuple[Key, int], tensor: Tensor) -> Tensor:
        if self._compression is None or tensor.is_sparse:
            return tensor
        kind, threshold = self._compression
        owed = tensor + self._residuals.get(source, 0)
        if kind == "2bit":
            sent = torch.where(owed.abs() >= threshold, owed.sign() * threshold, 0)
        else:
            sent = torch.where(owed > threshold, 1, -1).to(owed.dtype)
        self._residuals[source] = owed - sent
        return sent

    def set_optimizer(self, optimizer: Optimizer) -> None:
        """Treat what is pushed as gradients, with which ``optimizer`` updates the stored values."""
        self._set_updater(Updater(optimizer))

    def _set_updater(self, updater: Callable[..., None]) -> None:
        self._updater = updater

    def _barrier(self) -> None:
        """Wait for the other workers, of which there are none."""

    def _optimizing(self) -> Updater:
        if not isinstance(self._updater, Updater):
            raise ArgumentError("the kvstore has no optimizer's states; call set_optimizer first")
        return self._updater

    def save_optimizer_states(self, fname: files.PathLike, dump_optimizer: bool = False) -> None:
        """Save the optimizer's states and, with ``dump_optimizer``, the optimizer."""
        files.write(fname, self._optimizing().get_states(dump_optimizer))

    def load_optimizer_states(self, fname: files.PathLike) -> None:
        """Load what ``save_optimizer_states`` saved."""
        self._optimizing().set_states(files.read(fname), str(fname))


@KVStoreBase.register
class TestStore(KVStoreBase):
    """The least that a store can be: it sums and copies, and keeps nothing."""

    __test__ = False  # for pytest
    type, rank, num_workers = "teststore", 0, 1

    @staticmethod
    def is_capable(capability: str) -> bool:
        """Tell whether the store has a capability. It has none."""
        return not KVStore.is_capable(capability)

    def broadcast(self, key: Keys, value: Values, out: Values, priority: int = 0) -> None:
        """Copy ``value`` to every array in ``out``."""
        KVStore().broadcast(key, value, out)

    def pushpull(self, key: Keys, value: Values, out: Values | None = None, priority: int = 0) -> None:
        """Sum ``value`` into ``out``, or else into ``value``."""
        store = KVStore()
        store._init_from_firsts(key, value)
        store.pushpull(key, value, out)

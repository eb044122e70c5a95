"""``Optimizer``: the settings and counts that all optimizers share, and both versions' interfaces for subclasses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import torch

from mixtape.core.amp import HALVES
from mixtape.core.errors import warn
from mxnet import registry
from mxnet._compat.forwarding import forward_to_package
from mxnet._dialect import dialect
from mxnet.base import _as_list
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

Index = int | str


class Optimizer:
    """The base class. A subclass defines ``create_state``, and either ``update`` or ``step``.

    ``update(index, weight, grad, state)`` is MXNet 1.9's interface. ``step(indices, weights, grads, states)``, on
    lists, is 2.0's, with ``fused_step`` in its place if ``use_fused_step``.

    Gradients are multiplied by ``rescale_grad`` and clipped to ``clip_gradient``. The learning rate and the weight
    decay ``wd`` are scaled for each weight by its Parameter in ``param_dict``, or else by ``set_lr_mult``,
    ``set_wd_mult`` and the attributes in ``sym``. With ``multi_precision``, a 16-bit weight follows a float32 copy.
    """

    opt_registry: ClassVar[dict[str, type]]
    use_fused_step = False

    def __init__(
        self,
        rescale_grad: float = 1.0,
        param_idx2name: Mapping[Any, str] | None = None,
        wd: float = 0.0,
        clip_gradient: float | None = None,
        learning_rate: float | None = None,
        lr_scheduler: Any = None,
        sym: Symbol | None = None,
        begin_num_update: int = 0,
        multi_precision: bool = False,
        param_dict: Mapping[Any, Any] | None = None,
        aggregate_num: int | None = None,
        use_fused_step: bool | None = None,
    ) -> None:
        # Kept with the optimizer, so that one that is loaded from a file goes on by the rules it began with.
        self._revised = dialect.revised_optimizers
        self.rescale_grad, self.wd, self.clip_gradient = rescale_grad, wd, clip_gradient
        self.lr: Any = 0.01 if learning_rate is None and lr_scheduler is None else learning_rate
        self.lr_scheduler = lr_scheduler
        if lr_scheduler is not None and learning_rate is not None:
            lr_scheduler.base_lr = learning_rate
        self.begin_num_update = self.num_update = begin_num_update
        self._index_update_count: dict[Index, int] = {}
        self._all_index_update_counts = {0: self._index_update_count}
        self.multi_precision, self.use_fused_step = multi_precision, bool(use_fused_step)
        self.aggregate_num = int(self._revised) if aggregate_num is None else aggregate_num
        self.idx2name, self.param_dict = dict(param_idx2name or {}), param_dict or {}
        self.sym_info = () if sym is None else (sym.attr_dict(), sym.list_arguments())
        self.allow_np_array = True
        self.set_lr_mult({})
        self.set_wd_mult({})

    @staticmethod
    def register(klass: registry.Class) -> registry.Class:
        """Register a subclass, so that ``create`` and ``Trainer`` find it by its name."""
        return _register(klass)

    @staticmethod
    def create_optimizer(name: str, **kwargs: object) -> Optimizer:
        """Build a registered optimizer. The case of its name does not matter.

        Example:
            >>> adam = mx.optimizer.create("adam", learning_rate=0.5)
            >>> type(adam).__name__, adam.learning_rate
            ('Adam', 0.5)
        """
        return _create(name, **kwargs)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "param_dict"}

    def __setstate__(self, state: Mapping[str, object]) -> None:
        self._revised, self.param_dict = "use_fused_step" in state, {}  # which only MXNet 2.0 stores
        for name, value in state.items():
            setattr(self, name, value)

    # Rates.

    @property
    def learning_rate(self) -> float:
        """The current rate, before any weight's multiplier."""
        return self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)

    def set_learning_rate(self, lr: float) -> None:
        """Change the rate, unless a scheduler decides it."""
        if self.lr_scheduler is not None:
            raise UserWarning("the learning rate cannot be set, as the optimizer's lr_scheduler decides it")
        self.lr = lr

    def set_lr_scale(self, args_lrscale: object) -> None:
        """Removed from MXNet; use ``set_lr_mult``."""
        raise DeprecationWarning("set_lr_scale is gone; use set_lr_mult")

    def _symbol_multipliers(self, key: str) -> dict[Index, float]:
        attrs, names = self.sym_info or ({}, ())
        return {name: float(attrs[name][key]) for name in names if key in attrs.get(name, ())}

    def set_lr_mult(self, args_lr_mult: Mapping[Any, float]) -> None:
        """Scale the learning rate of the weights with these names or indices."""
        self.lr_mult = {**self._symbol_multipliers("__lr_mult__"), **args_lr_mult}

    _decayed_suffixes: ClassVar[tuple[str, ...]] = ("_weight", "_gamma")

    def set_wd_mult(self, args_wd_mult: Mapping[Any, float]) -> None:
        """Scale the decay of these weights. In MXNet 1.9, those in ``param_idx2name`` such as biases start at 0."""
        exempt = [
            name for name in self.idx2name.values() if not (self._revised or name.endswith(self._decayed_suffixes))
        ]
        self.wd_mult = {**dict.fromkeys(exempt, 0.0), **self._symbol_multipliers("__wd_mult__"), **args_wd_mult}

    def _times_multipliers(self, value: float, indices: Sequence[Index], kind: str) -> list[float]:
        params, multipliers = self.param_dict, getattr(self, kind)
        return [
            value * getattr(params[index], kind)
            if index in params
            else value * multipliers.get(index, multipliers.get(self.idx2name.get(index), 1.0))
            for index in indices
        ]

    def _get_lrs(self, indices: Sequence[Index]) -> list[float]:
        return self._times_multipliers(self.learning_rate, indices, "lr_mult")

    def _get_wds(self, indices: Sequence[Index]) -> list[float]:
        return self._times_multipliers(self.wd, indices, "wd_mult")

    def _get_lr(self, index: Index) -> float:
        return self._get_lrs([index])[0]

    def _get_wd(self, index: Index) -> float:
        return self._get_wds([index])[0]

    def _set_current_context(self, device_id: int) -> None:
        self._index_update_count = self._all_index_update_counts.setdefault(device_id, {})

    _set_current_device = _set_current_context

    def _update_count(self, index: Index | Sequence[Index]) -> None:
        counts = self._index_update_count
        for key in _as_list(index):
            count = counts[key] = counts.get(key, self.begin_num_update) + 1
            if count > self.num_update:
                self.num_update = count

    # States and updates.

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """Make what the updates of one weight remember: None, an array, or a tuple of those."""
        return None

    def _may_draw(self) -> bool:
        """Tell whether an update may take random numbers, as any of a user's may."""
        return True

    def _has_master(self, weight: NDArray) -> bool:
        return self.multi_precision and weight._tensor.dtype in HALVES

    def _in_order(self, pair: Sequence[Any]) -> tuple[Any, ...]:
        """Turn (float32 copy, state) into the order in which they are stored, and back."""
        return tuple(pair)

    def create_state_multi_precision(self, index: Index, weight: NDArray) -> Any:
        """Make a weight's state, paired with a float32 copy of the weight if it is to have one."""
        if self._has_master(weight):
            master = weight.astype("float32")
            return self._in_order((master, self.create_state(index, master)))
        if weight._tensor.dtype is torch.float16:
            warn("Accumulating updates in float16 loses accuracy; consider the optimizer's multi_precision=True")
        return self.create_state(index, weight)

    def step(self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any) -> None:
        """Update lists of weights in place."""
        raise NotImplementedError(f"{type(self).__name__} must define update or step")

    def fused_step(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any
    ) -> None:
        """Like ``step``, and used in its place if ``use_fused_step``."""
        raise NotImplementedError(f"{type(self).__name__} has use_fused_step=True, and must then define fused_step")

    def update(self, index: Any, weight: Any, grad: Any, state: Any) -> None:
        """Update one weight in place, or lists of them."""
        (self.fused_step if self.use_fused_step else self.step)(*as_lists(index, weight, grad, state))

    def update_multi_precision(self, index: Any, weight: Any, grad: Any, state: Any) -> None:
        """Like ``update``, with states from ``create_state_multi_precision``."""
        rows = [list(row) for row in zip(*as_lists(index, weight, grad, state))]
        rounded = []
        for row in rows:
            if self._has_master(row[1]):
                master, inner = self._in_order(row[3])
                rounded.append((master, row[1]))
                row[1:] = master, row[2].astype("float32"), inner
        self.update(*(map(list, zip(*rows)) if isinstance(index, list | tuple) else rows[0]))
        for master, target in rounded:
            master.copyto(target)


def as_lists(index: Index | Sequence[Index], *others: object) -> tuple[Any, ...]:
    """Put the arguments for a single weight into lists, as those for several are."""
    return (index, *others) if isinstance(index, list | tuple) else ([index], *[[other] for other in others])


_register = registry.get_register_func(Optimizer, "optimizer")
_create = registry.get_create_func(Optimizer, "optimizer")
Optimizer.opt_registry = registry._REGISTRY[Optimizer]
register = Optimizer.register
create = Optimizer.create_optimizer
forward_to_package(globals())  # MXNet 1.9 has every optimizer in this module

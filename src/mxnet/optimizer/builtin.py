"""What the built-in optimizers share: their two sets of arguments, and one call of a rule for many weights."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, ClassVar

import torch

from mixtape.compile.backends import native
from mixtape.compile.backends.native.updates import fused_update, update_again
from mixtape.core import tape
from mixtape.core.array import Array, wrap
from mixtape.core.errors import ArgumentError, error_like, suggestion
from mixtape.kernels.updates.step import Rule, Step, holds_all_rows, update, with_all_rows, with_masters
from mixtape.system import profiling
from mxnet import registry
from mxnet._dialect import dialect
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer.optimizer import Index, Optimizer, as_lists

_SHARED = tuple(inspect.signature(Optimizer).parameters)
UNFUSED = ("AdaDelta", "Adamax", "DCASGD", "Nadam", "SGLD", "Test")  # for which MXNet 2.0 has no fused step
_IN_LISTS_1_9, _IN_LISTS_2_0 = ("SGD", "ccSGD", "LARS"), ("SGD", "LARS", "LAMB", "LANS", "AdamW", "AdaBelief")
_STAGES = frozenset(("update", "_update_impl", "step", "fused_step"))

Indices = Index | Sequence[Index]
Arrays = NDArray | Sequence[NDArray]
Groups = dict[Any, list[list[torch.Tensor]]]  # by their settings: weights, gradients, and each kind of state
_tensor, _storage = attrgetter("_tensor"), attrgetter("dtype", "device", "is_sparse")


def arguments(
    classic: Mapping[str, object], revised: Mapping[str, object] | None = None, **other_names: str
) -> Callable[[registry.Class], registry.Class]:
    """Register an optimizer with its arguments and their defaults, in order, in MXNet 1.9 and, if they differ, 2.0.

    Each becomes an attribute. ``other_names`` maps further spellings to them, both as arguments and as attributes.
    """

    def defaults() -> Mapping[str, object]:
        return revised if revised and dialect.revised_optimizers else classic

    def __init__(self: Any, *args: object, **kwargs: object) -> None:
        own, title = defaults(), type(self).__name__
        order = [*own]
        if dialect.revised_optimizers:
            order = [*[name for name in own if name not in self._only_in_1_9], *self._last_in_2_0]
        given = dict(zip(order, args))
        if len(args) > len(order):
            raise TypeError(f"{title} takes at most {len(order)} positional arguments: {', '.join(order)}")
        for spelling, value in kwargs.items():
            name = other_names.get(spelling, spelling)
            if name in given:
                raise TypeError(f"{title} got {name} twice")
            if name not in own and name not in _SHARED:
                raise TypeError(f"{title} has no argument {name!r}.{suggestion(name, (*own, *other_names, *_SHARED))}")
            given[name] = value
        # A subclass that writes its own step, and no fused one, means it to be used.
        kind = type(self)
        has_both = kind.fused_step is not Builtin.step and not any(x.__name__ in UNFUSED for x in kind.__mro__)
        fuses = kind.step is Builtin.step or has_both
        values: dict[str, Any] = {"use_fused_step": fuses, **own, **given}
        if given.get("lazy_update") and given.get("use_fused_step") is False:
            raise ArgumentError(f"{title}: lazy_update needs use_fused_step")
        Optimizer.__init__(self, **{name: values.pop(name) for name in _SHARED if name in values})
        vars(self).update(values)
        self._finish_construction()

    def define(optimizer: Any) -> Any:
        Parameter = inspect.Parameter
        named = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=value) for name, value in defaults().items()]
        parameters = [Parameter("self", Parameter.POSITIONAL_ONLY), *named, Parameter("kwargs", Parameter.VAR_KEYWORD)]
        __init__.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        optimizer.__init__ = __init__
        for spelling, name in other_names.items():
            setattr(optimizer, spelling, _forwarded(name))
        return Optimizer.register(optimizer)

    return define


def _forwarded(name: str) -> property:
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


def zeros_like(weight: Array, shape: Sequence[int] | None = None) -> NDArray:
    """Make a state. It is dense even for a sparse weight, so that an update finds any row at once."""
    like = weight._tensor
    return wrap(torch.zeros(shape or like.shape, dtype=like.dtype, device=like.device), weight._ctx, False)


def optional(bound: float | None) -> float:
    """Spell an absent bound as the rules do."""
    return bound or -1


def _as_one_group(settings: list[Any], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any) -> Groups:
    """Gather dense weights that are all alike, as most networks' are, with no loop in Python. Others give nothing."""
    tensors, kinds = list(map(_tensor, weights)), set(map(type, states))
    if len(kinds) != 1 or len(set(settings)) != 1 or len(set(map(_storage, tensors))) != 1 or tensors[0].is_sparse:
        return {}
    if kinds == {tuple} and len(set(map(len, states))) == 1:
        columns = list(zip(*states))
    else:
        columns = [] if states[0] is None else [states]
    try:
        return {(settings[0], True, False): [tensors, *[list(map(_tensor, column)) for column in (grads, *columns)]]}
    except AttributeError:  # the states are nested in another way
        return {}


class Builtin(Optimizer):
    """An optimizer whose arithmetic is a rule in ``mixtape.kernels.updates``."""

    _state_count: ClassVar[int] = 0
    _states_by_row: ClassVar[bool] = False
    _calls_update_impl: ClassVar[bool] = False  # in MXNet 1.9, whose subclasses override that in place of ``update``
    # For MXNet 2.0's positional arguments: those that it lacks, and the shared ones that follow the rest.
    _only_in_1_9: ClassVar[tuple[str, ...]] = ()
    _last_in_2_0: ClassVar[tuple[str, ...]] = ("use_fused_step", "aggregate_num")
    lazy_update = False

    def _finish_construction(self) -> None:
        """Check the arguments, and set up what is not one."""

    def _update_rule(self, time: Any, step: Step) -> None:
        raise NotImplementedError

    def _rule_for(self, time: Any, sparse_weight: bool) -> Rule:
        return partial(self._update_rule, time)

    def _is_lazy(self, sparse_weight: bool, has_master: bool) -> bool:
        """Tell whether a ``row_sparse`` gradient changes only its own rows."""
        return self.lazy_update

    def _may_draw(self) -> bool:
        return not self._is_untouched()

    def _history_of_weights(self, indices: Sequence[Index]) -> list[Any]:
        """Return what the rule has to know of each weight's history: by default, the number of this update."""
        return list(map(self._index_update_count.__getitem__, indices))

    def _rates_of_weights(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray]
    ) -> Sequence[float]:
        overridden = type(self)._get_lr is not Optimizer._get_lr or "_get_lr" in self.__dict__
        return list(map(self._get_lr, indices)) if overridden else self._get_lrs(indices)

    def _decays_of_weights(self, indices: Sequence[Index]) -> Sequence[float]:
        overridden = type(self)._get_wd is not Optimizer._get_wd or "_get_wd" in self.__dict__
        return list(map(self._get_wd, indices)) if overridden else self._get_wds(indices)

    def create_state(self, index: Index, weight: NDArray) -> Any:
        """Make the zeros that the updates of one weight start from."""
        states = tuple(zeros_like(weight) for _ in range(self._state_count))
        return states if len(states) > 1 else next(iter(states), None)

    def step(self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any) -> None:
        """Update lists of weights in place."""
        self._update_all(indices, weights, grads, states, False)

    fused_step = step

    def update(self, index: Indices, weight: Arrays, grad: Arrays, state: object) -> None:
        """Update one weight in place, or lists of them."""
        overridden = type(self)._update_impl is not Builtin._update_impl or "_update_impl" in self.__dict__
        if overridden and self._calls_update_impl:
            self._update_impl(index, weight, grad, state)
        else:
            super().update(index, weight, grad, state)

    def _update_impl(
        self, indices: Indices, weights: Arrays, grads: Arrays, states: object, multi_precision: bool = False
    ) -> None:
        index, weight, grad, state = as_lists(indices, weights, grads, states)
        self._update_all(index, weight, grad, state, multi_precision)

    def _is_plain(self) -> bool:
        """Tell whether no subclass, and no assignment, has put code between ``update_multi_precision`` and the rule."""
        kind = type(self)
        inherits = kind.update is Builtin.update and kind._update_impl is Builtin._update_impl
        return inherits and kind.step is kind.fused_step is Builtin.step and self.__dict__.keys().isdisjoint(_STAGES)

    def _is_untouched(self) -> bool:
        """Tell whether none of the user's code runs in an update."""
        inherits = type(self).update_multi_precision is Builtin.update_multi_precision
        return inherits and "update_multi_precision" not in self.__dict__ and self._is_plain()

    def update_multi_precision(self, index: Indices, weight: Arrays, grad: Arrays, state: object) -> None:
        """Like ``update``, with states from ``create_state_multi_precision``."""
        if self._is_plain():
            indices, weights, grads, states = as_lists(index, weight, grad, state)
            self._update_all(indices, weights, grads, states, self.multi_precision)
        else:
            super().update_multi_precision(index, weight, grad, state)

    def _grouped_tensors(
        self, settings: list[Any], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any, masters: bool
    ) -> Groups:
        groups: Groups = {}
        for setting, weight, grad, state in zip(settings, weights, grads, states):
            if weight._tensor.is_sparse and not holds_all_rows(weight._tensor):
                tape.rebind(weight, with_all_rows(weight._tensor))
            tensor, master = weight._tensor, None
            if masters and self._has_master(weight):
                master, state = self._in_order(state)
            parts = (*state, master) if isinstance(state, tuple | list) else (state, master)
            row = [tensor, grad._tensor, *[part._tensor for part in parts if part is not None]]
            kind = setting, master is None, tensor.is_sparse, len(row), tensor.dtype, tensor.device
            groups.setdefault(kind, []).append(row)
        return {kind: list(map(list, zip(*rows))) for kind, rows in groups.items()}

    def _count_as_mxnet(self, indices: Sequence[Index]) -> None:
        """Give a subclass's ``_update_count`` one index at a time, unless MXNet's optimizer gives it sequences."""
        name = next(kind.__name__ for kind in type(self).__mro__ if kind.__module__.startswith("mxnet."))
        in_lists = (name in _IN_LISTS_2_0 and self.use_fused_step) if self._revised else name in _IN_LISTS_1_9
        for index in [indices] if in_lists else indices:
            self._update_count(index)

    def _update_all(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Any, masters: bool
    ) -> None:
        if type(self)._update_count is Optimizer._update_count and "_update_count" not in self.__dict__:
            self._update_count(indices)
        else:
            self._count_as_mxnet(indices)
        settings = list(
            zip(
                self._rates_of_weights(indices, weights, grads),
                self._decays_of_weights(indices),
                self._history_of_weights(indices),
            )
        )
        groups = {} if masters else _as_one_group(settings, weights, grads, states)
        rescale, clip = float(self.rescale_grad), optional(self.clip_gradient)
        for ((lr, wd, time), direct, sparse, *_), (tensors, gradients, *memories) in (
            groups or self._grouped_tensors(settings, weights, grads, states, masters)
        ).items():
            rule = self._rule_for(time, sparse)
            step = Step(tensors, gradients, memories, float(lr), float(wd), rescale, clip)
            rule = rule if direct else with_masters(rule)
            try:
                if profiling.active is None and update_again(rule, step):
                    continue
                profiling.timed(f"{type(self).__name__.lower()}_update", update)(
                    rule,
                    step,
                    lazy=self._is_lazy(sparse, not direct),
                    states_by_row=self._states_by_row,
                    shortcut=partial(fused_update, self.num_update) if native.is_on() else None,
                )
            except (RuntimeError, ValueError) as error:
                raise error_like(error, f"{type(self).__name__}: {error}") from error

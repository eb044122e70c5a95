"""``Trainer``."""

from __future__ import annotations

import functools
import os
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, pairwise
from operator import attrgetter, itemgetter
from typing import Any

from mixtape.core import amp, dispatch, tape
from mixtape.core.context import Context
from mixtape.core.errors import MXValueError, warn, warn_once
from mixtape.core.mode import unobserved
from mixtape.formats import files
from mixtape.kernels.updates import draws
from mxnet import kvstore as stores
from mxnet import optimizer as optimizers
from mxnet.gluon import replicas
from mxnet.gluon.parameter import Parameter, ParameterDict
from mxnet.kvstore.distributed import compresses, has_peers, send
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer.updater import copy_of

_data, _grad, _fresh = map(attrgetter, ("_data", "_grad", "fresh"))
_STAGES = "_init_kvstore", "_init_params"


class TrainerError(MXValueError, AssertionError):
    """A call does not fit how the trainer was set up. MXNet raised AssertionError for this, so it is one too."""


def _distinct(params: object) -> list[Parameter]:
    if isinstance(params, Mapping | ParameterDict):
        params = [params[name] for name in sorted(params.keys())]  # saved states are keyed by this order
    if not isinstance(params, list | tuple):
        raise ValueError(f"params must be a list or a dict of Parameters, not {type(params).__name__}")
    for param in params:
        if not isinstance(param, Parameter):
            raise ValueError(f"params must be a list or a dict of Parameters, but holds a {type(param).__name__}")
    return list(dict.fromkeys(params))


class Trainer:
    """Applies an optimizer, given by name with ``optimizer_params`` or as an object, to parameters.

    Gradients in several contexts are summed through ``kvstore``, with its ``compression_params``; with None, each
    context trains by itself. The sum updates one copy of each weight, which the others then take. With
    ``update_on_kvstore=False`` each context updates its own; with True, only ``step`` may be used.

    With ``dist_sync`` the sum runs over all workers too, and all start from worker 0's weights.

    Args:
        optimizer_params: The optimizer's arguments, such as ``{"learning_rate": 0.1}``.

    Example:
        >>> net = mx.gluon.nn.Dense(1, use_bias=False)
        >>> net.initialize(mx.init.One())
        >>> trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.25})
        >>> with mx.autograd.record():
        ...     loss = net(mx.nd.array([[2]]))
        >>> loss.backward()
        >>> trainer.step(batch_size=1)
        >>> net.weight.data().asnumpy().tolist()  # 1 - 0.25 * 2
        [[0.5]]
    """

    _step_has_summed = False  # whether ``step`` has summed gradients over contexts
    _kv_initialized = False  # whether MXNet would have made its store by now
    _stages_are_due = True  # whether a subclass's ``_init_kvstore`` or ``_init_params`` may still have work
    _awaited_params: list[Parameter] | None = None  # ``_params_to_init``, once a subclass deals with it
    _compression_params: Mapping[str, Any] | None = None

    def __init__(
        self,
        params: ParameterDict | Mapping[str, Parameter] | Sequence[Parameter],
        optimizer: str | optimizers.Optimizer,
        optimizer_params: Mapping[str, object] | None = None,
        kvstore: str | stores.KVStoreBase | None = "device",
        compression_params: Mapping[str, Any] | None = None,
        update_on_kvstore: bool | None = None,
    ) -> None:
        self._params = _distinct(params)
        self._check_contexts()
        self._init_optimizer(optimizer, optimizer_params or {})
        self._scale = self._optimizer.rescale_grad
        self._use_store(kvstore, update_on_kvstore, compression_params)
        # Parameters by index: those in the store, those summed since the last update, and those whose contexts have
        # taken steps of their own, and so no longer follow the first.
        self._stored_indices: set[int] = set()
        self._summed_indices: set[int] = set()
        self._apart_indices: set[int] = set()
        # Set by mx.amp: its LossScaler, and the factor that is in the gradients now.
        self._amp_loss_scaler: Any = None
        self._amp_factor = 1.0
        self._loaded_scale: Any = None  # from a file that was read before there was a LossScaler
        for param in self._params:
            param._set_trainer(self)

    def _check_contexts(self) -> list[Context]:
        """Refuse parameters that are not initialized, or that differ in their contexts."""
        for param, other in pairwise(self._params):
            if set(param.list_ctx()) != set(other.list_ctx()):
                raise TrainerError(
                    f"a trainer's parameters must have the same contexts, but {param.name!r} is on {param.list_ctx()} "
                    f"and {other.name!r} on {other.list_ctx()}; give each group a trainer of its own"
                )
        return self._params[0].list_ctx() if self._params else []

    def _init_optimizer(
        self, optimizer: str | optimizers.Optimizer, optimizer_params: Mapping[str, object] | None
    ) -> None:
        if not isinstance(optimizer, optimizers.Optimizer):
            optimizer = optimizers.create(optimizer, **optimizer_params or {})
        elif optimizer_params:
            raise TrainerError("optimizer_params must be None if the optimizer is an object already")
        optimizer.param_dict = dict(enumerate(self._params))
        self._optimizer = optimizer
        self._updaters = [optimizers.get_updater(optimizer) for _ in range(self._count_copies())]

    def _use_store(
        self,
        kvstore: str | stores.KVStoreBase | None,
        update_on_kvstore: bool | None,
        compression_params: Mapping[str, Any] | None,
    ) -> None:
        if not isinstance(kvstore, str | stores.KVStoreBase | None):
            raise TypeError(f"kvstore must be a name, a KVStore or None, not {type(kvstore).__name__}")
        self._summing_store = stores.create(kvstore) if isinstance(kvstore, str) else kvstore
        declined = os.environ.get("MXNET_UPDATE_ON_KVSTORE") == "0" and not self._contains_sparse_weight
        if update_on_kvstore is None and declined:
            update_on_kvstore = False
        self._on_store = update_on_kvstore
        if self._summing_store is None and update_on_kvstore:
            raise TrainerError("update_on_kvstore needs a kvstore")
        if compression_params and self._summing_store is None:
            warn_once("without a kvstore, compression_params has no effect")
        elif compression_params:
            self._summing_store.set_gradient_compression(compression_params)  # type: ignore[union-attr]
        # Another kind of store may have other workers, even where there is one context.
        self._always_reduces = self._summing_store is not None and type(self._summing_store) is not stores.KVStore
        # MXNet makes no store by name for one context, but compresses with one that it is given.
        self._store_is_given = not isinstance(kvstore, str)
        self._compression_params, self._has_peers = compression_params, has_peers(self._summing_store)
        if self._has_peers:
            replicas.start_alike(self._params)

    def _count_copies(self) -> int:
        """Count the contexts, of which each has an updater: a subclass's own ``_update`` pairs them."""
        waiting = [param._deferred_init[1] if param._deferred_init else param._ctx_list for param in self._params]
        return max([1, *map(len, waiting)])

    @property
    def optimizer(self) -> optimizers.Optimizer:
        """The optimizer."""
        return self._optimizer

    @property
    def learning_rate(self) -> float:
        """The current learning rate."""
        return self._optimizer.learning_rate

    def set_learning_rate(self, lr: float) -> None:
        """Change the learning rate, unless a scheduler decides it.

        Example:
            >>> net = mx.gluon.nn.Dense(1)
            >>> net.initialize()
            >>> trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5})
            >>> trainer.set_learning_rate(trainer.learning_rate / 2)
            >>> trainer.learning_rate
            0.25
        """
        self._optimizer.set_learning_rate(lr)

    def step(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """Sum the gradients across contexts, divide them by ``batch_size``, and update the weights.

        A parameter that no backward pass has reached since the last step is an error, which changes nothing. With
        ``ignore_stale_grad`` it is skipped. So it is, with a warning, if an earlier step has taken it through the store
        and ``update_on_kvstore`` is not False: MXNet raises nothing there, and applies the old gradient again.
        """
        self._check_and_rescale_grad(self._scale / float(batch_size))
        if self._stages_are_due:
            self._run_own_stages()
        self._check_store()
        if self._has_own_halves():
            self._enter_all()
            self._allreduce_grads()
            self._update(ignore_stale_grad)
            return
        if ignore_stale_grad and self._has_peers:
            replicas.fill_in_unused(self._params)
        if not self._step_alone():
            self._apply_due(self._due_params(ignore_stale_grad, self._excused()), reduce=True)
        self._step_has_summed = bool(self._stored_indices)

    def _step_alone(self) -> bool:
        """Take the usual step, on one copy of each parameter with a fresh gradient. Return False if this is not one."""
        if self._amp_loss_scaler is not None or self._shares_all():
            return False
        params = {index: param for index, param in enumerate(self._params) if param._grad_req != "null"}
        try:
            (weights,) = zip(*map(_data, params.values()), strict=True)
            (grads,) = zip(*map(_grad, params.values()), strict=True)
            variables: list[Any] = list(map(tape.variable_of, weights))
            if not all(map(_fresh, variables)):
                return False
        except (TypeError, ValueError, AttributeError):  # there are none, or several, or a weight is no variable
            return False
        self._updaters[0](list(params), list(grads), list(weights))
        self._summed_indices = set()
        for variable in variables:
            variable.fresh = False
        return True

    def _has_own_halves(self) -> bool:
        """Tell whether a subclass has its own way to sum or to update, as those for Horovod and BytePS have."""
        return self._has_own_sum() or type(self)._update is not Trainer._update or "_update" in self.__dict__

    def _has_own_sum(self) -> bool:
        return type(self)._allreduce_grads is not Trainer._allreduce_grads or "_allreduce_grads" in self.__dict__

    def _excused(self) -> Container[object]:
        """Find the parameters that MXNet has updated on its store, where it never notices a stale gradient."""
        if self._on_store is False or self._has_peers:
            return ()
        is_on_store = self._summing_store is not None and (self._store_is_given or self._contains_sparse_weight)
        return self._updaters[0].states if is_on_store else self._stored_indices

    def allreduce_grads(self) -> None:
        """Give every context the sum of all contexts' gradients. Call ``update`` next."""
        self._refuse_on_kvstore("allreduce_grads")
        self._enter_all()
        self._allreduce_grads()

    def _allreduce_grads(self) -> None:
        if self._has_peers:
            replicas.fill_in_unused(self._params)
        sums = {i: p._grad for i, p in enumerate(self._params) if p._grad is not None and self._is_shared(p)}
        self._sum_through_store(sums)
        self._summed_indices = set(sums)

    def update(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """Like ``step``, for gradients that ``allreduce_grads`` has summed.

        Without that call, each context takes a step by its own gradient. As in MXNet, this needs
        ``update_on_kvstore=False``, which sparse gradients imply in one process.
        """
        self._refuse_on_kvstore("update")
        self._check_and_rescale_grad(self._scale / float(batch_size))
        self._update(ignore_stale_grad)

    def _check_and_rescale_grad(self, scale: float) -> None:
        self._optimizer.rescale_grad = scale / self._amp_factor

    def _update(self, ignore_stale_grad: bool = False) -> None:
        due = self._due_params(ignore_stale_grad)
        for index, param, _ in due:
            if self._follows(index) and not self._has_one_gradient(index):
                if self._has_peers or all(each._grad_stype == "default" for each in self._params):
                    raise TrainerError(
                        f"the gradients of Parameter `{param.name}` are not summed over its contexts and workers: call "
                        "allreduce_grads() first, or pass update_on_kvstore=False for each to take its own step"
                    )
                self._set_apart(index)
        self._apply_due(due, reduce=False)

    def _has_one_gradient(self, index: int) -> bool:
        return (index in self._summed_indices or not self._has_peers) and replicas.are_equal(
            self._params[index].list_grad()
        )

    def _follows(self, index: int) -> bool:
        """Tell whether only the parameter's first copy is updated, and the others take its values."""
        on_its_own = self._on_store is False or index in self._apart_indices
        return not on_its_own and self._is_shared(self._params[index])

    def _set_apart(self, index: int) -> None:
        """Give each of a parameter's contexts the history that the first has kept for all."""
        self._apart_indices.add(index)
        first, counts = self._updaters[0], self._optimizer._all_index_update_counts
        leader, *others = self._params[index]._ctx_list
        if index in first.states:
            count = first._loaded_counts.get(index) or counts.get(leader.device_id, {}).get(index, 0)
            for position, ctx in enumerate(others, 1):
                self._updater_at(position).states[index] = copy_of(first.states[index])
                counts.setdefault(ctx.device_id, {})[index] = count

    @functools.cached_property
    def _contains_sparse_weight(self) -> bool:
        return any(param._stype != "default" for param in self._params)

    def _check_store(self) -> None:
        """Refuse settings that conflict. MXNet makes its store at the first step, and so finds them only then."""
        self._kv_initialized = True
        if self._contains_sparse_weight:
            if self._summing_store is None:
                raise TypeError("row_sparse weights need a kvstore, not None")
            if self._on_store is False:
                raise ValueError("row_sparse weights are updated on the kvstore, so update_on_kvstore cannot be False")
        if (
            self._on_store
            and self._summing_store is not None
            and not self._summing_store.is_capable(stores.KVStoreBase.OPTIMIZER)
        ):
            raise ValueError(
                f"{type(self._summing_store).__name__} cannot run an optimizer; pass update_on_kvstore=False"
            )

    def _init_kvstore(self) -> None:
        self._check_store()

    def _init_params(self) -> None:
        self._check_store()
        self._enter_all()
        if self._awaited_params:
            self._awaited_params = [param for param in self._awaited_params if param._deferred_init]

    def _run_own_stages(self) -> None:
        """Call a subclass's ways to set the store up, when MXNet would: the second for as long as parameters wait."""
        if not self._stages_are_due:
            return
        own = [getattr(getattr(self, name), "__func__", None) is not getattr(Trainer, name) for name in _STAGES]
        if any(own) and self._awaited_params is None:
            self._awaited_params = list(self._params)
        if own[0] and not self._kv_initialized:
            self._init_kvstore()
        self._kv_initialized = True
        if own[1] and self._awaited_params:
            self._init_params()
        elif self._awaited_params:
            self._awaited_params = None
        self._stages_are_due = bool(self._awaited_params)

    def _refuse_on_kvstore(self, method: str) -> None:
        self._run_own_stages()
        self._check_store()
        if self._contains_sparse_weight:
            raise TrainerError(f"{method}() is not supported with row_sparse weights; use step()")
        if self._on_store:
            raise TrainerError(f"{method}() is not supported with update_on_kvstore=True; use step(), or pass False")
        # MXNet refuses both by default. Here only a second use of what a step has summed is refused.
        if (
            self._on_store is None
            and self._step_has_summed
            and not self._has_peers
            and not self._due_params(ignore_stale_grad=True)
        ):
            raise TrainerError(f"{method}() has no new gradients: step() has summed and applied them already")

    def _shares_all(self) -> bool:
        """Tell whether even a parameter with one context goes through the store."""
        return self._always_reduces or (self._store_is_given and compresses(self._summing_store))

    def _is_shared(self, param: Parameter) -> bool:
        return self._shares_all() or (self._summing_store is not None and len(param._ctx_list) > 1)

    def _enter_in_store(self, indices: Iterable[int]) -> None:
        """Give the store a key for each of these parameters that has none."""
        new = {index: self._params[index]._arrays() for index in indices if index not in self._stored_indices}
        send(
            self._summing_store,
            "broadcast",
            [(i, ws[0], ws if self._always_reduces else ws[:1]) for i, ws in new.items()],
        )
        self._stored_indices.update(new)

    def _enter_all(self) -> None:
        """Prepare the store for a subclass that sends the gradients to it by itself."""
        if self._summing_store is not None and self._has_own_sum():
            self._enter_in_store(index for index, param in enumerate(self._params) if param._grad is not None)

    def _sum_through_store(self, outs: dict[int, list[NDArray]]) -> None:
        """Sum the gradients of the parameters with these indices into these arrays."""
        self._enter_in_store(outs)
        for index in outs:
            replicas.drop_stale(self._params[index])
        send(
            self._summing_store,
            "pushpull",
            [(index, self._params[index].list_grad(), out) for index, out in outs.items()],
        )

    def _due_params(
        self, ignore_stale_grad: bool, excused: Container[object] = ()
    ) -> list[tuple[int, Parameter, list[Any]]]:
        """List the parameters to update, each with its variable in every context."""
        due = []
        for index, param in enumerate(self._params):
            if param._grad_req == "null" or (ignore_stale_grad and param._deferred_init):
                continue
            variables = list(map(tape.variable_of, param._data or param._arrays()))
            fresh = [variable is not None and variable.fresh for variable in variables]
            if not (all(fresh) or ignore_stale_grad):
                problem = (
                    f"Gradient of Parameter `{param.name}` on context {param._ctx_list[fresh.index(False)]} has not "
                    "been updated by backward since last `step`. If the model is meant to use only some of its "
                    "parameters in an iteration, pass ignore_stale_grad=True to skip the others"
                )
                if index not in excused:
                    raise UserWarning(problem)
                warn(problem)
            if any(fresh):
                due.append((index, param, variables))
        return due

    def _apply_due(self, due: list[tuple[int, Any, list[Any]]], reduce: bool) -> None:
        work: dict[int, list[tuple[int, NDArray, NDArray]]] = {0: []}  # by the context's position
        followers, sums, summed = [], {}, False
        for index, param, variables in due:
            weights, grads = param._data, param._grad
            shared = self._is_shared(param) if reduce else index in self._summed_indices
            summed |= shared
            if (shared or not reduce) and self._follows(index):
                if reduce:
                    sums[index] = grads = [grads[0].copy()]
                work[0].append((index, grads[0], weights[0]))
                followers.append(weights)
                continue
            if shared and reduce:
                sums[index] = grads
            for position, variable in enumerate(variables):
                if shared or (variable is not None and variable.fresh):
                    work.setdefault(position, []).append((index, grads[position], weights[position]))
        if sums:
            self._sum_through_store(sums)
        if self._amp_loss_scaler is not None:
            self._amp_factor = amp.loss_scale = 1.0
            # The sums are the same for all workers, so all skip together.
            if self._amp_loss_scaler._adapt(grad for rows in work.values() for _, grad, _ in rows):
                work = {}
        has_copies = summed and (self._has_peers or len(work) > 1)
        seed = draws.common_seed(self._has_peers) if has_copies and self._optimizer._may_draw() else None
        for position, rows in sorted(work.items()):
            if rows:
                with nullcontext() if seed is None else draws.seeded(seed, (x._tensor.device for _, _, x in rows)):
                    self._updater_at(position)(*map(list, zip(*rows)))
        for first, *others in followers:
            with unobserved():
                for other in others:
                    dispatch.overwrite(other, first)
        self._summed_indices = set()
        for variable in filter(None, chain.from_iterable(map(itemgetter(2), due))):
            variable.fresh = False

    def _updater_at(self, position: int) -> optimizers.Updater:
        while len(self._updaters) <= position:
            self._updaters.append(optimizers.get_updater(self._optimizer))
        return self._updaters[position]

    def _scale_loss_by(self, scaler: Any) -> None:
        self._amp_loss_scaler = scaler
        if scaler is not None and self._loaded_scale is not None:
            scaler._resume(self._loaded_scale)
            self._loaded_scale = None

    def save_states(self, fname: files.PathLike) -> None:
        """Save the optimizer, its states and the loss scale; but not the parameters' ``lr_mult`` and ``wd_mult``."""
        self._run_own_stages()
        scale = self._loaded_scale if self._amp_loss_scaler is None else self._amp_loss_scaler._state()
        files.write(fname, self._updaters[0]._dump({} if scale is None else {"loss_scale": scale}))

    def load_states(self, fname: files.PathLike) -> None:
        """Take the optimizer and its states from a file that ``save_states`` wrote, here or in MXNet."""
        content = files.read(fname)
        self._run_own_stages()
        copies = self._count_copies() if self._summing_store is None or self._on_store is False else 1
        updaters = [optimizers.get_updater(self._optimizer) for _ in range(copies)]
        for updater in updaters:
            extras = updater._restore(content, str(fname))
            updater.optimizer = updaters[0].optimizer
        self._updaters, self._optimizer = updaters, updaters[0].optimizer
        self._updater_at(self._count_copies() - 1)
        for index in list(self._apart_indices):
            self._set_apart(index)
        self._loaded_scale = extras.get("loss_scale")
        self._scale_loss_by(self._amp_loss_scaler)

"""Private members of classes."""

import functools
import uuid
import weakref
from collections.abc import Callable, Iterator, MutableMapping
from typing import Any, NamedTuple, Self

from mixtape.formats import files
from mxnet import kvstore as stores
from mxnet._dialect import dialect
from mxnet._scopes import Scoped
from mxnet.amp.loss_scaler import LossScaler
from mxnet.base import _as_list
from mxnet.context import Context, current_context
from mxnet.gluon import Block, HybridBlock, Parameter, ParameterDict, Trainer
from mxnet.gluon import block as blocks
from mxnet.gluon.block import naming
from mxnet.module import Module
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.symbol import Symbol


def _added_to(target: type) -> Callable[[type], type]:
    def add(members: type) -> type:
        for name, member in vars(members).items():
            if not name.startswith("__"):
                setattr(target, name, member)
        return members

    return add


class _UpdatingStore:
    """A trainer's store as MXNet has it when it updates the weights: with those, and with the optimizer's states."""

    def __init__(self, trainer: Trainer) -> None:
        self._trainer, self._updater = trainer, trainer._updaters[0]

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_trainer")._store, name)

    def pull(self, key: int, out: Any, priority: int = 0, ignore_sparse: bool = True) -> None:
        for target in _as_list(out):
            self._trainer._params[key]._arrays()[0].copyto(target)

    def save_optimizer_states(self, fname: files.PathLike, dump_optimizer: bool = False) -> None:
        files.write(fname, self._updater.get_states(dump_optimizer))

    def load_optimizer_states(self, fname: files.PathLike) -> None:
        self._trainer.load_states(fname)


def _is_ready(self: Trainer) -> None:
    """Do nothing: MXNet sets the store up in stages, and here it is ready from the start."""


@_added_to(Trainer)
class _TrainerMembers:
    _kv_initialized = True
    _init_kvstore = _init_params = _reset_kvstore = _is_ready

    @property
    def _params_to_init(self: Any) -> list[Parameter]:
        return [param for param in self._params if param._deferred_init]

    @property
    def _param2idx(self: Any) -> dict[str, int]:
        return {param._uuid if dialect.structural_names else param.name: i for i, param in enumerate(self._params)}

    @property
    def _contexts(self: Any) -> list[Any]:
        return self._params[0].list_ctx() if self._params else []

    _devices = _contexts

    @property
    def _contains_sparse_grad(self: Any) -> bool:
        return any(param._grad_stype != "default" for param in self._params)

    @property
    def _distributed(self: Any) -> bool:
        return self._store is not None and "dist" in self._store.type

    @property
    def _update_on_kvstore(self: Any) -> bool | None:
        """None where MXNet makes no store: by a name, for the dense weights of one context."""
        is_needed = self._always_reduces or self._store_is_given or self._contains_sparse_weight
        if self._store is None or not (is_needed or self._on_store or len(self._contexts) > 1):
            return None
        if self._on_store is not None:
            return self._on_store
        sums_only = self._contains_sparse_grad and not (self._contains_sparse_weight or self._distributed)
        return self._store.is_capable(stores.KVStoreBase.OPTIMIZER) and not sums_only

    @_update_on_kvstore.setter
    def _update_on_kvstore(self: Any, on_store: bool | None) -> None:
        self._on_store = on_store

    @property
    def _kvstore(self: Any) -> Any:
        on_store = self._update_on_kvstore
        return None if on_store is None else _UpdatingStore(self) if on_store else self._store

    @_kvstore.setter
    def _kvstore(self: Any, store: Any) -> None:
        self._store = store

    def _check_and_rescale_grad(self: Any, scale: float) -> None:
        self._optimizer.rescale_grad = scale / self._amp_factor


@_added_to(Parameter)
class _ParameterMembers:
    @functools.cached_property
    def _uuid(self) -> str:
        return str(uuid.uuid4())

    @property
    def _device_list(self: Any) -> list[Any]:
        return self._ctx_list

    @property
    def _ctx_map(self: Any) -> list[list[int | None]] | None:
        """Where in ``_data`` each context's copy is, by the lowest bit of its type's number and then by its id."""
        if self._data is None:
            return None
        table: list[list[int | None]] = [[], []]
        for position, ctx in enumerate(self._ctx_list):
            row = table[ctx.device_typeid & 1]
            row += [None] * (ctx.device_id + 1 - len(row))
            row[ctx.device_id] = position
        return table

    @_ctx_map.setter
    def _ctx_map(self, _: object) -> None:
        """Do nothing: it follows ``_ctx_list``, which a subclass that takes a parameter's place copies as well."""

    _device_map = _ctx_map

    def _init_impl(self: Any, data: Any, ctx_list: list[Any]) -> None:
        self.shape = data.shape
        self._allocate(data._tensor, ctx_list)


@_added_to(ParameterDict)
class _ParameterDictMembers:
    _get_impl = ParameterDict._existing


class _Reference(weakref.ref[Block]):
    """Called with nothing, it gives its block. For anything else it acts as the block, which 1.9's code expects."""

    def __call__(self, *args: object, **kwargs: object) -> Any:
        block: Any = super().__call__()
        return block(*args, **kwargs) if args or kwargs else block

    def __getattr__(self, name: str) -> Any:
        return getattr(self(), name)


class _References(MutableMapping[str, Any]):
    """A block's children as MXNet 2.0 keeps them."""

    def __init__(self, blocks: dict[str, Block]) -> None:
        self._blocks = blocks

    def __getitem__(self, name: str) -> _Reference:
        return _Reference(self._blocks[name])

    def __setitem__(self, name: str, child: Any) -> None:
        self._blocks[name] = _followed(child)
        Block._edits += 1

    def __delitem__(self, name: str) -> None:
        del self._blocks[name]
        Block._edits += 1

    def __iter__(self) -> Iterator[str]:
        return iter(self._blocks)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._blocks)

    def __len__(self) -> int:
        return len(self._blocks)

    def values(self) -> Any:
        return dict(self).values()  # which can be reversed


def _followed(child: Any) -> Any:
    return child() if isinstance(child, weakref.ref) else child


@_added_to(Block)
class _BlockMembers:
    @property
    def _scope(self: Any) -> Any:
        return vars(self)["_scope"] if "_scope" in vars(self) else _BlockScope(self)

    @_scope.setter
    def _scope(self, value: object) -> None:  # a subclass may use the name for something of its own
        vars(self)["_scope"] = value

    @property
    def _children(self: Any) -> MutableMapping[str, Any]:
        if "_children" not in vars(self):
            raise AttributeError("_children")
        return _References(self._blocks) if dialect.children_by_reference else self._blocks

    @_children.setter
    def _children(self: Any, children: Any) -> None:
        by_reference = dialect.children_by_reference
        vars(self)["_children"] = {name: _followed(x) for name, x in children.items()} if by_reference else children
        Block._edits += 1


@_added_to(HybridBlock)
class _HybridBlockMembers:
    @property
    def _cached_op(self: Any) -> object:
        """None until there is a graph, which is all that callers can learn from it."""
        return self._cache.latest and self._cache.latest.program

    @_cached_op.setter
    def _cached_op(self: Any, _: None) -> None:
        self._clear_cached_op()


@_added_to(Symbol)
class _SymbolMembers:
    def _compose(self: Any, *args: Symbol, **kwargs: Any) -> None:
        self.__dict__ = {"_entries": self(*args, **kwargs)._entries}


@_added_to(Module)
class _ModuleMembers:
    _update_on_kvstore = False  # a store only sums, and the optimizer's states are in ``_updater``

    def _reset_bind(self: Any) -> None:
        if self.binded and self._params_dirty:
            self._sync_params_from_devices()
        self.binded, self._exec_group, self._data_shapes, self._label_shapes = False, None, None, None


@_added_to(DataParallelExecutorGroup)
class _GroupMembers:
    @property
    def num_outputs(self: Any) -> int:
        return len(self.output_names)

    @property
    def _total_exec_bytes(self: Any) -> int:
        """In megabytes, as in MXNet."""
        return sum(executor._result_bytes() >> 20 for executor in self.execs)


@_added_to(LossScaler)
class _LossScalerMembers:
    @property
    def _next_loss_scale(self: Any) -> float:
        """MXNet takes a new factor into use one step late. Here it is in use at once."""
        return self._loss_scale

    @_next_loss_scale.setter
    def _next_loss_scale(self: Any, scale: float) -> None:
        self._loss_scale = scale


class _Held(NamedTuple):
    value: object


class _Slot:
    """The thread's own slot in which MXNet keeps a current object as ``value``, for reading."""

    def __init__(self, read: Callable[[Any], object]) -> None:
        self._read = read

    def __get__(self, instance: object, owner: type) -> Any:
        return _Held(self._read(owner))


@_added_to(Scoped)
class _ScopeMembers:
    _current = _Slot(lambda owner: owner.current)


class _BlockScope:
    """A block's name scope, as MXNet 1.9 has it."""

    _current = _Slot(lambda _: naming._open.names)

    def __init__(self, block: Any) -> None:
        self._block = block
        self._names = getattr(block, "_names", None) or naming.Names.outside_any_scope(block.prefix)

    @functools.cached_property
    def _counter(self) -> dict[str, int]:
        """The count of each kind of block. A pickle that MXNet wrote brings its own."""
        return self._names._counts

    @staticmethod
    def create(prefix: str | None, params: Any, hint: str) -> tuple[str, ParameterDict]:
        """Give the prefix and the parameters that a new block of the kind ``hint`` would get in the open scope."""
        names = naming.Names(prefix, params, hint)
        return names.prefix, names.params

    def __enter__(self) -> Self:
        self._names.prefix = self._block.prefix
        self._open = self._names.scope()
        self._open.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)


@_added_to(naming.Names)
class _NamesMembers:
    _counter = property(lambda self: self._counts)


vars(blocks)["_BlockScope"] = _BlockScope


@_added_to(Context)
class _ContextMembers:
    _default_ctx = _Slot(lambda _: current_context())

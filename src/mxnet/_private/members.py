"""Private members of classes."""

import functools
import uuid
import weakref
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence, ValuesView
from types import TracebackType
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from mixtape.core.mode import switch
from mixtape.formats import files
from mxnet import kvstore as stores
from mxnet._calls.methods import Methods
from mxnet._dialect import dialect
from mxnet._private.updates import AssignedUpdates
from mxnet._scopes import Scoped
from mxnet.amp.loss_scaler import LossScaler
from mxnet.attribute import AttrScope
from mxnet.base import _as_list
from mxnet.context import Context, current_context
from mxnet.gluon import Block, HybridBlock, Parameter, ParameterDict, Trainer
from mxnet.gluon import block as blocks
from mxnet.gluon.block import Shared, naming
from mxnet.initializer import Initializer
from mxnet.module import Module
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.module.updates import Updates
from mxnet.name import NameManager
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

T = TypeVar("T")

# A type checker reads each class of members as a subclass of the class that gets them.
if TYPE_CHECKING:
    _OfTrainer = Trainer
    _OfParameter = Parameter
    _OfBlock = Block
    _OfHybridBlock = HybridBlock
    _OfSymbol = Symbol
    _OfModule = Module
    _OfGroup = DataParallelExecutorGroup
    _OfScaler = LossScaler
    _OfInitializer = Initializer
else:
    _OfTrainer = _OfParameter = _OfBlock = _OfHybridBlock = _OfSymbol = _OfModule = _OfGroup = _OfScaler = object
    _OfInitializer = object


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

    def __getattr__(self, name: str) -> object:
        return getattr(object.__getattribute__(self, "_trainer")._summing_store, name)

    def pull(self, key: int, out: NDArray | Sequence[NDArray], priority: int = 0, ignore_sparse: bool = True) -> None:
        for target in _as_list(out):
            self._trainer._params[key]._arrays()[0].copyto(target)

    def save_optimizer_states(self, fname: files.PathLike, dump_optimizer: bool = False) -> None:
        files.write(fname, self._updater.get_states(dump_optimizer))

    def load_optimizer_states(self, fname: files.PathLike) -> None:
        self._trainer.load_states(fname)


@_added_to(Trainer)
class _TrainerMembers(_OfTrainer):
    """MXNet sets its store up in stages. Here it is ready from the start, and only shows in the same stages."""

    def _reset_kvstore(self) -> None:
        self._kv_initialized, self._stages_are_due, self._awaited_params = False, True, None

    def _weight_was_set(self) -> None:
        if self._update_on_kvstore:
            self._reset_kvstore()

    @property
    def _params_to_init(self) -> list[Parameter]:
        if self._awaited_params is not None:
            return self._awaited_params
        return [param for param in self._params if param._deferred_init or not self._kv_initialized]

    @_params_to_init.setter
    def _params_to_init(self, params: list[Parameter]) -> None:
        self._awaited_params, self._stages_are_due = params, True

    @property
    def _kvstore_params(self) -> dict[str, object]:
        given = self._summing_store if self._summing_store is None or self._store_is_given else self._summing_store.type
        return {"kvstore": given, "update_on_kvstore": self._on_store}

    @_kvstore_params.setter
    def _kvstore_params(self, settings: Mapping[str, Any]) -> None:
        self._use_store(settings["kvstore"], settings["update_on_kvstore"], self._compression_params)

    def _row_sparse_pull(
        self, parameter: Parameter, out: NDArray | Sequence[NDArray], row_id: NDArray, full_idx: bool = False
    ) -> None:
        for target in _as_list(out):
            parameter._with_rows(0, row_id).copyto(target)

    @property
    def _param2idx(self) -> dict[str, int]:
        key = "_uuid" if dialect.structural_names else "name"
        return {getattr(param, key): i for i, param in enumerate(self._params)}

    @property
    def _contexts(self) -> list[Context]:
        return self._params[0].list_ctx() if self._params else []

    _devices = _contexts

    @property
    def _contains_sparse_grad(self) -> bool:
        return any(param._grad_stype != "default" for param in self._params)

    @property
    def _distributed(self) -> bool:
        return self._summing_store is not None and "dist" in self._summing_store.type

    @_distributed.setter
    def _distributed(self, _: object) -> None:
        """Do nothing: it follows the store, from which a subclass's own ``_init_kvstore`` copies it."""

    @property
    def _update_on_kvstore(self) -> bool | None:
        """None where MXNet has no store: before its first use, or by a name for the dense weights of one context."""
        if not self._kv_initialized:
            return None
        is_needed = self._always_reduces or self._store_is_given or self._contains_sparse_weight
        if self._summing_store is None or not (is_needed or self._on_store or len(self._contexts) > 1):
            return None
        if self._has_own_halves():
            return False  # or they would leave the update to a store that only sums
        if self._on_store is not None:
            return self._on_store
        sums_only = self._contains_sparse_grad and not (self._contains_sparse_weight or self._distributed)
        return self._summing_store.is_capable(stores.KVStoreBase.OPTIMIZER) and not sums_only

    @_update_on_kvstore.setter
    def _update_on_kvstore(self, on_store: bool | None) -> None:
        self._on_store = on_store

    @property
    def _kvstore(self) -> stores.KVStoreBase | _UpdatingStore | None:
        on_store = self._update_on_kvstore
        return None if on_store is None else _UpdatingStore(self) if on_store else self._summing_store

    @_kvstore.setter
    def _kvstore(self, store: stores.KVStore | None) -> None:
        self._summing_store = store


@_added_to(Parameter)
class _ParameterMembers(_OfParameter):
    @functools.cached_property
    def _uuid(self) -> str:
        return str(uuid.uuid4())

    @property
    def _device_list(self) -> list[Context]:
        return self._ctx_list

    @property
    def _ctx_map(self) -> list[list[int | None]] | None:
        """Where in ``_data`` each context's copy is, by the lowest bit of its type's number and then by its id."""
        if self._data is None and not self._ctx_list:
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


@_added_to(ParameterDict)
class _ParameterDictMembers:
    _get_impl = ParameterDict._existing


_Child = Block | weakref.ref[Block]


class _Reference(weakref.ref[Block]):
    """Called with nothing, it gives its block. For anything else it acts as the block, which 1.9's code expects."""

    def __call__(self, *args: object, **kwargs: object) -> Any:
        block: Any = super().__call__()
        return block(*args, **kwargs) if args or kwargs else block

    def __getattr__(self, name: str) -> object:
        return getattr(self(), name)


class _References(MutableMapping[str, _Child]):
    """A block's children as MXNet 2.0 keeps them."""

    def __init__(self, blocks: dict[str, Block]) -> None:
        self._child_table = blocks

    def __getitem__(self, name: str) -> _Reference:
        return _Reference(self._child_table[name])

    def __setitem__(self, name: str, child: _Child) -> None:
        self._child_table[name] = _followed(child)
        Block._edits += 1

    def __delitem__(self, name: str) -> None:
        del self._child_table[name]
        Block._edits += 1

    def __iter__(self) -> Iterator[str]:
        return iter(self._child_table)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._child_table)

    def __len__(self) -> int:
        return len(self._child_table)

    def values(self) -> ValuesView[_Child]:
        return dict(self).values()  # which can be reversed


def _followed(child: _Child) -> Any:
    return child() if isinstance(child, weakref.ref) else child


@_added_to(Block)
class _BlockMembers(_OfBlock):
    _check_container_with_block = Block._warn_of_unregistered

    @property
    def _scope(self) -> object:
        return vars(self)["_scope"] if "_scope" in vars(self) else _BlockScope(self)

    @_scope.setter
    def _scope(self, value: object) -> None:  # a subclass may use the name for something of its own
        vars(self)["_scope"] = value

    @property
    def _children(self) -> Mapping[str, _Child]:
        if "_children" not in vars(self):
            raise AttributeError("_children")
        return _References(self._child_table) if dialect.children_by_reference else self._child_table

    @_children.setter
    def _children(self, children: Mapping[str, _Child]) -> None:
        by_reference = dialect.children_by_reference
        vars(self)["_children"] = {name: _followed(x) for name, x in children.items()} if by_reference else children
        Block._edits += 1


@_added_to(HybridBlock)
class _HybridBlockMembers(_OfHybridBlock):
    _flags: Sequence[tuple[str, object]] = ()  # the tuning hints of ``hybridize``, of which none is kept

    @property
    def _cached_op(self) -> object:
        """None until there is a graph, which is all that callers can learn from it."""
        return self._graph_cache.latest and self._graph_cache.latest.program

    @_cached_op.setter
    def _cached_op(self, _: None) -> None:
        self._clear_cached_op()

    def _build_cache(self, *args: object) -> None:
        """Make the graph for these arrays and finish the parameters, so that the block can be exported."""
        call, cache = self._call_on_arrays(args), self._graph_cache
        cache.prepare(self, call, self._body_of_graph)
        if cache.latest is not None:
            cache.finish_parameters(cache.latest, call)

    def _call_cached_op(self, *args: object) -> object:
        return self._graph_cache.run(self, self._call_on_arrays(args), self._body_of_graph)


# Python 2's names, which programs that wrap arrays or symbols call.
for _old, _new in {"div": "truediv", "rdiv": "rtruediv"}.items():
    setattr(Methods, f"__{_old}__", getattr(Methods, f"__{_new}__"))
NDArray.__idiv__, NDArray.__nonzero__ = NDArray.__itruediv__, NDArray.__bool__  # type: ignore[attr-defined]


@_added_to(Initializer)
class _InitializerMembers(_OfInitializer):
    def _legacy_init(self, name: str, arr: NDArray) -> None:
        self._method_for(str(name))(name, arr)


@_added_to(stores.KVStore)
class _StoreMembers:
    def _send_command_to_servers(self, head: int, body: str) -> None:
        """Do nothing, as there are no servers."""


@_added_to(Symbol)
class _SymbolMembers(_OfSymbol):
    def _compose(self, *args: Symbol, name: str | None = None, **kwargs: Symbol) -> None:
        self.__dict__ = {"_entries": self(*args, name=name, **kwargs)._entries}


@_added_to(Module)
class _ModuleMembers(_OfModule):
    _update_on_kvstore = False  # a store only sums, and the optimizer's states are in ``_updater``

    @property
    def _weight_updates(self) -> Updates | AssignedUpdates | None:
        own, store = vars(self).get("_weight_updates"), self._kvstore
        on_store = getattr(store, "_updater", None) if self._update_on_kvstore else None
        updater = on_store or self._updater
        if updater is None or (own is not None and own.updater is updater and own.store is store):
            return own
        return AssignedUpdates(store, updater, self._update_on_kvstore)

    @_weight_updates.setter
    def _weight_updates(self, updates: Updates | AssignedUpdates | None) -> None:
        vars(self)["_weight_updates"] = updates

    @property
    def _total_exec_bytes(self) -> int:
        return self._exec_group._total_exec_bytes if self._exec_group else 0

    @_total_exec_bytes.setter
    def _total_exec_bytes(self, _: int) -> None:
        """Do nothing: it follows the executors, from which a subclass's own ``bind`` copies it."""

    def _reset_bind(self) -> None:
        if self.binded and self._params_dirty:
            self._sync_params_from_devices()
        self.binded, self._exec_group, self._data_shapes, self._label_shapes = False, None, None, None


@_added_to(DataParallelExecutorGroup)
class _GroupMembers(_OfGroup):
    @property
    def num_outputs(self) -> int:
        return len(self.output_names)

    @property
    def _total_exec_bytes(self) -> int:
        """In megabytes, as in MXNet."""
        return sum(executor._result_bytes() >> 20 for executor in self.execs)


@_added_to(LossScaler)
class _LossScalerMembers(_OfScaler):
    @property
    def _next_loss_scale(self) -> float:
        """MXNet takes a new factor into use one step late. Here it is in use at once."""
        return self._loss_scale

    @_next_loss_scale.setter
    def _next_loss_scale(self, scale: float) -> None:
        self._loss_scale = scale


class _Slot(Generic[T]):
    """The thread's own slot in which MXNet keeps a current object, as ``value``."""

    def __init__(self, read: Callable[[], T], write: Callable[[T], object]) -> None:
        self._read, self._write = read, write

    @property
    def value(self) -> T:
        return self._read()

    @value.setter
    def value(self, current: T) -> None:
        self._write(current)


def _slot_of(kind: type[Scoped]) -> _Slot[Scoped]:
    return _Slot(lambda: kind.current, lambda current: kind._stack().entered.__setitem__(-1, current))


for _kind in (AttrScope, NameManager):
    _kind._current = _slot_of(_kind)  # type: ignore[union-attr]


class _BlockScope:
    """A block's name scope, as MXNet 1.9 has it."""

    _current = _Slot(
        lambda: naming._open.names, lambda names: setattr(naming._open, "names", getattr(names, "_naming", names))
    )

    def __init__(self, block: Block) -> None:
        self._block = block
        self._naming = getattr(block, "_naming", None) or naming.Names.outside_any_scope(block.prefix)

    @functools.cached_property
    def _counter(self) -> dict[str, int]:
        """The count of each kind of block. A pickle that MXNet wrote brings its own."""
        return self._naming._counts

    @staticmethod
    def create(prefix: str | None, params: Shared, hint: str) -> tuple[str, ParameterDict]:
        """Give the prefix and the parameters that a new block of the kind ``hint`` would get in the open scope."""
        names = naming.Names(prefix, params, hint)
        return names.prefix, names.params

    def __enter__(self) -> Self:
        self._naming.prefix = self._block.prefix
        self._open = self._naming.scope()
        self._open.__enter__()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._open.__exit__(kind, error, trace)


@_added_to(naming.Names)
class _NamesMembers:
    _counter = property(lambda self: self._counts)


vars(blocks)["_BlockScope"] = _BlockScope


@_added_to(Context)
class _ContextMembers:
    _default_ctx = _Slot(current_context, lambda ctx: switch(context=ctx))

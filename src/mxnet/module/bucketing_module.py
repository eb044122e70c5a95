"""``BucketingModule``: a graph for each kind of batch, over one set of parameters."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Concatenate, ParamSpec, Self, SupportsIndex, TypeVar, Unpack

from mixtape.formats import files
from mxnet import name, ndarray, symbol
from mxnet._checkpoints import checkpoint_path, load_params
from mxnet.context import cpu
from mxnet.executor import GradReq
from mxnet.module._types import BucketBatch, Contexts, Descs, Groups, Logger, Names, Placement
from mxnet.module.base_module import BaseModule, ModuleError, Params, RowIds
from mxnet.module.module import Module
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol

P = ParamSpec("P")
R = TypeVar("R")
SymbolMaker = Callable[[Any], tuple[Symbol, Names, Names]]


def _of_current(method: Callable[Concatenate[Module, P], R]) -> Callable[Concatenate[BucketingModule, P], R]:
    def forwarded(self: BucketingModule, /, *args: P.args, **kwargs: P.kwargs) -> R:
        self._require_stage(params=False)
        return getattr(self._curr_module, method.__name__)(*args, **kwargs)

    return functools.wraps(method, ("__name__", "__doc__"))(forwarded)


def _of_default(method: Callable[Concatenate[Module, P], None]) -> Callable[Concatenate[BucketingModule, P], None]:
    """Have the default bucket's module do it, and all buckets share what comes of that."""

    def forwarded(self: BucketingModule, /, *args: P.args, **kwargs: P.kwargs) -> None:
        getattr(self._default_bucket_module, method.__name__)(*args, **kwargs)
        self._share_with_default()

    return functools.wraps(method, ("__name__", "__doc__"))(forwarded)


class BucketingModule(BaseModule):
    """``sym_gen(key)`` returns (symbol, data names, label names) for the batches with that ``bucket_key``.

    The default bucket's graph must have every parameter. The other arguments are ``Module``'s.
    """

    def __init__(
        self,
        sym_gen: SymbolMaker,
        default_bucket_key: Hashable = None,
        logger: Logger = logging,
        context: Contexts = cpu(),
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Sequence[str] | None = None,
        state_names: Sequence[str] | None = None,
        group2ctxs: Groups = None,
        compression_params: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(logger)
        if default_bucket_key is None:
            raise ModuleError("a BucketingModule needs a default_bucket_key")
        self._sym_gen, self._default_bucket_key, self._context = sym_gen, default_bucket_key, context
        self._fixed_param_names = fixed_param_names or []
        self._placement_options: Placement = {"work_load_list": work_load_list, "state_names": state_names}
        self._placement_options |= {"group2ctxs": group2ctxs, "compression_params": compression_params}
        self._default_bucket_module = self._curr_module = self._module_for(default_bucket_key)
        self._buckets, self._curr_bucket_key = {default_bucket_key: self._default_bucket_module}, default_bucket_key
        self._installed_monitors: list[Monitor] = []
        self._grad_req: GradReq = "write"

    def _call_sym_gen(self, key: Hashable) -> tuple[Symbol, Names, Names]:
        with name.NameManager():  # so that unnamed layers get the same names in every bucket
            return self._sym_gen(key)

    def _module_for(self, key: Hashable) -> Module:
        graph, data_names, label_names = self._call_sym_gen(key)
        fixed = self._fixed_param_names
        if key != self._default_bucket_key:
            fixed = [each for each in graph.list_arguments() if each in fixed]
        options = self._placement_options | {
            "logger": self.logger,
            "context": self._context,
            "fixed_param_names": fixed,
        }
        return Module(graph, data_names, label_names, **options)

    data_names = property(lambda self: self._curr_module.data_names)
    output_names = property(lambda self: self._curr_module.output_names)
    data_shapes = property(lambda self: self._curr_module.data_shapes)
    label_shapes = property(lambda self: self._curr_module.label_shapes)
    output_shapes = property(lambda self: self._curr_module.output_shapes)
    init_params = _of_default(Module.init_params)
    set_params = _of_default(Module.set_params)
    init_optimizer = _of_default(Module.init_optimizer)
    backward = _of_current(Module.backward)
    update = _of_current(Module.update)
    update_metric = _of_current(Module.update_metric)
    get_outputs = _of_current(Module.get_outputs)
    get_input_grads = _of_current(Module.get_input_grads)
    get_states = _of_current(Module.get_states)
    set_states = _of_current(Module.set_states)
    save_optimizer_states = _of_current(Module.save_optimizer_states)
    load_optimizer_states = _of_current(Module.load_optimizer_states)

    @property
    def symbol(self) -> Symbol:
        """The current bucket's graph."""
        return self._curr_module.symbol

    def get_params(self) -> tuple[dict[str, NDArray], dict[str, NDArray]]:
        """Return the parameters and the auxiliary states of all buckets."""
        return self._default_bucket_module.get_params()

    def _share_with_default(self) -> None:
        self.params_initialized = self._default_bucket_module.params_initialized
        self.optimizer_initialized = self._default_bucket_module.optimizer_initialized
        for module in self._buckets.values():
            module.params_initialized = self.params_initialized
            if self.optimizer_initialized:
                module.borrow_optimizer(self._default_bucket_module)

    def _bind_executors(
        self, data: Descs, labels: Descs | None, shared: Self | None, grad_req: GradReq, force: bool
    ) -> None:
        """Bind the default bucket. The others are bound when their first batch comes."""
        donor = shared._default_bucket_module if shared else None
        self._default_bucket_module.bind(data, labels, self.for_training, self.inputs_need_grad, True, donor, grad_req)
        self._curr_module, self._curr_bucket_key = self._default_bucket_module, self._default_bucket_key
        self._buckets, self._grad_req, self._installed_monitors = (
            {self._default_bucket_key: self._default_bucket_module},
            grad_req,
            [],
        )
        self._share_with_default()

    def _bound_bucket(self, key: Hashable, data_shapes: Descs, label_shapes: Descs | None) -> Module:
        self._require_stage(params=False)
        if key not in self._buckets:
            module, flags = self._module_for(key), (self.for_training, self.inputs_need_grad, False)
            module.bind(data_shapes, label_shapes, *flags, self._default_bucket_module, self._grad_req)
            for monitor in self._installed_monitors:
                module.install_monitor(monitor)
            self._buckets[key] = module
        return self._buckets[key]

    def switch_bucket(self, bucket_key: Hashable, data_shapes: Descs, label_shapes: Descs | None = None) -> None:
        """Make a bucket the current one, and bind it if it is new."""
        self._curr_module, self._curr_bucket_key = self._bound_bucket(bucket_key, data_shapes, label_shapes), bucket_key

    def prepare(self, data_batch: BucketBatch, sparse_row_id_fn: RowIds = None) -> None:
        """Bind a batch's bucket, without making it the current one."""
        self._bound_bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)

    def _arranged_batch(self, batch: Any, source: object) -> Any:
        return self._bound_bucket(batch.bucket_key, batch.provide_data, batch.provide_label)._arranged_batch(
            batch, source
        )

    def forward(self, data_batch: BucketBatch, is_train: bool | None = None) -> None:
        """Switch to a batch's bucket, and compute the outputs."""
        self.switch_bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)
        self._curr_module.forward(data_batch, is_train)

    def install_monitor(self, mon: Monitor) -> None:
        """Have a monitor watch every bucket, and those to come."""
        for module in self._buckets.values():
            module.install_monitor(mon)
        self._installed_monitors.append(mon)

    def save_checkpoint(self, prefix: files.PathLike, epoch: int, remove_amp_cast: bool = False) -> None:
        """Save the parameters, a graph for each bucket so far, and in ``prefix.buckets`` the keys that are integers."""
        numbers = [int(key) for key in self._buckets if isinstance(key, SupportsIndex)]
        with files.together():
            self.save_params(checkpoint_path(prefix, epoch))
            for key, module in self._buckets.items():
                module.symbol.save(f"{prefix}-{key}-symbol.json", remove_amp_cast)
            ndarray.save(f"{prefix}.buckets", ndarray.array(numbers, dtype="int32"))

    @staticmethod
    def load(
        prefix: files.PathLike,
        epoch: int,
        sym_gen: SymbolMaker | None = None,
        default_bucket_key: Hashable = None,
        **kwargs: Unpack[Placement],
    ) -> BucketingModule:
        """Make a module from a checkpoint. ``sym_gen`` gives the names, and any graph that was not saved."""
        (keys,) = ndarray.load(f"{prefix}.buckets")
        symbols = {key: symbol.load(f"{prefix}-{key}-symbol.json") for key in keys.asnumpy().astype(int).tolist()}
        return BucketingModule.load_dict(symbols, sym_gen, default_bucket_key, *load_params(prefix, epoch), **kwargs)

    @staticmethod
    def load_dict(
        sym_dict: Mapping[Any, Symbol] | None = None,
        sym_gen: SymbolMaker | None = None,
        default_bucket_key: Hashable = None,
        arg_params: Params = None,
        aux_params: Params = None,
        **kwargs: Unpack[Placement],
    ) -> BucketingModule:
        """Like ``load``, from graphs by bucket key and dicts of parameters."""
        if sym_gen is None or arg_params is None:
            raise ModuleError("loading a BucketingModule needs sym_gen and the parameters")

        def generate(key: Hashable) -> tuple[Symbol, Names, Names]:
            made, data_names, label_names = sym_gen(key)
            return (sym_dict or {}).get(key, made), data_names, label_names

        module = BucketingModule(generate, default_bucket_key, **kwargs)
        module._default_bucket_module._arg_params, module._default_bucket_module._aux_params = (
            dict(arg_params),
            dict(aux_params or {}),
        )
        module._default_bucket_module.params_initialized = module.params_initialized = True
        return module

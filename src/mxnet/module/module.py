"""``Module``: a symbol, its executors and its optimizer."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, Self, Unpack

import numpy as np

from mixtape.core.errors import MXValueError, warn
from mixtape.formats import files
from mxnet import ndarray
from mxnet._checkpoints import checkpoint_path, load_checkpoint, save_checkpoint
from mxnet.base import _as_list
from mxnet.context import cpu
from mxnet.executor import GradReq
from mxnet.initializer import InitDesc, InitFunction, Uniform
from mxnet.io import DataDesc
from mxnet.kvstore import KVStoreBase
from mxnet.metric.base import EvalMetric
from mxnet.module._types import (
    Batch,
    BatchT,
    Contexts,
    Descs,
    Groups,
    Labels,
    Logger,
    ModuleOptions,
    Options,
    States,
    Store,
)
from mxnet.module.base_module import (
    DEFAULT_OPTIONS,
    BaseModule,
    ModuleError,
    Params,
    _check_input_names,
    _parse_data_desc,
)
from mxnet.module.dealing import copy_into
from mxnet.module.executor_group import DataParallelExecutorGroup, batch_field
from mxnet.module.pairing import arranged, names_in
from mxnet.module.updates import Updates
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer, Updater
from mxnet.symbol.symbol import Symbol

_WEIGHTS = ("weight", "bias", "gamma", "beta", "parameters")


def _head_labels(symbol: Symbol) -> set[str]:
    """Name the labels that loss heads such as SoftmaxOutput made for themselves. They are never parameters."""
    heads = [node for node in symbol._graph.nodes if node.op and node.op.name.endswith("Output")]
    return {source.name for node in heads for source, _ in node.inputs[1:] if source.name.endswith("label")}


def _described(descs: Sequence[DataDesc], arrays: Sequence[NDArray | Sequence[NDArray]]) -> list[DataDesc]:
    """Describe a batch's arrays, each of which may be a list of its parts."""
    described = []
    for desc, array in zip(descs, arrays):
        parts, axis = _as_list(array), DataDesc.get_batch_axis(desc.layout)
        shape = tuple(sum(x.shape[n] for x in parts) if n == axis else size for n, size in enumerate(parts[0].shape))
        described.append(desc if shape == desc.shape else DataDesc(desc.name, shape, desc.dtype, desc.layout))
    return described


class Module(BaseModule):
    """Runs a symbol in one context, or deals each batch out to several by ``work_load_list``.

    The arguments that are not data, labels or states are the parameters. States keep their values between batches.

    ``fit`` does all the steps of training. By hand they are ``bind``, ``init_params`` and ``init_optimizer``, and then
    for each batch ``forward``, ``backward`` and ``update``.

    Example:
        >>> net = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2), name="softmax")
        >>> batches = mx.io.NDArrayIter(mx.nd.array([[-1], [1]]), mx.nd.array([0, 1]), batch_size=2)
        >>> module = mx.mod.Module(net)
        >>> module.fit(batches, num_epoch=3, optimizer_params={"learning_rate": 1})
        >>> module.predict(batches).argmax(axis=1).asnumpy().tolist()
        [0.0, 1.0]
    """

    def __init__(
        self,
        symbol: Symbol,
        data_names: Sequence[str] | None = ("data",),
        label_names: Sequence[str] | None = ("softmax_label",),
        logger: Logger = logging,
        context: Contexts = cpu(),
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Sequence[str] | None = None,
        state_names: Sequence[str] | None = None,
        group2ctxs: Groups = None,
        compression_params: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(logger)
        self._symbol, self._context = symbol, list(_as_list(context))
        self._work_load_list = work_load_list or [1] * len(self._context)
        if len(self._work_load_list) != len(self._context):
            raise ModuleError(f"work_load_list must have an entry for each of the {len(self._context)} contexts")
        self._group2ctxs, self._compression_params = group2ctxs, compression_params
        self._data_names, self._label_names = list(data_names or ()), list(label_names or ())
        self._state_names, self._fixed_param_names = list(state_names or ()), list(fixed_param_names or ())
        for kind in ("data", "label", "state", "fixed_param"):
            _check_input_names(symbol, getattr(self, f"_{kind}_names"), kind, throw=kind != "label")
        self._fed_input_names = {*self._data_names, *self._label_names, *self._state_names, *_head_labels(symbol)}
        self._param_names = [name for name in symbol.list_arguments() if name not in self._fed_input_names]
        self._aux_names, self._output_names = symbol.list_auxiliary_states(), symbol.list_outputs()
        # Copies on the CPU, which are stale from a training step until get_params.
        self._arg_params: Any = None
        self._aux_params: Any = None
        self._copies_status = SimpleNamespace(stale=False, unset=set())
        self._exec_group: Any = None
        self._data_shapes: list[DataDesc] | None = None
        self._label_shapes: list[DataDesc] | None = None
        self._known_labels: list[DataDesc] = []  # which outlive a batch without labels
        self._weight_updates: Any = None
        self._optimizer: Optimizer | None = None
        self._kvstore: KVStoreBase | None = None
        self._updater: Updater | None = None
        self._preload_opt_states: str | None = None

    @staticmethod
    def load(
        prefix: files.PathLike, epoch: int, load_optimizer_states: bool = False, **kwargs: Unpack[ModuleOptions]
    ) -> Module:
        """Make a module from a checkpoint. Further arguments are the constructor's."""
        symbol, *params = load_checkpoint(prefix, epoch)
        module = Module(symbol, **kwargs)
        module._arg_params, module._aux_params = params
        module.params_initialized = True
        module._preload_opt_states = checkpoint_path(prefix, epoch, "states") if load_optimizer_states else None
        return module

    def save_checkpoint(
        self, prefix: files.PathLike, epoch: int, save_optimizer_states: bool = False, remove_amp_cast: bool = True
    ) -> None:
        """Save ``prefix-symbol.json``, ``prefix-EPOCH.params`` and, if asked, ``prefix-EPOCH.states``.

        Example:
            >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))])
            >>> module.init_params()
            >>> module.save_checkpoint("model", 3)
            >>> sorted(mx.nd.load("model-0003.params"))
            ['arg:fc_bias', 'arg:fc_weight']
        """
        with files.together():
            if save_optimizer_states:
                self.save_optimizer_states(checkpoint_path(prefix, epoch, "states"))
            save_checkpoint(prefix, epoch, self._symbol, *self.get_params(), remove_amp_cast)

    def _bound_group(self, params: bool = True) -> DataParallelExecutorGroup:
        self._require_stage(params)
        return self._exec_group

    data_names = property(lambda self: self._data_names)
    label_names = property(lambda self: self._label_names)
    output_names = property(lambda self: self._output_names)
    data_shapes = property(lambda self: self._bound_group(params=False).data_shapes)
    label_shapes = property(lambda self: self._bound_group(params=False).label_shapes)
    output_shapes = property(lambda self: self._bound_group(params=False).get_output_shapes())
    _params_dirty = property(
        lambda self: self._copies_status.stale, lambda self, to: setattr(self._copies_status, "stale", to)
    )

    def _bind_executors(
        self, data: Descs, labels: Descs | None, shared: Self | None, grad_req: GradReq, force: bool
    ) -> None:
        unset = self._copies_status.unset
        if self.binded and self._params_dirty:
            self._sync_params_from_devices()
        shapes = _parse_data_desc(self._data_names, self._label_names, data, labels)
        self._exec_group = DataParallelExecutorGroup(
            self._symbol,
            self._context,
            self._work_load_list,
            *shapes,
            self._param_names,
            self.for_training,
            self.inputs_need_grad,
            shared._bound_group(params=False) if shared else None,
            self.logger,
            self._fixed_param_names,
            grad_req,
            self._state_names,
            self._group2ctxs,
        )
        self._data_shapes, self._label_shapes = shapes
        self._known_labels = self._label_shapes or []
        if shared is None:
            self._make_copies()
            self._copies_status.unset |= unset
        else:
            self._arg_params, self._aux_params = shared._arg_params, shared._aux_params
            self._copies_status, self.params_initialized = shared._copies_status, shared.params_initialized
            if shared.optimizer_initialized:
                self.borrow_optimizer(shared)

    def _make_copies(self) -> None:
        """Give each parameter its copy on the CPU, and the executors the values that a checkpoint brought."""
        first = self._exec_group.execs[0]
        known = {**self._arg_params, **self._aux_params} if self.params_initialized else {}
        missing = [n for n in self._param_names + self._aux_names if self.params_initialized and n not in known]
        self._copies_status.unset = {name for name in missing if name in self._aux_names or name.endswith(_WEIGHTS)}
        if others := [
            name for name in missing if name not in self._copies_status.unset
        ]:  # such as labels and first states
            warn(f"the checkpoint has no values for {', '.join(others[:10])}, which stay zero")
        args, states = (
            {name: ndarray.empty(arrays[name].shape, cpu(), arrays[name].dtype, arrays[name].stype) for name in names}
            for names, arrays in ((self._param_names, first.arg_dict), (self._aux_names, first.aux_dict))
        )
        for name, array in (args | states).items():
            if name in known:
                _assign(name, array, known[name])
        if known:
            self._exec_group.set_params(args, states)
        self._arg_params, self._aux_params = args, states

    def reshape(self, data_shapes: Descs, label_shapes: Descs | None = None) -> None:
        """Take inputs of other shapes. ``forward`` does this by itself."""
        shapes = _parse_data_desc(self._data_names, self._label_names, data_shapes, label_shapes)
        self._bound_group(params=False).reshape(*shapes)
        self._data_shapes, self._label_shapes = shapes
        self._known_labels = self._label_shapes or self._known_labels

    def get_params(self) -> tuple[dict[str, NDArray], dict[str, NDArray]]:
        """Return the parameters and the auxiliary states, on the CPU. Later calls update the same arrays.

        Example:
            >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))])
            >>> module.init_params()
            >>> arg_params, aux_params = module.get_params()
            >>> arg_params["fc_weight"].shape, aux_params
            ((1, 2), {})
        """
        if not self.params_initialized:
            self._require_stage()
        if self._params_dirty:
            self._sync_params_from_devices()
        return self._arg_params, self._aux_params

    def _sync_params_from_devices(self) -> None:
        self._exec_group.get_params(self._arg_params, self._aux_params)
        # A module that has only some of the shared parameters leaves the rest stale.
        self._params_dirty = len(self._param_names + self._aux_names) < len(self._arg_params) + len(self._aux_params)

    def init_params(
        self,
        initializer: InitFunction | None = Uniform(0.01),
        arg_params: Params = None,
        aux_params: Params = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        """Take values from the dicts that are given, and from ``initializer`` otherwise.

        A dict that lacks a name needs ``allow_missing``. Names that the symbol lacks are passed over.

        Example:
            >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))])
            >>> module.init_params(mx.init.Constant(3))
            >>> module.get_params()[0]["fc_weight"].asnumpy().tolist()
            [[3.0, 3.0]]
        """
        if self.params_initialized and not force_init:
            warn("the parameters have values already, and keep them; pass force_init=True")
            return
        group = self._bound_group(params=False)
        tables = (self._param_names, self._arg_params, arg_params), (self._aux_names, self._aux_params, aux_params)
        missing = [name for names, _, given in tables if given is not None for name in names if name not in given]
        if missing and not allow_missing:
            raise MXValueError(f"no value is given for {', '.join(missing[:10])}; pass allow_missing=True")
        attrs = self._symbol.attr_dict() if initializer is not None else {}
        changed: tuple[dict[str, NDArray], ...] = {}, {}
        for (names, own, given), values in zip(tables, changed):
            for name in sorted(names):
                if given is not None and name in given:
                    _assign(name, own[name], given[name])
                elif initializer is not None:
                    initializer(InitDesc(name, attrs.get(name)), own[name])
                else:
                    continue
                values[name] = own[name]
        group.set_params(changed[0], changed[1])
        self._copies_status.unset -= {*changed[0], *changed[1]}
        self.params_initialized = True

    def set_params(
        self,
        arg_params: Params,
        aux_params: Params,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        """Copy values into the parameters. With ``allow_missing``, an unknown name needs ``allow_extra``.

        Example:
            >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))])
            >>> module.set_params({"fc_weight": mx.nd.array([[1, 10]]), "fc_bias": mx.nd.array([100])}, {})
            >>> module.predict(mx.nd.array([[2, 3]])).asnumpy().tolist()
            [[132.0]]
        """
        if allow_missing and not allow_extra:
            known = self._symbol.list_inputs()
            if extra := sorted({*(arg_params or ()), *(aux_params or ())}.difference(known)):
                raise MXValueError(f"the symbol has no parameter {', '.join(extra[:10])}; pass allow_extra=True")
        Module.init_params(self, None, arg_params, aux_params, allow_missing, force_init)

    def init_optimizer(
        self,
        kvstore: Store = "local",
        optimizer: str | Optimizer = "sgd",
        optimizer_params: Options = DEFAULT_OPTIONS,
        force_init: bool = False,
    ) -> None:
        """Choose the optimizer, and the store that sums the contexts' gradients.

        An optimizer that is given by name divides the gradients by the batch size, unless ``rescale_grad`` is given.

        Example:
            >>> net = mx.sym.MakeLoss(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc"))
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 1))])
            >>> module.init_params(mx.init.One())
            >>> module.init_optimizer(optimizer="sgd", optimizer_params={"learning_rate": 0.25})
            >>> module.forward_backward(mx.io.DataBatch([mx.nd.array([[2]])]))
            >>> module.update()
            >>> module.get_params()[0]["fc_weight"].asnumpy().tolist()  # 1 - 0.25 * 2
            [[0.5]]
        """
        if self._starts_optimizer(force_init):
            self._adopt_updates(
                Updates(self._exec_group, kvstore, optimizer, optimizer_params, self._compression_params)
            )
            self._params_dirty |= self._kvstore is not None  # another worker's values may have come
            if self._preload_opt_states is not None:
                self.load_optimizer_states(self._preload_opt_states)
                self._preload_opt_states = None

    def _adopt_updates(self, updates: Updates) -> None:
        self._weight_updates, self._kvstore, self._updater = updates, updates.store, updates.updater
        self._optimizer, self.optimizer_initialized = updates.updater.optimizer, True

    def borrow_optimizer(self, shared_module: Module) -> None:
        """Use another module's optimizer, with its states."""
        shared_module._require_stage(params=False, optimizer=True)
        self._adopt_updates(shared_module._weight_updates)

    def save_optimizer_states(self, fname: files.PathLike) -> None:
        """Save what the optimizer remembers of each weight."""
        self._require_stage(optimizer=True)
        files.write(fname, self._weight_updates.updater.get_states())

    def load_optimizer_states(self, fname: files.PathLike) -> None:
        """Load what ``save_optimizer_states`` saved, here or in MXNet."""
        self._require_stage(optimizer=True)
        self._weight_updates.load(fname)
        self._adopt_updates(self._weight_updates)

    def _arranged_batch(self, batch: BatchT, source: object) -> BatchT:
        if (group := self._exec_group) is None:  # a subclass that runs other modules
            return batch
        given = names_in(batch[0] if isinstance(batch, list) else batch, source, "label")
        labels = [desc.name for desc in self._known_labels] or group.scoring_order(given)
        return arranged(batch, source, data=group.data_names, label=labels)

    def forward(self, data_batch: Batch | Sequence[Batch], is_train: bool | None = None) -> None:
        """Compute the outputs for a batch of any shape, or for a list with a batch for each context."""
        group, arrays = self._bound_group(), batch_field(data_batch, "data")
        if unset := self._copies_status.unset:
            raise ModuleError(
                f"the checkpoint has no values for {', '.join(sorted(unset)[:10])}; give them some by "
                "set_params, or by init_params with allow_missing=True and force_init=True"
            )
        if len(arrays) < len(group.data_shapes):
            raise MXValueError(f"the batch has {len(arrays)} arrays of data, but the module takes {group.data_names}")
        data = _described(group.data_shapes, arrays)
        labels = _described(self._known_labels, batch_field(data_batch, "label"))
        if data != group.data_shapes or (labels and labels != group.label_shapes):
            self.reshape(data, labels)
        group.forward(data_batch, is_train)
        if self._aux_names and (self.for_training if is_train is None else is_train):
            self._params_dirty = True

    def backward(self, out_grads: NDArray | Sequence[NDArray] | None = None) -> None:
        """Compute the gradients. Outputs that are not losses need ``out_grads``."""
        self._bound_group().backward(out_grads)

    def update(self) -> None:
        """Apply the gradients to the parameters."""
        self._require_stage(optimizer=True)
        self._params_dirty = True
        self._weight_updates.step(self._exec_group)

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the last batch's outputs. Unmerged, each is a list with an array for each context.

        Example:
            >>> module = mx.mod.Module(mx.sym.var("data") * 2, label_names=None)
            >>> module.bind([("data", (1, 2))])
            >>> module.init_params()
            >>> module.forward(mx.io.DataBatch([mx.nd.array([[1, 2]])]))
            >>> module.get_outputs()[0].asnumpy().tolist()
            [[2.0, 4.0]]
        """
        return self._bound_group().get_outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the data's gradients, in the form of ``get_outputs``.

        The module must be bound with ``inputs_need_grad``.

        Example:
            >>> net = mx.sym.MakeLoss(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc"))
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))], inputs_need_grad=True)
            >>> module.init_params(mx.init.Constant(3))
            >>> module.forward_backward(mx.io.DataBatch([mx.nd.ones((1, 2))]))
            >>> module.get_input_grads()[0].asnumpy().tolist()
            [[3.0, 3.0]]
        """
        return self._bound_group().get_input_grads(merge_multi_context)

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the arrays of ``state_names``, in the form of ``get_outputs``."""
        return self._bound_group().get_states(merge_multi_context)

    def set_states(self, states: States | None = None, value: float | None = None) -> None:
        """Copy ``states`` in, or fill them all with ``value``."""
        self._bound_group().set_states(states, value)

    def update_metric(self, eval_metric: EvalMetric, labels: Labels, pre_sliced: bool = False) -> None:
        """Give a metric the labels and the last batch's outputs.

        Example:
            >>> module = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.var("data"), name="softmax"))
            >>> metric = mx.metric.Accuracy()
            >>> module.bind([("data", (2, 2))], [("softmax_label", (2,))])
            >>> module.init_params()
            >>> module.forward(batch := mx.io.DataBatch([mx.nd.array([[0, 9], [9, 0]])], [mx.nd.array([1, 1])]))
            >>> module.update_metric(metric, batch.label)
            >>> float(metric.get()[1])
            0.5
        """
        self._bound_group().update_metric(eval_metric, labels, pre_sliced)

    def install_monitor(self, mon: Monitor) -> None:
        """Have a monitor watch every executor."""
        self._bound_group(params=False).install_monitor(mon)


def _assign(name: str, target: NDArray, source: NDArray | np.ndarray) -> None:
    try:
        copy_into(target, source)
    except ValueError as error:
        raise MXValueError(f"{name}: {error}") from None

"""``SequentialModule``: modules in a chain."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from mxnet.executor import GradReq
from mxnet.initializer import InitFunction, Uniform
from mxnet.io import DataBatch
from mxnet.metric.base import EvalMetric
from mxnet.module._types import Batch, BatchT, Descs, Labels, Logger, Options, Store
from mxnet.module.base_module import DEFAULT_OPTIONS, BaseModule, ModuleError, Params
from mxnet.module.pairing import arranged
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer


class SequentialModule(BaseModule):
    """Gives each module's outputs to the next as its data."""

    META_TAKE_LABELS, META_AUTO_WIRING = "take_labels", "auto_wiring"

    def __init__(self, logger: Logger = logging) -> None:
        super().__init__(logger)
        self._modules: list[BaseModule] = []
        self._metas: list[dict[str, bool]] = []
        self._label_shapes: Descs | None = None

    def add(self, module: BaseModule, take_labels: bool = False, auto_wiring: bool = False) -> SequentialModule:
        """Append a module. With ``auto_wiring``, the previous outputs need not have the names of its data."""
        self._modules.append(module)
        self._metas.append({"take_labels": take_labels, "auto_wiring": auto_wiring})
        self.binded = self.params_initialized = self.optimizer_initialized = False
        return self

    data_names = property(lambda self: self._modules[0].data_names if self._modules else [])
    output_names = property(lambda self: self._modules[-1].output_names if self._modules else [])
    data_shapes = property(lambda self: self._modules[0].data_shapes)
    label_shapes = property(lambda self: self._label_shapes)
    output_shapes = property(lambda self: self._modules[-1].output_shapes)

    def _check_binding(self, shared: BaseModule | None, grad_req: GradReq) -> None:
        if shared is not None or not self._modules:
            raise ModuleError("a SequentialModule needs at least one module, and takes no shared_module")

    def _bind_executors(self, data: Descs, labels: Descs | None, shared: None, grad_req: GradReq, force: bool) -> None:
        """Bind each module to the shapes that the one before it gives."""
        for position, (module, meta) in enumerate(zip(self._modules, self._metas)):
            if meta["auto_wiring"]:
                if len(module.data_names) != len(data):
                    raise ModuleError(f"module {position} takes {module.data_names}, but gets {len(data)} arrays")
                data = [(name, desc[1]) for name, desc in zip(module.data_names, data)]
            needs_grad = self.inputs_need_grad or (self.for_training and position > 0)
            own_labels = labels if meta["take_labels"] else None
            module.bind(data, own_labels, self.for_training, needs_grad, force, None, grad_req)
            data = module.output_shapes
        self._label_shapes = labels if any(meta["take_labels"] for meta in self._metas) else None

    def get_params(self) -> tuple[dict[str, NDArray], dict[str, NDArray]]:
        """Return all the modules' parameters, and their auxiliary states."""
        merged: tuple[dict[str, NDArray], dict[str, NDArray]] = {}, {}
        for module in self._modules:
            for everything, own in zip(merged, module.get_params()):
                if repeated := everything.keys() & own.keys():
                    raise ModuleError(f"two of the modules have a parameter named {min(repeated)}")
                everything.update(own)
        return merged

    def init_params(
        self,
        initializer: InitFunction | None = Uniform(0.01),
        arg_params: Params = None,
        aux_params: Params = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        """Like ``Module.init_params``, for each module."""
        if force_init or not self.params_initialized:
            self._require_stage(params=False)
            for module in self._modules:
                module.init_params(initializer, arg_params, aux_params, allow_missing, force_init, allow_extra)
            self.get_params()  # which refuses a repeated name
            self.params_initialized = True

    def init_optimizer(
        self,
        kvstore: Store = "local",
        optimizer: str | Optimizer = "sgd",
        optimizer_params: Options = DEFAULT_OPTIONS,
        force_init: bool = False,
    ) -> None:
        """Like ``Module.init_optimizer``, for each module."""
        if self._starts_optimizer(force_init):
            for module in self._modules:
                module.init_optimizer(kvstore, optimizer, optimizer_params, force_init)
            self.optimizer_initialized = True

    def _arranged_batch(self, batch: BatchT, source: object) -> BatchT:
        data, labels = ([desc[0] for desc in descs or ()] for descs in (self.data_shapes, self._label_shapes))
        return arranged(batch, source, data=data, label=labels)

    def forward(self, data_batch: Batch | Sequence[Batch], is_train: bool | None = None) -> None:
        """Run the modules in order."""
        self._require_stage()
        self._modules[0].forward(data_batch, is_train)
        shared = {
            key: getattr(data_batch, key, None) for key in ("label", "pad", "index", "bucket_key", "provide_label")
        }
        for before, module in zip(self._modules, self._modules[1:]):
            outputs = before.get_outputs()
            shapes = [(name, output.shape) for name, output in zip(module.data_names, outputs)]
            module.forward(DataBatch(outputs, provide_data=shapes, **shared), is_train)

    def backward(self, out_grads: NDArray | Sequence[NDArray] | None = None) -> None:
        """Run the modules backwards."""
        self._require_stage()
        for module in self._modules[:0:-1]:
            module.backward(out_grads)
            out_grads = module.get_input_grads()
        self._modules[0].backward(out_grads)

    def update(self) -> None:
        """Update every module."""
        self._require_stage(optimizer=True)
        for module in self._modules:
            module.update()

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the last module's outputs."""
        return self._modules[-1].get_outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the gradients of the first module's data."""
        return self._modules[0].get_input_grads(merge_multi_context)

    def update_metric(self, eval_metric: EvalMetric, labels: Labels, pre_sliced: bool = False) -> None:
        """Give a metric the outputs of each module that takes labels."""
        for module, meta in zip(self._modules, self._metas):
            if meta["take_labels"]:
                module.update_metric(eval_metric, labels, pre_sliced)

    def install_monitor(self, mon: Monitor) -> None:
        """Have a monitor watch every module."""
        for module in self._modules:
            module.install_monitor(mon)

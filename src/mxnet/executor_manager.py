"""The interface for running a graph on several devices that came before Module."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from mixtape.core.context import Context
from mxnet.io import DataBatch, DataIter
from mxnet.metric.base import EvalMetric
from mxnet.module import executor_group
from mxnet.module._types import Labels, Logger
from mxnet.module.dealing import _load_data, _load_general, _load_label, _split_input_slice  # noqa: F401
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol


def _check_arguments(symbol: Symbol) -> None:
    """Refuse a graph in which two inputs have one name."""
    if repeated := [name for name, count in Counter(symbol.list_inputs()).items() if count > 1]:
        raise ValueError(f"the graph has several inputs named {repeated[0]!r}; to share one, use the same variable")


class DataParallelExecutorGroup:
    """An executor for each context, which gets its slice of the batches that ``train_data`` describes."""

    def __init__(
        self,
        sym: Symbol,
        arg_names: Sequence[str],
        param_names: Sequence[str],
        ctx: Sequence[Context],
        slices: Sequence[slice],
        train_data: DataIter | DataBatch,
        shared_group: "DataParallelExecutorGroup | None" = None,
    ) -> None:
        _check_arguments(sym)
        loads, shapes = [part.stop - part.start for part in slices], (train_data.provide_data, train_data.provide_label)
        self.param_names = [name for name in arg_names if name in param_names]
        self._group: executor_group.DataParallelExecutorGroup = executor_group.DataParallelExecutorGroup(
            sym, ctx, loads, *shapes, self.param_names, True, False, shared_group._group if shared_group else None
        )
        self.train_execs, self.slices, self.aux_names = self._group.execs, self._group.slices, self._group.aux_names
        self.param_arrays, self.grad_arrays = self._group.param_arrays, self._group.grad_arrays
        self.aux_arrays = self._group.aux_arrays

    def load_data_batch(self, data_batch: DataBatch) -> None:
        """Deal out a batch."""
        _load_data(data_batch, self._group.data_arrays, self._group.data_layouts)
        _load_label(data_batch, self._group.label_arrays, self._group.label_layouts)

    def forward(self, is_train: bool = False) -> None:
        """Run every executor on what was dealt out."""
        for executor in self.train_execs:
            executor.forward(is_train)

    def backward(self) -> None:
        """Compute the gradients."""
        self._group.backward()

    def update_metric(self, metric: EvalMetric, labels: Labels, pre_sliced: bool = False) -> None:
        """Give a metric each context's labels and outputs."""
        self._group.update_metric(metric, labels, pre_sliced)


class DataParallelExecutorManager:
    """Runs batches on a group of executors or, with ``sym_gen``, on a group for each bucket."""

    def __init__(
        self,
        symbol: Symbol,
        ctx: Sequence[Context],
        train_data: DataIter,
        arg_names: Sequence[str],
        param_names: Sequence[str],
        aux_names: Sequence[str],
        work_load_list: Sequence[float] | None = None,
        logger: Logger | None = None,
        sym_gen: Callable[..., Symbol] | None = None,
    ) -> None:
        self.symbol, self.sym_gen, self.ctx, self.logger = symbol, sym_gen, ctx, logger
        self.arg_names, self.param_names, self.aux_names = arg_names, param_names, aux_names
        self.slices = _split_input_slice(train_data.batch_size, work_load_list or [1] * len(ctx))
        self.execgrp = DataParallelExecutorGroup(symbol, arg_names, param_names, ctx, self.slices, train_data)
        self.curr_execgrp = self.execgrp
        self.execgrp_bucket = {train_data.default_bucket_key: self.execgrp} if sym_gen else {}
        self.param_arrays, self.grad_arrays = self.execgrp.param_arrays, self.execgrp.grad_arrays
        self.aux_arrays = self.execgrp.aux_arrays

    def install_monitor(self, monitor: Monitor) -> None:
        """Have a monitor watch the executors."""
        if self.sym_gen is not None:
            raise NotImplementedError("to monitor buckets, use BucketingModule")
        self.execgrp._group.install_monitor(monitor)

    def set_params(self, arg_params: Mapping[str, NDArray], aux_params: Mapping[str, NDArray] | None) -> None:
        """Copy values to every context."""
        self.execgrp._group.set_params(arg_params, aux_params)

    def copy_to(self, arg_params: dict[str, NDArray], aux_params: dict[str, NDArray]) -> None:
        """Copy each parameter's mean over the contexts into the arrays of these dicts."""
        self.execgrp._group.get_params(arg_params, aux_params)

    def load_data_batch(self, data_batch: DataBatch) -> None:
        """Switch to a batch's bucket, and deal the batch out."""
        if self.sym_gen is not None:
            key, layout = data_batch.bucket_key, (self.arg_names, self.param_names, self.ctx, self.slices)
            if key not in self.execgrp_bucket:
                self.execgrp_bucket[key] = DataParallelExecutorGroup(
                    self.sym_gen(key), *layout, data_batch, self.execgrp
                )
            self.curr_execgrp = self.execgrp_bucket[key]
        self.curr_execgrp.load_data_batch(data_batch)

    def forward(self, is_train: bool = False) -> None:
        """Compute the outputs."""
        self.curr_execgrp.forward(is_train)

    def backward(self) -> None:
        """Compute the gradients."""
        self.curr_execgrp.backward()

    def update_metric(self, metric: EvalMetric, labels: Labels, pre_sliced: bool = False) -> None:
        """Give a metric each context's labels and outputs."""
        self.curr_execgrp.update_metric(metric, labels, pre_sliced)

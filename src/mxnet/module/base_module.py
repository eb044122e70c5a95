"""What every module can do once it can run a batch: fit, score and predict."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from mixtape.core.array import Array
from mixtape.core.errors import MXValueError, suggestion, warn
from mixtape.formats.files import PathLike
from mxnet import metric, ndarray
from mxnet._checkpoints import read_params, write_params
from mxnet.base import _as_list
from mxnet.callback import BatchEndParam
from mxnet.executor import GradReq
from mxnet.initializer import InitFunction, Uniform
from mxnet.io import DataBatch, DataDesc
from mxnet.io.io import Batches
from mxnet.io.utils import rewind
from mxnet.metric.base import EvalMetric, MetricLike
from mxnet.module._types import Batch, BatchT, Callbacks, Descs, LabelledBatch, Logger, Options, States, Store
from mxnet.module.executor_group import as_descs
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer
from mxnet.symbol.symbol import Symbol

Params = Mapping[str, ndarray.NDArray | np.ndarray] | None
RowIds = Callable[[Any], Mapping[str, NDArray]] | None
DEFAULT_OPTIONS = (("learning_rate", 0.01),)


class ModuleError(MXValueError, AssertionError):
    """A call does not fit the module's state. MXNet raised AssertionError for this, so it is one too."""


def _complain(message: str, throw: bool) -> None:
    if throw:
        raise MXValueError(message)
    warn(message)


def _check_input_names(symbol: Symbol, names: Sequence[str], typename: str, throw: bool) -> None:
    arguments = symbol.list_arguments()
    for name in names:
        if name not in arguments:
            hint = suggestion(name, arguments)
            _complain(f"{typename}_names has {name!r}, which is not an argument of the symbol.{hint}", throw)


def _check_names_match(data_names: Sequence[str], data_shapes: Descs, name: str, throw: bool) -> None:
    given = [desc.name for desc in as_descs(data_shapes)]
    if sorted(given) != sorted(data_names):
        _complain(f"{name}_shapes describes {given}, but {name}_names is {list(data_names)}", throw)


def _parse_data_desc(
    data_names: Sequence[str], label_names: Sequence[str], data_shapes: Descs, label_shapes: Descs | None
) -> tuple[list[DataDesc], list[DataDesc] | None]:
    data, labels = as_descs(data_shapes), as_descs(label_shapes)
    _check_names_match(data_names, data, "data", throw=True)
    if labels:
        _check_names_match(label_names, labels, "label", throw=False)
    return data, labels or None


def _notify(callbacks: Callbacks, *arguments: object) -> None:
    for callback in () if callbacks is None else _as_list(callbacks):
        callback(*arguments)


def _abstract(name: str, doc: str) -> Any:
    def method(self: object, *args: object, **kwargs: object) -> object:
        raise NotImplementedError(f"{type(self).__name__} does not define {name}")

    method.__name__, method.__doc__ = name, doc
    return method


class BaseModule:
    """A computation with parameters. Set it up by ``bind``, ``init_params`` and ``init_optimizer``, in order."""

    def __init__(self, logger: Logger = logging) -> None:
        self.logger = logger
        self.binded = self.for_training = self.inputs_need_grad = False
        self.params_initialized = self.optimizer_initialized = False
        self._symbol: Any = None

    # What a subclass defines, with the arguments that Module has.
    data_names: Any = property(_abstract("data_names", "The names of the data."))
    output_names: Any = property(_abstract("output_names", "The names of the outputs."))
    data_shapes: Any = property(_abstract("data_shapes", "A DataDesc for each of the data."))
    label_shapes: Any = property(_abstract("label_shapes", "A DataDesc for each label, or None."))
    output_shapes: Any = property(_abstract("output_shapes", "The name and shape of each output."))
    _bind_executors = _abstract("bind", "Do what ``bind`` leaves to a subclass.")
    init_params = _abstract("init_params", "Give the parameters their first values.")
    get_params = _abstract("get_params", "Return the parameters and the auxiliary states, as two dicts.")
    init_optimizer = _abstract("init_optimizer", "Choose how ``update`` changes the parameters.")
    forward = _abstract("forward", "Compute the outputs for a batch.")
    backward = _abstract("backward", "Compute the gradients for the last batch.")
    update = _abstract("update", "Apply the gradients to the parameters.")
    get_outputs = _abstract("get_outputs", "Return the last batch's outputs.")
    get_input_grads = _abstract("get_input_grads", "Return the gradients of the last batch's data.")
    update_metric = _abstract("update_metric", "Give a metric the labels and the last batch's outputs.")
    install_monitor = _abstract("install_monitor", "Have a monitor watch every executor.")

    @property
    def symbol(self) -> Any:
        """The graph, if the module has one."""
        return self._symbol

    def _require_stage(self, params: bool = True, optimizer: bool = False) -> None:
        if not self.binded:
            raise ModuleError("the module has no arrays yet; call bind first")
        if params and not self.params_initialized:
            raise ModuleError("the parameters have no values yet; call init_params or set_params first")
        if optimizer and not self.optimizer_initialized:
            raise ModuleError("the module has no optimizer yet; call init_optimizer first")

    def _check_binding(self, shared: BaseModule | None, grad_req: GradReq) -> None:
        """Refuse what this kind of module cannot be bound with."""

    def bind(
        self,
        data_shapes: Descs,
        label_shapes: Descs | None = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: BaseModule | None = None,
        grad_req: GradReq = "write",
    ) -> None:
        """Allocate arrays for inputs of these shapes. The parameters can be those of ``shared_module``."""
        self._check_binding(shared_module, grad_req)
        if self.binded and not force_rebind:
            self.logger.warning("The module is bound already, so bind() does nothing; pass force_rebind=True")
            return
        if inputs_need_grad and not for_training:
            raise ModuleError("inputs_need_grad=True needs for_training=True")
        self.for_training, self.inputs_need_grad = for_training, inputs_need_grad
        self._bind_executors(data_shapes, label_shapes, shared_module, grad_req, force_rebind)
        self.binded = True

    def _starts_optimizer(self, force_init: bool) -> bool:
        self._require_stage()
        if self.optimizer_initialized and not force_init:
            self.logger.warning("The module has an optimizer already, and keeps it; pass force_init=True")
        return force_init or not self.optimizer_initialized

    def set_params(
        self,
        arg_params: Params,
        aux_params: Params,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        """Copy values into the parameters. With ``allow_missing``, those not given stay as they are."""
        self.init_params(None, arg_params, aux_params, allow_missing, force_init, allow_extra)

    def save_params(self, fname: PathLike) -> None:
        """Save the parameters and auxiliary states."""
        write_params(fname, *self.get_params())

    def load_params(self, fname: PathLike) -> None:
        """Load what ``save_params`` saved."""
        self.set_params(*read_params(fname))

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the arrays that carry over from batch to batch, of which there are none here."""
        self._require_stage()
        return []

    def set_states(self, states: States | None = None, value: float | None = None) -> None:
        """Set the arrays that carry over from batch to batch, of which there are none here."""
        self._require_stage()
        if states:
            raise ModuleError(f"{type(self).__name__} has no states")

    def prepare(self, data_batch: Any, sparse_row_id_fn: RowIds = None) -> None:
        """Get ready for a batch. Every context holds all rows of a sparse weight, so none has to be fetched.

        Example:
            >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))])
            >>> module.init_params(mx.init.One())
            >>> module.prepare(batch := mx.io.DataBatch([mx.nd.array([[1, 2]])]))
            >>> module.forward(batch)
            >>> module.get_outputs()[0].asnumpy().tolist()
            [[3.0]]
        """

    def forward_backward(self, data_batch: Batch | Sequence[Batch]) -> None:
        """Compute a batch's outputs and gradients.

        ``update`` then takes the step.

        Example:
            >>> net = mx.sym.MakeLoss(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc"))
            >>> module = mx.mod.Module(net, label_names=None)
            >>> module.bind([("data", (1, 2))], inputs_need_grad=True)
            >>> module.init_params(mx.init.One())
            >>> module.forward_backward(mx.io.DataBatch([mx.nd.array([[1, 2]])]))
            >>> module.get_outputs()[0].asnumpy().tolist()
            [[3.0]]
        """
        self.forward(data_batch, is_train=True)
        self.backward()

    def _arranged_batch(self, batch: BatchT, source: object) -> BatchT:
        """Put the arrays of a batch from the iterator ``source`` in the order in which the module takes them."""
        return batch

    def _update_metric_of(self, eval_metric: EvalMetric, batch: LabelledBatch | list[LabelledBatch]) -> None:
        if isinstance(batch, list):
            self.update_metric(eval_metric, [part.label for part in batch], pre_sliced=True)
        else:
            self.update_metric(eval_metric, batch.label)

    def _predicted_batches(
        self, data: Iterable[object], limit: int | None, reset: bool, row_ids: RowIds
    ) -> Iterator[tuple[int, Any]]:
        self._require_stage()
        if reset:
            rewind(data)
        for number, batch in enumerate(islice(data, None if limit is None or limit < 0 else int(limit))):
            self.prepare(batch, sparse_row_id_fn=row_ids)
            self.forward(self._arranged_batch(batch, data), is_train=False)
            yield number, batch

    def score(
        self,
        eval_data: Iterable[object],
        eval_metric: MetricLike,
        num_batch: int | None = None,
        batch_end_callback: Callbacks = None,
        score_end_callback: Callbacks = None,
        reset: bool = True,
        epoch: int = 0,
        sparse_row_id_fn: RowIds = None,
    ) -> list[tuple[str, float]]:
        """Evaluate a metric over an iterator's batches, and return its (name, value) pairs."""
        eval_metric, nbatch = metric.create(eval_metric), -1
        eval_metric.reset()
        for nbatch, eval_batch in self._predicted_batches(eval_data, num_batch, reset, sparse_row_id_fn):
            self._update_metric_of(eval_metric, self._arranged_batch(eval_batch, eval_data))
            _notify(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
        _notify(score_end_callback, BatchEndParam(epoch, nbatch + 1, eval_metric, locals()))
        return eval_metric.get_name_value()

    def iter_predict(
        self,
        eval_data: Iterable[object],
        num_batch: int | None = None,
        reset: bool = True,
        sparse_row_id_fn: RowIds = None,
    ) -> Iterator[tuple[list[NDArray], int, Any]]:
        """Yield each batch's outputs without its padding, its number, and the batch."""
        for number, batch in self._predicted_batches(eval_data, num_batch, reset, sparse_row_id_fn):
            pad = getattr(batch, "pad", None)
            yield [(x[: x.shape[0] - pad] if pad else x).copy() for x in self.get_outputs()], number, batch

    def predict(
        self,
        eval_data: Iterable[object],
        num_batch: int | None = None,
        merge_batches: bool = True,
        reset: bool = True,
        always_output_list: bool = False,
        sparse_row_id_fn: RowIds = None,
    ) -> Any:
        """Return the outputs for all of an iterator's batches, or the first output for one array.

        Merged, they are a list with an array for each output, or just the array if there is one.
        """
        if isinstance(eval_data, Array | np.ndarray):
            self.forward(DataBatch([ndarray.array(eval_data)]), is_train=False)
            return self.get_outputs()[0].copy()
        if reset and not hasattr(eval_data, "reset"):
            raise ModuleError(f"predict takes an iterator of batches or one array, not a {type(eval_data).__name__}")
        batches = [outputs for outputs, _, _ in self.iter_predict(eval_data, num_batch, reset, sparse_row_id_fn)]
        if not (merge_batches and batches):
            return batches
        if len(set(map(len, batches))) > 1:
            raise ModuleError("the batches have different numbers of outputs; pass merge_batches=False")
        merged = [ndarray.concatenate(parts) for parts in zip(*batches)]
        return merged if always_output_list or len(merged) > 1 else merged[0]

    def fit(
        self,
        train_data: Batches,
        eval_data: Iterable[object] | None = None,
        eval_metric: MetricLike = "acc",
        epoch_end_callback: Callbacks = None,
        batch_end_callback: Callbacks = None,
        kvstore: Store = "local",
        optimizer: str | Optimizer = "sgd",
        optimizer_params: Options = DEFAULT_OPTIONS,
        eval_end_callback: Callbacks = None,
        eval_batch_end_callback: Callbacks = None,
        initializer: InitFunction | None = Uniform(0.01),
        arg_params: Params = None,
        aux_params: Params = None,
        allow_missing: bool = False,
        force_rebind: bool = False,
        force_init: bool = False,
        begin_epoch: int = 0,
        num_epoch: int | None = None,
        validation_metric: MetricLike | None = None,
        monitor: Monitor | None = None,
        sparse_row_id_fn: RowIds = None,
    ) -> None:
        """Set the module up, and train it from epoch ``begin_epoch`` up to ``num_epoch``.

        ``epoch_end_callback`` gets (epoch, symbol, parameters, auxiliary states), and the others a BatchEndParam.
        """
        if num_epoch is None:
            raise ModuleError("fit needs num_epoch")
        self.bind(
            data_shapes=train_data.provide_data,
            label_shapes=train_data.provide_label,
            for_training=True,
            force_rebind=force_rebind,
        )
        if monitor is not None:
            self.install_monitor(monitor)
        given = {"arg_params": arg_params, "aux_params": aux_params}
        self.init_params(initializer=initializer, **given, allow_missing=allow_missing, force_init=force_init)
        self.init_optimizer(kvstore=kvstore, optimizer=optimizer, optimizer_params=optimizer_params)
        eval_metric = metric.create(eval_metric)
        for epoch in range(begin_epoch, num_epoch):
            tic = time.time()  # callbacks read this one from their ``locals``
            eval_metric.reset()
            self._before_fit_epoch(epoch, train_data)
            batches, nbatch = iter(train_data), 0
            next_data_batch, scores = next(batches, None), []
            while (data_batch := next_data_batch) is not None:
                self.prepare(data_batch, sparse_row_id_fn=sparse_row_id_fn)
                if monitor is not None:
                    monitor.tic()
                arranged = self._arranged_batch(data_batch, train_data)
                self.forward_backward(arranged)
                self.update()
                self._update_metric_of(eval_metric, arranged)
                next_data_batch = next(batches, None)
                end_of_batch = next_data_batch is None  # callbacks read this one too
                if monitor is not None:
                    monitor.toc_print()
                if end_of_batch:  # before a callback can reset the metric
                    scores = eval_metric.get_global_name_value()
                if batch_end_callback is not None:
                    _notify(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
                nbatch += 1
            self._log_epoch_scores(epoch, "Train", scores)
            self.logger.info("Epoch[%d] Time cost=%.3f", epoch, time.time() - tic)

            params = self.get_params()
            self.set_params(*params)  # the contexts' moving statistics become their mean
            _notify(epoch_end_callback, epoch, self.symbol, *params)
            if eval_data is not None:
                scores = self.score(
                    eval_data,
                    validation_metric or eval_metric,
                    epoch=epoch,
                    batch_end_callback=eval_batch_end_callback,
                    score_end_callback=eval_end_callback,
                )
                self._log_epoch_scores(epoch, "Validation", scores)
            train_data.reset()

    def _before_fit_epoch(self, epoch: int, train_data: Batches) -> None:
        """A subclass may go through the data here, before ``fit`` does."""

    def _log_epoch_scores(self, epoch: int, stage: str, scores: Sequence[tuple[str, float]]) -> None:
        for name, value in scores:
            self.logger.info("Epoch[%d] %s-%s=%f", epoch, stage, name, value)

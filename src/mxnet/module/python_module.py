"""Modules without parameters, written in Python."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from mxnet import ndarray
from mxnet._types import ArrayLike
from mxnet.executor import GradReq
from mxnet.io import DataBatch, DataDesc
from mxnet.metric.base import EvalMetric
from mxnet.module._types import Descs, Labels, Logger
from mxnet.module.base_module import BaseModule, ModuleError, _parse_data_desc
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray


class PythonModule(BaseModule):
    """A subclass writes ``_compute_output_shapes``, ``forward``, ``backward`` and the getters of their results."""

    def __init__(
        self,
        data_names: Sequence[str],
        label_names: Sequence[str] | None,
        output_names: Sequence[str],
        logger: Logger = logging,
    ) -> None:
        super().__init__(logger)
        self._data_names, self._label_names = list(data_names), list(label_names or ())
        self._output_names = output_names
        self._data_shapes: Any = None
        self._label_shapes: list[DataDesc] | None = None
        self._output_shapes: Descs | None = None

    data_names = property(lambda self: self._data_names)
    output_names = property(lambda self: self._output_names)
    data_shapes = property(lambda self: self._data_shapes)
    label_shapes = property(lambda self: self._label_shapes)
    output_shapes = property(lambda self: self._output_shapes)

    def _compute_output_shapes(self) -> list[tuple[str, Sequence[int]]]:
        raise NotImplementedError(f"{type(self).__name__} must define _compute_output_shapes")

    def _check_binding(self, shared: BaseModule | None, grad_req: GradReq) -> None:
        if grad_req != "write":
            raise ModuleError(f"a PythonModule takes grad_req='write' alone, not {grad_req!r}")

    def _bind_executors(
        self, data: Descs, labels: Descs | None, shared: object, grad_req: GradReq, force: bool
    ) -> None:
        """Note the inputs' shapes, and work out those of the outputs. It has nothing to share with another module."""
        self._data_shapes, self._label_shapes = _parse_data_desc(self._data_names, self._label_names, data, labels)
        self._output_shapes = self._compute_output_shapes()

    def get_params(self) -> tuple[dict[str, NDArray], dict[str, NDArray]]:
        """Return two empty dicts."""
        return {}, {}

    def init_params(self, *args: object, **kwargs: object) -> None:
        """There are no parameters to fill."""
        self.params_initialized = True

    def init_optimizer(self, *args: object, **kwargs: object) -> None:
        """There are no parameters to optimize."""
        self.optimizer_initialized = True

    def update(self) -> None:
        """There are no parameters to update."""

    def update_metric(self, eval_metric: EvalMetric, labels: Labels, pre_sliced: bool = False) -> None:
        """Give a metric the outputs, if the module takes labels."""
        if pre_sliced:
            raise ModuleError("a PythonModule takes no pre_sliced labels")
        if self._label_shapes is not None:
            eval_metric.update(self._own_share_of(labels), self.get_outputs())

    def _own_share_of(self, labels: Labels) -> Any:
        """Pick this module's labels by name from those that it was bound with, if all are there."""
        named = {desc.name: label for desc, label in zip(self._label_shapes or (), labels or ())}
        is_known = self._label_names and named.keys() >= set(self._label_names)
        return [named[name] for name in self._label_names] if is_known else labels


class PythonLossModule(PythonModule):
    """Ends a chain. Its output is its input, whose gradient is ``grad_func(scores, labels)``."""

    def __init__(
        self,
        name: str = "pyloss",
        data_names: Sequence[str] = ("data",),
        label_names: Sequence[str] = ("softmax_label",),
        logger: Logger = logging,
        grad_func: Callable[..., ArrayLike] | None = None,
    ) -> None:
        super().__init__(data_names, label_names, [f"{name}_output"], logger)
        if len(data_names) != 1 or len(label_names) != 1:
            raise ModuleError("a PythonLossModule takes one array of data and one of labels")
        self._name, self._grad_func = name, grad_func
        self._scores: Any = None
        self._labels = None
        self._scores_grad: ndarray.NDArray | None = None

    def _compute_output_shapes(self) -> list[tuple[str, Sequence[int]]]:
        return [(self._output_names[0], self._data_shapes[0].shape)]

    def forward(self, data_batch: DataBatch, is_train: bool | None = None) -> None:
        """Keep the scores and, in training, the labels."""
        self._scores = data_batch.data[0]
        if self.for_training if is_train is None else is_train:
            self._labels = self._own_share_of(data_batch.label)[0]

    def backward(self, out_grads: None = None) -> None:
        """Compute the scores' gradient."""
        if out_grads is not None or not self.for_training:
            raise ModuleError("a loss goes backwards without out_grads, and only if it is bound for training")
        self._backward_impl()

    def _backward_impl(self) -> None:
        if self._grad_func is None:
            raise NotImplementedError(f"{type(self).__name__} needs a grad_func, or its own _backward_impl")
        self._scores_grad = ndarray.array(self._grad_func(self._scores, self._labels), self._scores.context)

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the scores."""
        return [self._scores if merge_multi_context else [self._scores]]

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """Return the scores' gradient."""
        return [self._scores_grad if merge_multi_context else [self._scores_grad]]

    def install_monitor(self, mon: Monitor) -> None:
        """There is no executor to watch."""

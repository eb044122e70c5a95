"""``FeedForward``, the interface that came before Module, and the names of the checkpoint functions."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from typing import Any, Unpack

import numpy as np

from mixtape.core.context import current_context
from mixtape.core.errors import MXTypeError, MXValueError
from mixtape.formats.files import PathLike
from mxnet import io, metric, module, ndarray
from mxnet._checkpoints import Params, load_checkpoint, load_params, save_checkpoint
from mxnet._types import ArrayLike
from mxnet.base import _as_list
from mxnet.callback import BatchEndParam
from mxnet.initializer import InitFunction, Uniform
from mxnet.metric.base import MetricLike
from mxnet.module._types import Callbacks, Contexts, Descs, Logger, Placement, Store
from mxnet.monitor import Monitor
from mxnet.ndarray.ndarray import NDArray
from mxnet.optimizer import Optimizer
from mxnet.symbol.symbol import Symbol

__all__ = ["BatchEndParam", "FeedForward", "load_checkpoint", "load_params", "save_checkpoint"]


Data = io.DataIter | NDArray | np.ndarray
EvalData = io.DataIter | Sequence[ArrayLike] | None  # or the data and its labels


class FeedForward:
    """A model that fits and predicts on NumPy arrays or iterators. Further arguments go to the optimizer.

    ``symbol`` may be a function from a bucket's key to its graph. ``epoch_size`` sets the batches in an epoch.
    """

    def __init__(
        self,
        symbol: Symbol | Callable[..., Symbol],
        ctx: Contexts | None = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: str | Optimizer = "sgd",
        initializer: InitFunction | None = Uniform(0.01),
        numpy_batch_size: int = 128,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_extra_params: bool = False,
        begin_epoch: int = 0,
        **kwargs: object,
    ) -> None:
        self.symbol = symbol if isinstance(symbol, Symbol) else None
        self.sym_gen = None if isinstance(symbol, Symbol) else symbol
        self.ctx = list(_as_list(ctx or current_context()))
        self.num_epoch, self.epoch_size, self.begin_epoch = num_epoch, epoch_size, begin_epoch
        self.optimizer, self.kwargs, self.initializer = optimizer, kwargs, initializer
        self.numpy_batch_size, self.allow_extra_params = numpy_batch_size, allow_extra_params
        self.arg_params, self.aux_params = arg_params, aux_params
        self._predictor: module.BaseModule | None = None
        self._predictor_holds: list[object] = []

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_predictor": None, "_predictor_holds": []}

    def _batches(self, data: Data, labels: NDArray | np.ndarray | None = None, training: bool = False) -> io.DataIter:
        if not isinstance(data, ndarray.NDArray | np.ndarray):
            if not hasattr(data, "provide_data"):
                raise MXTypeError(f"the data must be an array or a data iterator, not {type(data).__name__}")
            return data
        if labels is None and training:
            raise MXValueError("training on an array needs the labels, y")
        labels = np.zeros(len(data)) if labels is None else labels
        labels = labels.reshape((-1,)) if labels.shape[1:] == (1,) else labels
        size = min(len(data), self.numpy_batch_size)
        return io.NDArrayIter(data, labels, size, training, "roll_over" if training else "pad")

    def _module(
        self, batches: io.DataIter, label_shapes: Descs | None, **options: Unpack[Placement]
    ) -> module.BaseModule:
        names = [[desc[0] for desc in descs or ()] for descs in (batches.provide_data, label_shapes)]
        generate = self.sym_gen
        if generate is None:
            assert self.symbol is not None
            return module.Module(self.symbol, names[0], names[1], **options)
        self.symbol = generate(batches.default_bucket_key)
        return module.BucketingModule(
            lambda key: (generate(key), names[0], names[1]), batches.default_bucket_key, **options
        )

    def _ready(self, batches: io.DataIter) -> module.BaseModule:
        """Return a module that predicts with the current values of ``arg_params``."""
        if self.arg_params is None:
            raise MXValueError("the model has no parameters yet; fit it, or load it")
        if self._predictor is None or self._predictor.data_names != [desc[0] for desc in batches.provide_data]:
            self._predictor, self._predictor_holds = self._module(batches, None, context=self.ctx[0]), []
            self._predictor.bind(batches.provide_data, for_training=False)
        arrays = [*self.arg_params.values(), *(self.aux_params or {}).values()]
        holds = [(id(array._tensor), array._tensor._version) for array in arrays]
        if self._predictor_holds[:1] != [holds]:
            self._predictor.set_params(self.arg_params, self.aux_params, True, allow_extra=self.allow_extra_params)
            self._predictor_holds = [holds, [array._tensor for array in arrays]]  # which keeps the ids taken
        return self._predictor

    def predict(self, X: Data, num_batch: int | None = None, return_data: bool = False, reset: bool = True) -> Any:
        """Return the output, or a list of several, in NumPy. With ``return_data``, the data and labels follow."""
        batches = self._batches(X)
        rows = []
        for outputs, _, batch in self._ready(batches).iter_predict(batches, num_batch, reset):
            inputs = [batch.data, batch.label or []] if return_data else []
            rows.append([outputs, *[[x[: x.shape[0] - (batch.pad or 0)] for x in arrays] for arrays in inputs]])
        joined = [[np.concatenate([x.asnumpy() for x in parts]) for parts in zip(*kind)] for kind in zip(*rows)]
        results = tuple(arrays[0] if len(arrays) == 1 else arrays for arrays in joined)
        return results if return_data or not results else results[0]

    def score(
        self,
        X: Data,
        eval_metric: MetricLike = "acc",
        num_batch: int | None = None,
        batch_end_callback: Callbacks = None,
        reset: bool = True,
    ) -> Any:
        """Return a metric's value over an iterator's batches."""
        batches, eval_metric = self._batches(X), metric.create(eval_metric)
        self._ready(batches).score(batches, eval_metric, num_batch, batch_end_callback, reset=reset)
        return eval_metric.get()[1]

    def fit(
        self,
        X: Data,
        y: NDArray | np.ndarray | None = None,
        eval_data: EvalData = None,
        eval_metric: MetricLike = "acc",
        epoch_end_callback: Callbacks = None,
        batch_end_callback: Callbacks = None,
        kvstore: Store = "local",
        logger: Logger | None = None,
        work_load_list: Sequence[float] | None = None,
        monitor: Monitor | None = None,
        eval_end_callback: Callbacks = None,
        eval_batch_end_callback: Callbacks = None,
    ) -> None:
        """Train, from the parameters that the model has. ``eval_data`` is an iterator or a pair (data, labels)."""
        batches = self._batches(X, y, training=True)
        if isinstance(eval_data, tuple | list):
            data, labels = (np.array(part) if isinstance(part, list) else part for part in eval_data)
            eval_data = self._batches(data, labels)
        trained = self._module(
            batches, batches.provide_label, context=self.ctx, logger=logger or logging, work_load_list=work_load_list
        )

        def keep(epoch: int, symbol: object, arg_params: Params, aux_params: Params) -> None:
            self.arg_params, self.aux_params = arg_params, aux_params

        trained.fit(
            io.ResizeIter(batches, self.epoch_size, reset_internal=False) if self.epoch_size else batches,
            eval_data,
            eval_metric,
            [keep, *_as_list(epoch_end_callback or [])],
            batch_end_callback,
            kvstore,
            self.optimizer,
            self.kwargs,
            eval_end_callback,
            eval_batch_end_callback,
            self.initializer,
            self.arg_params,
            self.aux_params,
            allow_missing=True,
            begin_epoch=self.begin_epoch,
            num_epoch=self.num_epoch,
            monitor=monitor,
        )
        self.arg_params, self.aux_params = trained.get_params()

    def save(self, prefix: PathLike, epoch: int | None = None, remove_amp_cast: bool = True) -> None:
        """Save a checkpoint, by default numbered ``num_epoch``."""
        epoch = self.num_epoch if epoch is None else epoch
        if epoch is None or self.arg_params is None:
            raise MXValueError("saving needs an epoch, and a model that has parameters")
        save_checkpoint(prefix, epoch, self.symbol, self.arg_params, self.aux_params or {}, remove_amp_cast)

    @staticmethod
    def load(prefix: PathLike, epoch: int, ctx: Contexts | None = None, **kwargs: Any) -> FeedForward:
        """Make a model from a checkpoint. Further arguments are the constructor's."""
        symbol, args, states = load_checkpoint(prefix, epoch)
        return FeedForward(symbol, ctx, arg_params=args, aux_params=states, begin_epoch=epoch, **kwargs)

    @staticmethod
    def create(
        symbol: Symbol | Callable[..., Symbol],
        X: Data,
        y: NDArray | np.ndarray | None = None,
        ctx: Contexts | None = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: str | Optimizer = "sgd",
        initializer: InitFunction | None = Uniform(0.01),
        eval_data: EvalData = None,
        eval_metric: MetricLike = "acc",
        epoch_end_callback: Callbacks = None,
        batch_end_callback: Callbacks = None,
        kvstore: Store = "local",
        logger: Logger | None = None,
        work_load_list: Sequence[float] | None = None,
        eval_end_callback: Callbacks = None,
        eval_batch_end_callback: Callbacks = None,
        **kwargs: Any,
    ) -> FeedForward:
        """Make a model and fit it."""
        model = FeedForward(symbol, ctx, num_epoch, epoch_size, optimizer, initializer, **kwargs)
        training = epoch_end_callback, batch_end_callback, kvstore, logger, work_load_list
        model.fit(X, y, eval_data, eval_metric, *training, None, eval_end_callback, eval_batch_end_callback)
        return model

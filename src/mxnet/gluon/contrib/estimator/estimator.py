"""``Estimator``."""

import copy
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from mixtape.core.context import Context, num_gpus
from mixtape.core.errors import ArgumentError, warn
from mxnet import metric
from mxnet._dialect import dialect
from mxnet.base import _as_list
from mxnet.gluon import loss as losses
from mxnet.gluon.block import Block
from mxnet.gluon.contrib.estimator import event_handler as events
from mxnet.gluon.contrib.estimator.batch_processor import BatchProcessor, Results
from mxnet.gluon.contrib.estimator.event_handler import EventHandler, Handlers, Metrics
from mxnet.gluon.parameter.single import Contexts
from mxnet.gluon.trainer import Trainer
from mxnet.initializer import InitializerLike

_EVENTS = {
    "train_begin": events.TrainBegin,
    "train_end": events.TrainEnd,
    "epoch_begin": events.EpochBegin,
    "epoch_end": events.EpochEnd,
    "batch_begin": events.BatchBegin,
    "batch_end": events.BatchEnd,
}

T = TypeVar("T")


def _checked(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be a {kind.__name__}, not {value!r}")
    return value


def _with_defaults(
    handlers: Handlers, *defaults: EventHandler, always: Sequence[EventHandler] = ()
) -> list[EventHandler]:
    """Add each default handler of whose kind there is none, and put them all in order."""
    given = [_checked("an event handler", each, EventHandler) for each in _as_list(handlers or [])]
    missing = [default for default in defaults if not any(isinstance(each, type(default)) for each in given)]
    return sorted([*given, *always, *missing], key=lambda handler: getattr(handler, "priority", 0))


def _check_logged(handlers: Sequence[EventHandler], kept: Sequence[metric.EvalMetric]) -> None:
    """Refuse to log a metric that nothing updates. A handler of the user's own may update any."""
    if all(type(each).__module__ == events.__name__ for each in handlers):
        kept = [*kept, *[m for each in handlers if isinstance(each, events.MetricHandler) for m in each.metrics]]
        for logged in (m for each in handlers if isinstance(each, events.LoggingHandler) for m in each.metrics):
            if logged not in kept:
                raise ValueError(f"nothing updates the metric {logged.name!r}; log train_metrics or val_metrics")


class Estimator:
    """Trains ``net`` on ``loss``, and validates ``val_net`` on ``val_loss``, which by default are the same.

    The default metrics are the loss and, for softmax cross entropy, accuracy. The default trainer is SGD at a rate of
    0.001, and the default context is the first GPU if there is one. An uninitialized net is given ``initializer``.
    """

    def __init__(
        self,
        net: Block,
        loss: losses.Loss,
        train_metrics: Metrics = None,
        val_metrics: Metrics = None,
        initializer: InitializerLike | None = None,
        trainer: Trainer | None = None,
        context: Contexts = None,
        val_net: Block | None = None,
        val_loss: losses.Loss | None = None,
        batch_processor: BatchProcessor | None = None,
        *,
        device: Contexts = None,
    ) -> None:
        self.net: Any = net  # handlers reach into the user's own class
        self.val_net: Any = net if val_net is None else val_net
        self.loss = _checked("loss", loss, losses.Loss)
        self.val_loss = loss if val_loss is None else _checked("val_loss", val_loss, losses.Loss)
        self.batch_processor = _checked("batch_processor", batch_processor or BatchProcessor(), BatchProcessor)
        self._set_metrics(events.listed_metrics(train_metrics), events.listed_metrics(val_metrics))
        self.logger = logging.Logger("Estimator", logging.INFO)
        self.logger.addHandler(logging.StreamHandler(sys.stdout))

        params = net.collect_params()
        placed = [param.list_ctx() for param in params.values() if param._data is not None or param._deferred_init]
        contexts = context or device or next(iter(placed), None) or Context("gpu" if num_gpus() else "cpu")
        self.context = self.device = [_checked("context", each, Context) for each in _as_list(contexts)]
        for each in self.context:
            if each.device_type == "gpu" and each.device_id >= num_gpus():
                raise ArgumentError(f"{each} is not available; there are {num_gpus()} GPUs")
        if len(placed) < len(params):
            for param in params.values():
                if param._data is None and not param._deferred_init:
                    param.initialize(None, self.context, initializer)
        elif initializer is not None:
            warn("Network already fully initialized, so it keeps its values; call net.initialize(force_reinit=True)")
        if trainer is None:
            warn("No trainer specified, so SGD with learning rate 0.001 is used")
            trainer = Trainer(params, "sgd", {"learning_rate": 0.001})
        self.trainer = _checked("trainer", trainer, Trainer)
        self.max_epoch: int | None = None
        self.max_batch: int | None = None
        self.batch_axis = 0

    def _set_metrics(self, training: list[metric.EvalMetric], validation: list[metric.EvalMetric]) -> None:
        if not training:
            training = [metric.Accuracy()] if isinstance(self.loss, losses.SoftmaxCrossEntropyLoss) else []
            name = type(self.loss).__name__ if dialect.structural_names else self.loss.name.rstrip("0123456789")
            training.append(metric.Loss(name))
        validation = [copy.deepcopy(each) if each in training else each for each in validation or training]
        for prefix, group in (("training", training), ("validation", validation)):
            for each in group:
                each.name = f"{prefix} {each.name.removeprefix('training ').removeprefix('validation ')}"
        self._train_metrics, self._val_metrics = training, validation

    @property
    def train_metrics(self) -> list[metric.EvalMetric]:
        """The metrics of the current epoch."""
        return self._train_metrics

    @property
    def val_metrics(self) -> list[metric.EvalMetric]:
        """The metrics of the last validation."""
        return self._val_metrics

    def _tell(self, handlers: Sequence[EventHandler], event: str, **details: object) -> bool:
        """Call every handler of an event, and tell whether any asks to stop."""
        answers = [getattr(each, event)(self, **details) for each in handlers if isinstance(each, _EVENTS[event])]
        return any(answers)

    def _epoch(
        self,
        batches: Iterable[object],
        process: Callable[..., Results],
        batch_axis: int,
        handlers: Sequence[EventHandler],
    ) -> bool:
        self._tell(handlers, "epoch_begin")
        empty = True
        for batch in batches:
            empty = False
            self._tell(handlers, "batch_begin", batch=batch)
            _, label, pred, loss = process(self, batch, batch_axis)
            if self._tell(handlers, "batch_end", batch=batch, pred=pred, label=label, loss=loss):
                break
        if empty:
            raise ValueError("the data has no batches; it must give them anew in each epoch, as a DataLoader does")
        return self._tell(handlers, "epoch_end")

    def _prepare_default_validation_handlers(self, event_handlers: Handlers) -> list[EventHandler]:
        defaults = events.MetricHandler(self.val_metrics), events.LoggingHandler(metrics=self.val_metrics)
        return _with_defaults(event_handlers, *defaults)

    def _prepare_default_handlers(
        self, val_data: Iterable[object] | None, event_handlers: Handlers
    ) -> list[EventHandler]:
        defaults: list[EventHandler] = [events.GradientUpdateHandler(), events.MetricHandler(self.train_metrics)]
        if val_data is not None:
            defaults.append(events.ValidationHandler(val_data, self.evaluate))
        defaults.append(events.LoggingHandler(metrics=self.train_metrics))
        handlers = _with_defaults(event_handlers, *defaults, always=[events.StoppingHandler()])
        _check_logged(handlers, [*self.train_metrics, *self.val_metrics])
        return handlers

    def evaluate(self, val_data: Iterable[object], batch_axis: int = 0, event_handlers: Handlers = None) -> None:
        """Run through ``val_data``, and leave the scores in ``val_metrics``."""
        for each in self.val_metrics:
            each.reset()
        handlers = self._prepare_default_validation_handlers(event_handlers)
        self._epoch(val_data, self.batch_processor.evaluate_batch, batch_axis, handlers)

    def fit(
        self,
        train_data: Iterable[object],
        val_data: Iterable[object] | None = None,
        epochs: int | None = None,
        event_handlers: Handlers = None,
        batches: int | None = None,
        batch_axis: int = 0,
    ) -> None:
        """Train for a number of ``epochs`` or of ``batches``, and validate after each epoch.

        The default handlers step, keep the metrics, validate and log. One in ``event_handlers`` replaces its like.
        """
        if bool(epochs) == bool(batches) or (epochs or batches or 0) < 0:
            raise ValueError("fit needs a positive number of either epochs or batches, and not both")
        self.max_epoch, self.max_batch, self.batch_axis = epochs, batches, batch_axis
        handlers = self._prepare_default_handlers(val_data, event_handlers)
        self._tell(handlers, "train_begin")
        while not self._epoch(train_data, self.batch_processor.fit_batch, batch_axis, handlers):
            pass
        self._tell(handlers, "train_end")

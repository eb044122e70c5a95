"""``Estimator``."""

import copy
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mixtape.core.context import Context, num_gpus
from mixtape.core.errors import ArgumentError, warn
from mxnet import metric
from mxnet._dialect import dialect
from mxnet.base import _as_list
from mxnet.gluon import loss as losses
from mxnet.gluon.block import Block
from mxnet.gluon.contrib.estimator import event_handler as events
from mxnet.gluon.contrib.estimator.batch_processor import BatchProcessor, Results
from mxnet.gluon.contrib.estimator.event_handler import EventHandler, Handlers, _check_event_handlers
from mxnet.gluon.contrib.estimator.utils import Metrics, _check_metrics, _checked, _suggest_metric_for_loss
from mxnet.gluon.parameter.single import Contexts, Parameter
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


def _is_placed(param: Parameter) -> bool:
    return param._data is not None or bool(param._deferred_init)


def _label(metrics: Sequence[metric.EvalMetric], phase: str) -> None:
    for each in metrics:
        each.name = f"{phase} {each.name.removeprefix('training ').removeprefix('validation ')}"


def _with_defaults(
    handlers: Handlers, *defaults: EventHandler, always: Sequence[EventHandler] = ()
) -> list[EventHandler]:
    """Add each default handler of whose kind there is none, and put them all in order."""
    given = _check_event_handlers(handlers)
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
        self.loss = self._check_loss(loss)
        self.val_loss = self.loss if val_loss is None else self._check_loss(val_loss)
        self._train_metrics, self._val_metrics = _check_metrics(train_metrics), _check_metrics(val_metrics)
        self._add_default_training_metrics()
        self._add_validation_metrics()
        self.logger = logging.Logger("Estimator", logging.INFO)
        self.logger.addHandler(logging.StreamHandler(sys.stdout))
        self.context = self.device = self._check_context(context or device)
        self._initialize(initializer)
        self.trainer = self._check_trainer(trainer)
        self.batch_processor = self._check_batch_processor(batch_processor)
        self.max_epoch: int | None = None
        self.max_batch: int | None = None
        self.batch_axis = 0

    # The steps of the constructor have MXNet's names, since subclasses override them.

    def _check_loss(self, loss: object) -> losses.Loss:
        return _checked("loss", loss, losses.Loss)

    def _add_default_training_metrics(self) -> None:
        if not self._train_metrics:
            name = type(self.loss).__name__ if dialect.structural_names else self.loss.name.rstrip("0123456789")
            self._train_metrics = [*_check_metrics(_suggest_metric_for_loss(self.loss)), metric.Loss(name)]
        _label(self._train_metrics, "training")

    def _add_validation_metrics(self) -> None:
        chosen = self._val_metrics or self._train_metrics
        self._val_metrics = [copy.deepcopy(each) if each in self._train_metrics else each for each in chosen]
        _label(self._val_metrics, "validation")

    def _check_context(self, context: Contexts) -> list[Context]:
        return self._check_devices(context)

    def _check_devices(self, devices: Contexts) -> list[Context]:
        placed = (param.list_ctx() for param in self.net.collect_params().values() if _is_placed(param))
        chosen = devices or next(placed, None) or Context("gpu" if num_gpus() else "cpu")
        contexts = [_checked("context", each, Context) for each in _as_list(chosen)]
        for each in contexts:
            if each.device_type == "gpu" and each.device_id >= num_gpus():
                raise ArgumentError(f"{each} is not available; there are {num_gpus()} GPUs")
        return contexts

    def _is_initialized(self) -> bool:
        return all(map(_is_placed, self.net.collect_params().values()))

    def _initialize(self, initializer: InitializerLike | None) -> None:
        if not self._is_initialized():
            for param in self.net.collect_params().values():
                if not _is_placed(param):
                    param.initialize(None, self.context, initializer)
        elif initializer is not None:
            warn("Network already fully initialized, so it keeps its values; call net.initialize(force_reinit=True)")

    def _check_trainer(self, trainer: object) -> Trainer:
        if trainer is not None:
            return _checked("trainer", trainer, Trainer)
        warn("No trainer specified, so SGD with learning rate 0.001 is used")
        return Trainer(self.net.collect_params(), "sgd", {"learning_rate": 0.001})

    def _check_batch_processor(self, batch_processor: object) -> BatchProcessor:
        return _checked("batch_processor", batch_processor or BatchProcessor(), BatchProcessor)

    @property
    def train_metrics(self) -> list[metric.EvalMetric]:
        """The metrics of the current epoch."""
        return self._train_metrics

    @property
    def val_metrics(self) -> list[metric.EvalMetric]:
        """The metrics of the last validation."""
        return self._val_metrics

    def _tell_handlers(self, handlers: Sequence[EventHandler], event: str, **details: object) -> bool:
        """Call every handler of an event, and tell whether any asks to stop."""
        answers = [getattr(each, event)(self, **details) for each in handlers if isinstance(each, _EVENTS[event])]
        return any(answers)

    def _run_one_pass(
        self,
        batches: Iterable[object],
        process: Callable[..., Results],
        batch_axis: int,
        handlers: Sequence[EventHandler],
    ) -> bool:
        self._tell_handlers(handlers, "epoch_begin")
        empty = True
        for batch in batches:
            empty = False
            self._tell_handlers(handlers, "batch_begin", batch=batch)
            _, label, pred, loss = process(self, batch, batch_axis)
            if self._tell_handlers(handlers, "batch_end", batch=batch, pred=pred, label=label, loss=loss):
                break
        if empty:
            raise ValueError("the data has no batches; it must give them anew in each epoch, as a DataLoader does")
        return self._tell_handlers(handlers, "epoch_end")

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
        self._run_one_pass(val_data, self.batch_processor.evaluate_batch, batch_axis, handlers)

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
        self._tell_handlers(handlers, "train_begin")
        while not self._run_one_pass(train_data, self.batch_processor.fit_batch, batch_axis, handlers):
            pass
        self._tell_handlers(handlers, "train_end")

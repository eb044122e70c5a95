import io
import logging
import os
import re

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon
from mxnet.gluon.contrib import estimator as events

APIS = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]


def setup(learning_rate=0.1):
    rng = np.random.RandomState(0)
    data = rng.standard_normal((10, 3)).astype("float32")
    loader = gluon.data.DataLoader(gluon.data.ArrayDataset(data, (data[:, 0] > 0).astype("float32")), 4)
    net = gluon.nn.Dense(2, in_units=3)
    net.initialize(mx.init.Zero())
    net.hybridize()
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": learning_rate})
    return events.Estimator(net, gluon.loss.SoftmaxCrossEntropyLoss(), trainer=trainer), loader


class Diary(events.TrainBegin, events.EpochBegin, events.BatchBegin, events.BatchEnd, events.EpochEnd, events.TrainEnd):
    def __init__(self):
        self.entries = []
        for event in ("train_begin", "epoch_begin", "batch_begin", "batch_end", "epoch_end", "train_end"):
            setattr(self, event, lambda estimator, event=event, **given: self.entries.append([event, *sorted(given)]))


@pytest.mark.filterwarnings("ignore:validation.*is NaN")
@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("length", [{"epochs": 2}, {"batches": 4}])
def test_fit(api, length, original, tmp_path):
    (estimator, loader), diary = setup(), Diary()
    best = {"monitor": estimator.val_metrics[1], "save_best": True, "mode": "min"} if "epochs" in length else {}
    saver = events.CheckpointHandler(str(tmp_path), batch_period=2, max_checkpoints=3, **best)
    estimator.fit(loader, loader, event_handlers=[diary, saver, events.LoggingHandler(2)], **length)
    scores = [[metric.name, float(metric.get()[1])] for metric in estimator.train_metrics + estimator.val_metrics]
    original([estimator.net.weight.data(), scores, diary.entries, sorted(os.listdir(tmp_path))])


def test_resuming_equals_going_on(tmp_path):
    whole, loader = setup()
    whole.fit(loader, epochs=3)
    for epochs in (1, 3):
        resumed, _ = setup()
        resumed.fit(
            loader, epochs=epochs, event_handlers=events.CheckpointHandler(tmp_path, resume_from_checkpoint=True)
        )
    np.testing.assert_array_equal(resumed.net.weight.data().asnumpy(), whole.net.weight.data().asnumpy())
    assert (tmp_path / "model-epoch2batch9.params").exists()


@pytest.mark.parametrize("learning_rate, epochs", [(0, 3), (0.1, 5)])
def test_early_stopping_knows_that_a_loss_should_fall(learning_rate, epochs):
    estimator, loader = setup(learning_rate)
    stopper = events.EarlyStoppingHandler(estimator.train_metrics[1], patience=2)
    estimator.fit(loader, epochs=5, event_handlers=[stopper])
    assert stopper.current_epoch == epochs


def test_defaults_and_bad_arguments():
    net, loader = gluon.nn.Dense(1), setup()[1]
    with pytest.warns(UserWarning, match="No trainer"):
        estimator = events.Estimator(net, gluon.loss.L2Loss(), initializer=mx.init.One(), context=mx.cpu())
    estimator.evaluate(loader)
    assert net.weight.data().asnumpy().tolist() == [[1, 1, 1]] and estimator.val_metrics[0].get()[1] > 0
    with pytest.raises(ValueError, match="either epochs or batches"):
        estimator.fit(loader)
    with pytest.raises(ValueError, match="no batches"):
        estimator.fit(iter(loader), batches=9)


@pytest.mark.parametrize("api", APIS)
def test_the_log_reads_as_mxnets(api, original):
    (estimator, loader), log = setup(), io.StringIO()
    estimator.logger.addHandler(logging.StreamHandler(log))
    estimator.fit(loader, loader, epochs=2, event_handlers=events.LoggingHandler(2, estimator.train_metrics))
    original(re.sub(r"[\d.]+s\b|(?<=\.\d\d)\d+", "", log.getvalue()).splitlines())


@pytest.mark.parametrize("api", APIS)
def test_the_order_of_handlers(api, original, tmp_path):
    estimator, loader = setup()
    estimator.max_epoch, estimator.max_batch = 1, None
    given = [events.CheckpointHandler(str(tmp_path)), events.LoggingHandler(priority=-5000)]
    original([type(each).__name__ for each in estimator._prepare_default_handlers(loader, given)])


def test_mistakes():
    estimator, loader = setup()
    with pytest.raises(ValueError, match="nothing updates the metric 'mae'"):
        estimator.fit(loader, epochs=1, event_handlers=events.LoggingHandler(metrics=mx.metric.MAE()))
    with pytest.raises(ValueError, match="not be a DataBatch"):
        estimator.fit(mx.io.NDArrayIter(np.ones((2, 3)), np.ones(2)), epochs=1)
    with pytest.raises(AssertionError, match=r"gpu\(99\) is not available"):
        events.Estimator(estimator.net, estimator.loss, context=mx.gpu(99))
    with pytest.raises(ValueError, match="monitor"):
        events.EarlyStoppingHandler(mx.metric.create(["mae", "mse"]))
    with pytest.warns(RuntimeWarning, match="taken as auto"):
        events.EarlyStoppingHandler(mx.metric.MAE(), mode="least")


@pytest.mark.parametrize("api", APIS)
def test_the_private_steps(api, original, tmp_path):
    steps = []

    def noted(base, *names):
        def override(name):
            return lambda self, *args: (steps.append(name), getattr(base, name)(self, *args))[1]

        return type("Noted", (base,), {name: override(name) for name in names})

    plain, loader = setup()
    names = ["_check_loss", "_add_default_training_metrics", "_add_validation_metrics", "_initialize", "_check_trainer"]
    estimator = noted(events.Estimator, *names)(plain.net, plain.loss, trainer=plain.trainer)
    saver = noted(events.CheckpointHandler, "_save_checkpoint", "_save_params_and_trainer")(str(tmp_path))
    estimator.fit(loader, epochs=2, event_handlers=saver)
    resumed = events.CheckpointHandler(str(tmp_path), resume_from_checkpoint=True)
    estimator.fit(loader, epochs=3, event_handlers=resumed)
    groups = estimator._categorize_handlers(estimator._prepare_default_handlers(loader, None))
    last = [saver._find_max_iteration(str(tmp_path), prefix, "epoch", "batch") for prefix in ("model", "other")]
    original([steps, [[type(each).__name__ for each in group] for group in groups], last, resumed.trained_epoch])
    with pytest.raises(ValueError, match="mae"):
        events.utils._check_handler_metric_ref(events.LoggingHandler(metrics=gluon_metric().MAE()), [])


def gluon_metric():
    return getattr(gluon, "metric", None) or mx.metric

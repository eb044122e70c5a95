import sys
from types import SimpleNamespace

import mxnet as mx


def test_metrics_reach_tensorboard(monkeypatch):
    scalars = []
    writer = SimpleNamespace(add_scalar=lambda *args, global_step: scalars.append((*args, global_step)))
    monkeypatch.setitem(sys.modules, "torch.utils.tensorboard", SimpleNamespace(SummaryWriter=lambda folder: writer))
    metric = mx.metric.MAE()
    metric.update([mx.nd.ones(2)], [mx.nd.zeros(2)])
    mx.contrib.tensorboard.LogMetricsCallback("logs", "train")(mx.model.BatchEndParam(3, 0, metric, None))
    assert scalars == [("train-mae", 1, 3)]

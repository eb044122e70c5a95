import re
import sys
from operator import attrgetter
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from modules import batches, classifier

import mxnet as mx


def test_features():
    features = mx.runtime.Features()
    assert features.is_enabled("cuda") == torch.backends.cuda.is_built() and "✖ TENSORRT" in repr(features)
    with pytest.raises(RuntimeError, match="CUDNN"):
        features.is_enabled("CUDN")


def test_bulk_sizes_nest():
    with mx.engine.bulk(8):
        assert mx.engine.set_bulk_size(3) == 8
    assert mx.engine.set_bulk_size(0) == 0


def test_a_logger_gets_one_handler(tmp_path):
    for _ in range(2):
        logger = mx.log.get_logger("test_small_modules", tmp_path / "log", level=mx.log.INFO)
    logger.info("hello")
    logger.handlers[0].close()
    assert re.fullmatch(r"I\d{4} [\d:]{8} \d+ .*\] hello\n", (tmp_path / "log").read_text())


def test_the_old_scheduler():
    assert [mx.misc.FactorScheduler(3, 0.5)(n) for n in (0, 2, 3, 7)] == [0.01, 0.01, 0.005, 0.0025]


def test_dlpack_shares_memory():
    values = np.zeros(2, "float32")
    array = mx.dlpack.ndarray_from_numpy(mx.np.ndarray, mx.np.array)(values)
    twin = mx.dlpack.ndarray_from_dlpack(mx.nd.NDArray)(mx.dlpack.ndarray_to_dlpack_for_write()(array))
    twin += 1
    assert (type(array), type(twin), values.tolist()) == (mx.np.ndarray, mx.nd.NDArray, [1, 1])


def test_nvtx_ranges_close_on_an_error(monkeypatch):
    calls = []
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "nvtx", SimpleNamespace(range_push=calls.append, range_pop=lambda: calls.append(0)))
    with pytest.raises(KeyError), mx.cuda.nvtx.range("step"):
        raise KeyError
    assert calls == ["step", 0]


def test_metrics_reach_tensorboard(monkeypatch):
    scalars = []
    writer = SimpleNamespace(add_scalar=lambda *args, global_step: scalars.append((*args, global_step)))
    monkeypatch.setitem(sys.modules, "torch.utils.tensorboard", SimpleNamespace(SummaryWriter=lambda folder: writer))
    metric = mx.metric.MAE()
    metric.update([mx.nd.ones(2)], [mx.nd.zeros(2)])
    mx.contrib.tensorboard.LogMetricsCallback("logs", "train")(mx.model.BatchEndParam(3, 0, metric, None))
    assert scalars == [("train-mae", 1, 3)]


@pytest.mark.parametrize(
    "name",
    [
        "library.load",
        "rtc.CudaModule",
        "libinfo.find_lib_path",
        "contrib.quantization.quantize_net",
        "contrib.tensorrt.set_use_fp16",
    ],
)
def test_what_cannot_work_says_so(name):
    with pytest.raises(NotImplementedError, match=f"{name.split('.')[-1]} is not supported: "):
        attrgetter(name)(mx)("anything")


def test_the_notebooks_logger_keeps_rows(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", SimpleNamespace(DataFrame=list))
    logger = mx.notebook.callback.PandasLogger(8, frequent=2)
    mx.mod.Module(classifier()).fit(batches(), batches(), num_epoch=2, **mx.notebook.callback.args_wrapper(logger))
    assert [(row["epoch"], row["minibatch_count"]) for row in logger.train_df] == [(0, 0), (0, 2), (1, 0), (1, 2)]
    assert len(logger.epoch_df) == 2 and 0 <= logger.eval_df[1]["accuracy"] <= 1

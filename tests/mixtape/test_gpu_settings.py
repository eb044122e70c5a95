"""MXNet's variables for GPUs, and Apple's GPU in place of CUDA."""

import os
from pathlib import Path

import pytest
import torch
from scripts import run_script

import mxnet as mx
from mixtape.core import gpus

cudnn, matmul = torch.backends.cudnn, torch.backends.cuda.matmul


@pytest.fixture
def environ(monkeypatch):
    """A process that has a GPU and has not used it, with PyTorch's defaults and no variable set."""
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(gpus, "_applied", {})
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    before = cudnn.benchmark, cudnn.deterministic, cudnn.allow_tf32, matmul.allow_tf32
    cudnn.benchmark, cudnn.deterministic, cudnn.allow_tf32, matmul.allow_tf32 = False, False, True, False
    yield os.environ
    cudnn.benchmark, cudnn.deterministic, cudnn.allow_tf32, matmul.allow_tf32 = before
    torch._C._set_deterministic_algorithms(False)


def switched_on():
    assert mx.gpu().torch_device.type == "cuda"
    flags = {"tunes": cudnn.benchmark, "convolutions round": cudnn.allow_tf32, "products round": matmul.allow_tf32}
    flags["repeats"] = cudnn.deterministic and torch.are_deterministic_algorithms_enabled()
    return {name for name, is_on in flags.items() if is_on}


ROUNDING = {"convolutions round", "products round"}


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, {"tunes", *ROUNDING}),
        ({"MXNET_CUDNN_AUTOTUNE_DEFAULT": "0"}, ROUNDING),
        ({"MXNET_CUDNN_AUTOTUNE_DEFAULT": "2", "MXNET_ENFORCE_DETERMINISM": ""}, {"tunes", *ROUNDING}),
        ({"MXNET_ENFORCE_DETERMINISM": "1"}, {"repeats", *ROUNDING}),
        ({"MXNET_CUDA_ALLOW_TENSOR_CORE": "False"}, {"tunes"}),
    ],
)
def test_variables(environ, variables, expected):
    environ.update(variables)
    assert switched_on() == expected
    assert ("CUBLAS_WORKSPACE_CONFIG" in environ) == ("repeats" in expected)


def test_a_variable_that_is_set_late_counts_from_the_next_convolution(environ):
    assert "tunes" in switched_on()
    environ["MXNET_CUDNN_AUTOTUNE_DEFAULT"] = "0"
    mx.nd.Convolution(mx.nd.ones((1, 1, 2)), mx.nd.ones((1, 1, 1)), kernel=(1,), num_filter=1, no_bias=True)
    assert not cudnn.benchmark


def test_pytorchs_own_switches_are_respected(environ):
    cudnn.allow_tf32 = False
    assert switched_on() == {"tunes"}
    cudnn.benchmark = False
    assert switched_on() == set()


def test_a_value_that_means_nothing_is_named(environ):
    environ["MXNET_ENFORCE_DETERMINISM"] = "please"
    with pytest.raises(mx.MXNetError, match=r"MXNET_ENFORCE_DETERMINISM must be .* 'please'"):
        switched_on()


ON_A_MAC = """
import os, simulated_gpu
simulated_gpu.install("mps")
import mxnet as mx

ctx, metric = mx.gpu(), mx.metric.create(["acc", "ce"])
assert mx.context.num_gpus() == 1 and mx.context.gpu_memory_info(0)[0] > 0
mx.random.seed(1)
net = mx.gluon.nn.HybridSequential()
net.add(mx.gluon.nn.Conv2D(2, 3), mx.gluon.nn.BatchNorm(), mx.gluon.nn.Dropout(0.1), mx.gluon.nn.Dense(2))
net.initialize(ctx=ctx)
net.hybridize()
trainer = mx.gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.1})
x, y = mx.nd.random.normal(shape=(2, 1, 4, 4), ctx=ctx), mx.nd.array([0, 1], ctx)
for _ in range(10):
    with mx.autograd.record():
        loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(scores := net(x), y)
    loss.backward()
    mx.gluon.utils.clip_global_norm([net[0].weight.grad()], 1)
    trainer.step(2)
metric.update([y], [scores.softmax()])
with simulated_gpu.watch() as seen:
    mx.nd.waitall()
    scores.wait_to_read()
os.environ["CUDA_VISIBLE_DEVICES"] = ""
print(scores.context, scores._tensor.device, metric.get()[1][0], seen.waits.total(), mx.context.num_gpus())
"""


def test_without_cuda_the_gpu_is_apples(tmp_path):
    support = str(Path(__file__).parents[1] / "support")
    (tmp_path / "program.py").write_text(f"import sys; sys.path.append({support!r}){ON_A_MAC}")
    assert run_script("program.py", folder=tmp_path) == "gpu(0) mps:0 1.0 2 0\n"

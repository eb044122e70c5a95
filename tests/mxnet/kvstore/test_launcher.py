"""A job with the variables that MXNet's launcher sets, on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from datetime import timedelta

import pytest

import mxnet as mx
from mixtape.system import distributed, launcher

SCRIPT = """
import os
import mxnet as mx

store = mx.kv.create("dist_sync")
weight = mx.gluon.Parameter("weight", shape=(1,), init="zeros")
weight.initialize()
trainer = mx.gluon.Trainer([weight], "sgd", {"learning_rate": 1}, kvstore=store)
with mx.autograd.record():
    (weight.data() * (store.rank + 1)).backward()
trainer.step(1)
print(store.rank, store.num_workers, weight.data().asscalar(), flush=True)
store._barrier()
if store.rank:
    os._exit(3)
"""


@pytest.fixture
def job():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"PS_ROOT_URI": "127.0.0.1", "PS_ROOT_PORT": str(port), "NUM_WORKER": "2", "NUM_SERVER": "1"}
    settings["INTERFACE"] = "lo0" if sys.platform == "darwin" else "lo"
    return {f"DMLC_{name}": value for name, value in settings.items()}


def test_workers_train_and_the_scheduler_ends_with_them_however_they_end(job):
    with ExitStack() as stack:
        processes = []
        for role, task in (("worker", 1), ("worker", 0), ("scheduler", 0)):
            settings = os.environ | job | {"DMLC_ROLE": role, "DMLC_TASK_ID": str(task), "CUDA_VISIBLE_DEVICES": ""}
            process = subprocess.Popen([sys.executable, "-c", SCRIPT], env=settings, stdout=subprocess.PIPE, text=True)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        found = [(process.communicate(timeout=240)[0], process.returncode) for process in processes]
    assert found == [("1 2 -3.0\n", 3), ("0 2 -3.0\n", 0), ("", 0)]


def test_a_server_ends_at_once(monkeypatch):
    monkeypatch.setenv("DMLC_ROLE", "server")
    with pytest.raises(SystemExit, match="0"):
        distributed.leave_unless_worker()


def test_nobody_waits_for_ever(job, monkeypatch):
    for setting in (job | {"GLOO_SOCKET_IFNAME": "", "NCCL_SOCKET_IFNAME": ""}).items():
        monkeypatch.setenv(*setting)
    with pytest.raises(mx.MXNetError, match=r"no scheduler answers at 127\.0\.0\.1"):
        launcher.meet(timedelta(seconds=0.2))
    with pytest.raises(mx.MXNetError, match="only 0 of 2 workers"):
        launcher.schedule(timedelta(seconds=0.5))

"""Two real workers, started once by torchrun on loopback. One is killed, and the rest runs after the restart."""

import os
import pickle
import socket
import subprocess
import sys

import numpy as np
import pytest
import worker_programs
from worker_programs import PROGRAMS

import mxnet as mx
from mixtape.system import distributed

TIMEOUT = 60


def all_rows(values, cut=None):
    return values


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    (folder / "rows.csv").write_text("\n".join("01234567"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--max-restarts=1"]
    command += ["--master-addr=127.0.0.1", "--local-addr=127.0.0.1", f"--master-port={port}"]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    settings = {"GLOO_SOCKET_IFNAME": loopback, "MIXTAPE_DIST_TIMEOUT": str(TIMEOUT), "CUDA_VISIBLE_DEVICES": ""}
    with subprocess.Popen([*command, worker_programs.__file__, folder], env=os.environ | settings) as launcher:
        try:
            assert launcher.wait(240) == 0
        finally:
            launcher.terminate()  # which ends its workers too
    return folder


@pytest.fixture(scope="module")
def workers(folder):
    return [pickle.loads((folder / f"results{rank}").read_bytes()) for rank in range(2)]


def assert_alike(first, second, alone):
    np.testing.assert_equal(first, second)
    assert len(first) == len(alone) > 0
    for found, expected in zip(first, alone):
        assert np.isfinite(found).all()
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", [*PROGRAMS, "module over nccl"])
def test_two_workers_get_what_one_gets_from_the_joined_batch(workers, name):
    assert_alike(*[results[name] for results in workers], PROGRAMS[name.split()[0]]("local", all_rows))


def test_workers_add_the_same_noise_and_keep_their_own_generators(workers):
    (*first, own), (*second, others) = (results["noisy"] for results in workers)
    np.testing.assert_equal(first, second)
    assert not np.allclose(first[-1], first[-2]) and not np.allclose(own, others)


def test_an_update_by_gradients_that_are_not_summed_is_refused(workers):
    assert all("call allreduce_grads() first" in results["update alone"][0] for results in workers)


def test_each_knows_its_place_and_reads_its_share(workers):
    assert [results["place"] for results in workers] == [(0, 2), (1, 2)]
    assert [results["share"] for results in workers] == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_small_gradients_share_messages_and_sparse_ones_stay_small(workers):
    sizes = workers[0]["messages"]
    assert len(sizes["all_reduce"]) == 2 and sum(sizes["all_reduce"]) == 20 * (16 + 4)
    assert max(sizes["all_gather"]) == 2 * 4


def test_the_survivor_of_a_killed_worker_raises(folder):
    message, seconds = pickle.loads((folder / "survivor").read_bytes())
    assert message.startswith("worker 0 failed in the push") and "another worker has died" in message
    assert seconds < TIMEOUT


def test_training_resumes_as_if_nothing_had_happened(workers, tmp_path):
    (first_step, first), (second_step, second) = (results["resumed"] for results in workers)
    assert first_step == second_step == 3
    assert_alike(first, second, worker_programs.resumable("local", all_rows, tmp_path)[1])


def test_a_silent_worker_is_given_up_after_the_timeout(workers):
    message, seconds = workers[0]["stalled"]
    assert "did not answer within MIXTAPE_DIST_TIMEOUT" in message and 2.5 < seconds < TIMEOUT


def test_workers_with_different_models_both_raise(workers):
    for results in workers:
        assert "the workers are out of step" in results["out of step"][0]


def test_the_example_learns_and_resumes(workers, folder):
    assert min(results["example"] for results in workers) > 0.75  # guessing gives 0.51
    assert sorted(os.listdir(folder / "example")) == ["1.params", "1.states", "2.params", "2.states"]


def test_without_a_launcher_there_is_one_worker_and_a_warning():
    with pytest.warns(UserWarning, match="only this worker; for more, start the script with `torchrun"):
        found = worker_programs.dense("dist_sync", all_rows)
    np.testing.assert_allclose(found[0], worker_programs.dense("local", all_rows)[0], atol=1e-6)
    assert distributed.size() == 1


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("dist_async", {}, "'dist_async' is not supported"),
        ("dist_device_async", {}, "'dist_device_async' is not supported"),
        ("dist_sync", {"DMLC_NUM_WORKER": "2"}, "whose DMLC_ROLE is 'worker' can train"),
        ("dist_sync", {"DMLC_ROLE": "worker"}, "DMLC_NUM_WORKER must be a whole number"),
        ("dist_sync", {"OMPI_COMM_WORLD_SIZE": "4"}, "each of those processes would train alone"),
        ("dist_sync", {"RANK": "0", "WORLD_SIZE": "1", "MIXTAPE_DIST_TIMEOUT": "soon"}, "seconds, not 'soon'"),
        ("dist_sync", {"RANK": "0", "WORLD_SIZE": "1", "MASTER_ADDR": ""}, "MASTER_ADDR"),
    ],
)
def test_refusals(name, settings, message, monkeypatch):
    for setting in settings.items():
        monkeypatch.setenv(*setting)
    with pytest.raises(mx.MXNetError, match=message):
        mx.kv.create(name)

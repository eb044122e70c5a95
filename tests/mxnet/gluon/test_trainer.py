import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from oracle import RECORDED

import mxnet as mx
from mxnet import gluon

APIS = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]
TWO = [mx.cpu(0), mx.cpu(1)]


def parameters(contexts=None, **options):
    params = {}
    for name, req in (("c", "write"), ("a", "null"), ("b", "write")):
        params[name] = gluon.Parameter(name, req, (3, 2), lr_mult=2 if name == "c" else 1, **options)
        params[name].initialize(mx.init.Constant(ord(name) / 100), ctx=contexts)
    return params


def backward(params, names="bc"):
    with mx.autograd.record():
        losses = [(x * x * (i + 1)).sum() for name in names for i, x in enumerate(params[name].list_data())]
    mx.autograd.backward(losses)


def train(params, trainer, steps=3):
    for _ in range(steps):
        backward(params)
        trainer.step(4)
    return [[x.asnumpy() for x in param.list_data()] for param in params.values()]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"update_on_kvstore": False},
        {"update_on_kvstore": True, "kvstore": "local"},
        {"kvstore": None},
        {"compression_params": {"type": "2bit", "threshold": 3}},
    ],
)
def test_two_contexts(api, options, original):
    params = parameters(TWO)
    settings = {"learning_rate": 0.1, "epsilon": 1, "rescale_grad": 3}
    original(train(params, gluon.Trainer(params, "adam", settings, **options)))


def test_allreduce_then_update(original):
    params = parameters(TWO)
    trainer = gluon.Trainer(params, "sgd", update_on_kvstore=False)
    backward(params)
    trainer.allreduce_grads()
    trainer.update(2)
    original([params["b"].list_grad(), params["b"].list_data()])
    with pytest.raises(AssertionError, match="update_on_kvstore"):
        gluon.Trainer(params, "sgd", update_on_kvstore=True).allreduce_grads()


def test_a_registered_store_sums_the_gradients():
    results = []
    for store in ("teststore", "device"):
        params = parameters(TWO)
        results.append(train(params, gluon.Trainer(params, "sgd", kvstore=store)))
    np.testing.assert_array_equal(*results)


def test_a_stale_gradient_changes_nothing_unless_it_is_ignored(ctx):
    params = parameters()
    trainer = gluon.Trainer(params, "sgd", {"learning_rate": 0.25})
    backward(params, "b")
    with pytest.raises(UserWarning, match="`c`"):
        trainer.step(1)
    for _ in range(2):
        trainer.step(1, ignore_stale_grad=True)
    np.testing.assert_allclose([params[name].data().asnumpy().mean() for name in "abc"], [0.97, 0.49, 0.99], 1e-6)


@pytest.mark.parametrize("name", ["sgd", "adam"])
@pytest.mark.parametrize("stype", ["default", "row_sparse"])
def test_a_step_bumps_the_version_and_keeps_the_gradient(name, stype):
    params = parameters(grad_stype=stype)
    backward(params)
    version, grad = params["b"].data()._tensor._version, params["b"].grad().asnumpy()
    gluon.Trainer(params, name).step(4)
    assert params["b"].data()._tensor._version > version
    np.testing.assert_array_equal(params["b"].grad().asnumpy(), grad)


def resumable(params, name):
    scheduler = mx.lr_scheduler.FactorScheduler(2, 0.5)
    return gluon.Trainer(params, name, {"learning_rate": np.float32(0.1), "lr_scheduler": scheduler})


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("name", ["adam", "rmsprop", "adagrad"])
def test_resumes_from_the_originals_file(api, name, original):
    path = RECORDED / "states" / f"{name}-{api}.states"
    params = parameters()
    trainer = resumable(params, name)
    train(params, trainer)
    if original.recording:
        path.parent.mkdir(exist_ok=True)
        trainer.save_states(str(path))
    trainer = gluon.Trainer(params, name)
    trainer.load_states(str(path))
    original([train(params, trainer), float(trainer.learning_rate)])


@pytest.mark.parametrize("before, after", [(None, None), ([mx.cpu(1)], [mx.cpu(2)]), (TWO, TWO)])
@pytest.mark.parametrize("name", sorted(set(mx.optimizer.Optimizer.opt_registry) - {"sgld", "nadam"}))
def test_resuming_equals_going_on(name, before, after, tmp_path):
    params = parameters(before)
    trainer = resumable(params, name)
    train(params, trainer, 2)
    trainer.save_states(tmp_path / "states")
    copies = parameters(after)
    for key in params:
        copies[key].set_data(params[key].list_data()[0])
    resumed = gluon.Trainer(copies, "sgd", update_on_kvstore=False if name == "adam" else None)
    resumed.load_states(tmp_path / "states")
    np.testing.assert_array_equal(train(copies, resumed, 2), train(params, trainer, 2))


def test_states_that_the_first_release_saved_still_load():
    params = parameters()
    trainer = resumable(params, "adam")
    train(params, trainer)
    trainer_from_file = gluon.Trainer(params, "sgd")
    trainer_from_file.load_states(RECORDED / "states" / "adam-mixtape.states")
    assert trainer_from_file.learning_rate == trainer.learning_rate
    ours, saved = (each._updaters[0].states[2][1].asnumpy() for each in (trainer, trainer_from_file))
    np.testing.assert_allclose(saved, ours, rtol=1e-5)


class Mkdir:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_bad_files_are_refused_by_name_and_change_nothing(tmp_path):
    params = parameters()
    trainer, path = resumable(params, "adam"), tmp_path / "bad.states"
    train(params, trainer)
    optimizer, whole = trainer.optimizer, trainer._updaters[0].get_states(True)
    for content, cause in [
        (b"", "empty"),
        (whole[: len(whole) // 2], "truncated"),
        (pickle.dumps([1]), "not of an optimizer"),
        (pickle.dumps({0: Mkdir(tmp_path / "made")}), "mkdir"),
        (pickle.dumps({0: np.array([None])}), "not numbers"),
    ]:
        path.write_bytes(content)
        with pytest.raises(mx.MXNetError, match=f"bad.states.*{cause}"):
            trainer.load_states(path)
    assert trainer.optimizer is optimizer and not (tmp_path / "made").exists()


def test_states_of_another_model_are_refused(tmp_path):
    params = parameters()
    trainer = resumable(params, "adam")
    trainer._updaters[0](1, mx.nd.ones(2), mx.nd.ones(2))
    trainer.save_states(tmp_path / "states")
    trainer.load_states(tmp_path / "states")
    with pytest.raises(mx.MXNetError, match=r"Adam.*\(3, 2\).*state of shape \(2,\)"):
        train(params, trainer)


def test_a_step_loads_neither_dynamo_nor_sympy():
    program = """
import sys, mxnet as mx
for name in mx.optimizer.Optimizer.opt_registry:
    mx.optimizer.get_updater(mx.optimizer.create(name))(0, mx.nd.ones((2, 2)), mx.nd.ones((2, 2)))
assert not {"torch._dynamo", "sympy"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("on_kvstore", [None, True, False])
def test_a_gradient_that_goes_stale_over_several_contexts_is_not_applied_again(on_kvstore):
    param = gluon.Parameter("w", shape=(1,), init="ones")
    param.initialize(ctx=[mx.cpu(0), mx.cpu(1)])
    trainer = gluon.Trainer([param], "sgd", {"learning_rate": 1}, update_on_kvstore=on_kvstore)
    with pytest.raises(UserWarning, match="has not been updated"):
        trainer.step(1)
    for weight in param.list_data():
        with mx.autograd.record():
            loss = weight * 2
        loss.backward()
    trainer.step(1)
    with (pytest.raises if on_kvstore is False else pytest.warns)(UserWarning, match="has not been updated"):
        trainer.step(1)
    assert [weight.asscalar() for weight in param.list_data()] == [-3, -3]


def rows_by_context(optimizer="sgd", settings=None, **options):
    """A table, its trainer, and a backward pass in which context i sees row i."""
    table = gluon.nn.Embedding(2, 1, sparse_grad=True)
    table.initialize(mx.init.One(), ctx=TWO)

    def run(contexts=TWO):
        with mx.autograd.record():
            losses = [table(mx.nd.array([ctx.device_id], ctx)) ** 2 for ctx in contexts]
        mx.autograd.backward(losses)

    return table.weight, gluon.Trainer(table.collect_params(), optimizer, settings, **options), run


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_update_alone_gives_each_context_its_own_step(optimizer, original):
    weight, trainer, run = rows_by_context(optimizer, {"learning_rate": 0.1})
    for finish in (trainer.step, trainer.update, trainer.update, trainer.step):
        run()
        finish(1)
        original(weight.list_data())


def test_update_alone_refuses_dense_gradients_that_differ():
    params = parameters(TWO)
    trainer = gluon.Trainer(params, "sgd", {"learning_rate": 0.1})
    backward(params)
    with pytest.raises(AssertionError, match=r"not summed.*allreduce_grads"):
        trainer.update(1)
    trainer.allreduce_grads()
    trainer.update(1)
    np.testing.assert_allclose([x.asnumpy() for x in params["b"].list_data()], 0.98 * (1 - 0.1 * 6), rtol=1e-6)


@pytest.mark.parametrize("on_kvstore", [None, False])
@pytest.mark.parametrize("way", ["step", "allreduce", "update"])
def test_a_context_that_sat_a_batch_out_adds_no_old_gradient(way, on_kvstore):
    weight, trainer, run = rows_by_context("sgd", {"learning_rate": 0.25}, update_on_kvstore=on_kvstore)
    run()
    trainer.step(1)
    run(TWO[:1])
    if way == "allreduce":
        trainer.allreduce_grads()
    (trainer.step if way == "step" else trainer.update)(1, ignore_stale_grad=True)
    found = [x.asnumpy().ravel().tolist() for x in weight.list_data()]
    assert found == [[0.25, 0.5], [0.5 if way == "update" else 0.25, 0.5]]


@pytest.mark.parametrize("given", ["store", "store and settings", "name and settings"])
def test_compression_with_one_context(given, original):
    params, settings, store = parameters(), {"type": "2bit", "threshold": 0.5}, mx.kv.create("device")
    if given == "store":
        store.set_gradient_compression(settings)
    options = "device" if "name" in given else store, settings if "settings" in given else None
    original(train(params, gluon.Trainer(params, "sgd", {"learning_rate": 0.1}, *options)))


def test_contexts_that_update_their_own_copies_get_the_same_noise():
    params = parameters(TWO)
    first, second = train(params, gluon.Trainer(params, "sgld", update_on_kvstore=False))[0]
    np.testing.assert_array_equal(first, second)
    assert len(np.unique(first)) == first.size


@pytest.mark.parametrize("loads_first", [False, True])
def test_the_loss_scale_is_resumed(loads_first, tmp_path):
    def scaling(trainer):
        mx.amp.init()
        mx.amp.init_trainer(trainer)
        mx.amp.disable()
        return trainer._amp_loss_scaler

    params, path = parameters(), tmp_path / "states"
    trainer = gluon.Trainer(params, "adam")
    scaling(trainer)
    for factor in (np.inf, np.inf, 1, 1, 1):
        with mx.autograd.record(), mx.amp.scale_loss((params["b"].data() + params["c"].data()) * factor, trainer) as x:
            x.backward()
        trainer.step(1)
    trainer.save_states(path)
    resumed = gluon.Trainer(params, "adam")
    if loads_first:
        resumed.load_states(path)
    scaler = scaling(resumed)
    if not loads_first:
        resumed.load_states(path)
    assert (scaler.loss_scale, scaler._unskipped, resumed.optimizer.num_update) == (2**14, 3, 3)
    resumed.load_states(RECORDED / "states" / "adam-mixtape.states")  # which has no scale
    assert scaler.loss_scale == 2**14

"""Files that belong together, under a kill or a failure at each rename."""

import errno
import itertools
import os
import shutil

import pytest

import mxnet as mx
from mixtape.formats import files
from mxnet.gluon.contrib import estimator


def graph(factor):
    return mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="fc") * factor


def weights(value):
    return {"fc_weight": mx.nd.full((1, 1), value)}


def trained(module, value):
    module.bind([("data", (1, 1))])
    module.init_params(arg_params=weights(value))
    module.init_optimizer(optimizer_params={"momentum": 0.5})
    module.forward(mx.io.DataBatch([mx.nd.ones((1, 1))], bucket_key=1, provide_data=[("data", (1, 1))]))
    module.backward([mx.nd.ones((1, 1))])
    module.update()
    return module


def block(value):
    net = mx.gluon.SymbolBlock(graph(value), mx.sym.var("data"))
    net.initialize(mx.init.Constant(value))
    net.hybridize()
    net(mx.nd.ones((1, 1)))
    return net


def save_block(prefix, value):
    net = mx.gluon.nn.Dense(1, in_units=1)
    net.initialize(mx.init.Constant(value))
    net.hybridize(value == 2)
    net.save(prefix)


def save_estimator(prefix, value):
    net = block(value)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": value})
    fitted = estimator.Estimator(net, mx.gluon.loss.L2Loss(), trainer=trainer, context=mx.cpu())
    handler = estimator.CheckpointHandler(os.path.dirname(prefix))
    handler.train_begin(fitted)
    handler.epoch_end(fitted)


def save_buckets(prefix, value):
    trained(mx.mod.BucketingModule(lambda key: (graph(value), ["data"], []), 1), value).save_checkpoint(prefix, 0)


SAVERS = {
    "model": lambda prefix, n: mx.model.save_checkpoint(prefix, 0, graph(n), weights(n), {}),
    "callback": lambda prefix, n: mx.callback.do_checkpoint(prefix)(0, graph(n), weights(n), {}),
    "rnn": lambda prefix, n: mx.rnn.save_rnn_checkpoint([], prefix, 0, graph(n), weights(n), {}),
    "feed-forward": lambda prefix, n: mx.model.FeedForward(graph(n), arg_params=weights(n)).save(prefix, 0),
    "module": lambda prefix, n: trained(mx.mod.Module(graph(n), label_names=[]), n).save_checkpoint(prefix, 0, True),
    "buckets": save_buckets,
    "export": lambda prefix, n: block(n).export(prefix),
    "block": save_block,
    "estimator": save_estimator,
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.name[0] != "."}


def instants(monkeypatch, folder, save):
    """Copy the folder as a kill before or after each rename would leave it."""
    copies, replace = [], os.replace

    def watched(*paths):
        copies.append(shutil.copytree(folder, folder.with_name(f"instant{len(copies)}")))
        replace(*paths)
        copies.append(shutil.copytree(folder, folder.with_name(f"instant{len(copies)}")))

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", watched)
        save()
    return copies


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    return tmp_path / "model"


@pytest.mark.parametrize("saver", SAVERS)
def test_a_kill_at_any_instant_mixes_nothing_and_loses_nothing(saver, folder, monkeypatch):
    SAVERS[saver](f"{folder}/m", 2)
    old = contents(folder)
    copies = instants(monkeypatch, folder, lambda: SAVERS[saver](f"{folder}/m", 5))
    new = contents(folder)
    assert sorted(os.listdir(folder)) == sorted(old)
    assert len(old.items() - new.items()) > 1
    for copy in copies:
        seen = contents(copy)
        assert seen.items() <= old.items() or seen.items() <= new.items()
        for name in old.keys() - seen.keys():
            with pytest.raises(mx.MXNetError, match=r"A save was interrupted.* move the files in .*new"):
                files.read(copy / name)
            (kept,) = copy.glob(".save-*")
            assert seen | contents(kept / "old") == old
            assert seen | contents(kept / "new") == new


def test_a_new_graph_comes_only_after_the_weights_of_its_epoch(folder, monkeypatch):
    mx.model.save_checkpoint(folder / "m", 1, graph(2), weights(2), {})
    old = contents(folder)
    copies = instants(monkeypatch, folder, lambda: mx.model.save_checkpoint(folder / "m", 2, graph(5), weights(5), {}))
    for seen in map(contents, copies):
        assert seen in (old, contents(folder)) or "m-symbol.json" not in seen


def test_an_unchanged_graph_is_never_absent(folder, monkeypatch):
    net = graph(3)
    mx.model.save_checkpoint(folder / "m", 0, net, weights(2), {})
    for copy in instants(monkeypatch, folder, lambda: mx.model.save_checkpoint(folder / "m", 0, net, weights(5), {})):
        assert mx.model.load_checkpoint(copy / "m", 0)[1]["fc_weight"].asscalar() in (2, 5)


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("step", ["replace", "fsync"])
def test_a_failure_at_any_step_leaves_the_old_files(step, error, folder, monkeypatch):
    SAVERS["module"](f"{folder}/m", 2)
    old, real = contents(folder), getattr(os, step)
    for failing in range(9 if step == "replace" else 3):
        calls = itertools.count()

        def fail(*arguments, calls=calls, failing=failing):
            if next(calls) == failing:
                raise error
            real(*arguments)

        monkeypatch.setattr(os, step, fail)
        with pytest.raises(type(error)):
            SAVERS["module"](f"{folder}/m", 5)
        assert contents(folder) == old
        assert sorted(os.listdir(folder)) == sorted(old)


def test_a_graph_that_cannot_be_written_leaves_the_old_weights(folder):
    mx.model.save_checkpoint(folder / "m", 0, None, weights(2), {})
    (folder / "m-symbol.json").mkdir()
    with pytest.raises(OSError, match=r"m-symbol\.json"):
        mx.model.save_checkpoint(folder / "m", 0, graph(5), weights(5), {})
    assert mx.model.load_params(folder / "m", 0)[0]["fc_weight"].asscalar() == 2

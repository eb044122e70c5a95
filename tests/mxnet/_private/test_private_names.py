"""MXNet's private names, as projects use them."""

import weakref

import numpy as np
import pytest
from scripts import run_script

import mxnet as mx
from mxnet import gluon, nd

ONE, TWO = [mx.cpu(0)], [mx.cpu(0), mx.cpu(1)]


def parameter(contexts, **options):
    weight = gluon.Parameter("w", shape=(3, 2), **options)
    weight.initialize("zeros", contexts)
    return weight


def step(trainer, weight):
    sparse = weight._stype != "default"
    copies = weight.list_row_sparse_data(nd.arange(3)) if sparse else weight.list_data()
    with mx.autograd.record():
        losses = [copy + 1 for copy in copies]
    mx.autograd.backward(losses)
    trainer.step(1)
    return weight.list_row_sparse_data(nd.arange(3)) if sparse else weight.list_data()


MOMENTUM = "sgd", {"learning_rate": 1.0, "momentum": 0.5}
SETUPS = {
    "one": (ONE, {}, {}),
    "two": (TWO, {}, {}),
    "no store": (TWO, {}, {"kvstore": None}),
    "apart": (TWO, {}, {"update_on_kvstore": False}),
    "sparse gradient": (TWO, {"grad_stype": "row_sparse"}, {}),
    "sparse weight": (ONE, {"stype": "row_sparse", "grad_stype": "row_sparse"}, {}),
}


@pytest.mark.parametrize("setup", SETUPS)
def test_states_are_saved_without_the_optimizer_from_wherever_they_are(setup, original, tmp_path):
    contexts, kinds, options = SETUPS[setup]
    weight, path = parameter(contexts, **kinds), str(tmp_path / "states")
    trainer = gluon.Trainer([weight], *MOMENTUM, **options)
    step(trainer, weight)
    trainer._init_params()
    original([trainer._kv_initialized, trainer._params_to_init, trainer._update_on_kvstore, trainer._param2idx])
    original([trainer._kvstore and trainer._kvstore.type, str(trainer._contexts)])
    if trainer._update_on_kvstore:
        trainer._kvstore.save_optimizer_states(path, dump_optimizer=False)
    else:
        with open(path, "wb") as file:
            file.write(trainer._updaters[0].get_states(dump_optimizer=False))
    trainer.load_states(path)
    original(step(trainer, weight))


def test_step_calls_a_subclasss_own_reduction(original):
    class Tripling(gluon.Trainer):
        def _allreduce_grads(self):
            for param in self._params:
                param.grad()[:] *= 3

    weight = parameter(ONE)
    original(step(Tripling([weight], *MOMENTUM, kvstore=None), weight))


@pytest.mark.parametrize("contexts", [ONE, TWO], ids=["one", "two"])
@pytest.mark.parametrize("may_update", [True, False])
def test_the_helpers_of_copied_modules(contexts, may_update, original):
    from mxnet.model import _create_kvstore, _initialize_kvstore, _update_params, _update_params_on_kvstore

    start = {"a_weight": nd.ones(2), "fixed": nd.ones(2), "b_bias": nd.ones(2) * 2}
    weights = [[value.copyto(ctx) for ctx in contexts] for value in start.values()]
    grads = [[None if name == "fixed" else nd.ones(2, ctx) for ctx in contexts] for name in start]
    optimizer = mx.optimizer.SGD(learning_rate=0.1, momentum=0.5)
    updater = mx.optimizer.get_updater(optimizer)
    store, on_store = _create_kvstore("device", len(contexts), start)
    original([store is None, on_store])
    if store:
        _initialize_kvstore(store, weights, start, list(start), on_store and may_update)
    if on_store and may_update:
        store.set_optimizer(optimizer)
        _update_params_on_kvstore(weights, grads, store, list(start))
    else:
        _update_params(weights, grads, updater, len(contexts), store, list(start))
    original([weights, sorted(updater.states)])


@pytest.mark.api("2.0")
def test_children_are_references_and_parameters_have_a_uuid():
    net = gluon.nn.HybridSequential()
    net.add(gluon.nn.Dense(2, in_units=2), gluon.nn.Dense(2, in_units=2))
    net[1].share_parameters({"weight": net[0].weight})
    net.initialize()
    assert [child() for child in reversed(net._children.values())] == [net[1], net[0]]
    assert len({param._uuid for param in net.collect_params().values()}) == 3
    assert net._children["0"](mx.np.ones((1, 2))).shape == (1, 2)
    net._children["1"] = weakref.ref(other := gluon.nn.Activation("relu"))
    assert net[1] is other


def test_namespaces_list_their_operators():
    for F in (mx.nd, mx.sym):
        listed = {F: "relu", F.op: "relu", F.contrib: "box_nms", F.linalg: "gemm", F.image: "resize", F.sparse: "dot"}
        listed |= {F.random: "normal", F._internal: "_plus_scalar", F.np: "add", F.np._internal: "add", F.npx: "relu"}
        for namespace, name in listed.items():
            assert name in namespace.__all__
            assert all(hasattr(namespace, each) for each in namespace.__all__)
            assert not {"np", "torch", "call", "dispatch"} & set(namespace.__all__)
    assert mx.nd.np._internal.multiply_scalar(mx.np.ones(1), 3).item() == 3


def test_the_c_library_can_be_imported_and_not_called():
    from mxnet.base import _LIB

    with pytest.raises(NotImplementedError, match=r"MXGetVersion.*no C API"):
        _LIB.MXGetVersion()


def test_import_loads_submodules_of_the_standard_library(tmp_path):
    program = "import multiprocessing, urllib, mxnet; print(multiprocessing.pool.__name__, urllib.request.__name__)"
    assert run_script("-c", program, folder=tmp_path).split() == ["multiprocessing.pool", "urllib.request"]


def test_debug_str_gives_the_memory():
    net = mx.sym.tanh(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1024))
    lines = [net.simple_bind(mx.cpu(), data=(rows, 4)).debug_str().split("\n")[-3] for rows in (1, 2048)]
    assert lines == ["Total 0 MB allocated", "Total 16 MB allocated"]


@pytest.mark.api("2.0")
def test_deferred_compute():
    from mxnet import _deferred_compute as dc

    x, dense = mx.np.ones((1, 2)), gluon.nn.Activation("relu")
    dense.hybridize()
    dc.set_variable(x, mx.sym.var("x"))
    with dc.context():
        y = dense(x - mx.np.arange(2) * 4)[0]
        assert y.tolist() == [1, 0] and dc.is_deferred_compute()
        with pytest.raises(mx.MXNetError, match="in place"):
            y += 1
        with dc.context(False):
            unnamed = x + 1
        with pytest.raises(mx.MXNetError, match="set_variable"):
            y + unnamed
    assert not dc.is_deferred_compute()
    np.testing.assert_array_equal(dc.get_symbol(y).eval(x=x * 5)[0].asnumpy(), [5, 1])
    with pytest.raises(mx.MXNetError, match="already stands for x"):
        dc.set_variable(x, mx.sym.var("other"))
    dc.clear(x)
    dc.set_variable(x, mx.sym.var("other"))


class Summing(gluon.Trainer):
    def _allreduce_grads(self):
        for key, param in enumerate(self._params if self._kvstore else ()):
            self._kvstore.pushpull(key, param.list_grad(), param.list_data() if self._update_on_kvstore else None)


class Updating(gluon.Trainer):
    def _update(self, ignore_stale_grad=False):
        for key, param in enumerate(() if self._update_on_kvstore else self._params):
            for updater, weight, grad in zip(self._updaters, param.list_data(), param.list_grad()):
                updater(key, grad, weight)


@pytest.mark.parametrize("on_kvstore", [None, False])
@pytest.mark.parametrize("kind", [Summing, Updating])
def test_a_subclass_that_uses_the_store_or_the_updaters_trains_every_context(kind, on_kvstore, original):
    weight = parameter(TWO)
    trainer = kind([weight], *MOMENTUM, update_on_kvstore=on_kvstore)
    for _ in range(2):
        step(trainer, weight)
    original(weight.list_data())


def test_a_trainers_store_shows_in_stages(original):
    def stage():
        return (
            trainer._kv_initialized,
            trainer._kvstore is None,
            trainer._update_on_kvstore,
            len(trainer._params_to_init),
        )

    weight = parameter(TWO)
    trainer = gluon.Trainer([weight], *MOMENTUM, kvstore="local")
    original([stage(), trainer._kvstore_params, trainer._compression_params, str(trainer._check_contexts())])
    step(trainer, weight)
    original(stage())
    weight.set_data(weight.data(TWO[0]) * 2)
    original(stage())
    trainer._init_kvstore()
    trainer._init_params()
    original(stage())


def test_python_twos_names(original):
    x = nd.array([1, 2])
    original(
        [x.__div__(2), x.__rdiv__(2), x.__idiv__(4), x[:1].__nonzero__(), mx.sym.var("x").__div__(2).list_inputs()]
    )


def test_the_current_context_names_and_attributes_can_be_set(original):
    slots = mx.Context._default_ctx, mx.name.NameManager._current, mx.AttrScope._current
    with mx.cpu(), mx.name.NameManager(), mx.AttrScope():
        for slot, value in zip(slots, (mx.cpu(1), mx.name.Prefix("p_"), mx.AttrScope(__key__="1"))):
            slot.value = value
        made = mx.sym.relu(mx.sym.var("x"))
        original([str(nd.ones(1).context), made.name, made.list_attr()])
    assert mx.current_context() == mx.cpu()


def test_helpers_of_copied_layers_and_optimizers(original):
    from mxnet.ndarray.gen_op import relu
    from mxnet.symbol.gen_contrib import box_nms

    from mxnet.gluon.nn.conv_layers import _infer_weight_shape
    from mxnet.optimizer.optimizer import _flatten_list

    original(_infer_weight_shape("Convolution", (0, 3, 0, 0), {"kernel": (2, 2), "num_filter": 4})[1:])
    original([_flatten_list([(1, 2), (3,)]), relu.__name__, box_nms.__name__])


def test_the_snapshot_of_svrg(original):
    from mxnet.contrib.svrg_optimization.svrg_module import SVRGModule

    head = mx.sym.LinearRegressionOutput(
        mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="f"), name="softmax"
    )
    module, batches = SVRGModule(head, update_freq=1), mx.io.NDArrayIter(np.eye(4, 2), np.arange(4), 2)
    module.fit(batches, num_epoch=1, initializer=mx.init.One(), eval_metric="mse")
    original([module._mod_aux.get_params()[0], module._param_dict])

import logging
import re

import numpy as np
import pytest
from modules import OPTIONS, Seeded, batches, classifier, examples, ready, train

import mxnet as mx
from mxnet import nd


def assert_same(first, second):
    for ours, theirs in zip(first, second):
        assert ours.keys() == theirs.keys()
        for name in ours:
            np.testing.assert_allclose(ours[name].asnumpy(), theirs[name].asnumpy(), atol=1e-6, err_msg=name)


@pytest.mark.parametrize(
    ("arguments", "fitting"),
    [
        ({}, {}),
        ({"fixed_param_names": ["fc1_weight"]}, {"optimizer": "nag"}),
        ({"context": [mx.cpu(0), mx.cpu(1)], "work_load_list": [3, 5]}, {"kvstore": "device"}),
    ],
    ids=["plain", "fixed", "two contexts"],
)
def test_fit_score_and_predict(original, arguments, fitting):
    module = mx.mod.Module(classifier(), **arguments)
    module.fit(batches(), initializer=Seeded(), optimizer_params=OPTIONS, num_epoch=2, **fitting)
    original([module.get_params(), module.score(batches(), ["acc", "ce"]), module.predict(batches())], atol=1e-4)
    original([module.data_shapes, module.label_shapes, module.output_shapes, module.output_names])


def test_the_log_and_the_callbacks(original, caplog):
    seen = []
    logs = [mx.callback.Speedometer(8, 2), mx.callback.log_train_metric(2), mx.callback.ProgressBar(3, 6)]
    with caplog.at_level(logging.INFO):
        mx.mod.Module(classifier()).fit(
            batches(40),
            batches(),
            initializer=Seeded(),
            begin_epoch=1,
            num_epoch=3,
            batch_end_callback=logs[:2],
            eval_batch_end_callback=[logs[2], lambda param: seen.append((param.epoch, param.nbatch))],
            eval_end_callback=mx.callback.LogValidationMetricsCallback(),
            epoch_end_callback=lambda epoch, symbol, args, states: seen.append((epoch, sorted(args), sorted(states))),
        )
    original([seen, [re.sub(r"(Speed: |cost=)[\d.]+", "", message) for message in caplog.messages]])


def test_gradients_of_inputs_that_add_up(original):
    symbol = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="fc")
    module = mx.mod.Module(symbol, label_names=None, context=[mx.cpu(0), mx.cpu(1)])
    module.bind([("data", (4, 5))], inputs_need_grad=True, grad_req="add")
    module.init_params(Seeded())
    for _ in range(2):
        module.forward(mx.io.DataBatch([nd.array(examples(4)[0])]))
        module.backward([nd.arange(8).reshape((4, 2))])
    original([module.get_input_grads(), module.get_outputs(merge_multi_context=False)])


def test_batches_of_other_sizes(original):
    module = ready()
    for size in (3, 12, 8):
        data, labels = examples(size)
        module.forward_backward(mx.io.DataBatch([nd.array(data)], [nd.array(labels)]))
        module.update()
        original([module.get_outputs(), module.data_shapes], atol=1e-4)
    original(module.get_params(), atol=1e-4)


def test_a_module_that_trains_also_predicts_an_array_without_labels():
    module = ready()
    np.testing.assert_allclose(module.predict(examples(3)[0]).asnumpy(), module.predict(batches())[:3].asnumpy(), 1e-5)


def test_forms_of_prediction(original):
    module = ready()
    original(module.predict(batches(), num_batch=2, always_output_list=True))
    original(module.predict(batches(), merge_batches=False))
    original([(outputs[0].copy(), number) for outputs, number, _ in module.iter_predict(batches())])


def test_states_carry_over(original):
    total = mx.sym.elemwise_add(mx.sym.var("data"), mx.sym.var("carry"))
    module = mx.mod.Module(total, label_names=None, state_names=["carry"], context=[mx.cpu(0), mx.cpu(1)])
    module.bind([("data", (2, 5))], for_training=False)
    module.init_params()
    module.set_states(value=1)
    for _ in range(2):
        module.forward(mx.io.DataBatch([nd.array(examples(2)[0])]))
        module.set_states(states=module.get_outputs(merge_multi_context=False))
    original(module.get_states(merge_multi_context=False))


def test_time_major_batches_are_dealt_out_on_their_batch_axis(original):
    with mx.AttrScope(__layout__="TN"):
        symbol = mx.sym.cumsum(mx.sym.var("data"), axis=0)
    module = mx.mod.Module(symbol, label_names=None, context=[mx.cpu(0), mx.cpu(1)])
    module.bind([mx.io.DataDesc("data", (3, 4), layout="TN")], for_training=False)
    module.init_params()
    module.forward(mx.io.DataBatch([nd.arange(12).reshape((3, 4))]))
    original([module.get_outputs(), module.get_outputs(False)])


@pytest.mark.parametrize("contexts", [1, 2])
def test_training_resumes_from_a_checkpoint(tmp_path, contexts):
    context = [mx.cpu(n) for n in range(contexts)]
    module = ready(context=context)
    module.set_params(*train(module))
    mx.callback.module_checkpoint(module, tmp_path / "net", save_optimizer_states=True)(0)
    resumed = mx.mod.Module.load(tmp_path / "net", 1, load_optimizer_states=True, context=context)
    resumed.bind(module.data_shapes, module.label_shapes)
    resumed.init_optimizer(optimizer_params=OPTIONS)
    assert_same(train(resumed), train(module))


def test_a_shared_module_sees_the_training_of_the_other(ctx):
    trained = ready(context=ctx)
    shared = mx.mod.Module(classifier(), context=ctx)
    shared.bind([("data", (2, 5))], for_training=False, shared_module=trained)
    train(trained)
    np.testing.assert_allclose(*(each.predict(examples(2)[0]).asnumpy() for each in (shared, trained)), atol=1e-6)


def test_a_sparse_model(original):
    weight = mx.sym.var("weight", stype="row_sparse", shape=(5, 3))
    symbol = mx.sym.SoftmaxOutput(mx.sym.sparse.dot(mx.sym.var("data", stype="csr"), weight), name="softmax")
    data, labels = examples(16)
    rows = mx.io.NDArrayIter(nd.array(data * (data > 0.5)).tostype("csr"), labels, 4, last_batch_handle="discard")
    module = mx.mod.Module(symbol)
    module.fit(rows, initializer=Seeded(), optimizer_params=OPTIONS, num_epoch=1)
    original(module.get_params())


def test_prediction_takes_the_tuned_path_and_sees_new_weights(ctx):
    layer = mx.sym.Convolution(mx.sym.var("data"), kernel=(3, 3), num_filter=8, name="conv")
    module = mx.mod.Module(mx.sym.BatchNorm(layer, name="norm"), label_names=None, context=ctx)
    module.bind([("data", (1, 8, 5, 5))], for_training=False)
    for value in (1, 2):
        module.init_params(mx.init.Constant(value), force_init=True)
        np.testing.assert_allclose(module.predict(nd.ones((1, 8, 5, 5))).asnumpy(), 72 * value, rtol=1e-3)
    assert "BatchNorm" not in module._exec_group.execs[0].debug_str()


def test_a_monitor(original):
    module, monitor = ready(), mx.mon.Monitor(2, lambda x: x.abs().sum().round(), "fc.*|act_output", sort=True)
    module.install_monitor(monitor)
    for batch in batches():
        monitor.tic()
        module.forward(batch)
        original(monitor.toc())


def test_mistakes_are_named():
    module = mx.mod.Module(classifier())
    with pytest.raises(AssertionError, match="call bind"):
        module.init_params()
    with pytest.raises(ValueError, match="Did you mean 'data'"):
        mx.mod.Module(classifier(), ["date"])
    args, states = (module := ready()).get_params()
    with pytest.raises(RuntimeError, match="fc1_bias"):
        module.set_params({"fc1_weight": args["fc1_weight"]}, states)
    with pytest.raises(ValueError, match="fc2_bias"):
        module.set_params(args | {"fc2_bias": nd.ones(7)}, states)
    with pytest.raises(ValueError, match="fc1_weight"):
        module.predict(np.ones((2, 6)))


def test_one_context_compresses_as_its_store_says(original):
    store = mx.kv.create("device")
    store.set_gradient_compression({"type": "2bit", "threshold": 0.5})
    module = mx.mod.Module(
        mx.sym.MakeLoss(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc")), label_names=None
    )
    module.bind([("data", (1, 3))])
    module.init_params(mx.init.Zero())
    module.init_optimizer(store, "sgd", {"learning_rate": 1.0})
    for _ in range(3):
        module.forward_backward(mx.io.DataBatch([mx.nd.array([[0.2, 3, -2]])]))
        module.update()
        original(module.get_params()[0]["fc_weight"])


def test_a_weight_that_the_checkpoint_lacks_must_be_given_before_it_is_used(tmp_path):
    net, ones = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc"), mx.nd.ones((1, 2))
    mx.model.save_checkpoint(tmp_path / "net", 0, net, {"fc_weight": ones}, {})
    module = mx.mod.Module.load(tmp_path / "net", 0, label_names=None)
    module.bind([("data", (1, 2))])
    with pytest.raises(mx.MXNetError, match="no values for fc_bias"):
        module.predict(ones)
    module.set_params({"fc_bias": mx.nd.ones(1)}, {}, allow_missing=True)
    assert module.predict(ones).asscalar() == 3

import numpy as np
import pytest
from modules import OPTIONS, Seeded, batches, classifier, examples

import mxnet as mx
from mxnet import nd


def test_a_chain_with_a_python_loss(original):
    def gradient(scores, labels):
        return nd.softmax(scores) - nd.one_hot(labels, 3)

    chain = mx.mod.SequentialModule()
    for name, width in (("first", 4), ("second", 3)):
        layer = mx.sym.tanh(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=width, name=name))
        chain.add(mx.mod.Module(layer, label_names=None), auto_wiring=True)
    chain.add(mx.mod.PythonLossModule(grad_func=gradient), take_labels=True, auto_wiring=True)
    chain.fit(batches(), initializer=Seeded(), optimizer_params=OPTIONS, num_epoch=2)
    original([chain.get_params(), chain.score(batches(), "acc"), chain.output_shapes])


def summing(length):
    steps = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, flatten=False, name="fc")
    return mx.sym.MakeLoss(mx.sym.sum(steps * steps) / length), ["data"], None


def bucket(length):
    data = nd.array(examples(2 * length)[0].reshape(2, length, 5))
    return mx.io.DataBatch([data], bucket_key=length, provide_data=[mx.io.DataDesc("data", data.shape)])


def test_buckets_share_weights_and_come_back_from_a_checkpoint(original, tmp_path):
    module = mx.mod.BucketingModule(summing, 4)
    module.bind(bucket(4).provide_data)
    module.init_params(Seeded())
    module.init_optimizer(optimizer_params={"learning_rate": 0.01, "momentum": 0.9})
    for length in (2, 4, 3, 2):
        module.forward_backward(bucket(length))
        module.update()
    module.save_checkpoint(str(tmp_path / "net"), 1)
    loaded = mx.mod.BucketingModule.load(str(tmp_path / "net"), 1, summing, 4)
    loaded.bind(bucket(4).provide_data)
    loaded.forward(bucket(3), is_train=False)
    original([module.get_params(), loaded.get_outputs(), sorted(path.name for path in tmp_path.iterdir())])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_feed_forward(original, tmp_path):
    model = mx.model.FeedForward.create(classifier(), batches(16), num_epoch=2, initializer=Seeded(), **OPTIONS)
    model.save(str(tmp_path / "net"))
    loaded = mx.model.FeedForward.load(str(tmp_path / "net"), 2, numpy_batch_size=8)
    original([loaded.arg_params, loaded.predict(examples(11)[0]), loaded.score(batches(16))], atol=1e-4)
    original(loaded.predict(batches(), return_data=True), atol=1e-4)


def test_feed_forward_learns_from_arrays():
    model = mx.model.FeedForward(classifier(), num_epoch=15, initializer=Seeded(), numpy_batch_size=10, **OPTIONS)
    data, labels = examples(40)
    model.fit(data, labels, eval_data=(data, labels))
    assert (model.predict(data).argmax(1) == labels).mean() > 0.85


def test_a_file_of_gluon_parameters_is_no_checkpoint(tmp_path):
    nd.save(str(tmp_path / "net-0000.params"), {"weight": nd.ones(1)})
    with pytest.raises(ValueError, match="not a checkpoint"):
        mx.model.load_params(tmp_path / "net", 0)


def test_the_executor_manager(original):
    symbol, data = classifier(), batches()
    names = [name for name in symbol.list_arguments() if name not in ("data", "softmax_label")]
    manager = mx.executor_manager.DataParallelExecutorManager(
        symbol, [mx.cpu(0), mx.cpu(1)], data, symbol.list_arguments(), names, symbol.list_auxiliary_states(), [1, 3]
    )
    args = {name: nd.array(np.random.rand(*arrays[0].shape)) for name, arrays in zip(names, manager.param_arrays)}
    states, metric = {name: nd.ones(4) for name in symbol.list_auxiliary_states()}, mx.metric.CrossEntropy()
    manager.set_params(args, states)
    manager.load_data_batch(batch := next(data))
    manager.forward(is_train=True)
    manager.backward()
    manager.update_metric(metric, batch.label)
    original([manager.grad_arrays, metric.get()], atol=1e-4)
    manager.copy_to(args, states)
    original(states)


def test_svrg_follows_its_formula():
    from mxnet.contrib.svrg_optimization.svrg_module import SVRGModule

    data, labels = examples(16)
    scores = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="fc")
    module = SVRGModule(mx.sym.LinearRegressionOutput(scores, name="softmax"), update_freq=2)
    module.fit(
        batches(16), eval_metric="mse", initializer=mx.init.One(), optimizer_params={"learning_rate": 0.1}, num_epoch=3
    )

    def gradient(weight, rows=slice(None)):
        return (data[rows] @ weight - labels[rows]) @ data[rows] / len(data[rows])

    weight = snapshot = np.ones(5)
    for epoch in range(3):
        snapshot = weight if epoch % 2 == 0 else snapshot
        for rows in (slice(8), slice(8, 16)):
            weight = weight - 0.1 * (gradient(weight, rows) - gradient(snapshot, rows) + gradient(snapshot))
    np.testing.assert_allclose(module.get_params()[0]["fc_weight"].asnumpy()[0], weight, rtol=1e-4)

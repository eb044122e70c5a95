"""Whole programs on a GPU, against the CPU. Those with `ctx` also run on a second CPU context."""

import copy
import pickle

import numpy as np
import pytest
import torch
from blocks import Of, Traced
from torch import distributed as dist

import mixtape
import mxnet as mx
from caffe2.proto import caffe2_pb2
from caffe2.python import core, workspace
from mxnet import amp, autograd, gluon, nd
from mxnet.gluon import nn, rnn

needs_gpu = pytest.mark.skipif(not mx.context.num_gpus(), reason="there is no GPU")
both_ways = pytest.mark.parametrize("hybridize", [False, True], ids=["eager", "hybridized"])


@pytest.fixture
def device(ctx):
    """The device under test. It is not the default context, so an array made in the wrong place shows."""
    with mx.cpu():
        yield ctx if ctx.device_type == "gpu" else mx.cpu(1)


def normal(ctx, *shape, dtype="float32"):
    return nd.array(np.random.default_rng(shape).normal(size=shape), ctx, dtype)


def assert_on(ctx, *arrays):
    for array in arrays:
        assert (array.context, array._tensor.device) == (ctx, ctx.torch_device)


def assert_as_on_cpu(device, program, tolerance=1e-4):
    """``program(ctx)`` returns arrays, which must be in ``ctx`` and the same everywhere."""
    expected, found = program(mx.cpu()), program(device)
    assert_on(device, *found)
    assert [(x.stype, x.dtype) for x in found] == [(x.stype, x.dtype) for x in expected] != []
    for x, y in zip(found, expected):
        assert np.isfinite(y.asnumpy()).all()
        np.testing.assert_allclose(x.asnumpy(), y.asnumpy(), rtol=tolerance, atol=tolerance)


def made(block, ctx, hybridize=False):
    """Initialize from NumPy's generator, as each device has one of its own."""

    class Fixed(mx.init.Initializer):
        def _init_weight(self, name, array):
            array[:] = np.random.default_rng(array.shape).normal(size=array.shape) * array[0].size ** -0.5

    for param in block.collect_params().values():
        param.init = None if param.name.endswith("weight") else param.init
    block.initialize(Fixed(), ctx)
    block.hybridize(hybridize)
    return block


def weights(block):
    return [param.data() for param in block.collect_params().values()]


def trained(block, *inputs, optimizer="sgd", steps=2, **options):
    trainer = gluon.Trainer(block.collect_params(), optimizer, **options)
    for _ in range(steps):
        with autograd.record():
            loss = block(*inputs).square().mean()
        loss.backward()
        trainer.step(1)
    return [loss, block(*inputs), *weights(block)]


def small_cnn():
    net = nn.HybridSequential()
    net.add(nn.Conv2D(4, 3, padding=1), nn.BatchNorm(), nn.Activation("tanh"), nn.AvgPool2D(), nn.Dense(3))
    return net


def test_a_missing_gpu_is_named():
    count = mx.context.num_gpus()
    assert (
        count
        == (torch.cuda.device_count() or torch.mps.device_count())
        == mx.npx.num_gpus()
        == len(mx.test_utils.list_gpus())
    )
    for action in (
        lambda: nd.zeros(2, mx.gpu(count)),
        lambda: nd.ones(2).as_in_context(mx.gpu(count)),
        lambda: nd.sparse.zeros("csr", (2, 2), mx.gpu(count)),
        lambda: mx.np.array([1], ctx=mx.gpu(count)),
        lambda: nn.Dense(1, in_units=1).initialize(ctx=mx.gpu(count)),
        lambda: mx.context.gpu_memory_info(count),
    ):
        with pytest.raises(mx.MXNetError, match=rf"gpu\({count}\) is not available: PyTorch finds {count} GPUs"):
            action()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA")
@pytest.mark.gpu
@pytest.mark.real_gpu
def test_every_gpu_holds_arrays_and_reports_its_memory():
    for index in range(mx.context.num_gpus()):
        x = nd.ones(2**26, mx.gpu(index))
        free, total = mx.context.gpu_memory_info(index)
        assert 0 < free <= total - 2**28 and x.sum().asscalar() == 2**26 and f"@gpu({index})" in repr(x[:2])
        assert_on(mx.gpu(index), x)
        held = torch.cuda.memory_reserved(index)
        del x
        mx.gpu(index).empty_cache()
        assert torch.cuda.memory_reserved(index) < held
    nd.waitall()


@needs_gpu
@pytest.mark.gpu
def test_mixing_devices_is_an_error_that_says_so():
    with pytest.raises(mx.MXNetError, match="different devices"):
        nd.ones(2) + nd.ones(2, mx.gpu())


@pytest.mark.parametrize("stype", ["default", "csr", "row_sparse"])
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32", "uint8"])
def test_copies_both_ways(device, stype, dtype):
    values = np.array([[0, 2, 0], [0, 0, 0], [3, 0, 4]], dtype)
    x = nd.array(values, dtype=dtype).tostype(stype)
    there = x.as_in_context(device)
    filled = x.copyto(nd.zeros((3, 3), device, dtype, stype))
    copies = there, filled, x.copyto(device), nd.array(x, device), there.copy(), copy.deepcopy(there)
    assert_on(device, *copies)
    assert_on(mx.cpu(), there.as_in_context(mx.cpu()))
    assert there.as_in_context(device) is there
    for other in (*copies, there.copyto(mx.cpu()), pickle.loads(pickle.dumps(there))):
        assert (other.stype, other.dtype) == (stype, values.dtype)
        np.testing.assert_array_equal(other.asnumpy(), values)


def test_writes_take_values_from_the_host(device):
    x = nd.zeros((3, 2), device)
    x[0], x[1], x[2, 1] = np.array([1, 2]), nd.array([3, 4]), 5
    assert x[[2, 0]].asnumpy().tolist() == [[0, 5], [1, 2]] and x[1, 1].asscalar() == 4
    y = mx.np.array([1, -2, 3], ctx=device)
    y[y < 0] = 0
    assert y.tolist() == [1, 0, 3] and y.as_in_ctx(mx.cpu()).sum().item() == 4


def test_a_gradient_crosses_devices(device):
    x = nd.array([1, 2])
    x.attach_grad()
    with autograd.record():
        y = (x.as_in_context(device) ** 2).as_in_context(mx.cpu()) * x
    y.backward()
    assert_on(mx.cpu(), x.grad)
    assert x.grad.asnumpy().tolist() == [3, 12]


def test_a_seed_repeats_random_numbers_and_dropout(device):
    def draw():
        mx.random.seed(3)
        return nd.random.normal(shape=50, ctx=device) + nd.Dropout(nd.ones(50, device), mode="always")

    assert_on(device, draw())
    np.testing.assert_array_equal(draw().asnumpy(), draw().asnumpy())
    assert draw().asnumpy().std() > 0.5


def test_sparse_arithmetic_and_gradients(device):
    def program(ctx):
        x, w = normal(ctx, 4, 6).relu().tostype("csr"), normal(ctx, 6, 3)
        w.attach_grad(stype="row_sparse")
        with autograd.record():
            y = nd.sparse.dot(x, w)
        y.backward()
        kept = nd.sparse.retain(w.grad, nd.array([0, 4], ctx))
        return [y, w.grad, kept, kept + w.grad, x * 2, x[1:3], x.sum(axis=0), x.indptr, nd.dot(x, y, transpose_a=True)]

    assert_as_on_cpu(device, program)


@both_ways
@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adagrad", "ftrl"])
def test_an_embedding_trains_from_sparse_gradients(device, optimizer, hybridize):
    def program(ctx):
        net = made(nn.Embedding(9, 3, sparse_grad=True), ctx, hybridize)
        return [*trained(net, nd.array([[1, 7], [7, 4]], ctx), optimizer=optimizer), net.weight.grad()]

    assert_as_on_cpu(device, program)


class Cube(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], nd.array(in_data[0].asnumpy() ** 3, mx.cpu()))  # by way of the host

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], nd.full(1, 3, in_data[0].context) * in_data[0] ** 2 * out_grad[0])


@mx.operator.register("cube_anywhere")
class CubeProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Cube()


class Sine(autograd.Function):
    def forward(self, x):
        self.save_for_backward(x)
        return x.sin()

    def backward(self, grad):
        return grad * self.saved_tensors[0].cos()


def foreach(block, F, x):
    return F.contrib.foreach(lambda row, total: (row * total, total + row), x, F.ones_like(x.sum(axis=0)))[0]


def while_loop(block, F, x):
    step, start = lambda n, y: ([], [n + 1, y.tanh() * 2]), [F.zeros_like(x.sum()), x]
    return F.contrib.while_loop(lambda n, y: n < 3, step, start, max_iterations=5)[1][1]


def cond(block, F, x):
    return F.contrib.cond(x.square().sum() > 0, lambda: x.sin(), lambda: x * 0)


def custom_op(block, F, x):
    return F.Custom(x, op_type="cube_anywhere")


def function(block, F, x):
    return Sine()(x)


@both_ways
@pytest.mark.parametrize("body", [foreach, while_loop, cond, custom_op, function])
def test_control_flow_and_python_operators(device, body, hybridize):
    def program(ctx):
        kind = Traced if body is function else Of
        net = kind(lambda block, F, x: body(block, F, block.dense(x)), dense=nn.Dense(3))
        return trained(made(net, ctx, hybridize), normal(ctx, 4, 5))

    assert_as_on_cpu(device, program)


@both_ways
@pytest.mark.parametrize("kind", [rnn.RNN, rnn.GRU, rnn.LSTM])
@pytest.mark.parametrize("options", [{}, {"num_layers": 2, "bidirectional": True, "layout": "NTC"}], ids=["1", "2x2"])
def test_recurrent_layers(device, kind, options, hybridize):
    assert_as_on_cpu(device, lambda ctx: trained(made(kind(4, **options), ctx, hybridize), normal(ctx, 5, 2, 3)))


def test_recurrent_layers_with_lengths_and_gradients_in_predict_mode(device):
    def program(ctx):
        net, x = made(rnn.LSTM(4, bidirectional=True, use_sequence_length=True), ctx), normal(ctx, 5, 2, 3)
        x.attach_grad()
        with autograd.record(train_mode=False):  # cuDNN has no backward pass for that
            y, states = net(x, net.begin_state(2, ctx=ctx), sequence_length=nd.array([2, 5], ctx, "int32"))
        y.backward()
        return [y, *states, x.grad]

    assert_as_on_cpu(device, program)


@both_ways
def test_an_unrolled_cell(device, hybridize):
    def program(ctx):
        net = Of(lambda block, F, x: block.cell.unroll(3, x, merge_outputs=True)[0], cell=rnn.LSTMCell(4))
        return trained(made(net, ctx, hybridize), normal(ctx, 2, 3, 5))

    assert_as_on_cpu(device, program)


ZOO = {"resnet18_v1": 64, "resnet18_v2": 64, "mobilenetv2_0.25": 64, "mobilenet0.25": 64, "densenet121": 224}
ZOO |= {"squeezenet1.1": 224, "alexnet": 224, "vgg11_bn": 32, "inceptionv3": 299}


@pytest.mark.parametrize("name", [pytest.param(name, marks=pytest.mark.real_gpu) for name in ZOO])
def test_hybridized_zoo_models_predict_and_train(device, name):
    if device.device_type == "cpu" and name != "mobilenet0.25":
        pytest.skip("too slow for a CPU")
    net, x = (
        made(gluon.model_zoo.vision.get_model(name, classes=4), mx.cpu()),
        normal(mx.cpu(), 4, 3, ZOO[name], ZOO[name]),
    )
    expected = net(x).asnumpy()
    net.collect_params().reset_ctx(device)
    net.hybridize(static_alloc=True)
    x = x.as_in_context(device)
    np.testing.assert_allclose(net(x).asnumpy(), expected, atol=2e-3 * abs(expected).max())

    def loss():
        mx.random.seed(0)  # for dropout
        with autograd.record():
            return gluon.loss.SoftmaxCrossEntropyLoss()(net(x), nd.arange(4, ctx=device)).mean()

    before = loss()
    before.backward()
    grads = [param.grad() for param in net.collect_params().values() if param.grad_req != "null"]
    assert_on(device, *grads)
    # A step that is short enough lowers the loss by what the gradient promises.
    rate = 0.002 / sum(grad.square().sum() for grad in grads).asscalar()
    gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": rate}).step(1)
    assert 0.001 < (before - loss()).asscalar() < 0.003


@pytest.mark.parametrize("name", sorted(mx.optimizer.Optimizer.opt_registry.keys() - {"sgld"}))
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_every_optimizer(device, name, dtype):
    def program(ctx):
        update = mx.optimizer.get_updater(mx.optimizer.create(name, multi_precision=dtype == "float16"))
        arrays = [normal(ctx, 3, 4, dtype=dtype), normal(ctx, 5, 2, dtype=dtype)]
        for _ in range(3):
            update([0, 1], [x.cos() + 2 for x in arrays], arrays)
        return arrays

    assert_as_on_cpu(device, program, 1e-4 if dtype == "float32" else 1e-2)


def test_sgld_draws_its_noise_on_the_device(device):
    weight = nd.zeros(4000, device)
    mx.optimizer.get_updater(mx.optimizer.SGLD(learning_rate=0.25))(0, nd.zeros_like(weight), weight)
    assert 0.45 < weight.asnumpy().std() < 0.55


def test_a_trainer_sums_over_the_cpu_and_the_device(device):
    x, contexts = normal(mx.cpu(), 4, 3), [device, mx.cpu()]
    net = made(nn.Dense(2), contexts)
    with autograd.record():
        losses = [net(part).square().mean() for part in gluon.utils.split_and_load(x, contexts)]
    autograd.backward(losses)
    gluon.Trainer(net.collect_params(), "sgd").step(2)
    expected = trained(made(nn.Dense(2), mx.cpu()), x, steps=1)[2].asnumpy()
    for weight in net.weight.list_data():
        np.testing.assert_allclose(weight.asnumpy(), expected, atol=1e-6)


def test_module_fits_scores_and_reloads(device, tmp_path):
    x = normal(mx.cpu(), 40, 4).asnumpy()
    data = mx.io.NDArrayIter(x, x[:, 0] > 0, 10)
    hidden = mx.sym.BatchNorm(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=8)).relu()
    module = mx.mod.Module(
        mx.sym.SoftmaxOutput(mx.sym.FullyConnected(hidden, num_hidden=2), name="softmax"), context=device
    )
    module.fit(data, num_epoch=10, optimizer_params={"learning_rate": 0.3}, initializer=mx.init.Xavier())
    assert_on(device, *module.get_outputs())
    assert module.score(data, "acc")[0][1] > 0.8
    module.save_checkpoint(str(tmp_path / "net"), 1, save_optimizer_states=True)
    loaded = mx.mod.Module.load(str(tmp_path / "net"), 1)
    loaded.bind(data.provide_data, data.provide_label, for_training=False)
    np.testing.assert_allclose(loaded.predict(data).asnumpy(), module.predict(data).asnumpy(), atol=1e-5)


def test_files_move_between_devices(device, tmp_path):
    net, x = made(small_cnn(), device, True), normal(device, 2, 3, 4, 4)
    expected = trained(net, x)[1].asnumpy()
    net.save_parameters(tmp_path / "net.params")
    graph, values = net.export(tmp_path / "net")
    nd.save(tmp_path / "arrays", [x, x[0, 0].tostype("csr")])
    assert_on(mx.cpu(), *nd.load(tmp_path / "arrays"))
    np.testing.assert_array_equal(nd.load(tmp_path / "arrays")[1].asnumpy(), x.asnumpy()[0, 0])
    for ctx in (mx.cpu(), device):
        twin = small_cnn()
        twin.load_parameters(tmp_path / "net.params", ctx)
        for loaded in (twin, gluon.SymbolBlock.imports(graph, "data", values, ctx)):
            assert_on(ctx, *weights(loaded))
            np.testing.assert_allclose(loaded(x.as_in_context(ctx)).asnumpy(), expected, atol=1e-5)


def test_a_trainer_resumes_on_the_device(device, tmp_path):
    def program(ctx):
        net = made(nn.Dense(2), ctx)
        for resumed in (False, True):
            trainer = gluon.Trainer(net.collect_params(), "adam")
            if resumed:
                trainer.load_states(tmp_path / "states")
            with autograd.record():
                y = net(normal(ctx, 4, 3)).square()
            y.backward()
            trainer.step(4)
            trainer.save_states(tmp_path / "states")
        return weights(net)

    assert_as_on_cpu(device, program, 1e-6)


@pytest.mark.parametrize("workers", [{}, {"num_workers": 1}, {"num_workers": 1, "thread_pool": True}], ids=str)
def test_a_dataloader_pins_its_batches(device, workers):
    values = normal(device, 6, 2).asnumpy()  # so that workers are forked after the GPU is in use
    batches = list(gluon.data.DataLoader(gluon.data.ArrayDataset(values, np.arange(6)), 3, pin_memory=True, **workers))
    for x, _ in batches:
        assert x.context == mx.cpu_pinned() and x._tensor.is_pinned() == torch.cuda.is_available()
    np.testing.assert_array_equal(nd.concat(*[x.as_in_context(device) for x, _ in batches], dim=0).asnumpy(), values)


@both_ways
@pytest.mark.parametrize("half", ["float16", "bfloat16"])
@pytest.mark.parametrize("model", [small_cnn, lambda: rnn.LSTM(3)], ids=["cnn", "lstm"])
def test_mixed_precision_trains_like_float32(device, model, half, hybridize, request):
    x = normal(device, 4, 3, 4, 4) if model is small_cnn else normal(device, 4, 3, 2)
    rate = {"learning_rate": 0.5}
    expected = trained(made(model(), device), x, optimizer_params=rate)[2:]
    request.addfinalizer(amp.disable)
    amp.init(half)
    net = made(model(), device, hybridize)
    trainer = gluon.Trainer(net.collect_params(), "sgd", rate)
    amp.init_trainer(trainer)
    trainer._amp_loss_scaler._loss_scale = 2.0**10
    for _ in range(2):
        with autograd.record(), amp.scale_loss(net(x).square().mean(), trainer) as scaled:
            autograd.backward(scaled)
        trainer.step(1)
    assert net(x)._tensor.dtype is getattr(torch, half) and trainer.optimizer.num_update == 2
    for found, exact in zip(weights(net), expected):
        np.testing.assert_allclose(found.asnumpy(), exact.asnumpy(), atol=0.003 if half == "float16" else 0.03)


@pytest.mark.real_gpu
def test_dlpack_shares_the_devices_memory(ctx):
    x = nd.zeros(3)
    for tensor in (torch.from_dlpack(x), torch.from_dlpack(x.to_dlpack_for_write())):
        tensor += 1
    back = nd.from_dlpack(tensor)
    back += 1
    assert_on(ctx, back)
    assert x.asnumpy().tolist() == tensor.tolist() == [3, 3, 3]


@both_ways
def test_to_torch_moves_to_the_device_and_trains(device, hybridize):
    x, net = normal(mx.cpu(), 2, 3, 4, 4), made(small_cnn(), mx.cpu(), hybridize)
    net(x)
    module = mixtape.to_torch(net).to(device.torch_device)
    tensor = torch.from_dlpack(x).to(device.torch_device)
    for _ in range(2):
        module.zero_grad()
        module(tensor).square().mean().backward()
        for param in module.parameters():
            param.data -= 0.01 * param.grad
    expected = trained(made(small_cnn(), mx.cpu()), x)[1].asnumpy()
    np.testing.assert_allclose(module.eval()(tensor).detach().cpu(), expected, atol=1e-4)


def test_to_torch_differentiates_a_python_operator(ctx):
    x = torch.tensor([1.0, 2.0], device=ctx.torch_device, requires_grad=True)
    mixtape.to_torch(Of(custom_op))(x).sum().backward()  # for a GPU, on another thread
    assert x.grad.tolist() == [3, 12]


def test_from_torch_trains_on_the_device(device):
    def program(ctx):
        torch.manual_seed(0)
        block = mixtape.from_torch(torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2)))
        block.initialize(ctx=ctx)
        return trained(block, normal(ctx, 4, 3))

    assert_as_on_cpu(device, program)


@pytest.mark.real_gpu
def test_a_store_of_one_worker(ctx, monkeypatch):
    """On a GPU this goes through NCCL."""
    from mixtape.system import distributed

    for name, value in {"RANK": "0", "WORLD_SIZE": "1", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": "0"}.items():
        monkeypatch.setenv(name, value)
    for name in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
        monkeypatch.setenv(name, "lo")
    store = mx.kv.create("nccl")
    try:
        assert (store.rank, store.num_workers, dist.is_initialized()) == (0, 1, True)
        arrays = [normal(ctx, 3, 2), normal(ctx, 4, dtype="float16"), normal(ctx, 5, 2).relu().tostype("row_sparse")]
        for exchange in (distributed.add_up, distributed.from_first):  # which a store skips when it is alone
            for tensor, array in zip(exchange("a test", [array._tensor for array in arrays]), arrays):
                assert torch.equal(tensor.to_dense(), array._tensor.to_dense())
        found = trained(made(nn.Dense(2), ctx), arrays[0], kvstore=store)
    finally:
        dist.destroy_process_group()
    np.testing.assert_array_equal(found[1].asnumpy(), trained(made(nn.Dense(2), ctx), arrays[0])[1].asnumpy())


def test_caffe2_trains_under_a_device_option(ctx):
    if ctx.torch_device.type == "mps":
        pytest.skip("Caffe2's device options name CUDA")
    x, w = normal(ctx, 4, 3).asnumpy(), normal(ctx, 2, 3).asnumpy()
    workspace.ResetWorkspace()
    with core.DeviceScope(core.DeviceOption(caffe2_pb2.CUDA if ctx.device_type == "gpu" else caffe2_pb2.CPU, 0)):
        for name, value in {"x": x, "w": w, "b": np.zeros(2, np.float32)}.items():
            workspace.FeedBlob(name, value)
        net = core.Net("on_a_device")
        net.AddGradientOperators([net.FC(["x", "w", "b"], "y").Relu([], "z").SumElements([], "loss")])
    workspace.RunNetOnce(net)
    np.testing.assert_allclose(workspace.FetchBlob("w_grad"), (x @ w.T > 0).T @ x, atol=1e-5)
    workspace.ResetWorkspace()

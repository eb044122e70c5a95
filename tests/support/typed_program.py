"""A program as users write it, for mypy. The only errors are those that ``mistakes`` marks."""

from types import ModuleType
from typing import assert_type

import numpy

import mxnet as mx
from mxnet import autograd, gluon, nd, np, npx, sym
from mxnet.gluon import nn


class Residual(gluon.HybridBlock):
    def __init__(self, units: int) -> None:
        super().__init__()
        with self.name_scope():
            self.dense = nn.Dense(units)

    def hybrid_forward(self, F: ModuleType, x: nd.NDArray | sym.Symbol) -> nd.NDArray | sym.Symbol:
        return F.relu(self.dense(x)) + (2 * x).tanh().reshape((0, -1))


def train(ctx: mx.Context) -> float:
    net = nn.HybridSequential()
    net.add(Residual(4), nn.Dense(2))
    net.initialize(mx.init.Xavier(), ctx=ctx)
    net.hybridize()
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})
    data = gluon.data.ArrayDataset(nd.random.uniform(shape=(8, 4)), nd.array(numpy.arange(8) % 2))
    loss, metric, total = gluon.loss.SoftmaxCrossEntropyLoss(), mx.metric.Accuracy(), nd.zeros(1, ctx)
    for x, y in gluon.data.DataLoader(data, batch_size=4):
        with autograd.record():
            scores = net(x.as_in_context(ctx))
            cost = loss(scores, y)
        cost.backward()
        trainer.step(4)
        metric.update([y], [scores])
        total += cost.mean()
    return float(total.asscalar())


def arrays() -> None:
    a = nd.ones((2, 4))
    a.attach_grad()
    with autograd.record():
        b = nd.dot(a + 1, a.T, transpose_a=False).sum(axis=1, keepdims=True) ** 2
    b.backward()
    a[:] -= 0.1 * a.grad
    assert_type(-a[0].clip(0, 1).astype("float64") > 0, nd.NDArray)
    assert_type(nd.split(a, num_outputs=2, axis=1), list[nd.NDArray])
    assert_type(nd.concat(a, nd.maximum(a, 0), dim=0), nd.NDArray)
    assert_type(nd.linalg.gemm2(a, nd.contrib.isnan(a), transpose_b=True).shape, tuple[int, ...])
    assert_type(mx.random.normal(0, 1, shape=3, ctx=a.context), nd.NDArray)
    matrix = a.tostype("csr")
    assert_type(matrix.indptr, nd.NDArray)
    assert_type(matrix + 1, nd.NDArray)
    assert_type(nd.sparse.dot(matrix, a.T), nd.NDArray)


def symbols() -> None:
    hidden = sym.Activation(sym.FullyConnected(sym.var("data"), num_hidden=4, name="fc"), act_type="relu")
    net = sym.SoftmaxOutput((hidden * 2 + sym.ones((1, 4))).flatten(), name="softmax")
    assert_type(net.get_internals()["fc_output"], sym.Symbol)
    assert_type(sym.split(hidden, num_outputs=2)[0] - sym.random.uniform(shape=2), sym.Symbol)
    assert net.infer_shape(data=(1, 3))[1][0] == (1, 4)
    assert_type(net.simple_bind(mx.cpu(), data=(1, 3)).forward()[0], nd.NDArray)


def modules() -> None:
    net = sym.SoftmaxOutput(sym.FullyConnected(sym.var("data"), num_hidden=2), name="softmax")
    batches = mx.io.NDArrayIter({"data": numpy.ones((4, 3))}, numpy.zeros(4), batch_size=2)
    module = mx.mod.Module(net, context=[mx.cpu()])
    module.bind([("data", (2, 3))], batches.provide_label)
    module.init_params()
    module.init_optimizer(mx.kv.create(), "sgd", {"learning_rate": 0.1})
    module.forward_backward(mx.io.DataBatch([nd.ones((2, 3))], [nd.zeros(2)]))
    assert_type(module.get_params()[0], dict[str, nd.NDArray])
    assert_type(module.score(batches, ["acc", mx.metric.CrossEntropy()]), list[tuple[str, float]])
    mx.test_utils.assert_almost_equal(module.predict(batches).sum(axis=1), [1, 1, 1, 1])


def numpy_style() -> None:
    x = np.arange(6, dtype=np.float32).reshape(2, 3) * np.pi
    assert_type((x @ np.ones((3, 2), ctx=mx.cpu()) // 2).T.std(axis=0), np.ndarray)
    assert_type(npx.softmax(npx.relu(np.exp(x) + [1, 2, 3]), axis=-1), np.ndarray)
    assert_type(np.linalg.norm(np.concatenate([x, np.random.normal(size=(1, 3))])), np.ndarray)
    assert x[x > 1].max().item() > 0


class Doubled(nn.HybridSequential):
    def hybrid_forward(self, F: ModuleType, x: nd.NDArray, *args: nd.NDArray) -> nd.NDArray:
        return super().hybrid_forward(F, x) * 2


def layers() -> None:
    dense = nn.Dense(2, in_units=3, prefix="first_")
    twin = nn.Dense(2, in_units=3, params=dense.collect_params())
    twin.initialize()
    assert_type(dense.weight, gluon.Parameter)
    assert dense.weight.shape[0] == len(dense.bias.data())
    assert npx.relu(dense.weight.data().as_np_ndarray()).ndim == 2
    cell = gluon.rnn.ResidualCell(gluon.rnn.GRUCell(3))
    cell.initialize()
    outputs, states = cell.unroll(2, [nd.ones((1, 3))] * 2, merge_outputs=True)
    assert outputs.shape == (1, 2, 3) and states[0].shape == (1, 3)
    assert_type(mx.rnn.GRUCell(3)(sym.var("x"), [sym.var("h")])[0], sym.Symbol)
    assert_type(mx.image.center_crop(nd.ones((4, 4, 3)), (2, 2))[0], nd.NDArray)
    assert_type(gluon.utils.split_data(np.ones((4, 2)), 2), list[np.ndarray])
    assert len(gluon.data.ArrayDataset(numpy.ones(2), [1, 2], nd.ones(2), gluon.data.SimpleDataset("ab"))) == 2


def mistakes(a: nd.NDArray, s: sym.Symbol, x: np.ndarray) -> None:
    nd.no_such_op(a)  # wrong: attr-defined
    sym.contrib.no_such_op(s)  # wrong: attr-defined
    np.no_such_function(x)  # wrong: attr-defined
    a.no_such_method()  # wrong: attr-defined
    (s + 1).no_such_method()  # wrong: attr-defined
    x.sum().no_such_method()  # wrong: attr-defined
    nd.relu(s)  # wrong: arg-type
    nd.FullyConnected(a, a, num_hidden=[1])  # wrong: arg-type
    nd.dot(a)  # wrong: call-arg
    a = sym.relu(s)  # wrong: assignment
    a + "1"  # wrong: operator
    np.dot(x, {"a": 1})  # wrong: arg-type
    mx.mod.Module(s, context=0)  # wrong: arg-type
    mx.kv.KVStore().push(1.5, a)  # wrong: arg-type
    nn.Dense(2, prefx="a_")  # wrong: call-arg
    nn.Dense(2).weight.no_such_method()  # wrong: attr-defined
    mx.image.resize_short(s, 2)  # wrong: type-var
    gluon.model_zoo.vision.get_resnet(1, 18, clases=3)  # wrong: call-arg
    mx.mod.Module(s).fit([a])  # wrong: arg-type


def main() -> None:
    assert train(mx.cpu()) > 0
    arrays()
    symbols()
    modules()
    numpy_style()
    layers()

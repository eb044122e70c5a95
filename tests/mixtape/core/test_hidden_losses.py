"""A loss head sends back its gradient even where none reaches it, as Sockeye's cross entropy has it."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd

X, LABELS = np.array([[1, 2, 0.5], [0, -1, 3]], "float32"), np.array([1, 0], "float32")
HIDDEN = {
    "blocked": lambda F, x, y: F.log(F.pick(F.BlockGrad(F.SoftmaxOutput(x, y)), y)),
    "compared": lambda F, x, y: F.LinearRegressionOutput(x, x * 0) > 0,
    "beside another": lambda F, x, y: F.BlockGrad(F.MakeLoss(x * x)) + x,
    "reached once": lambda F, x, y: F.SoftmaxOutput(x, y) * 2,
    "python": lambda F, x, y: F.BlockGrad(F.Custom(x * 2, op_type="pulling")),
}


class Pull(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0])

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], in_data[0])


@mx.operator.register("pulling")
class PullProp(mx.operator.CustomOpProp):
    def __init__(self):
        super().__init__(need_top_grad=False)

    def create_operator(self, ctx, shapes, dtypes):
        return Pull()


def gradient(function):
    x = nd.array(X)
    x.attach_grad()
    with mx.autograd.record():
        y = function(x, nd.array(LABELS))
    y.backward()
    return x.grad


@pytest.mark.filterwarnings("ignore:The 1-th input")
@pytest.mark.parametrize("name", HIDDEN)
def test_eager_hybridized_and_bound(name, original):
    original(gradient(lambda x, y: HIDDEN[name](nd, x, y)))
    block = mx.gluon.nn.HybridLambda(HIDDEN[name])
    block.hybridize()
    original([gradient(block) for _ in range(30)][-1])  # by then it runs as native code
    graph = HIDDEN[name](mx.sym, mx.sym.var("x"), mx.sym.var("y"))
    executor = graph.bind(mx.cpu(), {"x": nd.array(X), "y": nd.array(LABELS)}, {"x": nd.zeros(X.shape)})
    executor.backward(nd.ones_like(executor.forward(is_train=True)[0]))
    original(executor.grad_dict["x"])


def test_a_blocks_head_that_is_blocked_outside(original):
    block = mx.gluon.nn.HybridLambda(lambda F, x, y: F.SoftmaxOutput(x, y))
    block.hybridize()
    original(gradient(lambda x, y: nd.BlockGrad(block(x, y))))
    original(gradient(lambda x, y: block(x, y).detach() + x))


def test_a_second_derivative_does_not_start_from_the_loss():
    def penalty(x, y):
        return mx.autograd.grad(nd.make_loss(x * x), [x], create_graph=True)[0]

    np.testing.assert_array_equal(gradient(penalty).asnumpy(), np.full(X.shape, 2))

"""Each check passes what is right and fails what is wrong."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import test_utils as utils

A, B = np.array([[0, 0.5], [-1, 2]]), np.array([[3, 1], [0.25, -2]])


@pytest.fixture
def product():
    return mx.sym.elemwise_mul(mx.sym.var("x"), mx.sym.var("y"), name="product")


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("grad_nodes", [None, ["y"], {"x": "add", "y": "null"}])
def test_numeric_gradient(product, grad_nodes, dtype, ctx):
    utils.check_numeric_gradient(mx.sym.Group([product, product.sum()]), [A, B], grad_nodes=grad_nodes, dtype=dtype)
    with pytest.raises(AssertionError, match=r"NUMERICAL_.=.*BACKWARD_"):
        utils.check_numeric_gradient(product + mx.sym.BlockGrad(product), [A, B], grad_nodes=grad_nodes, dtype=dtype)


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
def test_numeric_gradient_of_sparse_inputs(product, stype):
    x = mx.nd.array(A).tostype(stype)
    utils.check_numeric_gradient(product, {"x": x, "y": B}, grad_stype_dict={"x": stype})
    assert utils.same(x, A)


def test_numeric_gradient_restores_auxiliary_states():
    class Counting(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            aux[0] += 1
            self.assign(out_data[0], req[0], in_data[0] * aux[0])

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            self.assign(in_grad[0], req[0], out_grad[0] * aux[0])

    @mx.operator.register("counting_scale")
    class CountingProp(mx.operator.CustomOpProp):
        def list_auxiliary_states(self):
            return ["count"]

        def infer_shape(self, in_shape):
            return in_shape, in_shape, in_shape

        def create_operator(self, ctx, shapes, dtypes):
            return Counting()

    utils.check_numeric_gradient(mx.sym.Custom(op_type="counting_scale"), [A], [np.ones((2, 2))], rtol=1e-3)


def test_forward_and_backward(product, original):
    original(utils.check_symbolic_forward(product, [A, B], {"product_output": A * B}, dtype="asnumpy"))
    original(utils.check_symbolic_backward(product, {"x": A, "y": B}, [B], [B * B, A * B]))
    original(utils.check_symbolic_backward(product, [A, B], [B], {"y": A * B}, grad_req="add", atol=1e-5))
    original(utils.simple_forward(product, x=A, y=B))
    executor = product.bind(mx.cpu(), [mx.nd.zeros((2, 2), dtype="float64") for _ in "xy"])
    original(utils.numeric_grad(executor, {"x": A.copy(), "y": B.copy()}, {}, dtype=np.float64))
    with pytest.raises(AssertionError, match="FORWARD_product_output"):
        utils.check_symbolic_forward(product, [A, B], [A + B])
    with pytest.raises(AssertionError, match="BACKWARD_y"):
        utils.check_symbolic_backward(product, [A, B], [B], [B * B, B])
    with pytest.raises(ValueError, match="location"):
        utils.check_symbolic_forward(product, {"x": A}, [A])


def test_consistency(product, original):
    settings = [{"ctx": mx.cpu(), "x": (2, 3), "type_dict": {"x": dtype}} for dtype in ("float16", "float64")]
    original(utils.check_consistency(product, settings))
    with pytest.raises(AssertionError):
        utils.check_consistency([product, product * 2], settings)
    assert utils.check_speed(product, N=1, x=(2, 3)) > 0


@pytest.mark.parametrize("shape", [(3, 2), [(3, 2), (4, 1)]])
def test_optimizers(shape):
    def sgd(rate, lazy=False):
        return mx.optimizer.SGD(learning_rate=rate, momentum=0.9, wd=0.1, lazy_update=lazy)

    utils.compare_optimizer(sgd(0.1), sgd(0.1), shape, np.float32, "row_sparse", "row_sparse")
    with pytest.raises(AssertionError):
        utils.compare_optimizer(sgd(0.1), sgd(0.2), shapes=shape, dtype=np.float32)
    utils.compare_optimizer_noise_seeded(mx.optimizer.SGLD(), mx.optimizer.SGLD(), (3, 2), np.float32, 1)


def test_hybridize_consistency():
    class Inconsistent(mx.gluon.HybridBlock):
        def hybrid_forward(self, F, x):
            return x * (1 if F is mx.nd else 2)

    data = [mx.nd.array(A)]
    utils.check_gluon_hybridize_consistency(lambda: mx.gluon.nn.Dense(3), data)
    utils.check_gluon_hybridize_consistency(mx.gluon.nn.Flatten, data, lambda x: x)
    with pytest.raises(AssertionError):
        utils.check_gluon_hybridize_consistency(Inconsistent, data)

"""An operator written in Python that keeps a CSR array sparse, with its gradient checked in one call."""

import numpy as np

import mxnet as mx
from mxnet.test_utils import check_numeric_gradient


class Cube(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        x = in_data[0]
        # Zero stays zero, so only the stored values change.
        y = mx.nd.sparse.csr_matrix((x.data**3, x.indices, x.indptr), shape=x.shape)
        self.assign(out_data[0], req[0], y)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], 3 * in_data[0].square() * out_grad[0])


@mx.operator.register("cube")
class CubeProp(mx.operator.CustomOpProp):
    def infer_storage_type(self, in_stype):
        return ["csr"], ["csr"], []

    def infer_storage_type_backward(self, ograd_stype, in_stype, out_stype, igrad_stype, aux_stype):
        return ["default"], ["csr"], ["csr"], ["csr"], []

    def create_operator(self, ctx, shapes, dtypes):
        return Cube()


x = mx.nd.array([[0, 2, 0], [-1, 0, 0.5]]).tostype("csr")
x.attach_grad()
with mx.autograd.record():
    y = mx.nd.Custom(x, op_type="cube")
y.backward()
print("result:", y.stype, y.data.asnumpy().tolist())
print("gradient:", x.grad.stype, x.grad.data.asnumpy().tolist())

symbol = mx.sym.Custom(mx.sym.var("data", stype="csr"), op_type="cube")
check_numeric_gradient(symbol, [x.astype(np.float64)], atol=1e-6, grad_stype_dict={"data": "csr"})
print("the gradient agrees with finite differences")

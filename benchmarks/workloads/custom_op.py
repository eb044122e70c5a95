"""100 CustomOp forward and backward passes, 4 x 10."""

ORIGINAL = "mxnet"


def prepare():
    import mxnet as mx

    class Square(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0] * in_data[0])

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            self.assign(in_grad[0], req[0], 2 * in_data[0] * out_grad[0])

    @mx.operator.register("square")
    class SquareProp(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Square()

    x = mx.nd.ones((4, 10))
    x.attach_grad()

    def work():
        for _ in range(100):
            with mx.autograd.record():
                y = mx.nd.Custom(x, op_type="square")
            y.backward()
        mx.nd.waitall()

    return work


def prepare_pytorch():
    import torch

    class Square(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x

        @staticmethod
        def backward(ctx, dy):
            return 2 * ctx.saved_tensors[0] * dy

    x = torch.ones(4, 10, requires_grad=True)

    def work():
        for _ in range(100):
            x.grad = None
            y = Square.apply(x)
            y.backward(torch.ones_like(y))

    return work

from op_cases import Case, normal


def registered():
    import mxnet as mx

    class Product(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0] * in_data[1])

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            for position in (0, 1):
                self.assign(in_grad[position], req[position], out_grad[0] * in_data[1 - position])

    @mx.operator.register("sample_product")
    class ProductProp(mx.operator.CustomOpProp):
        def list_arguments(self):
            return ["left", "right"]

        def create_operator(self, ctx, shapes, dtypes):
            return Product()

    return {"op_type": "sample_product"}


CASES = [Case("Custom", [normal(2, 3), normal(2, 3)], registered, reference=lambda a, b: a * b)]

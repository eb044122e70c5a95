"""LeNet step through Module, batch 64."""

ORIGINAL = "mxnet"


def prepare():
    import mxnet as mx

    net = mx.sym.var("data")
    for filters in (20, 50):
        net = mx.sym.Activation(mx.sym.Convolution(net, kernel=(5, 5), num_filter=filters), act_type="tanh")
        net = mx.sym.Pooling(net, kernel=(2, 2), stride=(2, 2), pool_type="max")
    net = mx.sym.Activation(mx.sym.FullyConnected(net, num_hidden=500), act_type="tanh")
    module = mx.mod.Module(mx.sym.SoftmaxOutput(mx.sym.FullyConnected(net, num_hidden=10), name="softmax"))
    module.bind([("data", (64, 1, 28, 28))], [("softmax_label", (64,))])
    module.init_params(mx.init.Xavier())
    module.init_optimizer(optimizer_params={"learning_rate": 1e-4})
    batch = mx.io.DataBatch([mx.nd.random.uniform(shape=(64, 1, 28, 28))], [mx.nd.arange(64) % 10])

    def step():
        module.forward_backward(batch)
        module.update()
        mx.nd.waitall()

    return step

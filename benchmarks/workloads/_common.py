"""What several workloads share. The original runs at its best; mixtape gets plain hybridize()."""

ORIGINAL_FLAGS = {"static_alloc": True, "static_shape": True}


def gluon_step(net, inputs, loss_of, optimizer, settings, flags):
    import mxnet as mx

    net.initialize(mx.init.Xavier())
    net.hybridize(**flags)
    trainer = mx.gluon.Trainer(net.collect_params(), optimizer, settings)

    def step():
        with mx.autograd.record():
            loss = loss_of(net(*inputs))
        loss.backward()
        trainer.step(loss.shape[0])
        mx.nd.waitall()

    return step


def cross_entropy(count, classes, flags):
    import mxnet as mx

    labels, loss = mx.nd.arange(count) % classes, mx.gluon.loss.SoftmaxCrossEntropyLoss()
    loss.hybridize(**flags)
    return lambda scores: loss(scores, labels)


def torch_step(loss_of, optimizer):
    def step():
        optimizer.zero_grad()
        loss_of().backward()
        optimizer.step()

    return step


def zoo_model(name):
    import mxnet as mx

    net, image = mx.gluon.model_zoo.vision.get_model(name), mx.nd.random.uniform(shape=(1, 3, 224, 224))
    net.initialize(mx.init.Xavier())
    net(image)
    return net, image


def zoo_inference(name, original):
    net, image = zoo_model(name)
    if original:
        net.optimize_for(image, backend="MKLDNN", **ORIGINAL_FLAGS)
    else:
        net.hybridize()
    return lambda: net(image).wait_to_read()


def onnxruntime_inference(name):
    import tempfile

    import onnxruntime

    import mxnet as mx

    net, image = zoo_model(name)
    net.hybridize()
    net(image)
    with tempfile.TemporaryDirectory() as folder:
        path = mx.onnx.export_model(*net.export(f"{folder}/net"), [image.shape], ["float32"], f"{folder}/net.onnx")
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    feed = {"data": image.asnumpy()}
    return lambda: session.run(None, feed)


def torch_inference(net):
    import torch

    image = torch.rand(1, 3, 224, 224)
    net.eval()
    return torch.no_grad()(lambda: net(image))


def conv_bn(inputs, outputs, kernel, stride=1, groups=1, relu=True):
    from torch import nn

    conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    return [conv, nn.BatchNorm2d(outputs), *[nn.ReLU(inplace=True)] * relu]


def torch_resnet(depths, bottleneck):
    """ResNet v1 as Gluon's zoo has it, with a bottleneck's stride in its first convolution."""
    from torch import nn

    class Residual(nn.Module):
        def __init__(self, inputs, outputs, stride):
            super().__init__()
            narrow = outputs // 4
            if bottleneck:
                body = conv_bn(inputs, narrow, 1, stride) + conv_bn(narrow, narrow, 3)
                body += conv_bn(narrow, outputs, 1, relu=False)
            else:
                body = conv_bn(inputs, outputs, 3, stride) + conv_bn(outputs, outputs, 3, relu=False)
            self.body = nn.Sequential(*body)
            self.skip = nn.Sequential(*(conv_bn(inputs, outputs, 1, stride, relu=False) if inputs != outputs else []))

        def forward(self, x):
            return self.body(x).add_(self.skip(x)).relu_()

    layers, inputs = [*conv_bn(3, 64, 7, 2), nn.MaxPool2d(3, 2, 1)], 64
    for stage, depth in enumerate(depths):
        for index in range(depth):
            outputs = (256 if bottleneck else 64) << stage
            layers.append(Residual(inputs, outputs, 2 if stage and not index else 1))
            inputs = outputs
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(inputs, 1000))


def forecasting(name, flags, **settings):
    """Return a training step of one of GluonTS's estimators on 32 daily series, and a forecast for them all."""
    import inspect

    import numpy as np
    import pandas as pd
    from gluonts import mx as models

    estimator = getattr(models, name)(freq="D", prediction_length=14, **settings)
    targets = np.random.RandomState(0).uniform(5, 6, (32, 200)).astype("float32")
    series = [
        {"start": pd.Period("2020-01-01", "D"), "target": row, "feat_static_cat": np.int32([0])} for row in targets
    ]
    prepared, net = estimator.create_transformation(), estimator.create_training_network()
    batch = next(iter(estimator.create_training_data_loader(prepared.apply(series))))
    inputs = [batch[each] for each in list(inspect.signature(net.hybrid_forward).parameters)[1:]]
    step = gluon_step(net, inputs, lambda y: y[0] if isinstance(y, (list, tuple)) else y, "adam", {}, flags)
    step()
    predictor = estimator.create_predictor(prepared, net)
    return step, lambda: list(predictor.predict(series))

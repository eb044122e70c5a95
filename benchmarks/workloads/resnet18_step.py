"""ResNet-18 step, batch 16, 112 x 112, momentum SGD."""

from _common import ORIGINAL_FLAGS, cross_entropy, gluon_step, torch_resnet, torch_step

ORIGINAL = "mxnet"


def prepare(**flags):
    import mxnet as mx

    net, images = mx.gluon.model_zoo.vision.resnet18_v1(), mx.nd.random.uniform(shape=(16, 3, 112, 112))
    settings = {"learning_rate": 0.001, "momentum": 0.9}
    return gluon_step(net, [images], cross_entropy(16, 1000, flags), "sgd", settings, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)


def prepare_pytorch():
    import torch

    net, images, labels = torch_resnet([2, 2, 2, 2], bottleneck=False), torch.rand(16, 3, 112, 112), torch.arange(16)
    optimizer = torch.optim.SGD(net.parameters(), lr=0.001, momentum=0.9)
    return torch_step(lambda: torch.nn.functional.cross_entropy(net(images), labels), optimizer)

"""MobileNet-v2 step, batch 8, 96 x 96, momentum SGD."""

from _common import ORIGINAL_FLAGS, cross_entropy, gluon_step

ORIGINAL = "mxnet"


def prepare(**flags):
    import mxnet as mx

    net, images = mx.gluon.model_zoo.vision.mobilenet_v2_1_0(), mx.nd.random.uniform(shape=(8, 3, 96, 96))
    settings = {"learning_rate": 0.001, "momentum": 0.9}
    return gluon_step(net, [images], cross_entropy(8, 1000, flags), "sgd", settings, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)

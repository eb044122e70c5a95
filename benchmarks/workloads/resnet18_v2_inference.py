"""Pre-activation ResNet-18 inference, batch 1, 224 x 224."""

from _common import zoo_inference

ORIGINAL = "mxnet"


def prepare():
    return zoo_inference("resnet18_v2", original=False)


def prepare_original():
    return zoo_inference("resnet18_v2", original=True)

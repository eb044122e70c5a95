"""MobileNet-v2 inference, batch 1, 224 x 224."""

from _common import onnxruntime_inference, zoo_inference

ORIGINAL = "mxnet"


def prepare():
    return zoo_inference("mobilenetv2_1.0", original=False)


def prepare_original():
    return zoo_inference("mobilenetv2_1.0", original=True)


def prepare_onnxruntime():
    return onnxruntime_inference("mobilenetv2_1.0")

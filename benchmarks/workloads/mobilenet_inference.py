"""MobileNet 1.0 inference, batch 1, 224 x 224."""

from _common import conv_bn, onnxruntime_inference, torch_inference, zoo_inference

ORIGINAL = "mxnet"


def prepare():
    return zoo_inference("mobilenet1.0", original=False)


def prepare_original():
    return zoo_inference("mobilenet1.0", original=True)


def prepare_pytorch():
    from torch import nn

    layers, inputs = conv_bn(3, 32, 3, 2), 32
    for outputs in [64, 128, 128, 256, 256, *[512] * 6, 1024, 1024]:
        stride = 2 if outputs != inputs and inputs > 32 else 1
        layers += conv_bn(inputs, inputs, 3, stride, groups=inputs) + conv_bn(inputs, outputs, 1)
        inputs = outputs
    return torch_inference(nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(1024, 1000)))


def prepare_onnxruntime():
    return onnxruntime_inference("mobilenet1.0")

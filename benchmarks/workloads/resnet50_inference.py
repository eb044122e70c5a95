"""ResNet-50 inference, batch 1, 224 x 224."""

from _common import onnxruntime_inference, torch_inference, torch_resnet, zoo_inference

ORIGINAL = "mxnet"


def prepare():
    return zoo_inference("resnet50_v1", original=False)


def prepare_original():
    return zoo_inference("resnet50_v1", original=True)


def prepare_pytorch():
    return torch_inference(torch_resnet([3, 4, 6, 3], bottleneck=True))


def prepare_onnxruntime():
    return onnxruntime_inference("resnet50_v1")

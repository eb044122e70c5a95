"""Quantized operators give the original's bytes, to within one level."""

import re
import zlib

import numpy as np
import pytest

from caffe2.python import core, workspace

IMAGE, SAME, NEW = (2, 5, 4, 4), {"Y_scale": 0.03, "Y_zero_point": 100}, {"Y_scale": 0.05, "Y_zero_point": 70}
UNIT, NHWC = {"Y_scale": 1 / 256, "Y_zero_point": 0}, {"order": "NHWC"}
WIDE = {"Y_scale": 0.3, "Y_zero_point": 120}
# An input is a shape to draw bytes in, the length of a bias, or floats.
CASES = {
    "Conv ConvRelu": ([IMAGE, (6, 3, 3, 2), 6], {"kernel": 3, "pad": 1, "stride": 2, "group": 2, **WIDE, **NHWC}),
    "ConvTranspose": ([IMAGE, (4, 2, 2, 3), 3], {"kernel": 2, "stride": 2, **WIDE, **NHWC}),
    "FC": ([(2, 2, 3), (4, 6), 4], WIDE),
    "Add AddRelu Sum SumRelu": ([IMAGE, IMAGE], NEW),
    "AveragePool AveragePoolRelu": ([IMAGE], {"kernel": 3, "pad": 1, "stride": 2, **NEW, **NHWC}),
    "MaxPool MaxPoolRelu": ([IMAGE], {"kernel": 3, "pad": 1, "stride": 2, **SAME, **NHWC}),
    "Relu Flatten": ([IMAGE], SAME),
    "LeakyRelu": ([IMAGE], {"alpha": 0.2, **NEW}),
    "Sigmoid Softmax": ([(2, 5)], UNIT),
    "Concat": ([IMAGE, IMAGE], SAME),
    "ChannelShuffle": ([IMAGE], {"group": 2, "kernel": 1, **SAME, **NHWC}),
    "Reshape": ([IMAGE], {"shape": [0, -1], **SAME}),
    "Transpose": ([IMAGE], {"axes": [0, 3, 1, 2], **SAME}),
    "Slice": ([IMAGE], {"dim": 1, "start_idx": 1, "end_idx": 3, **SAME}),
    "ResizeNearest": ([IMAGE], {"height_scale": 2.0, "width_scale": 1.5, **SAME}),
    "ResizeNearest-to": ([IMAGE], {"output_size": [10, 8], **SAME}),
    "RoIAlign": ([IMAGE, np.float32([[1, 0.5, 1, 3, 4]])], {"pooled_h": 2, "sampling_ratio": 2, **NEW, **NHWC}),
    "Quantize": ([np.float32([-9, -0.31, 0, 0.026, 20])], NEW),
}
CASES = {name: case for names, case in CASES.items() for name in names.split()}


def run(kind, inputs, outputs, **args):
    workspace.RunOperatorOnce(core.CreateOperator(kind, inputs, outputs, **args))


@pytest.mark.parametrize("name", CASES)
def test_operator(name, original):
    (inputs, args), rng = CASES[name], np.random.RandomState(zlib.crc32(name.encode()))
    names = [f"x{index}" for index in range(len(inputs))]
    for blob, x in zip(names, inputs):
        if isinstance(x, tuple):
            run("Int8GivenTensorFill", [], blob, shape=x, values=rng.bytes(int(np.prod(x))), **SAME)
        elif isinstance(x, int):
            values = rng.randint(-9000, 9000, x).tolist()
            run("Int8GivenIntTensorFill", [], blob, shape=[x], values=values, Y_scale=0.03**2, Y_zero_point=0)
        else:
            workspace.FeedBlob(blob, x)
    run(f"Int8{name.split('-')[0]}", names, ["y", "shape"][: 1 + (name == "Reshape")], **args)
    found = workspace.FetchInt8Blob("y")
    original([found.data.dtype.name, found.scale, found.zero_point])
    original(found.data.astype("f"), atol=1 if re.match("Conv|Average|RoI|Softmax", name) else 0)
    run("Int8Dequantize", "y", "real")
    np.testing.assert_allclose(workspace.FetchBlob("real"), workspace.FetchInt8BlobRealVal("y"), rtol=1e-6)


@pytest.mark.parametrize(("kind", "values"), [("Tensor", b"\x00\xff"), ("IntTensor", [-(2**30) - 1, 7])])
def test_files(kind, values, original):
    run(f"Int8Given{kind}Fill", [], "q", shape=[1, 2], values=values, Y_scale=0.5, Y_zero_point=3)
    original(workspace.SerializeBlob("q"))
    workspace.DeserializeBlob("copy", workspace.SerializeBlob("q"))
    data, *meaning = workspace.FetchInt8Blob("copy")
    assert (data.tolist(), meaning) == ([list(values)], [0.5, 3])

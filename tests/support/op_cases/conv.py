import numpy as np

from op_cases import Case, normal


def convolution(op, data, weight, bias=0, **attrs):
    return Case(op, [normal(*data), normal(*weight), *[normal(bias)] * bool(bias)], {**attrs, "no_bias": not bias})


def pointwise_last(x, w):
    return x @ w[:, 0, 0].T


CASES = [
    convolution("Convolution", (2, 2, 5), (3, 2, 2), 3, kernel=2, num_filter=3, stride=2, pad=1),
    convolution(
        "Convolution",
        (1, 4, 5, 4),
        (2, 2, 3, 2),
        2,
        kernel=(3, 2),
        num_filter=2,
        num_group=2,
        pad=(1, 0),
        stride=(2, 1),
        dilate=(1, 2),
        workspace=256,
        cudnn_tune="off",
        cudnn_off=True,
        layout="NCHW",
    ),
    convolution("Convolution", (1, 1, 3, 3, 3), (2, 1, 2, 1, 2), kernel=(2, 1, 2), num_filter=2),
    convolution("Convolution_v1", (1, 2, 3, 3), (2, 2, 2, 2), 2, kernel=(2, 2), num_filter=2),
    Case(
        "Convolution",
        [normal(1, 2, 3, 4), normal(2, 1, 1, 4)],
        {"kernel": (1, 1), "num_filter": 2, "no_bias": True, "layout": "NHWC"},
        reference=pointwise_last,
    ),
    convolution("Deconvolution", (2, 2, 3), (2, 3, 3), 3, kernel=3, num_filter=3, stride=2, pad=1, adj=1),
    convolution(
        "Deconvolution", (1, 4, 2, 3), (4, 1, 2, 3), kernel=(2, 3), num_filter=2, num_group=2, stride=(2, 1), pad=(0, 1)
    ),
    convolution("Deconvolution", (1, 2, 2, 3), (2, 1, 2, 2), kernel=(2, 2), num_filter=1, dilate=(2, 2)),
    convolution(
        "Deconvolution",
        (1, 2, 3, 3),
        (2, 1, 3, 3),
        1,
        kernel=(3, 3),
        num_filter=1,
        stride=(2, 2),
        pad=(9, 9),
        target_shape=(4, 5),
    ),
    Case(
        "Deconvolution",
        [normal(1, 2, 3, 4), normal(4, 1, 1, 2)],
        {"kernel": (1, 1), "num_filter": 2, "layout": "NHWC"},
        reference=lambda x, w: x @ w[:, 0, 0],
    ),
    Case(
        "Deconvolution",
        [normal(1, 1, 2, 2, 2), normal(1, 1, 1, 1, 1)],
        {"kernel": (1, 1, 1), "num_filter": 1},
        reference=lambda x, w: x * w,
    ),
    Case("im2col", [normal(1, 2, 4, 3)], {"kernel": (2, 2), "stride": (2, 1), "dilate": (1, 2), "pad": (1, 0)}),
    Case("im2col", [normal(2, 1, 4)], {"kernel": 2}, reference=lambda x: np.concatenate([x[..., :3], x[..., 1:]], 1)),
    Case("im2col", [normal(1, 1, 2, 3, 2)], {"kernel": (1, 1, 1)}, reference=lambda x: x.reshape(1, 1, 12)),
    Case(
        "col2im",
        [normal(1, 8, 3)],
        {"output_size": (4, 3), "kernel": (2, 2), "stride": (2, 1), "dilate": (1, 2), "pad": (1, 0)},
    ),
    Case("col2im", [normal(2, 2, 3)], {"output_size": 3, "kernel": 1}, reference=lambda x: x),
]

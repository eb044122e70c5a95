"""MXNet cannot call these operators outside a graph, so all have a reference. Each range gives a step of 1."""

import numpy as np

from op_cases import Case, floats, integers, normal

RANGE = [floats([-127]), floats([127])]
TO_FLOATS = {"quantized": True, "enable_float_output": True}
WEIGHT = floats([[2, -2, 0, 2], [1, 0, -1, 1]])  # which any number of bits holds


def signed(*shape):
    return integers(-9, 10, *shape, dtype="int8")


def case(name, inputs, attrs, reference):
    return Case(f"_sg_{name}", inputs, attrs, reference, differentiable=())


def holding(build, **attrs):
    def make():
        import mxnet as mx

        return {"subgraphs": [build(mx.sym, mx.sym.var("data"))._graph], "quantized": True, **attrs}

    return make


def interleaved(projections):
    return projections.astype(float).reshape(3, 1, 2, 3, 4).transpose(3, 1, 2, 0, 4)[:, 0]


def in_thirds(projections):
    return projections.astype(float).reshape(1, 3, 3, 2, 4).transpose(2, 0, 3, 1, 4)


CASES = [
    case(
        "mkldnn_conv",
        [signed(1, 4, 2, 2), WEIGHT[..., None, None], signed(1, 2, 2, 2), *RANGE, *RANGE],
        holding(
            lambda F, x: F.relu(F.Convolution(x, kernel=(1, 1), num_filter=2, no_bias=True) + F.var("other")),
            min_calib_range=0,
            max_calib_range=255,
        ),
        lambda x, w, other, *_: ((np.einsum("nchw,fc->nfhw", x, WEIGHT) + other).clip(0), [0], [255]),
    ),
    case(
        "mkldnn_fully_connected",
        [signed(2, 4), WEIGHT, normal(2), *RANGE],
        holding(lambda F, x: F.FullyConnected(x, num_hidden=2).abs(), channel_wise_quantize=True, **TO_FLOATS),
        lambda x, w, b, *_: abs(x @ w.T + b),
    ),
    case(
        "mkldnn_selfatt_qk",
        [signed(3, 1, 24), *RANGE],
        {"heads": 2, **TO_FLOATS},
        lambda x, *_: interleaved(x)[0] @ interleaved(x)[1].swapaxes(1, 2) / 2,
    ),
    case(
        "mkldnn_selfatt_valatt",
        [signed(3, 1, 24), signed(2, 3, 3), *RANGE, *RANGE],
        {"heads": 2, **TO_FLOATS},
        lambda x, weights, *_: (weights @ interleaved(x)[2]).swapaxes(0, 1).reshape(3, 1, 8),
    ),
    case(
        "onednn_selfatt_qk",
        [normal(1, 3, 24)],
        {"heads": 2},
        lambda x: in_thirds(x)[0] @ in_thirds(x)[1].swapaxes(2, 3),
    ),
    case(
        "onednn_selfatt_valatt",
        [signed(1, 2, 3, 3), signed(1, 3, 24), *RANGE, *RANGE],
        {"heads": 2, **TO_FLOATS},
        lambda weights, x, *_: (weights @ in_thirds(x)[2]).swapaxes(1, 2).reshape(1, 3, 8),
    ),
    case(
        "onednn_batch_dot",
        [signed(2, 3, 1), signed(2, 4, 1), *RANGE, *RANGE],
        {"transpose_b": True, "quantized": True, "min_calib_range": -127, "max_calib_range": 100},
        lambda a, b, *_: (a * b.swapaxes(1, 2), *RANGE),
    ),
]

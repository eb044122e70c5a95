"""MXNet's oneDNN kernels put the end of a range at 127.5 or 255.5, and not where its documentation does.

The cases in which that shows have a reference, as have those that MXNet cannot run on a CPU.
"""

import numpy as np

from op_cases import Case, floats, integers, normal, uniform

TOP = 2**31 - 1
GATE = 1 / (1 + np.exp(-1))


def case(name, inputs, reference=None, **attrs):
    name, api = (name, "2.0") if name.startswith("_npx_") else (f"_contrib_{name}", "1.9")
    return Case(name, inputs, attrs, reference, api=api, record_gradient=False, differentiable=())


def sums(levels):
    """``int32`` results of two factors whose ranges reach 3 and 1."""
    return np.rint(levels), *span(-3 / 127**2 * TOP, 3 / 127**2 * TOP)


def signed(*shape):
    return integers(-127, 128, *shape, dtype="int8")


def span(low, high):
    return [floats([low]), floats([high])]


unsigned = integers(0, 256, 2, 4, dtype="uint8")
RANGES = [*span(-2, 3), *span(-1, 0.5)]
CALIBRATED = {"min_calib_range": -1.5, "max_calib_range": 2}

CASES = [
    case("quantize", [uniform(0, 3, 7), *span(0, 3)]),
    case("quantize", [normal(7), *span(-3, 1)], out_type="int8"),
    case("quantize_v2", [normal(2, 4)]),
    case(
        "quantize_v2",
        [uniform(0, 3, 7)],
        lambda x: (np.rint(x.clip(0, 2) * 127.5), *span(0, 2)),
        out_type="auto",
        min_calib_range=0,
        max_calib_range=2,
    ),
    case("requantize", [integers(-(10**9), 10**9, 2, 4), *span(-3, 3)]),
    case("requantize", [integers(-(10**8), 10**8, 2, 4), *span(-30, 30)], **CALIBRATED),
    case("dequantize", [signed(5), *span(-3, 1)], lambda x, *_: x * (3 / 127)),
    case("dequantize", [unsigned, *span(-1, 2)], lambda x, *_: x * (3 / 255) - 1),
    case("quantized_act", [signed(1, 2, 2, 2), *span(-3, 1)], act_type="relu"),
    case("quantized_flatten", [signed(2, 2, 3), *span(-3, 1)]),
    case("_npx_quantized_reshape", [signed(2, 2, 3), *span(-3, 1)], newshape=(-5, -2)),
    case("_npx_quantized_transpose", [signed(2, 2, 3), *span(-3, 1)], axes=(2, 0, 1)),
    case("quantized_pooling", [signed(1, 2, 4, 4), *span(-3, 1)], kernel=(2, 2), stride=(2, 2)),
    case("quantized_pooling", [signed(1, 2, 4, 4), *span(-3, 1)], kernel=(3, 3), pool_type="avg"),
    case("quantize_v2", [signed(4)], lambda x: (x, *span(-127, 127))),
    case(
        "quantized_reshape", [signed(2, 2, 3), *span(-3, 1)], lambda x, *ends: (x.reshape(2, 6), *ends), shape=(0, -1)
    ),
    case(
        "quantized_concat",
        [signed(2, 3), unsigned, *span(-3, 1), *span(0, 2)],
        lambda a, b, *_: (np.hstack([a, np.rint(b * (2 / 255 * 127 / 3))]), *span(-3, 3)),
        num_args=2,
    ),
    case(
        "quantized_batch_norm",
        [signed(2, 2, 3), *map(floats, ([1, 2], [0, 1], [1, 0], [4, 1])), *span(-3, 1)],
        lambda x, *_: (np.rint((x * 3.0 / 127 * [[0.5], [2]] + [[-0.5], [1]]) * 127 / 7.3), *span(-7.3, 7.3)),
        eps=0,
        fix_gamma=False,
        min_calib_range=-2,
        max_calib_range=7.3,
    ),
    case(
        "quantize_asym",
        [uniform(-1, 2, 7)],
        lambda x: (np.rint(x * 85 + 85), [85], [85]),
        min_calib_range=-1,
        max_calib_range=2,
    ),
    case(
        "quantized_rnn",
        [np.uint8([[[3]]]), floats([1] * 4 + [0] * 12), floats([[[0]]]), floats([[[0]]]), floats([2]), floats([1])],
        lambda *_: [[[[GATE * np.tanh(GATE * np.tanh(1))]]]],
        mode="lstm",
        state_size=1,
        num_layers=1,
    ),
    case("quantized_embedding", [floats([2, 0]), signed(3, 2), *span(-3, 1)], input_dim=3, output_dim=2),
    case(
        "quantized_elemwise_add",
        [signed(2, 4), signed(2, 4), *RANGES],
        lambda a, b, *_: (np.rint((3.0 * a + b) / 2.1).clip(-127, 127), *span(-2.1, 2.1)),
        min_calib_range=-1,
        max_calib_range=2.1,
    ),
    case(
        "quantized_elemwise_add",
        [signed(2, 4), signed(2, 4), *RANGES],
        lambda a, b, *_: ((3.0 * a + b) / 127 / 4 * TOP, *span(-4, 4)),
    ),
    case("quantized_elemwise_mul", [signed(2, 4), signed(2, 4), *RANGES], lambda a, b, *_: sums(a.astype(int) * b)),
    case(
        "quantized_elemwise_mul",
        [signed(2, 4), signed(2, 4), *RANGES],
        lambda a, b, *_: 3.0 * a * b / 127**2,
        enable_float_output=True,
    ),
    case("quantized_fully_connected", [unsigned, signed(3, 4), *span(0, 2), *span(-1, 1)], num_hidden=3, no_bias=True),
    case(
        "quantized_fully_connected",
        [signed(2, 4), signed(3, 4), signed(3), *RANGES, *span(-2, 2)],
        lambda x, w, b, *_: sums(x.astype(int) @ w.T + b * (2 * 127 / 3)),
        num_hidden=3,
    ),
    case(
        "quantized_conv",
        [signed(2, 4, 2, 2), signed(3, 4, 2, 2), *RANGES],
        lambda x, w, *_: sums(np.einsum("nchw,fchw->nf", x.astype(int), w)[:, :, None, None]),
        kernel=(2, 2),
        num_filter=3,
        no_bias=True,
    ),
]

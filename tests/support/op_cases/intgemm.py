"""The original's prepared weights have a layout that depends on the CPU, so whatever reads one has a reference."""

import numpy as np

from op_cases import Case, floats, integers, normal

FORWARD = {"record_gradient": False, "differentiable": (), "api": "2.0"}


def signed(*shape):
    return integers(-127, 128, *shape, dtype="int8")


def rounded(values, maxabs):
    return np.rint(values * (127 / maxabs)).clip(-127, 127)


def from_floats(data, weight, scaling, bias):
    return rounded(data, abs(data).max()) @ weight.T * scaling * abs(data).max() / 127 + bias


CASES = [
    Case("_npx_intgemm_maxabsolute", [normal(2, 16)], **FORWARD),
    Case("_npx_intgemm_prepare_data", [normal(2, 16), floats([1.5])], **FORWARD),
    Case("_npx_intgemm_prepare_weight", [normal(2, 4), floats([1.5])], reference=rounded, **FORWARD),
    Case("_npx_intgemm_prepare_weight", [signed(2, 4)], {"already_quantized": True}, lambda x: x, **FORWARD),
    Case("_npx_intgemm_take_weight", [signed(4, 2), integers(0, 4, 3)], reference=lambda x, i: x[i], **FORWARD),
    Case(
        "_npx_intgemm_fully_connected",
        [normal(2, 4), signed(3, 4), floats([0.01]), normal(3)],
        {"num_hidden": 3},
        from_floats,
        **FORWARD,
    ),
    Case(
        "_npx_intgemm_fully_connected",
        [signed(2, 4), signed(3, 4), integers(0, 9, 3)],
        {"num_hidden": 3, "out_type": "int32"},
        lambda data, weight, bias: data.astype(int) @ weight.T + bias,
        **FORWARD,
    ),
]

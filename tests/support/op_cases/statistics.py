import numpy as np

from op_cases import Case, floats, integers, normal, positive, uniform

FORWARD = {"record_gradient": False, "differentiable": ()}


def sketch(data, h, s):
    return (data * s) @ np.eye(2)[h[0]]


def fft(data):
    return np.fft.fft(data.astype("float64")).view("float64")


def ifft(data):
    return np.fft.ifft(data.astype("float64").view("complex128")).real * 3


CASES = [
    Case("_histogram", [floats([0, 0.5, 1, 1, 2.5, 3, 4, -1])], {"bin_cnt": 3, "range": (0, 3)}, **FORWARD),
    Case("_histogram", [normal(4, 5), floats([-1, 0, 0.5, 2])], **FORWARD),
    Case("_contrib_allclose", [floats([1, 2]), floats([1, 2.1])], **FORWARD),
    Case("_contrib_allclose", [floats([1, 2]), floats([1, 2.1])], {"rtol": 0.03, "atol": 0.05}, **FORWARD),
    # The original has these three for GPUs only.
    Case(
        "_contrib_count_sketch",
        [normal(2, 3), np.array([[1, 0, 1]], dtype="int32"), floats([[1, -1, -1]])],
        {"out_dim": 2},
        reference=sketch,
        differentiable=(0,),
    ),
    Case("_contrib_fft", [normal(2, 3)], reference=fft),
    Case("_contrib_ifft", [normal(2, 6)], reference=ifft),
    Case(
        "_contrib_hawkesll",
        [positive(2, 3), uniform(0.1, 0.9, 3), positive(3), positive(2, 3), positive(2, 4), integers(0, 3, 2, 4)]
        + [floats([4, 2]), floats([9, 10])],
        differentiable=(0, 1, 2, 3, 4, 7),
        record_gradient=False,  # the original's leaves out the second output and most inputs
    ),
]

import numpy as np

from op_cases import Case, floats, normal


def loss(*inputs, **attrs):
    return Case("CTCLoss", [normal(5, 2, 4), *map(floats, inputs)], attrs, differentiable=(0,), constant=(1, 2, 3))


CASES = [
    loss([[1, 1, 2], [3, 0, 0]]),
    loss([[0, 2, -1], [1, 0, 1]], blank_label="last"),
    loss([[1, 2, 2], [3, 1, 0]], [4, 3], use_data_lengths=True),
    loss([[1, 2, 2], [3, 1, 1]], [1, 3], use_label_lengths=True),
    loss([[1, 2, 2], [3, 1, 1]], [5, 2], [2, 1], use_data_lengths=True, use_label_lengths=True),
    Case(
        "WarpCTC",
        [normal(6, 4), np.int32([1, 2, 0, 3])],
        {"input_length": 3, "label_length": 2},
        lambda data, label: np.exp(data) / np.exp(data).sum(1, keepdims=True),
        differentiable=(),
    ),
]

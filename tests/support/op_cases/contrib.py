import numpy as np

from op_cases import Case, floats, normal

CASES = [
    Case("_contrib_boolean_mask", [normal(3, 2), floats([1, 0, 1])], differentiable=(0,), static_shape=False),
    Case(
        "_contrib_boolean_mask",
        [normal(2, 3), np.array([0, 1, 1], dtype="int32")],
        {"axis": 1},
        reference=lambda data, index: data[:, 1:],
        static_shape=False,
    ),
    Case("_contrib_index_copy", [normal(4, 2), np.array([3, 1], dtype="int32"), normal(2, 2)]),
    Case("_contrib_index_array", [normal(2, 3)]),
    Case("_contrib_index_array", [normal(2, 1, 3)], {"axes": (-1, 0)}),
    Case("_contrib_arange_like", [normal(2, 3)], {"start": 1, "step": 0.5, "repeat": 2}),
    Case("_contrib_arange_like", [normal(2, 3)], {"axis": -1}),
    Case(
        "_contrib_dynamic_reshape",
        [normal(2, 3, 2), np.array([0, -1], dtype="int32")],
        reference=lambda data, shape: data.reshape(2, 6),
        static_shape=False,
    ),
    Case("_contrib_quadratic", [normal(3)], {"a": 2, "b": -1, "c": 0.5}),
    Case("_contrib_div_sqrt_dim", [normal(2, 3)]),
    Case("_contrib_gradientmultiplier", [normal(3)], {"scalar": -0.5}, differentiable=()),
    Case("_contrib_round_ste", [floats([-1.5, 0.5, 0.4])], differentiable=()),
    Case("_contrib_sign_ste", [floats([-1.5, 0, 0.4])], differentiable=()),
    Case("_identity_with_attr_like_rhs", [normal(3), normal(3)]),
]

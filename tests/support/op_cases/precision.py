from op_cases import Case, floats, integers, normal

MIXED = [normal(2, dtype="float16"), normal(3)]
FORWARD = {"record_gradient": False, "differentiable": ()}

CASES = [
    Case("amp_cast", [normal(3)], {"dtype": "float16"}, differentiable=()),
    Case("amp_multicast", MIXED, {"num_outputs": 2}, tolerance=1e-3, reference=lambda *arrays: arrays),
    Case(
        "amp_multicast",
        MIXED,
        {"num_outputs": 2, "cast_narrow": True},
        tolerance=1e-3,
        reference=lambda *arrays: arrays,
    ),
    Case("amp_cast", [integers(0, 9, 3)], {"dtype": "float16"}),
    Case("all_finite", [normal(3)], **FORWARD),
    Case("all_finite", [floats([1, float("nan")])], **FORWARD),
    Case("multi_all_finite", [normal(3), floats([float("inf")])], {"num_arrays": 2}, **FORWARD),
]

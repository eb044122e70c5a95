from op_cases import Case, normal

BOTH = {"transpose_a": True, "transpose_b": True}

CASES = [
    Case("dot", [normal(2, 3), normal(3, 4)]),
    Case("dot", [normal(3, 2), normal(4, 3)], BOTH),
    Case("dot", [normal(3), normal(3)]),
    Case("dot", [normal(2, 3), normal(3)]),
    Case("dot", [normal(3), normal(3, 2)]),
    Case("dot", [normal(2, 1, 3), normal(3, 2, 2)]),
    Case("dot", [normal(3, 2, 1), normal(1, 2, 3)], BOTH),
    Case("dot", [normal(2, 3), normal(2, 3)], {"transpose_b": True, "forward_stype": "default"}),
    Case("batch_dot", [normal(2, 1, 3), normal(2, 3, 2)]),
    Case("batch_dot", [normal(2, 1, 3, 2), normal(2, 1, 1, 3)], BOTH),
    Case("khatri_rao", [normal(2, 2), normal(3, 2), normal(2, 2)], record_gradient=False),
]

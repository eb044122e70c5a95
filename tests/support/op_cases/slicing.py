from op_cases import Case, normal

CASES = [
    Case("slice", [normal(3, 4)], {"begin": (1,), "end": (3,)}),
    Case("slice", [normal(3, 4)], {"begin": (None, -3), "end": (2, None), "step": (None, 2)}),
    Case("slice", [normal(3, 4)], {"begin": (None, 3), "end": (None, 0), "step": (-1, -2)}),
    Case("slice", [normal(3, 4)], {"begin": (0, 1), "end": (9, -1)}),
    Case("slice_axis", [normal(3, 4)], {"axis": -1, "begin": 1, "end": None}),
    Case("slice_axis", [normal(3, 4)], {"axis": 0, "begin": -3, "end": -1}),
    Case("slice_like", [normal(3, 4), normal(2, 2)]),
    Case("slice_like", [normal(3, 4), normal(2, 2)], {"axes": (-1,)}),
    Case("slice_like", [normal(3, 4, 2), normal(5, 2)], {"axes": (1,)}),
    Case(
        "_slice_assign",
        [normal(3, 4), normal(2, 2)],
        {"begin": (1, 3), "end": (3, 0), "step": (1, -2)},
        record_gradient=False,
    ),
    Case("_slice_assign_scalar", [normal(3, 4)], {"scalar": 2.5, "begin": (1,), "end": (2,)}, record_gradient=False),
]

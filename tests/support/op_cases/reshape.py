from op_cases import Case, normal

CODES = [(4, 6), (0, -1), (-1, 0), (-2,), (2, -2, 1), (-3, 4), (0, -3), (-4, 1, 2, -2), (2, -4, -1, 3, -2), (-1,)]

CASES = [
    *[Case("Reshape", [normal(2, 3, 4)], {"shape": shape}) for shape in CODES],
    Case("Reshape", [normal(2, 3, 4)], {"shape": (-1, 0), "reverse": True}),
    Case("Reshape", [normal(2, 3, 4)], {"target_shape": (0, 6)}),
    Case("Reshape", [normal(2, 3, 4)], {"target_shape": (5, 0, 2), "keep_highest": True}),
]

from op_cases import Case, normal

PLAIN = {"kernel": (2, 2), "num_filter": 2}
GROUPED = {"kernel": (2, 1), "num_filter": 2, "num_group": 2, "num_deformable_group": 2, "no_bias": True}
GROUPED |= {"stride": (2, 1), "pad": (1, 0), "dilate": (2, 1)}
V1, V2 = "_contrib_DeformableConvolution", "_contrib_ModulatedDeformableConvolution"

# Finite differences check the gradients: the original's are not those of its values near the edges.
CASES = [
    Case(op, [normal(*shape) for shape in shapes], attrs, record_gradient=False)
    for op, attrs, shapes in [
        (V1, PLAIN, [(2, 2, 4, 3), (2, 8, 3, 2), (2, 2, 2, 2), (2,)]),
        (V1, GROUPED, [(1, 4, 4, 3), (1, 8, 2, 3), (2, 2, 2, 1)]),
        (V2, PLAIN, [(1, 2, 4, 3), (1, 8, 3, 2), (1, 4, 3, 2), (2, 2, 2, 2), (2,)]),
        (V2, GROUPED, [(1, 4, 4, 3), (1, 8, 2, 3), (1, 4, 2, 3), (2, 2, 2, 1)]),
    ]
]

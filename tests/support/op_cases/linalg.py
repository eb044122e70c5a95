import numpy as np

from op_cases import Case, normal


def definite(rng):
    root = rng.standard_normal((2, 3, 3))
    return (root @ root.swapaxes(1, 2) + np.eye(3)).astype("float32")


def lower(rng):
    return np.linalg.cholesky(definite(rng))


def upper(rng):
    return np.ascontiguousarray(lower(rng).swapaxes(1, 2))


# These read one triangle, and their gradient is for a symmetric change.
SYMMETRIC = {"differentiable": (), "tolerance": 1e-3}

CASES = [
    Case("_linalg_gemm", [normal(2, 3), normal(3, 2), normal(2, 2)]),
    Case(
        "_linalg_gemm",
        [normal(3, 2, 1), normal(3, 2, 2), normal(1, 2, 2)],
        {"transpose_a": True, "alpha": 2, "beta": -0.5, "axis": 0},
    ),
    Case("_linalg_gemm2", [normal(2, 1, 3), normal(2, 2, 3)], {"transpose_b": True, "alpha": 0.5}),
    Case("_linalg_gemm2", [normal(2, 2, 1, 3), normal(2, 3, 1, 2)], {"axis": 1}),
    Case("_linalg_syrk", [normal(2, 3)]),
    Case("_linalg_syrk", [normal(2, 3, 2)], {"transpose": True, "alpha": 2}),
    *[
        Case(f"_linalg_{name}", inputs, attrs)
        for name in ("trmm", "trsm")
        for inputs, attrs in [
            ([lower, normal(2, 3, 2)], {}),
            ([lower, normal(2, 2, 3)], {"transpose": True, "rightside": True, "alpha": 2}),
            ([upper, normal(2, 3, 1)], {"lower": False}),
        ]
    ],
    Case("_linalg_potrf", [definite], **SYMMETRIC),
    Case("_linalg_potrf", [definite], {"lower": False}, **SYMMETRIC),
    Case("_linalg_potri", [lower]),
    Case("_linalg_potri", [upper], {"lower": False}),
    Case("_linalg_syevd", [definite], **SYMMETRIC),
    Case("_linalg_gelqf", [normal(2, 2, 3)]),
    Case("_linalg_inverse", [upper]),
    Case("_linalg_det", [normal(3, 3)]),
    Case("_linalg_slogdet", [normal(2, 3, 3)], tolerance=1e-3),
    Case("_linalg_sumlogdiag", [definite]),
    Case("_linalg_sumlogdiag", [lambda rng: definite(rng)[0]]),
    Case("_linalg_extractdiag", [normal(2, 3, 3)], {"offset": -1}),
    Case("_linalg_makediag", [normal(2, 2)], {"offset": 1}),
    *[
        Case(f"_linalg_{name}trian", [data], attrs)
        for name, data in (("extract", normal(4, 4)), ("make", normal(2, 6)))
        for attrs in ({}, {"lower": False}, {"offset": 1}, {"offset": -1, "lower": False})
    ],
]

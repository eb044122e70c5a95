import numpy as np

from op_cases import Case, floats, integers, normal, positive

MATRIX, MASK = normal(3, 4), np.array([True, False, True, True])
POINTS = [floats([0, 1, 3]), normal(3), floats([-1, 0.5, 2, 4])]

CASES = [
    Case("_npx_nonzero", [integers(0, 2, 3, 4)], reference=np.argwhere, static_shape=False),
    Case(
        "_npi_unique",
        [integers(0, 4, 9)],
        {"return_index": True, "return_counts": True},
        lambda a: np.unique(a, return_index=True, return_counts=True),
        static_shape=False,
    ),
    Case("_npi_bincount", [integers(0, 4, 6), positive(6)], {"has_weights": True}, np.bincount, static_shape=False),
    Case("_npi_searchsorted", POINTS[::2], reference=np.searchsorted),
    Case("_npi_take_along_axis", [MATRIX, integers(-4, 4, 3, 2)], {}, lambda a, at: np.take_along_axis(a, at, -1)),
    Case("_npi_diag_indices_from", [normal(3, 3)], reference=lambda a: np.stack(np.diag_indices_from(a))),
    Case("_npi_interp", POINTS, {"left": 9}, lambda xp, fp, x: np.interp(x, xp, fp, left=9)),
    Case("_npi_interp", POINTS, {"period": 3.3}, lambda xp, fp, x: np.interp(x, xp, fp, period=3.3)),
    Case("_npx_constraint_check", [MASK[2:]], reference=np.all),
    Case("_npx_index_add", [MATRIX, np.array([[0, 0, 2], [1, 1, 3]], "int32"), normal(3)], api="2.0"),
    Case("_npx_index_update", [MATRIX, np.array([[0, 2]], "int32"), normal(4)], api="2.0"),
    Case("_npi_advanced_indexing", [MATRIX, np.array([2, 0])], reference=lambda a, at: a[at]),
    Case("_npi_advanced_indexing_multiple", [MATRIX, integers(0, 3, 2, 5)], reference=lambda a, at: a[tuple(at)]),
    Case(
        "_npi_boolean_mask_assign_scalar", [MATRIX, MASK], {"value": 7, "start_axis": 1}, lambda a, m: np.where(m, 7, a)
    ),
    Case("_npi_boolean_mask_assign_tensor", [normal(4), MASK, normal()], {}, lambda a, m, v: np.where(m, v, a)),
]

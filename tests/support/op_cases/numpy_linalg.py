"""Products and linear algebra."""

import numpy as np
from numpy import linalg

from op_cases import Case, floats, normal

WIDE, TALL, CUBE = normal(2, 3), normal(4, 2), normal(2, 3, 4)
SYMMETRIC = floats([[4, 1, 0.5], [1, 3, -1], [0.5, -1, 2]])
SQUARE = floats([[3, 1, 0.2], [0.5, -2, 1], [0.3, 0.25, 1]])


def close(first, second):
    np.testing.assert_allclose(first, second, atol=1e-4)


CASES = [
    Case("_np_dot", [WIDE, CUBE], reference=np.dot),
    Case("_npi_matmul", [normal(3), CUBE], reference=np.matmul),
    Case("_npi_kron", [WIDE, TALL], reference=np.kron),
    Case("_npi_cross", [WIDE, normal(3)], reference=np.cross),
    Case("_npi_polyval", [normal(3), WIDE], reference=np.polyval),
    Case("_npi_einsum", [WIDE, CUBE], {"subscripts": "ij,ijk->k"}, lambda a, b: np.einsum("ij,ijk->k", a, b)),
    Case("_npi_tensordot_int_axes", [WIDE, CUBE], {"axes": 2}, np.tensordot),
    Case("_npi_tensordot", [WIDE, TALL], {"a_axes_summed": (0,), "b_axes_summed": (1,)}, lambda a, b: a.T @ b.T),
    *[Case(f"_npi_{name}", [SQUARE], reference=getattr(linalg, name)) for name in ("inv", "det", "slogdet")],
    Case("_npi_qr", [TALL], reference=linalg.qr),
    Case("_npi_svdvals", [WIDE], reference=lambda a: linalg.svd(a)[1]),
    Case("_npi_svd", [SQUARE[:2]], check=lambda u, s, v: close(u * s @ v, SQUARE[:2])),
    Case("_npi_eig", [SQUARE], check=lambda w, v: close(SQUARE @ v, v * w)),
    Case("_npi_eigvals", [SQUARE], check=lambda w: close(np.sort(w), np.sort(linalg.eigvals(SQUARE)))),
    # These read one triangle and give a symmetric gradient, which finite differences would not.
    Case("_npi_eigh", [SYMMETRIC], check=lambda w, v: close(SYMMETRIC @ v, v * w), differentiable=()),
    Case("_npi_eigvalsh", [SQUARE], {"UPLO": "U"}, lambda a: linalg.eigvalsh(a, "U"), differentiable=()),
    Case("_npi_cholesky", [SYMMETRIC], differentiable=()),
    Case("_npi_solve", [SQUARE, CUBE], reference=linalg.solve),
    Case("_npi_tensorinv", [SQUARE.reshape(3, 1, 3)], reference=linalg.tensorinv),
    Case("_npi_tensorsolve", [SQUARE, normal(3)], {"a_axes": (0,)}, lambda a, b: linalg.tensorsolve(a, b, (0,))),
    Case("_npi_pinv", [TALL, floats(1e-3)], reference=linalg.pinv, differentiable=(0,)),
    Case("_npi_pinv_scalar_rcond", [WIDE], reference=linalg.pinv),
    Case("_npi_matrix_rank", [SQUARE, floats(1.5)], reference=linalg.matrix_rank),
    Case("_npi_matrix_rank_none_tol", [np.ones((2, 3), "float32")], reference=linalg.matrix_rank),
    Case("_npi_lstsq", [TALL, normal(4)], reference=lambda a, b: linalg.lstsq(a, b, -1), static_shape=False),
    Case("_npi_norm", [CUBE], {"ord": 3, "axis": (1,)}, lambda a: linalg.norm(a, 3, 1)),
    Case("_npi_norm", [CUBE], {"axis": (2, 0), "flag": 2}, lambda a: linalg.norm(a, "nuc", (2, 0))),
    Case("_npi_norm", [CUBE], {"ord": 1, "axis": (1,)}, lambda a: linalg.norm(a, 1, 1)),
    Case("_npi_norm", [CUBE], {"axis": (0, 2), "flag": 1}, lambda a: linalg.norm(a, "fro", (0, 2))),
]

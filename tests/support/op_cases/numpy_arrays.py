"""Making, reducing, rearranging, joining and editing."""

import numpy as np

from op_cases import Case, floats, integers, normal, positive

CUBE, MATRIX, VECTOR = normal(2, 3, 4), normal(3, 4), normal(4)


def same(op, *inputs, **attrs):
    """A case whose attributes are the keywords of NumPy's function."""
    function = getattr(np, op.split("_", 2)[2])
    return Case(op, list(inputs), attrs, reference=lambda *arrays: function(*arrays, **attrs))


def joined(op, *inputs, **attrs):
    return Case(op, list(inputs), attrs, reference=lambda *arrays: getattr(np, op[5:])(arrays, **attrs))


CASES = [
    *[same(f"_npi_{name}", shape=(2, 0, 3)) for name in ("zeros", "ones")],
    *[same(f"_npi_{name}", N=2, M=3, k=1) for name in ("eye", "tri")],
    *[same(f"_npi_{name}", M=5) for name in ("hanning", "hamming", "blackman")],
    *[same(f"_npi_{name}", start=1, stop=2, num=3, endpoint=False) for name in ("linspace", "logspace")],
    same("_npi_full_like", MATRIX, fill_value=3, dtype="int32"),
    same("_npi_indices", dimensions=(2, 3)),
    same("_npi_tril_indices", n=3, k=-1, m=4),
    Case("_npi_arange", [], {"start": 5, "stop": 0, "step": -2}, lambda: np.arange(5, 0, -2)),
    Case("_npi_full", [], {"shape": (), "int_value": 3, "value_type": 0}, lambda: 3),
    Case("_npi_identity", [], {"shape": (2, 2)}, lambda: np.eye(2)),
    *[same(f"_npi_{name}", CUBE, axis=(0, -1), keepdims=True) for name in ("sum", "prod", "mean", "max", "min")],
    *[same(f"_npi_{name}", CUBE, axis=1, ddof=1) for name in ("std", "var")],
    *[same(f"_npi_{name}", CUBE, axis=1) for name in ("argmax", "argmin", "cumsum", "cumprod", "flip")],
    *[same(f"_npi_{name}", integers(0, 2, 3, 2), axis=1) for name in ("all", "any")],
    same("_npi_max", MATRIX, axis=1, initial=0.5),
    Case("_np_max", [floats([[1, 1, 0], [0, 2, 2]])], {"axis": 1}, differentiable=()),
    Case("_npi_average", [MATRIX, positive(4)], {"axis": 1}, lambda a, w: np.average(a, 1, w, returned=True)),
    Case("_npi_percentile", [MATRIX], {"q_scalar": 40, "axis": 1}, lambda a: np.percentile(a, 40, 1)),
    Case("_np_reshape", [CUBE], {"newshape": (-1, 2), "order": "F"}, lambda a: a.reshape(-1, 2, order="F")),
    Case("_np_reshape", [CUBE], {"newshape": (-1, 2)}, lambda a: a.reshape(-1, 2)),
    Case("_npx_reshape", [normal(2, 1, 3, 4, 2)], {"newshape": (-2, -3, -5, -4)}),
    Case("_npx_reshape", [CUBE], {"newshape": (-1, 2, -1, -6), "reverse": True}, lambda a: a.reshape(6, 2, 2)),
    same("_npi_transpose", CUBE, axes=(1, -1, 0)),
    same("_npi_moveaxis", CUBE, source=(0,), destination=(-1,)),
    same("_npi_rollaxis", CUBE, axis=0, start=2),
    same("_npi_squeeze", normal(1, 2, 1), axis=-1),
    *[same(f"_npi_atleast_{ndim}d", normal()) for ndim in (1, 2, 3)],
    same("_npi_broadcast_to", VECTOR, shape=(2, 4)),
    same("_npi_roll", CUBE, shift=(1,), axis=(1, 2)),
    same("_npi_rot90", CUBE, k=3, axes=(2, 0)),
    same("_npi_resize", VECTOR, new_shape=(2, 3)),
    Case("_npi_repeats", [MATRIX], {"repeats": (2, 0, 1), "axis": 0}, lambda a: a.repeat((2, 0, 1), 0)),
    *[same(f"_npi_{name}", MATRIX, k=1) for name in ("diag", "diagflat", "tril", "triu")],
    *[same(f"_npi_{name}", CUBE, offset=1, axis1=2, axis2=1) for name in ("diagonal", "trace")],
    *[joined(f"_npi_{name}", MATRIX, MATRIX, axis=-1) for name in ("concatenate", "stack")],
    *[joined(f"_npi_{name}", VECTOR, VECTOR) for name in ("vstack", "hstack", "dstack", "column_stack")],
    Case("_npi_split", [MATRIX], {"indices": (0, 1, 3), "axis": 1}, lambda a: np.split(a, [1, 3], 1)),
    Case("_npi_atleast_2d", [normal(2), normal()], {"num_args": 2}, np.atleast_2d),
    Case("_npi_hsplit", [MATRIX], {"indices": (0, 1), "axis": 0}, lambda a: np.hsplit(a, [1])),
    Case("_npi_array_split", [MATRIX], {"sections": 2, "axis": 0}, lambda a: np.array_split(a, 2)),
    Case("_npi_hsplit", [VECTOR], {"sections": 2}, lambda a: np.hsplit(a, 2)),
    Case("_npi_dsplit", [CUBE], {"sections": 2, "axis": 2}, lambda a: np.dsplit(a, 2)),
    Case("_npi_delete", [MATRIX], {"start": 1, "step": 2, "axis": 1}, lambda a: a[:, ::2]),
    Case("_npi_delete", [VECTOR, np.array([3, 0, 3])], reference=np.delete, static_shape=False),
    Case("_npi_insert_scalar", [MATRIX, VECTOR], {"int_ind": 1, "axis": 0}, lambda a, v: np.insert(a, 1, v, 0)),
    Case("_npi_insert_slice", [VECTOR], {"step": 2, "val": 7}, lambda a: np.insert(a, [0, 2], 7)),
    Case("_npi_insert_tensor", [VECTOR, normal(2), np.array([3, 1])], {}, lambda a, v, at: np.insert(a, at, v)),
    *[same("_npi_pad", MATRIX, pad_width=((1, 0), (5, 2)), mode=mode) for mode in ("constant", "reflect", "maximum")],
    Case("_npi_fill_diagonal", [np.zeros((2, 2))], {"val": (1, 2)}, lambda a: np.diag([1, 2])),
    same("_npi_diff", MATRIX, n=2, axis=1),
    Case(
        "_npi_ediff1d",
        [MATRIX, VECTOR],
        {"to_end_arr_given": True, "to_begin_scalar": 2},
        lambda a, end: np.ediff1d(a, end, np.float32(2)),
    ),
]

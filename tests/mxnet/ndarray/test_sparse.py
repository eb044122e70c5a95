import copy
import pickle

import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import mxnet as mx
from mxnet.ndarray import sparse

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
MATRIX = np.array([[0, 1.5, 0, 0], [0, 0, 0, 0], [2, 0, -3, 0]], "float32")
both = pytest.mark.parametrize("stype", ["csr", "row_sparse"])


def parts(array):
    return [array, array.data, array.indices, *([array.indptr] if array.stype == "csr" else []), repr(array)]


def test_every_constructor(original):
    dense, entries = mx.nd.array(MATRIX), (np.array([1.0, 2, 3]), ([1, 0, 1], [2, 0, 2]))
    arrays = [
        sparse.csr_matrix(([5, 7], [0, 3], [0, 1, 2])),
        sparse.csr_matrix((mx.nd.array([5]), mx.nd.array([1]), mx.nd.array([0, 0, 1])), shape=(2, 3), dtype="int32"),
        sparse.csr_matrix(entries),
        sparse.csr_matrix(entries, shape=(3, 3), dtype="float32"),
        sparse.csr_matrix(scipy.sparse.csr_matrix(MATRIX.astype("float64"))),
        sparse.row_sparse_array(([[1, 2], [3, 4]], [1, 4])),
        sparse.row_sparse_array((np.ones((1, 2, 2)), [1]), shape=(3, 2, 2)),
        sparse.array(scipy.sparse.csr_matrix(MATRIX)),
        mx.nd.array(dense.tostype("row_sparse")),
    ]
    for make, stype in ((sparse.csr_matrix, "csr"), (sparse.row_sparse_array, "row_sparse")):
        arrays += map(make, (MATRIX.tolist(), MATRIX.astype("int64"), dense, dense.tostype(stype)))
        original([make((2, 3)), sparse.zeros(stype, (2, 3), dtype="int32"), mx.nd.empty((1, 2), stype=stype).stype])
    original([parts(array) for array in arrays])


@pytest.mark.parametrize(
    ("make", "source", "shape", "message"),
    [
        (sparse.csr_matrix, ([5, 7], [0, 3], [0, 1, 2]), (300, 4), "indptr has shape"),
        (sparse.csr_matrix, ([5, 7], [0, 3], [0, 3, 2]), (2, 4), "indptr must rise"),
        (sparse.csr_matrix, ([5, 7], [0, 3], [1, 1, 2]), (2, 4), "indptr must rise"),
        (sparse.csr_matrix, ([5, 7], [0, 4], [0, 1, 2]), (2, 4), "indices must lie in"),
        (sparse.csr_matrix, ([5, 7], [-1, 3], [0, 1, 2]), (2, 4), "indices must lie in"),
        (sparse.csr_matrix, ([5, 7], [3, 3], [0, 2, 2]), (2, 4), "distinct"),
        (sparse.csr_matrix, ([5, 7], [0], [0, 1, 2]), (2, 4), "data has 2 entries"),
        (sparse.csr_matrix, ([5, 7], [0, 1.5], [0, 1, 2]), (2, 4), "whole numbers"),
        (sparse.csr_matrix, ([5], ([2], [0])), (2, 4), "rows: indices must lie in"),
        (sparse.csr_matrix, ([], [], [0, 0]), None, "give shape"),
        (sparse.csr_matrix, [1, 2], None, "cannot be stored as csr"),
        (sparse.csr_matrix, MATRIX, (2, 2), "the source has shape"),
        (sparse.row_sparse_array, ([[1], [2]], [1, 1]), (3, 1), "distinct"),
        (sparse.row_sparse_array, ([[1], [2]], [1, 3]), (3, 1), "indices must lie in"),
        (sparse.row_sparse_array, ([[1], [2]], [0, 1]), (3, 2), "holds no rows of shape"),
    ],
)
def test_malformed_structure_is_refused(make, source, shape, message):
    with pytest.raises(ValueError, match=message):
        make(source, shape=shape)


def test_indices_may_come_in_any_order():
    matrix = sparse.csr_matrix(([1, 2, 3, 4, 5], [2, 0, 1, 3, 0], [0, 3, 3, 5]), shape=(3, 4))
    assert matrix.asnumpy().tolist() == [[2, 3, 1, 0], [0] * 4, [5, 0, 0, 4]]
    assert matrix.indices.asnumpy().tolist() == [0, 1, 2, 0, 3]
    rows = sparse.row_sparse_array(([[1], [2]], [2, 0]), shape=(3, 1))
    assert rows.asnumpy().tolist() == [[2], [0], [1]] and rows.indices.asnumpy().tolist() == [0, 2]


def test_scipy_both_ways():
    unsorted = scipy.sparse.csr_matrix(([1.0, 2, 3], [2, 0, 2], [0, 3]), shape=(1, 3))
    for source in (unsorted, unsorted.tocoo(), scipy.sparse.csc_array(unsorted)):
        back = sparse.csr_matrix(source).asscipy()
        assert isinstance(back, scipy.sparse.csr_matrix) and back.has_canonical_format
        assert back.toarray().tolist() == [[2, 0, 4]]
    assert unsorted.indices.tolist() == [2, 0, 2]


@both
def test_parts_and_copies_share_nothing(stype, ctx):
    array = mx.nd.array(MATRIX).tostype(stype)
    array.data[:] = 9
    array.indices[:] = 0
    for other in (array.copy(), array.tostype(stype), array.astype("float32"), copy.deepcopy(array), array[0:3]):
        assert type(other) is type(array)
        other *= 2
        assert_array_equal(other.asnumpy(), MATRIX * 2)
    assert_array_equal(array.asnumpy(), MATRIX)
    array.check_format()
    array.check_format(full_check=False)


@both
def test_slices_stay_sparse(stype, ctx):
    rng = np.random.RandomState(0)
    values = (rng.rand(7, 6) * (rng.rand(7, 6) < 0.3)).astype("float32")
    array = mx.nd.array(values).tostype(stype)
    for _ in range(40):
        key = tuple(slice(*rng.randint(-8, 9, 2), rng.randint(1, 4)) for _ in range(rng.randint(1, 3)))
        part = array[key]
        part.check_format()
        assert part.stype == stype
        assert_array_equal(part.asnumpy(), values[key])
    assert array[:] is array
    assert_array_equal(array[-1].asnumpy(), values[-1:])
    assert_array_equal(array[[5, 0, 5]].asnumpy(), values[[5, 0, 5]])
    with pytest.raises(IndexError, match="out of range"):
        array[7]


@both
def test_writing_keeps_the_storage_type(stype, ctx):
    array = sparse.zeros(stype, MATRIX.shape)
    sources = [mx.nd.array(MATRIX).tostype(each) for each in ("default", "csr", "row_sparse")]
    for source in (*sources, MATRIX, scipy.sparse.csr_matrix(MATRIX)):
        array[:] = 0
        assert array.data.size == 0
        array[:] = source
        assert array.stype == stype
        assert_array_equal(array.asnumpy(), MATRIX)
    same = array
    array += array
    array -= sources[0]
    array /= 0.5
    assert array is same and array.stype == stype
    assert_array_equal(array.copyto(mx.nd.ones(MATRIX.shape)).asnumpy(), MATRIX * 2)
    with pytest.raises(ValueError, match="as a whole"):
        array[0] = 1
    with pytest.raises(ValueError, match="cannot write values of shape"):
        array[:] = mx.nd.ones((2, 2))
    with pytest.raises(NotImplementedError, match="reshape is not supported"):
        array.reshape(-1)


def test_files_and_pickles_are_the_originals_byte_for_byte(original, tmp_path):
    """The same bytes, which load again, show that files go both ways."""
    arrays = {stype: mx.nd.array(MATRIX).tostype(stype) for stype in ("csr", "row_sparse")}
    arrays["3d"] = sparse.row_sparse_array((np.ones((1, 2, 2), "int32"), [1]), shape=(3, 2, 2))
    arrays["empty csr"], arrays["empty rows"] = (sparse.zeros(stype, (2, 3)) for stype in ("csr", "row_sparse"))
    for name, array in arrays.items():
        path = str(tmp_path / "arrays")
        mx.nd.save(path, {name: array})
        original([(tmp_path / "arrays").read_bytes(), bytes(array.__getstate__()["handle"])])
        for loaded in (mx.nd.load(path)[name], pickle.loads(pickle.dumps(array))):
            assert (type(loaded), loaded.dtype) == (type(array), array.dtype)
            assert_array_equal(loaded.asnumpy(), array.asnumpy())


@pytest.mark.parametrize(
    ("stype", "expected"), [("csr", [[0, 1], [0, 0], [3, 0]]), ("row_sparse", [[-1, 1], [0, 0], [3, -1]])]
)
def test_scatter_arithmetic_touches_stored_values_alone(stype, expected):
    x = mx.nd.array([[0, 2], [0, 0], [4, 0]]).tostype(stype)
    for result in (mx.nd._internal._scatter_minus_scalar(x, 1), mx.nd._internal._scatter_plus_scalar(x, -1)):
        assert (result.stype, result.asnumpy().tolist()) == (stype, expected)


@pytest.mark.parametrize("stype", ["default", "csr", "row_sparse"])
def test_scatter_division_skips_the_rows_not_stored(stype):
    x, y = mx.nd.array([[0, 0], [4, 6]]).tostype("row_sparse"), mx.nd.array([[0, 0], [2, 2]]).tostype(stype)
    x.attach_grad()
    y.attach_grad()
    with mx.autograd.record():
        result = mx.nd._internal._scatter_elemwise_div(x, y)
    result.backward()
    assert result.stype == "row_sparse"
    values = [array.asnumpy().tolist() for array in (result, x.grad, y.grad)]
    assert values == [[[0, 0], row] for row in ([2, 3], [0.5, 0.5], [-1, -1.5])]


@pytest.mark.parametrize(("data", "dtype"), [([1, 2**40 + 1], np.int64), ([0.1, 2], np.float64)])
def test_a_list_with_coordinates_takes_its_type_from_numpy(data, dtype):
    matrix = sparse.csr_matrix((data, ([0, 1], [0, 1])))
    assert matrix.dtype == dtype
    assert matrix.data.asnumpy().tolist() == data
    assert sparse.csr_matrix((data, ([0, 1], [0, 1])), dtype="float32").dtype == np.float32
    assert sparse.csr_matrix((data, [0, 1], [0, 1, 2])).dtype == np.float32

import inspect
import os
import sys

import numpy as np
import pytest

import mxnet as mx
from mxnet import test_utils as utils


def test_signatures(original):
    """MXNet 2.0 added ``path`` and ``shapes``, and a default is no obstacle."""
    names = """
        almost_equal assert_allclose assert_almost_equal assert_almost_equal_ignore_nan assert_almost_equal_with_err
        check_consistency check_gluon_hybridize_consistency check_numeric_gradient check_speed check_symbolic_backward
        check_symbolic_forward chi_square_check create_2d_tensor create_sparse_array create_sparse_array_zd download
        download_model get_bz2_data get_tolerance get_tols get_zip_data mean_check np_reduce numeric_grad rand_ndarray
        rand_shape_2d rand_shape_3d rand_shape_nd rand_sparse_ndarray simple_forward var_check verify_generator
    """
    for name in names.split():
        parameters = inspect.signature(getattr(utils, name)).parameters.values()
        original([f"{each.name}={each.default}" for each in parameters])


def test_tolerances_and_numpy_helpers(original):
    for table in (utils.default_rtols(), utils.default_atols(), utils.default_numeric_eps()):
        original(table, atol=0)
    half, single = np.ones(1, "float16"), mx.nd.ones(1)
    original([utils.get_tols(1.0, half, None, None), utils.get_tols(single, single, {np.dtype("float32"): 3}, 0.5)])
    cube = np.arange(24.0).reshape(2, 3, 4)
    original([utils.np_reduce(cube, axis, keep, np.max) for axis in (None, 1, (0, 2)) for keep in (False, True)])
    original([utils.collapse_sum_like(cube, shape) for shape in ((3, 1), (2, 3, 4), (1, 1, 1))])
    original([utils.create_2d_tensor(2, 3), utils.create_vector(3), utils.get_identity_mat_batch(2)])
    original([utils.assign_each(half, abs), utils.assign_each2(cube, cube, max)])


def test_a_seed_gives_the_originals_draws(original):
    original([utils.rand_shape_2d(), utils.rand_shape_3d(), utils.rand_shape_nd(4, 3), utils.rand_coord_2d(0, 5, 5, 9)])
    original(
        [utils.random_arrays((), (2,)), utils.random_uniform_arrays((2,), low=2, high=3), utils.rand_ndarray((2,))]
    )
    original(utils.rand_sparse_ndarray((6, 2), "row_sparse", 0.5))
    original(utils.create_sparse_array((3, 2), "row_sparse", data_init=2, rsp_indices=[2, 0], modifier_func=np.exp))
    original(utils.rand_ndarray((4, 8), "csr", 0.5, distribution="powerlaw").indptr)


@pytest.mark.parametrize("density", [0, 0.3, 1])
@pytest.mark.parametrize("shuffle", [False, True])
def test_random_csr_arrays(density, shuffle):
    array, (indptr, indices, data) = utils.rand_sparse_ndarray(
        (5, 8), "csr", density, "float16", shuffle_csr_indices=shuffle
    )
    array.check_format()
    assert indptr[-1] == len(indices) == len(data) == 40 * density and array.dtype == np.float16


def test_random_matrices():
    basis = utils.new_orthonormal_matrix_2d(4)
    np.testing.assert_allclose(basis @ basis.T, np.eye(4), atol=1e-12)
    general, symmetric = (
        utils.new_matrix_with_real_eigvals_nd((3, 4, 4)),
        utils.new_sym_matrix_with_real_eigvals_nd((3, 4, 4)),
    )
    assert np.isreal(np.linalg.eigvals(general)).all() and utils.same(symmetric, symmetric.swapaxes(1, 2))


def test_a_mismatch_says_where():
    utils.assert_almost_equal(mx.nd.array([[1, 0]]).tostype("csr"), [1.0005, 0])
    with pytest.raises(AssertionError, match=r"(?s)66.6.*maximum error: \(2,\), x=3.00000000, y=4.0.*error: \(1,\)"):
        utils.assert_almost_equal(np.array([1.0, 2, 3]), np.array([1, 2.5, 4]), names=("x", "y"))
    for a, b, options in [
        (np.nan, np.nan, {}),
        (np.ones(2), np.ones(3), {}),
        (np.ones(2), np.ones((1, 2)), {"use_broadcast": False}),
        (np.array([1]), np.array([2]), {}),
        (True, False, {}),
    ]:
        utils.assert_exception(utils.assert_almost_equal, AssertionError, a, b, **options)
    utils.assert_allclose(np.nan, np.nan)
    utils.assert_almost_equal_ignore_nan(np.array([np.nan, 1]), np.array([5, 1]))
    utils.assert_almost_equal_with_err(np.arange(4), np.array([0, 1, 2, 9]), etol=0.25)
    with pytest.raises(AssertionError):
        utils.assert_almost_equal_with_err(np.arange(4), np.array([0, 1, 9, 9]), etol=0.25)
    with pytest.raises(AssertionError, match="did not raise"):
        utils.assert_exception(int, ValueError, "1")
    assert utils.almost_equal(np.ones(2), 1 + 1e-6) and not utils.almost_equal(np.ones(2), 1 + 1e-4)


def test_sameness():
    array, x = mx.nd.ones((2, 2)), mx.sym.var("x")
    assert utils.same_array(array, array.detach()) and not utils.same_array(array, array.copy())
    assert utils.same_symbol_structure(x + 1, x + 2) and not utils.same_symbol_structure(x + 1, x * 2)


def test_distributions(original):
    buckets, probs = utils.gen_buckets_probs_with_ppf(lambda p: p, 4)
    original([buckets, probs, utils.chi_square_check(np.random.rand, buckets, probs, 100)])
    original(utils.verify_generator(lambda n: np.random.randint(0, 2, n), [0, 1], [0.5, 0.5], 100, 2))
    original([bool(utils.mean_check(np.random.randn, mu, 1, 1000)) for mu in (0, 0.5)])
    original([bool(utils.var_check(np.random.randn, sigma, 1000)) for sigma in (1, 1.5)])
    with pytest.raises(AssertionError):
        utils.verify_generator(lambda n: np.random.rand(n) ** 2, buckets, probs, 1000)


def test_environment_is_restored(monkeypatch):
    monkeypatch.setenv("KEPT", "1")
    with pytest.raises(KeyError), utils.environment({"KEPT": None, "ADDED": "2"}), utils.environment("ADDED", "3"):
        assert os.environ["ADDED"] == "3"
        os.environ["KEPT"]
    assert os.environ["KEPT"] == "1" and "ADDED" not in os.environ


def test_settings(capfd):
    with utils.discard_stderr():
        print("Python", file=sys.stderr)
        os.write(2, b"native")
    os.write(2, b"after")
    assert capfd.readouterr().err == "after"
    utils.set_default_context(mx.cpu(1))
    assert utils.default_device() == mx.nd.ones(1).context == mx.cpu(1)
    outcomes = [True, False, False, False, False]

    def flaky():
        assert outcomes.pop()

    utils.assert_exception(utils.retry(2)(flaky), AssertionError)
    utils.retry(3)(flaky)()


def test_importing_everything_brings_the_usual_modules():
    names = {}
    exec("from mxnet.test_utils import *", names)
    assert (names["np"], names["mx"], names["os"], names["rnd"], names["npt"]) == (np, mx, os, np.random, np.testing)
    assert names["ss"].__name__ == "scipy.stats" and {"array", "use_np", "download", "DummyIter"} <= names.keys()

import copy
import pickle

import numpy as onp
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mxnet as mx
from mxnet import np, npx


@pytest.fixture(autouse=True)
def numpy_semantics(fresh_state):
    npx.set_np()


def test_numpys_functions_become_ours_and_keep_the_gradient():
    x = np.array([1, 2, 3])
    x.attach_grad()
    with mx.autograd.record():
        y = onp.sum(onp.concatenate([onp.ones(3, "float32") * onp.square(x), onp.float32(2) * np.array(x)]))
    y.backward()
    assert type(y) is np.ndarray and y.dtype == "float32"
    assert x.grad.tolist() == [4, 6, 8]


def test_numpy_computes_what_we_lack():
    x = np.array([1, 2, 4])
    assert type(onp.gradient(x)) is type(onp.add.outer(x, x)) is np.ndarray
    assert onp.add.reduce(x) == 7 and onp.linalg.svd(x[None])[2].shape == (3, 3)
    assert onp.mean(x, where=onp.array([True, True, False])) == 1.5
    assert onp.fft.fft(x).dtype.kind == "c"
    total = kept = onp.ones(3)
    total += x
    assert total is kept and total.tolist() == [2, 3, 5]


def test_numpy_cannot_write_to_an_array_unseen():
    x = np.zeros(2)
    with pytest.raises(ValueError, match="read-only"):
        onp.copyto(x, onp.ones(2))
    assert onp.add(x, 1, out=x, casting="unsafe") is x and x.tolist() == [1, 1]


def test_no_gradient_is_silently_lost_to_numpy():
    x = np.ones((2, 2))
    with mx.autograd.record():
        assert np.allclose(x, x)
        with pytest.raises(ValueError, match="cov is computed by NumPy"):
            np.cov(x)


def test_out_and_in_place_operators_write_to_the_same_memory():
    x = np.array([[1, 2], [3, 4]], "int32")
    row = x[1]
    x //= 2
    x |= 4
    x @= np.eye(2, dtype="int32") * 2
    assert row.tolist() == [10, 12]
    assert np.sum(x, 0, out=row) is row and x.tolist() == [[8, 10], [18, 22]]
    np.fill_diagonal(x, 0)
    x[x > 10] = 1
    assert row.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: np.add(x, x, where=x > 0), NotImplementedError, "add: where="),
        (lambda x: np.exp(x, colour=1), TypeError, "colour=1"),
        (lambda x: np.zeros(2, order="F"), NotImplementedError, "order='F'"),
        (lambda x: np.zeros(2, ctx=mx.cpu(), device=mx.cpu()), TypeError, "one argument"),
        (lambda x: np.zeros((2, -1)), ValueError, "negative dimension"),
        (lambda x: x + np.ones(2), ValueError, "cannot be broadcast"),
        (lambda x: x & x, TypeError, "integers or booleans"),
        (lambda x: x.astype("int32", casting="safe"), TypeError, "casting='safe'"),
        (lambda x: x[:0].max(), ValueError, "empty axis"),
        (lambda x: np.take(x, 3), IndexError, "out of bounds"),
        (lambda x: np.linalg.inv(np.ones((2, 2))), mx.MXNetError, "singular"),
        (lambda x: np.linalg.eig(np.array([[0, 1], [-1, 0]])), ValueError, "complex"),
        (lambda x: np.random.normal(0, -x), ValueError, "scale"),
        (lambda x: np.random.normal(x, 1, (2,)), ValueError, "broadcast"),
        (lambda x: np.random.choice(x, 4, replace=False), ValueError, "not 4 different"),
        (lambda x: npx.constraint_check(x > 1, "too small"), ValueError, "too small"),
        (lambda x: [1, 2][x[0]], TypeError, "integer"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call(np.ones(3))


def test_integers_do_not_lose_what_a_number_has():
    small = np.array([100, 200], "uint8")
    assert (small * 0.5).dtype == "float32" and (small * 0.005).tolist() == [0.5, 1]
    assert (small < 300).all() and (small > -1).all() and small.sum() == 300
    wide = np.array([1, 40000], "uint16")
    assert (wide + 1).tolist() == [2, 40001] and wide.max().dtype == "uint16"


def test_default_dtype():
    with mx.util.np_default_dtype():
        made = [np.zeros(1), np.array([1]), np.ones(1, "int32") / 2, np.random.rand(), np.random.exponential()]
        assert {array.dtype.name for array in made} == {"float64"}
        assert np.arange(2).dtype == "int64" and repr(np.ones(1, "float32")) == "array([1.], dtype=float32)"


def test_copies_keep_the_class():
    x = np.array([[1, 2]], "int8")
    for twin in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x), np.from_dlpack(x), npx.from_numpy(x.asnumpy())):
        assert type(twin) is np.ndarray and twin.dtype == "int8" and twin.tolist() == [[1, 2]]


def test_samples_follow_their_distributions():
    size, cov = 5000, onp.array([[2, 1], [1, 1.0]])
    assert_allclose(np.random.beta(np.array([1, 2]), 2, (size, 2)).mean(0), [1 / 3, 1 / 2], atol=0.02)
    assert_allclose(np.random.chisquare(3, size).mean(), 3, atol=0.2)
    assert_allclose(np.random.f(4, 10, size).mean(), 10 / 8, atol=0.1)
    assert_allclose(np.log(np.random.lognormal(1, 0.5, size)).std(), 0.5, atol=0.03)
    samples = np.random.multivariate_normal(np.array([1, -1]), np.array(cov), size)
    assert_allclose(samples.mean(0), [1, -1], atol=0.1)
    assert_allclose(np.cov(samples.T), cov, atol=0.15)
    assert_allclose(np.random.multinomial(size, [0.1, 0.1]) / size, [0.1, 0.9], atol=0.03)
    assert_allclose(npx.random.bernoulli(np.array([0.1, 0.8]), size=(size, 2)).mean(0), [0.1, 0.8], atol=0.03)


def test_seeding_repeats_samples():
    def draws():
        npx.random.seed(7)
        rows = np.arange(20).reshape(10, 2)
        np.random.shuffle(rows)
        return rows

    assert_array_equal(draws(), draws())
    assert draws()[:, 0].tolist() != sorted(draws()[:, 0].tolist()) == list(range(0, 20, 2))


class Mixed(mx.gluon.HybridBlock):
    def hybrid_forward(self, F, x):
        first, second = F.np.split(x, 2, axis=1)
        return F.npx.relu(first @ second.T)[:, 0] + F.np.arange(2) * x.shape[0] + F.np.array([1, 2])


def test_a_block_that_needs_arrays_is_traced_on_them():
    net, x = Mixed(), np.arange(8).reshape(2, 4)
    eager = net(x)
    net.hybridize()
    assert net(x).tolist() == eager.tolist() == [4, 27]


def test_an_array_names_its_namespace():
    x = mx.np.ones(1)
    assert x.__array_namespace__() is x.__array_namespace__("2021.10") is mx.np
    with pytest.raises(ValueError, match="2022"):
        x.__array_namespace__("2022.12")


def test_a_graph_casts_the_inputs_of_interp_as_mxnet_needs():
    class Interpolate(mx.gluon.HybridBlock):
        def forward(self, x):
            return np.interp(x, x * 2, x + 1)

    _, output = Interpolate()._get_graph(np.arange(3))
    assert output.get_children().infer_type(data="float32")[1] == [onp.float64] * 3

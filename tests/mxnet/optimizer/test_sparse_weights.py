"""Which rows a sparse gradient changes, and how the states of a sparse weight are saved."""

import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd


def gradient(row):
    return nd.sparse.row_sparse_array(([[1.0, 2.0]], [row]), shape=(3, 2))


@pytest.mark.parametrize("name", ["adagrad", "ftrl"])
def test_a_step_that_is_not_fused_changes_every_row(name):
    weights = [nd.ones((3, 2)).tostype("row_sparse") for _ in range(3)]
    for weight, fused, grad in zip(
        weights, (False, True, True), (gradient(1), gradient(1).tostype("default"), gradient(1))
    ):
        mx.optimizer.get_updater(mx.optimizer.create(name, wd=0.1, use_fused_step=fused))(0, grad, weight)
    unfused, dense, lazy = (weight.asnumpy() for weight in weights)
    np.testing.assert_allclose(unfused, dense, rtol=1e-6)
    assert (lazy[0] == 1).all() and (dense[0] != 1).all()


@pytest.mark.parametrize(("lazy", "stype"), [(True, "row_sparse"), (False, "default")])
def test_states_are_saved_as_mxnet_stores_them(lazy, stype):
    first, second = (mx.optimizer.get_updater(mx.optimizer.Adam(lazy_update=lazy)) for _ in range(2))
    first(0, gradient(1), nd.ones((3, 2)).tostype("row_sparse"))
    for state in pickle.loads(first.get_states())[0]:
        assert state.stype == stype and (not lazy or state.indices.size == 3)
    second.set_states(first.get_states(dump_optimizer=True))
    weights = [nd.ones((3, 2)).tostype("row_sparse") for _ in range(2)]
    for updater, weight in zip((first, second), weights):
        updater(0, gradient(2), weight)
    np.testing.assert_array_equal(*[weight.asnumpy() for weight in weights])

"""Programs catch the class that MXNet 1.9.1 raised."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon, nd, sym
from mxnet.base import NotSupportedForSparseNDArray


def backward_without_gradients(x):
    module = mx.mod.Module(sym.var("data") * 2, label_names=None)
    module.bind([("data", x.shape)], for_training=False)
    module.init_params()
    module.backward([x])


MISTAKES = {
    "a module bound to predict": (AssertionError, backward_without_gradients),
    "a number for an input": (AssertionError, lambda x: nd.broadcast_mul(x, 2.0)),
    "no shape": (AssertionError, lambda x: x.reshape()),
    "too few head gradients": (AssertionError, lambda x: mx.autograd.backward([x, x], [x])),
    "a gradient for a number": (AssertionError, lambda x: mx.contrib.autograd.grad(abs)(3)),
    "a dense source": (AssertionError, nd.sparse.array),
    "a batch that is no list": (AssertionError, mx.io.DataBatch),
    "columns of two lengths": (AssertionError, lambda x: gluon.data.ArrayDataset(x, x[:1])),
    "no such shard": (AssertionError, lambda x: gluon.data.ArrayDataset(x).shard(2, 2)),
    "an output for an input": (AssertionError, lambda x: gluon.SymbolBlock(sym.var("a"), sym.var("a") + 1)),
    "a loop over NumPy": (AssertionError, lambda x: nd.contrib.foreach(lambda *both: both, np.ones(2), [])),
    "a lost state": (AssertionError, lambda x: nd.contrib.foreach(lambda row, _: (row, []), x, [x])),
    "a float for an index": (ValueError, lambda x: x[1.0]),
    "an extra parameter": (ValueError, lambda x: gluon.Block().load_dict({"weight": x})),
    "a write to one sparse row": (TypeError, lambda x: x.tostype("row_sparse").__setitem__(1, 1)),
    "a sparse reshape": (NotSupportedForSparseNDArray, lambda x: x.tostype("csr").reshape(-1)),
}


@pytest.mark.parametrize(("kind", "mistake"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_raises_the_originals_class(kind, mistake):
    with pytest.raises(kind):
        mistake(nd.ones((2, 2)))

import copy

import numpy as np
import pytest
from pictures import passes

import mxnet as mx


@pytest.mark.parametrize("handle", ["pad", "discard", "roll_over"])
@pytest.mark.parametrize(("count", "size"), [(5, 2), (5, 4), (4, 2)])
def test_last_batches(original, count, size, handle):
    original(passes(mx.io.NDArrayIter(np.arange(count), None, size, last_batch_handle=handle), 4))


def test_a_seed_gives_the_originals_shuffle(original):
    original(passes(mx.io.NDArrayIter(np.arange(5), -np.arange(5), 3, shuffle=True)))


def test_names_types_and_layout(original):
    labels = [np.zeros((3, 3)), mx.nd.zeros((3, 3), dtype="int32")]
    batches = mx.io.NDArrayIter({"b": np.ones((3, 3, 2)), "a": np.arange(9).reshape(3, 3)}, labels, 2, layout="TNC")
    original([str(batches.provide_data + batches.provide_label), str(batches.next()), batches.next().data])


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
def test_sparse_rows_follow_their_labels(stype, ctx):
    table = np.random.rand(7, 4).astype("float32") * (np.random.rand(7, 4) < 0.4)
    batches = mx.io.NDArrayIter(mx.nd.array(table).tostype(stype), np.arange(7), 3, shuffle=True)
    seen = list(copy.deepcopy(batches))
    assert [batch.pad for batch in seen] == [0, 0, 2]
    for batch in seen:
        assert batch.data[0].stype == stype
        np.testing.assert_array_equal(batch.data[0].asnumpy(), table[batch.label[0].asnumpy().astype(int)])


def test_too_few_labels_are_refused():
    with pytest.raises(ValueError, match="softmax_label has shape"):
        mx.io.NDArrayIter(np.zeros(5), np.zeros(4))


def test_resize_and_prefetch(original):
    def numbers():
        return mx.io.NDArrayIter(np.arange(3), np.arange(3), 2)

    original(passes(mx.io.ResizeIter(numbers(), 3, reset_internal=False), 2))
    both = mx.io.PrefetchingIter([numbers(), numbers()], [{"data": "x"}, {"data": "y"}])
    original([str(both.provide_data), passes(both, 2)])


def test_prefetching_passes_an_exception_on():
    class Broken(mx.io.NDArrayIter):
        def getdata(self):
            raise KeyError("gone")

    with pytest.raises(KeyError, match="gone"):
        next(mx.io.PrefetchingIter(Broken(np.zeros(2))))


def test_a_loader_as_an_iterator():
    loader = mx.gluon.data.DataLoader(mx.gluon.data.ArrayDataset(np.ones((5, 2)), np.arange(5)), 3)
    (_, ([data, label], pad)), again = passes(mx.contrib.io.DataLoaderIter(loader), 2)
    assert (pad, len(again), data.dtype, label.asnumpy().tolist()) == (1, 2, np.float32, [3, 4, 0])

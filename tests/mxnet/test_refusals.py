"""Mistakes that both originals refuse, and the class that they raise."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import MXNetError, autograd, gluon, nd, sym

ONE, TWO = [mx.cpu(0)], [mx.cpu(0), mx.cpu(1)]
SPARSE = {"stype": "row_sparse", "grad_stype": "row_sparse"}


def weight(ctx=ONE, **options):
    parameter = gluon.Parameter("weight", shape=(2, 3), **options)
    parameter.initialize(ctx=ctx)
    return parameter


def trainer(*params, **options):
    return gluon.Trainer(list(params), "sgd", **options)


def two_trainers(parameter):
    return trainer(parameter), trainer(parameter)


def store(x):
    made = mx.kv.create()
    made.init(3, x)
    return made


def pooled(operator, size=(2, 2), scale=1):
    return operator(nd.ones((1, 1, 4, 4)), nd.array([[0, 0, 0, 3, 3]]), pooled_size=size, spatial_scale=scale)


MISTAKES = {
    "parameters on different contexts": (AssertionError, lambda x: trainer(weight(), weight(TWO))),
    "a parameter without contexts": (RuntimeError, lambda x: trainer(gluon.Parameter("weight", shape=2))),
    "two trainers of a sparse weight": (RuntimeError, lambda x: two_trainers(weight(**SPARSE))),
    "a sparse weight without a store": (TypeError, lambda x: trainer(weight(**SPARSE), kvstore=None).step(1, True)),
    "a sparse weight off the store": (
        ValueError,
        lambda x: trainer(weight(**SPARSE), update_on_kvstore=False).step(1, True),
    ),
    "half a step of a sparse weight": (AssertionError, lambda x: trainer(weight(**SPARSE)).allreduce_grads()),
    "a store that cannot update": (
        ValueError,
        lambda x: trainer(weight(TWO), kvstore="teststore", update_on_kvstore=True).step(1, True),
    ),
    "a name after a number": (MXNetError, lambda x: store(x).init("a", x)),
    "a name beside a number": (AssertionError, lambda x: mx.kv.create().init([5, "a"], [x, x])),
    "a key twice": (MXNetError, lambda x: mx.kv.create().init([5, 5], [x, x])),
    "two first values": (MXNetError, lambda x: mx.kv.create().init(5, [x, x])),
    "rows in a list": (AssertionError, lambda x: store(x).row_sparse_pull(3, x.tostype("row_sparse"), row_ids=[0])),
    "states without an optimizer": (AssertionError, lambda x: store(x).save_optimizer_states("unused")),
    "new values of a sparse array": (NotImplementedError, lambda x: setattr(x.tostype("csr"), "data", x)),
    "the rows of a vector": (ValueError, lambda x: mx.np.vsplit(mx.np.ones(4), 2)),
    "no heads": (MXNetError, lambda x: autograd.backward([])),
    "a number for a head": (TypeError, lambda x: autograd.backward(3)),
    "the graph of a number": (AssertionError, lambda x: autograd.get_symbol(3)),
    "the shape of no input": (MXNetError, lambda x: sym.var("a").infer_shape(a=(2,), b=(2,))),
    "the type of no input": (MXNetError, lambda x: sym.var("a").infer_type(b="float32")),
    "lazy but not fused": (AssertionError, lambda x: mx.optimizer.SGD(lazy_update=True, use_fused_step=False)),
    "decay in GroupAdaGrad": (
        AssertionError,
        lambda x: mx.optimizer.create("groupadagrad", wd=1).update(0, x, x, x[:, :1]),
    ),
    "no milestones": (AssertionError, lambda x: mx.lr_scheduler.MultiFactorScheduler([])),
    "bounds in the wrong order": (MXNetError, lambda x: nd.random.uniform(2, 1)),
    "a score among the corners": (MXNetError, lambda x: nd.contrib.box_nms(nd.ones((3, 6)), score_index=3)),
    "a score for a class": (MXNetError, lambda x: nd.contrib.box_nms(nd.ones((3, 6)), id_index=1)),
    "three axes of bins": (MXNetError, lambda x: pooled(nd.ROIPooling, size=(2, 2, 2))),
    "a rate above 1": (
        MXNetError,
        lambda x: nd.RNN(
            nd.ones((1, 1, 1)), nd.ones(4), nd.ones((1, 1, 1)), state_size=1, num_layers=1, mode="rnn_tanh", p=2
        ),
    ),
    "one gradient for two rows": (MXNetError, lambda x: nd.lamb_update_phase1(x, x[:1], x, x, t=1, wd=0)),
    "one rate for two sequences": (
        MXNetError,
        lambda x: nd.contrib.hawkesll(x[:1], x[0], x[0], x, x, x, x[:, 0], x[:, 0]),
    ),
    "no bins": (MXNetError, lambda x: pooled(nd.ROIPooling, size=(0, 2))),
    "a negative scale": (MXNetError, lambda x: pooled(nd.contrib.ROIAlign, scale=-1)),
    "anchors off their cells": (MXNetError, lambda x: nd.contrib.MultiBoxPrior(nd.ones((1, 1, 2, 2)), offsets=(2, 2))),
    "a comparison of two shapes": (MXNetError, lambda x: nd.contrib.allclose(x, x[0])),
    "a negative brightness": (MXNetError, lambda x: nd.image.random_brightness(nd.ones((2, 2, 3)), -1, 1)),
    "an empty crop": (MXNetError, lambda x: mx.image.fixed_crop(nd.ones((4, 4, 3)), -1, 0, 2, 2)),
    "a resize without a crop": (AssertionError, lambda x: mx.image.CreateAugmenter((3, 4, 4), rand_resize=True)),
    "two means": (AssertionError, lambda x: mx.image.CreateAugmenter((3, 4, 4), mean=np.ones(2))),
    "no images": (AssertionError, lambda x: mx.image.ImageIter(1, (3, 4, 4))),
    "no examples": (AssertionError, lambda x: mx.io.NDArrayIter([])),
    "nothing to prefetch": (AssertionError, lambda x: mx.io.PrefetchingIter([])),
    "a reserved token twice": (AssertionError, lambda x: mx.contrib.text.vocab.Vocabulary(reserved_tokens=["a", "a"])),
    "a fraction for a token": (ValueError, lambda x: mx.contrib.text.vocab.Vocabulary().to_tokens(0.0)),
    "mixed precision in integers": (AssertionError, lambda x: mx.amp.convert_symbol(sym.var("a"), "int8")),
    "no norms to clip": (AssertionError, lambda x: gluon.utils.clip_global_norm([], 1)),
    "a list for an iterator": (TypeError, lambda x: mx.model.FeedForward(sym.var("data")).fit([1], [1])),
    "no file of vectors": (ValueError, lambda x: mx.contrib.text.embedding.CustomEmbedding("")),
    "no such report": (AssertionError, lambda x: mx.profiler.dumps(format="yaml")),
}


@pytest.mark.parametrize(("kind", "mistake"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_refused(kind, mistake):
    x = nd.ones((2, 3))
    with pytest.raises(kind):
        mistake(x)


def test_a_sparse_weight_can_pass_to_another_trainer():
    parameter = weight(**SPARSE)
    trainers = [trainer(parameter)]
    parameter._set_trainer(None)
    trainers.append(trainer(parameter))
    assert parameter._trainer() is trainers[1]


def test_a_size_of_zero_is_known_if_it_was_declared_under_numpys_shapes():
    legacy = sym.var("a", shape=(0, 2))
    with mx.np_shape():
        empty = sym.relu(sym.var("a", shape=(0, 2)))
        assert empty.infer_shape()[1] == sym.load_json(empty.tojson()).infer_shape()[1] == [(0, 2)]
        assert empty.simple_bind(mx.cpu()).forward()[0].shape == (0, 2)
        assert sym.relu(sym.var("a", shape=())).infer_shape()[1] == [()]
        assert legacy.infer_shape_partial()[0] == [(-1, 2)]


MAKERS = {
    "zeros": nd.zeros,
    "ones": nd.ones,
    "csr": lambda shape: nd.zeros(shape, stype="csr"),
    "uniform": lambda shape: nd.random.uniform(shape=shape),
    "randint": lambda shape: nd.random.randint(0, 2, shape),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_size_of_zero_is_unknown_to_a_new_array_without_numpys_shapes(make):
    with mx.np_shape():
        assert make((0, 2)).shape == (0, 2)
    with pytest.raises(MXNetError, match="not known"):
        make((0, 2))


def test_what_is_unknown_of_a_shape_comes_from_out():
    assert nd.ones((0, 2), out=nd.zeros((1, 2))).asnumpy().tolist() == [[1, 1]]
    assert nd.ones((), out=nd.zeros(1)).asnumpy().tolist() == [1]
    assert nd.empty((0, 2)).shape == nd.full((0, 2), 1).shape == (0, 2)
    with pytest.raises(MXNetError, match="not known"):
        nd.zeros(())


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
def test_check_format_tells_of_indices_that_came_out_of_order(stype):
    def make(indices):
        if stype == "csr":
            return nd.sparse.csr_matrix(([1, 2], indices, [0, 2]))
        return nd.sparse.row_sparse_array(([1, 2], indices))

    make([0, 1]).check_format()
    unsorted = make([1, 0])
    unsorted.check_format(full_check=False)
    with pytest.raises(MXNetError, match="ascending"):
        unsorted.check_format()
    assert unsorted.asnumpy().ravel().tolist() == [2, 1]
    unsorted[:] = make([0, 1])
    unsorted.check_format()


def test_a_gradient_rules_complaint_is_an_mxnet_error():
    executor = sym.SVMOutput(sym.var("x"), sym.var("y")).simple_bind(mx.cpu(), x=(2, 3), y=(2, 3))
    executor.forward(is_train=True)
    with pytest.raises(MXNetError, match="label must have shape"):
        executor.backward()

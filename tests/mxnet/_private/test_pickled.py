"""What the originals pickled loads, and does what it did there."""

import base64
import pickle
import zlib
from contextlib import suppress

import numpy as np
import pickled_things
import pytest
from pickled_things import BLOCKS, build, call

import mxnet as mx

BOTH = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]


def as_text(value):
    return base64.b85encode(zlib.compress(pickle.dumps(value, 2), 9)).decode()


def from_text(text):
    return pickle.loads(zlib.decompress(base64.b85decode(text)))


def pickled_blocks():
    """Pickle each block before and after a call, where MXNet can. In 2.0 that is only one without children."""
    found = {}
    for source, shapes in BLOCKS.items():
        block = build(source)
        block.initialize()
        with suppress(Exception):
            fresh = pickle.dumps(block, 2)
            result = call(block, shapes)
            found[source] = [fresh, None, list(block.collect_params()), result.asnumpy().tolist()]
            found[source][1] = pickle.dumps(block, 2)
    return as_text(found)


@pytest.mark.parametrize("api", BOTH)
def test_blocks(original, api):
    found = from_text(original.keep(pickled_blocks))
    assert len(found) > (30 if api == "1.9" else 15)
    for source, (fresh, called, names, result) in found.items() if not original.recording else ():
        assert call(pickle.loads(fresh), BLOCKS[source]).shape == np.shape(result), source
        if called is not None:
            block = pickle.loads(called)
            assert list(block.collect_params()) == names and repr(block)
            for _ in range(2):
                np.testing.assert_allclose(call(block, BLOCKS[source]).asnumpy(), result, 1e-4, 1e-5, err_msg=source)
                block = pickle.loads(pickle.dumps(block))
                block.hybridize()


def test_a_network_goes_on_training_and_naming(original):
    def make():
        net = mx.gluon.nn.HybridSequential(prefix="net_")
        with net.name_scope():
            net.add(mx.gluon.nn.Dense(1, in_units=2, weight_initializer="ones"))
            net.steps = net.params.get_constant("steps", [3])
        net.initialize(ctx=mx.cpu(1))
        net.hybridize()
        return as_text(net)

    net = from_text(original.keep(make))
    if original.recording:
        return
    with net.name_scope():
        assert mx.gluon.nn.Dense(1).weight.name == "net_dense1_weight"
    with mx.autograd.record():
        net[0](mx.nd.ones((1, 2), mx.cpu(1))).backward()
    mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.25}).step(1)
    assert net[0].weight.data(mx.cpu(1)).asnumpy().tolist() == [[0.75, 0.75]] and net[0]._active
    net.initialize(force_reinit=True)
    assert net.steps.data().asscalar() == 3


@pytest.mark.parametrize("api", BOTH)
def test_contexts_and_vocabularies(original, api, tmp_path):
    def make():
        (tmp_path / "vectors.txt").write_text("a 1 2\nb 3 4\n")
        vectors = mx.contrib.text.embedding.CustomEmbedding(str(tmp_path / "vectors.txt"))
        return as_text([{mx.cpu(1): mx.gpu(2)}, pickled_things.vocabulary(), vectors])

    contexts, vocabulary, vectors = from_text(original.keep(make))
    assert str(contexts[mx.cpu(1)]) == "gpu(2)"
    assert vocabulary.to_indices(["b", "<pad>", "z"]) == [3, 1, 0] and vocabulary.reserved_tokens == ["<pad>"]
    assert vectors.get_vecs_by_tokens("b").asnumpy().tolist() == [3, 4] and vectors.vec_len == 2

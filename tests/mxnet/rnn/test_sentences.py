import numpy as np
import pytest

import mxnet as mx


def sentences():
    return [[1 + (start + n) % 7 for n in range(length)] for length in (2, 3, 5, 6) for start in range(9)]


def test_encoding(original):
    original(mx.rnn.encode_sentences(["abca", "cd"], invalid_label=1))
    original(mx.rnn.encode_sentences(["abd"], {"a": 1, "b": 2}, unknown_token="?"))


def test_unknown_tokens_share_one_free_number():
    coded, vocab = mx.rnn.encode_sentences(["axyb"], {"a": 0, "b": 1}, unknown_token="?")
    assert (coded, vocab) == ([[0, 2, 2, 1]], {"a": 0, "b": 1, "?": 2})


@pytest.mark.filterwarnings("ignore:9 sentences are longer")
@pytest.mark.parametrize("options", [{}, {"buckets": [5, 1, 3], "layout": "TN", "dtype": "int32"}], ids=["NT", "TN"])
def test_batches(original, options):
    batches = mx.rnn.BucketSentenceIter(sentences(), 4, invalid_label=0, **options)
    original([batches.default_bucket_key, batches.provide_data, batches.provide_label])
    original([[batch.bucket_key, batch.data, batch.label, batch.provide_data] for batch in batches])


def test_no_sentence_fits():
    with pytest.raises(ValueError, match="none of the 36 sentences"):
        mx.rnn.BucketSentenceIter(sentences(), 100)


@pytest.mark.parametrize("kind", ["LSTMCell", "FusedRNNCell"])
@pytest.mark.filterwarnings("ignore:the parameters have values")
def test_a_bucketed_language_model_trains_as_the_original(original, kind):
    cell = getattr(mx.rnn, kind)(4)

    def generate(length):
        embedded = mx.sym.Embedding(mx.sym.var("data"), input_dim=8, output_dim=3, name="embed")
        outputs = cell.unroll(length, embedded, merge_outputs=True)[0]
        scores = mx.sym.FullyConnected(outputs.reshape((-1, 4)), num_hidden=8, name="out")
        head = mx.sym.SoftmaxOutput(scores, mx.sym.var("softmax_label").reshape((-1,)), name="softmax")
        return head, ["data"], ["softmax_label"]

    batches = mx.rnn.BucketSentenceIter(sentences(), 6, [3, 6], invalid_label=0)
    module = mx.mod.BucketingModule(generate, batches.default_bucket_key)
    module.bind(batches.provide_data, batches.provide_label)
    module.init_params()
    start = {name: mx.nd.array(np.random.uniform(-1, 1, x.shape)) for name, x in sorted(module.get_params()[0].items())}
    module.set_params(start, {})
    perplexity = mx.metric.Perplexity(0)
    options = {"learning_rate": 0.1, "momentum": 0.9}
    module.fit(batches, eval_metric=perplexity, num_epoch=2, optimizer_params=options)
    original([module.get_params()[0], module.score(batches, perplexity)], atol=1e-4)

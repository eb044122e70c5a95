"""Run GluonNLP's models, losses, metrics, samplers and data pipelines, small and untrained."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gluonnlp as nlp
import numpy as np
import sweep
from gluonnlp import model
from gluonnlp.data import batchify
from gluonnlp.model import train, transformer
from sweep import integers, normal

import mxnet as mx
from mxnet import autograd, gluon, nd

TEXT = ["the", "quick", "brown", "fox", "jumps", "over", "the", "lazy", "dog", "and", "the", "cat"]
SMALL = {"units": 8, "hidden_size": 16, "num_heads": 2, "num_layers": 2, "max_length": 12, "dropout": 0.0}


def vocabulary() -> Any:
    """Index the words of the text."""
    return nlp.Vocab(nlp.data.count_tokens(TEXT))


def lengths() -> Any:
    """Make the lengths of two padded sentences."""
    return nd.array([5, 3])


def mask() -> Any:
    """Make the mask that goes with the lengths."""
    return nd.array([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]])


def attention(cell: Any) -> tuple[Any, ...]:
    """Give an attention cell its queries, keys, values and mask."""
    return cell, normal(2, 3, 8), normal(2, 5, 8), normal(2, 5, 8), mask().expand_dims(1).repeat(3, axis=1)


def sampled(layer: Any) -> tuple[Any, ...]:
    """Give a sampled softmax its features, candidates and labels."""
    return layer, normal(4, 8), (integers(20, 5), normal(5).abs(), normal(4).abs()), integers(20, 4)


def stateful(net: Any, x: Any, *rest: Any) -> tuple[Any, ...]:
    """Give a language model its first state."""
    return net, x, net.begin_state(batch_size=2, func=nd.zeros), *rest


def translator() -> Any:
    """Make a whole Transformer."""
    parts = transformer.get_transformer_encoder_decoder(2, 2, units=8, hidden_size=16, dropout=0.0)
    return model.translation.NMTModel(
        vocabulary(), vocabulary(), *parts, embed_size=8, share_embed=True, tie_weights=True
    )


def bert(kind: Any, **options: Any) -> Any:
    """Make one of the BERT models."""
    return kind(model.BERTEncoder(**SMALL), vocab_size=20, units=8, embed_size=8, **options)


def elmo() -> tuple[Any, ...]:
    """Make ELMo and its inputs."""
    net = model.ELMoBiLM("lstmpc", 4, [[1, 4], [2, 4]], 4, 262, 1, "relu", 6, 4, 8, 4, 2, 3, 3)
    return stateful(net, integers(262, 2, 5, 6), mask())


# Each gives a block and its inputs.
BLOCKS: dict[str, Callable[[], tuple[Any, ...]]] = {
    "model.DotProductAttention": lambda: attention(model.DotProductAttentionCell(8, normalized=True)),
    "model.MLPAttention": lambda: attention(model.MLPAttentionCell(8, normalized=True)),
    "model.MultiHeadAttention": lambda: attention(
        model.MultiHeadAttentionCell(model.DotProductAttentionCell(), 8, 8, 8, 2)
    ),
    "model.BERT": lambda: (
        bert(model.BERTModel, token_type_vocab_size=2),
        integers(20, 2, 5),
        integers(2, 2, 5),
        lengths(),
        integers(3, 2, 2),
    ),
    "model.RoBERTa": lambda: (bert(model.RoBERTaModel), integers(20, 2, 5), lengths(), integers(3, 2, 2)),
    "model.DistilBERT": lambda: (bert(model.bert.DistilBERTModel), integers(20, 2, 5), lengths()),
    "model.TransformerEncoder": lambda: (model.TransformerEncoder(**SMALL), normal(2, 5, 8), None, lengths()),
    "model.NMT": lambda: (translator(), integers(12, 2, 5), integers(12, 2, 5), lengths(), lengths()),
    "model.ELMo": elmo,
    "model.ConvolutionalEncoder": lambda: (
        model.ConvolutionalEncoder(4, (3, 3), (1, 2), output_size=4),
        normal(5, 2, 4),
        mask().T,
    ),
    "model.Highway": lambda: (model.Highway(8, 2), normal(2, 8)),
    "model.GELU": lambda: (model.GELU(), normal(2, 8)),
    "model.AWDRNN": lambda: stateful(train.AWDRNN("lstm", 20, 4, 8, 2, weight_drop=0.0), integers(20, 5, 2)),
    "model.StandardRNN": lambda: stateful(train.StandardRNN("gru", 20, 8, 8, 2, tie_weights=True), integers(20, 5, 2)),
    "model.BigRNN": lambda: stateful(model.BigRNN(20, 4, 8, 1, 4), integers(20, 5, 2)),
    "model.NCEDense": lambda: sampled(model.NCEDense(20, 5, 8)),
    "model.ISDense": lambda: sampled(model.ISDense(20, 5, 8)),
    "loss.MaskedSoftmaxCE": lambda: (nlp.loss.MaskedSoftmaxCELoss(), normal(2, 5, 7), integers(7, 2, 5), lengths()),
    "loss.LabelSmoothing": lambda: (nlp.loss.LabelSmoothing(units=7), integers(7, 2, 5)),
    "loss.Activation": lambda: (nlp.loss.ActivationRegularizationLoss(2), normal(5, 2, 3), normal(5, 2, 4)),
    "loss.TemporalActivation": lambda: (nlp.loss.TemporalActivationRegularizationLoss(2), normal(5, 2, 3)),
    "embedding.Similarity": lambda: (
        nlp.embedding.evaluation.WordEmbeddingSimilarity(normal(20, 4)),
        integers(20, 3),
        integers(20, 3),
    ),
    "embedding.ThreeCosMul": lambda: (
        nlp.embedding.evaluation.WordEmbeddingAnalogy(normal(20, 4)),
        *[integers(20, 3) for _ in range(3)],
    ),
    "embedding.ThreeCosAdd": lambda: (
        nlp.embedding.evaluation.ThreeCosAdd(normal(20, 4), k=2),
        *[integers(20, 3) for _ in range(3)],
    ),
}


def steps(net: Any, optimizer: str, loss_of: Callable[[], Any]) -> list[Any]:
    """Take three steps with clipped gradients, and return the losses."""
    sweep.initialize(net)
    trainer = gluon.Trainer(net.collect_params(), optimizer, {"learning_rate": 0.05})
    losses = []
    for _ in range(3):
        with autograd.record():
            losses.append(loss_of().mean())
        losses[-1].backward()
        trainer.step(1)
    return losses


def check_weight_drop() -> sweep.Results:
    """Train AWD-LSTM with all its kinds of dropout, and save and load it."""
    for hybridize in (False, True):
        net, x = train.AWDRNN("lstm", 20, 4, 8, 2), integers(20, 5, 2)
        net.hybridize(hybridize)
        losses = steps(net, "adam", lambda net=net, x=x: gluon.loss.SoftmaxCELoss()(net(x)[0], x))
        assert np.isfinite(sweep.leaves(losses)).all()
        other = model.AWDRNN("lstm", 20, 4, 8, 2, True, 0.4, 0.5, 0.2, 0.65, 0.1)
        with tempfile.TemporaryDirectory() as folder:
            nlp.utils.save_parameters(net, f"{folder}/net")
            nlp.utils.load_parameters(other, f"{folder}/net")
        sweep.assert_close("reloaded", other(x)[0], net(x)[0])
        yield f"shape {hybridize}", net(x)[0].shape


def check_sparse_language_model() -> sweep.Results:
    """Train BigRNN, whose embedding and sampled softmax are row-sparse."""
    net = train.BigRNN(20, 4, 8, 1, 4, num_sampled=5)
    x, y = integers(20, 5, 2), integers(20, 5, 2)
    candidates = integers(20, 5), normal(5).abs(), normal(5, 2).abs()

    def loss() -> Any:
        scores, _, labels = net(x, y, net.begin_state(batch_size=2, func=nd.zeros), candidates)
        return gluon.loss.SoftmaxCELoss()(scores, labels)

    yield "losses", steps(net, "adagrad", loss)


def check_word_vectors() -> sweep.Results:
    """Train word2vec and fastText embeddings, which take CSR batches."""
    words = vocabulary().token_to_idx
    subwords = nlp.vocab.create_subword_function("ByteSubwords")
    for net in (train.CSREmbeddingModel(words, 4), train.FasttextEmbeddingModel(words, subwords, 4)):
        net.hybridize()
        rows = nd.sparse.csr_matrix(
            ([1.0, 0.5, 0.5], ([0, 1, 1], [4, 5, 6])), shape=(2, net.weight.shape[0]), dtype="float32"
        )
        yield type(net).__name__, steps(net, "groupadagrad", lambda net=net, rows=rows: (net(rows) - 1) ** 2)
        yield f"{type(net).__name__}'s vectors", net[["fox", "dog"]]


class Decoder(gluon.HybridBlock):
    """Scores the next word from the last one."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = gluon.nn.Embedding(9, 4)
        self.cell, self.scores = gluon.rnn.GRUCell(4, input_size=4), gluon.nn.Dense(9, in_units=4)

    def hybrid_forward(self, F: Any, words: Any, states: Any) -> Any:
        """Take one step."""
        output, states = self.cell(self.embedding(words), states)
        return F.log_softmax(self.scores(output) * 4), states


def check_search() -> sweep.Results:
    """Decode by beam search, by its form as one graph, and by sampling."""
    decoder = Decoder()
    sweep.initialize(decoder)
    start = nd.array([1, 2], dtype="int32"), [normal(2, 4)]
    options = {"beam_size": 3, "decoder": decoder, "eos_id": 0, "max_length": 6}
    yield "beam", model.BeamSearchSampler(**options)(*start)
    for hybridize in (False, True):
        search = model.HybridBeamSearchSampler(2, vocab_size=9, **options)
        search.hybridize(hybridize)
        yield f"hybrid beam {hybridize}", search(*start)
    yield "greedy", model.SequenceSampler(**options, top_k=1)(*start)
    candidates = nlp.data.UnigramCandidateSampler(nd.array([1, 2, 3, 9]))
    candidates.initialize()
    candidates.hybridize()
    yield sweep.SAMPLES, candidates(nd.zeros(2000))


def check_cache() -> sweep.Results:
    """Run the neural cache over two windows."""
    net = train.CacheCell(model.StandardRNN("lstm", 20, 8, 8, 1, 0.0, False), 20, window=3, theta=0.6, lambdas=0.2)
    sweep.initialize(net)
    state = None, None, None
    for window in range(2):
        output, *state = net(integers(20, 5, 1), integers(20, 5, 1), *state)
        yield f"window {window}", output


def check_metrics() -> sweep.Results:
    """Update both metrics."""
    accuracy, loss = nlp.metric.MaskedAccuracy(), nlp.metric.LengthNormalizedLoss()
    accuracy.update([integers(3, 9)], [normal(9, 3)], [integers(2, 9)])
    loss.update([0, lengths()], normal(2).abs())
    yield "values", [accuracy.get()[1], loss.get()[1]]


def check_batches() -> sweep.Results:
    """Pad, bucket and load sentences, with worker processes."""
    sentences = [(list(range(n)), n % 2) for n in (3, 9, 4, 6, 2, 8, 5, 7)]
    dataset = gluon.data.SimpleDataset(sentences)
    stack = batchify.Tuple(batchify.Pad(pad_val=0, ret_length=True, round_to=2), batchify.Stack("float32"))
    buckets = partial(nlp.data.FixedBucketSampler, [len(words) for words, _ in sentences], 2, num_buckets=2)
    for workers in (0, 2):
        options = {"batchify_fn": stack, "num_workers": workers}
        yield f"Gluon's {workers}", list(gluon.data.DataLoader(dataset, batch_sampler=buckets(), **options))
        yield (
            f"sharded {workers}",
            list(nlp.data.ShardedDataLoader(dataset, batch_sampler=buckets(num_shards=2), **options)),
        )
    yield "arrays", batchify.Pad(pad_val=-1)([normal(2, 3), normal(4, 3)])
    corpus = gluon.data.SimpleDataset(TEXT * 3)
    yield "corpus", batchify.CorpusBatchify(vocabulary(), 2)(corpus)[:]
    yield "windows", list(batchify.CorpusBPTTBatchify(vocabulary(), 4, 2)(corpus))
    stream = nlp.data.SimpleDataStream([gluon.data.SimpleDataset([TEXT] * 3)])
    windows = batchify.StreamBPTTBatchify(vocabulary(), 4, 2, sampler="sequential")(stream)
    for kind in ("thread", "process"):
        yield f"stream by {kind}", list(nlp.data.PrefetchingStream(windows, worker_type=kind))


def check_embedding_files() -> sweep.Results:
    """Read word vectors from text, attach them to a vocabulary, and save and load them."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "vectors.txt").write_text("fox 1 2\ndog 3 4\n")
        vectors = nlp.embedding.TokenEmbedding.from_file(f"{folder}/vectors.txt")
        vectors["dog"] = nd.array([5, 6])
        vectors.serialize(f"{folder}/vectors.npz")
        words = vocabulary()
        words.set_embedding(nlp.embedding.TokenEmbedding.deserialize(f"{folder}/vectors.npz"))
    yield "vectors", [words.embedding.idx_to_vec, words.embedding["fox", "owl"]]


def check_parallel() -> sweep.Results:
    """Train a Transformer in two contexts, each in a thread of its own."""
    contexts, net = [mx.cpu(0), mx.cpu(1)], translator()
    net.initialize(sweep.Seeded(), ctx=contexts)
    net.hybridize()
    loss = nlp.loss.MaskedSoftmaxCELoss(sparse_label=False)
    task = transformer.ParallelTransformer(net, nlp.loss.LabelSmoothing(units=len(vocabulary())), loss, 10)
    threads, trainer = nlp.utils.Parallel(2, task), gluon.Trainer(net.collect_params(), "bertadam")
    batch = integers(12, 2, 5), integers(12, 2, 5), lengths(), lengths()
    for step in range(3):
        for ctx in contexts:
            threads.put(([part.as_in_context(ctx) for part in batch], 2))
        yield f"losses {step}", [threads.get() for _ in contexts]
        yield f"norm {step}", nlp.utils.clip_grad_global_norm(net.collect_params("(?!.*const)").values(), 1)
        trainer.step(1)


if __name__ == "__main__":
    checks = {name.removeprefix("check_"): check for name, check in globals().items() if name.startswith("check_")}
    sweep.main({name: partial(sweep.check_block, make) for name, make in BLOCKS.items()} | checks, __doc__)

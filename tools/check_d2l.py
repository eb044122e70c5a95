"""Run the models, training loops and helpers of d2l.mxnet on small made-up data."""

import contextlib
import io
from collections.abc import Callable
from functools import partial
from typing import Any

import sweep
from d2l import mxnet as d2l

from mxnet import autograd, gluon, np, npx
from mxnet.gluon import nn

CPU = [d2l.cpu()]


def normal(*shape: int) -> Any:
    """Draw an array with NumPy's generator."""
    return sweep.normal(*shape).as_np_ndarray()


def integers(high: int, *shape: int) -> Any:
    """Draw whole numbers with NumPy's generator."""
    return sweep.integers(high, *shape).as_np_ndarray()


def lengths() -> Any:
    """Make the lengths of two padded sentences."""
    return np.array([5, 3])


def initialized(net: Any) -> Any:
    """Return the net, with seeded weights."""
    sweep.initialize(net)
    return net


class Batches(d2l.DataModule):
    """The same two batches, for training and for validation."""

    def __init__(self, *arrays: Any) -> None:
        super().__init__()
        self.arrays, self.batch_size = arrays, len(arrays[0]) // 2

    def get_dataloader(self, train: bool) -> Any:
        """Load them in order."""
        return self.get_tensorloader(self.arrays, train=False)


def fit(model: Any, *arrays: Any) -> list[Any]:
    """Train with d2l's Trainer, and return all that it would plot."""
    plotted = []
    model.plot = lambda key, value, train: plotted.append(float(value))
    d2l.Trainer(max_epochs=2, gradient_clip_val=1).fit(model, Batches(*arrays))
    return plotted


def from_scratch(model: Any, parameters: list[Any], *arrays: Any) -> list[Any]:
    """Train a model that draws its own parameters."""
    for parameter in parameters:
        parameter[:] = normal(*parameter.shape) / 3
    return fit(model, *arrays)


def linear_regression() -> Any:
    """Fit a line with the hand-written optimizer."""
    model = d2l.LinearRegressionScratch(3, lr=0.1)
    return from_scratch(model, [model.w], normal(8, 3), normal(8, 1))


def language_model() -> Any:
    """Fit the hand-written RNN, and continue a text."""
    vocabulary = d2l.Vocab(list("abcd"))
    model = d2l.RNNLMScratch(d2l.RNNScratch(5, 6), vocab_size=5, lr=0.5)
    losses = from_scratch(model, [model.W_hq, model.rnn.W_xh, model.rnn.W_hh], integers(5, 4, 6), integers(5, 4, 6))
    return losses, model.predict("ab", 4, vocabulary, CPU[0])


class Decoder(d2l.Decoder):
    """Attends to the encoder's outputs."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding, self.scores = nn.Embedding(9, 4), nn.Dense(9, flatten=False)
        self.attention = d2l.AdditiveAttention(4, dropout=0)

    def init_state(self, encoded: Any, valid: Any) -> Any:
        """Keep the encoder's outputs."""
        return encoded[0].swapaxes(0, 1), valid

    def forward(self, words: Any, state: Any) -> Any:
        """Score the next words."""
        return self.scores(self.attention(self.embedding(words), state[0], state[0], state[1])), state


def translation() -> Any:
    """Train an encoder and a decoder, and decode greedily."""
    model = initialized(d2l.Seq2Seq(d2l.Seq2SeqEncoder(9, 4, 4, 2), Decoder(), tgt_pad=0, lr=0.01))
    batch = integers(9, 4, 5), integers(9, 4, 5), integers(4, 4) + 1, integers(9, 4, 5)
    return fit(model, *batch), model.predict_step(batch, CPU[0], 3)[0]


def pretraining() -> Any:
    """Compute BERT's two losses and their gradients."""
    net = initialized(d2l.BERTModel(20, 8, 16, 2, 2, dropout=0, max_len=6))
    batch = integers(20, 2, 5), integers(2, 2, 5), lengths(), integers(3, 2, 2), np.ones((2, 2)), integers(20, 2, 2)
    with autograd.record():
        losses = d2l._get_batch_loss_bert(net, gluon.loss.SoftmaxCELoss(), 20, *[[x] for x in batch], [integers(2, 2)])
    losses[2][0].backward()
    return losses, net.encoder.token_embedding.weight.grad(), d2l.grad_clipping(net, 0.1), net.hidden.weight.grad()


def image_training() -> Any:
    """Train ResNet-18 with the loop for several devices."""
    net, data = initialized(d2l.resnet18(3)), d2l.load_array((normal(8, 1, 16, 16), integers(3, 8)), 4, False)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1e-3})
    losses = [d2l.train_batch_ch13(net, *batch, gluon.loss.SoftmaxCELoss(), trainer, CPU) for batch in data]
    return losses, d2l.evaluate_accuracy_gpus(net, data), d2l.evaluate_accuracy_gpu(net, data)


def adversaries() -> Any:
    """Update a discriminator and a generator."""
    nets = initialized(nn.Dense(1)), initialized(nn.Dense(2))
    first, second = (gluon.Trainer(net.collect_params(), "adam") for net in nets)
    loss, real, noise = gluon.loss.SigmoidBCELoss(), normal(4, 2), normal(4, 3)
    return [(d2l.update_D(real, noise, *nets, loss, first), d2l.update_G(noise, *nets, loss, second)) for _ in range(2)]


def optimizers() -> Any:
    """Run the chapter on optimization's loop, with its plots."""
    data = d2l.load_array((normal(200, 3), normal(200)), 50, False)
    d2l.train_concise_ch11("rmsprop", {"learning_rate": 0.01, "gamma1": 0.9}, data, num_epochs=1)
    return len(d2l.train_ch11(lambda params, *_: d2l.sgd(params, 0.1, 1), None, {}, data, 3, num_epochs=1)[1])


def detection() -> Any:
    """Make anchors, label them, and suppress overlapping boxes."""
    anchors = d2l.multibox_prior(normal(1, 3, 3, 4), [0.7, 0.4], [1, 2])
    labels = np.array([[[0, 0.1, 0.08, 0.52, 0.92], [1, 0.55, 0.2, 0.9, 0.88]]])
    chances, offsets = npx.softmax(normal(1, 3, 36), axis=1), normal(1, 144)
    return anchors, d2l.multibox_target(anchors, labels), d2l.multibox_detection(chances, offsets, anchors)


def segmentation_labels() -> Any:
    """Turn colours into classes, and crop."""
    colours = np.array(d2l.VOC_COLORMAP, dtype="uint8")[integers(21, 6, 7)]
    return d2l.voc_label_indices(colours, d2l.voc_colormap2label()), d2l.voc_rand_crop(colours, colours, 3, 4)


def plots() -> Any:
    """Hand arrays to Matplotlib."""
    d2l.plot(np.arange(4), [normal(4), normal(4)])
    d2l.show_heatmaps(normal(1, 2, 3, 3), "keys", "queries")
    axes = d2l.show_images([integers(255, 4, 4, 3).astype("uint8")] * 2, 1, 2)
    d2l.show_bboxes(axes[0], np.array([[0, 0, 2, 2]]), ["box"])
    return len(axes[0].patches)


FUNCTIONS: dict[str, Callable[[], Any]] = {
    "LinearRegression": lambda: fit(initialized(d2l.LinearRegression(0.1)), normal(8, 3), normal(8, 1)),
    "SoftmaxRegression": lambda: fit(initialized(d2l.SoftmaxRegression(3, 0.1)), normal(8, 4), integers(3, 8)),
    "LeNet": lambda: fit(initialized(d2l.LeNet()), normal(4, 1, 28, 28), integers(10, 4)),
    "RNNLM": lambda: fit(initialized(d2l.RNNLM(d2l.RNN(6), 5)), integers(5, 4, 6), integers(5, 4, 6)),
    "SyntheticRegressionData": lambda: (
        next(iter(d2l.SyntheticRegressionData(normal(2), 1).train_dataloader()))[0].shape
    ),
    "corr2d": lambda: d2l.corr2d(normal(4, 4), normal(2, 2)),
    "masked_softmax": lambda: d2l.masked_softmax(normal(2, 2, 4), np.array([[1, 3], [2, 4]])),
    "batchify": lambda: d2l.batchify([(1, [2, 2], [3, 3, 3]), (1, [2], [3])]),
    "build_array_nmt": lambda: d2l.build_array_nmt(
        [list("ab"), list("b")], d2l.Vocab(list("ab"), 0, ["<pad>", "<eos>"]), 4
    ),
    **{
        f.__name__: f
        for f in (
            linear_regression,
            language_model,
            translation,
            pretraining,
            image_training,
            adversaries,
            optimizers,
            detection,
            segmentation_labels,
            plots,
        )
    },
}

BLOCKS: dict[str, Callable[[], tuple[Any, ...]]] = {
    "Residual": lambda: (d2l.Residual(4, use_1x1conv=True, strides=2), normal(2, 3, 6, 6)),
    "ResNeXtBlock": lambda: (d2l.ResNeXtBlock(8, 4, 1), normal(2, 8, 6, 6)),
    "MultiHeadAttention": lambda: (d2l.MultiHeadAttention(8, 2, 0), *[normal(2, 5, 8) for _ in range(3)], lengths()),
    "TransformerEncoder": lambda: (d2l.TransformerEncoder(9, 8, 16, 2, 2, 0), integers(9, 2, 5), lengths()),
    "MaskedSoftmaxCELoss": lambda: (d2l.MaskedSoftmaxCELoss(), normal(2, 5, 7), integers(7, 2, 5), lengths()),
    "BPRLoss": lambda: (d2l.BPRLoss(), normal(4, 1), normal(4, 1)),
    "HingeLossbRec": lambda: (d2l.HingeLossbRec(), normal(4, 1), normal(4, 1)),
}


def check(function: Callable[[], Any]) -> sweep.Results:
    """Call a function, without the figures that it prints."""
    with contextlib.redirect_stdout(io.StringIO()):
        result = function()
    yield "result", result


if __name__ == "__main__":
    npx.set_np()
    cases = {name: partial(check, function) for name, function in FUNCTIONS.items()}
    sweep.main(cases | {name: partial(sweep.check_block, make) for name, make in BLOCKS.items()}, __doc__)

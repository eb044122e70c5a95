"""Things that people pickle, as source, each with the shapes of the inputs that it is called on."""

import collections

import numpy as np

import mxnet as mx
from mxnet import gluon
from mxnet.gluon import loss, nn, rnn  # noqa: F401
from mxnet.gluon.data.vision import transforms  # noqa: F401

IS_2_0 = lambda: mx.__version__.startswith("2")  # noqa: E731
IMAGE, ROWS, STEPS = (2, 4, 6, 6), (2, 4), (3, 2, 4)


class Residual(gluon.HybridBlock):
    """A user's own block, with children, a parameter and a plain attribute."""

    def __init__(self):
        super().__init__()
        self.body, self.factor = chain(nn.Dense(4), nn.BatchNorm(), nn.Activation("tanh")), 3
        self.gain = gluon.Parameter("gain", shape=(1,)) if IS_2_0() else self.params.get("gain", shape=(1,))

    def forward(self, x):
        return x + self.body(x) * self.gain.data() * self.factor


def chain(*layers, kind=nn.HybridSequential, **options):
    net = kind(**options)
    for layer in layers:
        net.add(layer)
    return net


def tied():
    first = nn.Dense(4, in_units=4)
    second = nn.Dense(4).share_parameters(first.params) if IS_2_0() else nn.Dense(4, params=first.params)
    return chain(first, second)


def imported():
    data = mx.sym.var("data")
    if IS_2_0():
        data, weight = data.as_np_ndarray(), mx.sym.var("weight", shape=(3, 4)).as_np_ndarray()
        return gluon.SymbolBlock(mx.sym.npx.fully_connected(data, weight, num_hidden=3, no_bias=True), data)
    return gluon.SymbolBlock(mx.sym.FullyConnected(data, num_hidden=3, name="fc"), data)


def vocabulary():
    return mx.contrib.text.vocab.Vocabulary(collections.Counter("aab"), reserved_tokens=["<pad>"])


BLOCKS = {
    "Residual()": [ROWS],
    "tied()": [ROWS],
    "imported()": [ROWS],
    "chain(nn.Dense(3, 'relu', flatten=False, use_bias=False), nn.Dropout(0.5), kind=nn.Sequential)": [STEPS],
    "chain(nn.Conv2D(4, 3, 2, 1, groups=2, activation='relu'), nn.Conv2DTranspose(2, 2, 2), nn.Flatten())": [IMAGE],
    "chain(nn.Conv1D(2, 2), nn.Conv1DTranspose(2, 2), nn.MaxPool1D(), nn.GlobalAvgPool1D())": [STEPS],
    "chain(nn.ReflectionPad2D(1), nn.AvgPool2D(3, 2, ceil_mode=True), nn.MaxPool2D(), nn.GlobalMaxPool2D())": [IMAGE],
    "chain(nn.BatchNorm(scale=False), nn.LayerNorm(), nn.InstanceNorm(), nn.GroupNorm(2), nn.BatchNormReLU())": [IMAGE],
    "chain(nn.LeakyReLU(0.1), nn.PReLU(), nn.ELU(0.5), nn.SELU(), nn.GELU(), nn.Swish(2.0))": [ROWS],
    "nn.Embedding(3, 2, weight_initializer=mx.init.Xavier())": [ROWS],
    "nn.Lambda(abs)": [ROWS],
    "extra.PixelShuffle1D(2)": [STEPS],
    "chain(extra.Identity(), nn.Dense(2), kind=extra.HybridConcatenate, axis=1)": [ROWS],
    "chain(extra.SyncBatchNorm(), extra.PixelShuffle2D(2), extra.DeformableConvolution(2, 3))": [IMAGE],
    "extra.ModulatedDeformableConvolution(2, 3)": [IMAGE],
    "rnn.LSTM(2, 2, bidirectional=True)": [STEPS],
    "rnn.GRU(2, layout='NTC')": [STEPS],
    "rnn.RNN(2, activation='tanh')": [STEPS],
    "rnn.ResidualCell(rnn.GRUCell(4))": [STEPS],
    "rnn.ZoneoutCell(rnn.RNNCell(2), 0.5)": [STEPS],
    "rnn.BidirectionalCell(rnn.LSTMCell(2), rnn.LSTMCell(2))": [STEPS],
    "chain(rnn.LSTMCell(2), rnn.DropoutCell(0.5), kind=rnn.HybridSequentialRNNCell)": [STEPS],
    "chain(extra.LSTMPCell(3, 2), extra.VariationalDropoutCell(rnn.GRUCell(2)), kind=rnn.SequentialRNNCell)": [STEPS],
    "extra.Conv1DLSTMCell((2, 4), 2, 3, 3)": [(2, 2, 2, 4)],
    "zoo.BasicBlockV1(4, 1, True)": [IMAGE],
    "zoo.BottleneckV2(4, 1)": [IMAGE],
    "zoo.mobilenet.LinearBottleneck(4, 4, 1, 1)": [IMAGE],
    "loss.L2Loss(2.0)": [ROWS, ROWS],
    "loss.HuberLoss(0.5)": [ROWS, ROWS],
    "loss.SoftmaxCrossEntropyLoss(sparse_label=False)": [ROWS, ROWS],
    "loss.SigmoidBinaryCrossEntropyLoss()": [ROWS, ROWS],
    "transforms.Compose([transforms.Resize(3), transforms.CenterCrop(3), transforms.ToTensor()])": [(6, 6, 3)],
    "transforms.Normalize(0.5, 2.0)": [(3, 2, 2)],
    "transforms.CropResize(1, 2, 3, 2)": [(6, 6, 3)],
    "transforms.CenterCrop((2, 4))": [(6, 6, 3)],
    "transforms.RandomResizedCrop(6, (1, 1), (1, 1))": [(6, 6, 3)],
    "transforms.RandomBrightness(0)": [(2, 2, 3)],
    "transforms.RandomLighting(0)": [(2, 2, 3)],
}


def namespace():
    extra = type("Extra", (), {})
    homes = [nn, rnn] if IS_2_0() else [gluon.contrib.nn, gluon.contrib.cnn, gluon.contrib.rnn]
    for home in homes:
        for name in dir(home):
            if name[0].isupper():
                setattr(extra, name.replace("Concurrent", "Concatenate"), getattr(home, name))
    return {**globals(), "extra": extra, "zoo": gluon.model_zoo.vision}


def build(source):
    return eval(source, namespace())


def call(block, shapes):
    make = mx.np.array if IS_2_0() else mx.nd.array
    inputs = [make(np.random.RandomState(at).uniform(0, 2, shape), dtype="float32") for at, shape in enumerate(shapes)]
    if isinstance(block, rnn.RecurrentCell):
        block.reset()
        return block.unroll(shapes[0][1], *inputs, merge_outputs=True)[0]
    return block(*inputs)

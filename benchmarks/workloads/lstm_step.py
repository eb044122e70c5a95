"""LSTM language model step: 2 x 200, vocabulary 2,000, batch 32, 35 steps."""

from _common import ORIGINAL_FLAGS, cross_entropy, gluon_step, torch_step

ORIGINAL = "mxnet"
WORDS, WIDTH, BATCH, STEPS = 2000, 200, 32, 35


def prepare(**flags):
    import mxnet as mx
    from mxnet import gluon

    class Model(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.embed = gluon.nn.Embedding(WORDS, WIDTH)
            self.lstm = gluon.rnn.LSTM(WIDTH, 2, input_size=WIDTH)
            self.decode = gluon.nn.Dense(WORDS, in_units=WIDTH)

        def hybrid_forward(self, F, tokens, states):
            return self.decode(self.lstm(self.embed(tokens), states)[0].reshape((-1, WIDTH)))

    net, tokens = Model(), (mx.nd.arange(STEPS * BATCH) * 7 % WORDS).reshape((STEPS, BATCH))
    inputs = [tokens, net.lstm.begin_state(BATCH)]
    return gluon_step(net, inputs, cross_entropy(STEPS * BATCH, WORDS, flags), "sgd", {"learning_rate": 0.01}, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)


def prepare_pytorch():
    import torch
    from torch import nn

    embed, lstm, decode = layers = nn.Embedding(WORDS, WIDTH), nn.LSTM(WIDTH, WIDTH, 2), nn.Linear(WIDTH, WORDS)
    labels = torch.arange(STEPS * BATCH) % WORDS
    tokens = (labels * 7 % WORDS).reshape(STEPS, BATCH)
    optimizer = torch.optim.SGD(nn.ModuleList(layers).parameters(), lr=0.01)
    return torch_step(
        lambda: nn.functional.cross_entropy(decode(lstm(embed(tokens))[0].reshape(-1, WIDTH)), labels), optimizer
    )

"""Transformer step: 2 layers 128 wide with 4 heads, batch 16, 64 tokens, Adam."""

from _common import ORIGINAL_FLAGS, cross_entropy, gluon_step

ORIGINAL = "mxnet"
WORDS, WIDTH, HEADS, BATCH, TOKENS = 500, 128, 4, 16, 64


def prepare(**flags):
    import mxnet as mx
    from mxnet.gluon import HybridBlock, nn

    class Layer(HybridBlock):
        def __init__(self):
            super().__init__()
            self.project, self.mix = nn.Dense(3 * WIDTH, flatten=False), nn.Dense(WIDTH, flatten=False)
            self.widen, self.narrow = nn.Dense(4 * WIDTH, "relu", flatten=False), nn.Dense(WIDTH, flatten=False)
            self.first, self.second, self.drop = nn.LayerNorm(), nn.LayerNorm(), nn.Dropout(0.1)

        def hybrid_forward(self, F, x):
            heads = self.project(x).reshape((0, 0, HEADS, -1)).swapaxes(1, 2).reshape((-3, 0, 0))
            query, key, value = F.split(heads, 3, axis=2)
            weights = F.softmax(F.batch_dot(query, key, transpose_b=True) * (WIDTH // HEADS) ** -0.5)
            attended = F.batch_dot(weights, value).reshape((-4, -1, HEADS, 0, 0)).swapaxes(1, 2).reshape((0, 0, -1))
            x = self.first(x + self.drop(self.mix(attended)))
            return self.second(x + self.drop(self.narrow(self.widen(x))))

    net = nn.HybridSequential()
    net.add(nn.Embedding(WORDS, WIDTH), Layer(), Layer(), nn.HybridLambda(lambda F, x: x.reshape((-3, 0))))
    net.add(nn.Dense(WORDS))
    tokens = (mx.nd.arange(BATCH * TOKENS) * 7 % WORDS).reshape((BATCH, TOKENS))
    loss = cross_entropy(BATCH * TOKENS, WORDS, flags)
    return gluon_step(net, [tokens], loss, "adam", {"learning_rate": 1e-6}, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)

"""A decoder with attention in foreach, step: 64 wide, batch 16, 50 steps."""

from _common import ORIGINAL_FLAGS, gluon_step

ORIGINAL = "mxnet"
STEPS, BATCH, WIDTH = 50, 16, 64


def prepare(**flags):
    import mxnet as mx
    from mxnet import gluon

    class Decoder(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.cell = gluon.rnn.GRUCell(WIDTH, input_size=2 * WIDTH)
            self.keys = gluon.nn.Dense(WIDTH, in_units=WIDTH, flatten=False)
            self.decode = gluon.nn.Dense(200, in_units=WIDTH)

        def hybrid_forward(self, F, sequence, memory, state):
            def step(row, state):
                weights = F.softmax(F.batch_dot(state.expand_dims(1), self.keys(memory), transpose_b=True))
                state = self.cell(F.concat(row, F.batch_dot(weights, memory).flatten()), [state])[0]
                return self.decode(state), state

            return F.square(F.contrib.foreach(step, sequence, state)[0]).mean(axis=(0, 2))

    shapes = (STEPS, BATCH, WIDTH), (BATCH, 20, WIDTH), (BATCH, WIDTH)
    inputs = [mx.nd.random.normal(shape=shape) for shape in shapes]
    return gluon_step(Decoder(), inputs, lambda loss: loss, "sgd", {"learning_rate": 0.001}, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)


def prepare_jax():
    from _jax import gru_state, jax, jnp, layer, linear, normal, sgd_step

    def outputs(parameters, key, sequence, memory, first):
        keys = linear(parameters["keys"], memory)

        def step(state, row):
            read = (jax.nn.softmax(state[:, None] @ keys.mT) @ memory)[:, 0]
            return (gru_state(linear(parameters["i2h"], jnp.hstack([row, read])), parameters["h2h"], state),) * 2

        return linear(parameters["decode"], jax.lax.scan(step, first, sequence)[1])

    sizes = {"keys": (WIDTH, WIDTH), "i2h": (2 * WIDTH, 3 * WIDTH), "h2h": (WIDTH, 3 * WIDTH), "decode": (WIDTH, 200)}
    inputs = normal(STEPS, BATCH, WIDTH), normal(BATCH, 20, WIDTH), normal(BATCH, WIDTH)
    return sgd_step(outputs, {name: layer(*size) for name, size in sizes.items()}, *inputs)

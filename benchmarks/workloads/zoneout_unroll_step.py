"""Two LSTMCell(40) with zoneout, unrolled, step: batch 32, 48 steps."""

from _common import ORIGINAL_FLAGS, gluon_step

ORIGINAL = "mxnet"
STEPS, BATCH, WIDTH = 48, 32, 40


def prepare(**flags):
    import mxnet as mx
    from mxnet.gluon import HybridBlock, rnn

    class Unrolled(HybridBlock):
        def __init__(self):
            super().__init__()
            self.cells = rnn.HybridSequentialRNNCell()
            for _ in range(2):
                self.cells.add(rnn.ZoneoutCell(rnn.LSTMCell(WIDTH, input_size=WIDTH), zoneout_states=0.1))

        def hybrid_forward(self, F, sequence, states):
            return F.square(self.cells.unroll(STEPS, sequence, states, merge_outputs=True)[0]).mean(axis=(1, 2))

    net = Unrolled()
    inputs = [
        mx.nd.random.normal(shape=(BATCH, STEPS, WIDTH)),
        net.cells.begin_state(batch_size=BATCH, func=mx.nd.zeros),
    ]
    return gluon_step(net, inputs, lambda loss: loss, "sgd", {"learning_rate": 0.001}, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)


def prepare_jax():
    from _jax import jax, jnp, layer, linear, normal, sgd_step

    def sweep(cell, key, sequence):
        def step(states, given):
            gates = (given[0] + linear(cell["h2h"], states[0])).reshape(BATCH, 4, WIDTH)
            enter, keep, emit = (jax.nn.sigmoid(gates[:, gate]) for gate in (0, 1, 3))
            memory = keep * states[1] + enter * jnp.tanh(gates[:, 2])
            output = emit * jnp.tanh(memory)
            return jnp.where(given[1], jnp.stack([output, memory]), states), output

        moves = jax.random.uniform(key, (STEPS, 2, BATCH, WIDTH)) > 0.1
        return jax.lax.scan(step, jnp.zeros((2, BATCH, WIDTH)), (linear(cell["i2h"], sequence), moves))[1]

    def outputs(cells, key, sequence):
        for cell, own in zip(cells, jax.random.split(key)):
            sequence = sweep(cell, own, sequence)
        return sequence

    cells = [{side: layer(WIDTH, 4 * WIDTH) for side in ("i2h", "h2h")} for _ in range(2)]
    return sgd_step(outputs, cells, normal(STEPS, BATCH, WIDTH))

"""GRUCell(64) in foreach, step: input 32, batch 16, 100 steps."""

from _common import ORIGINAL_FLAGS, gluon_step, torch_step

ORIGINAL = "mxnet"
STEPS, BATCH, INPUT, HIDDEN = 100, 16, 32, 64


def prepare(steps=STEPS, **flags):
    import mxnet as mx
    from mxnet import gluon

    class Scan(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.cell = gluon.rnn.GRUCell(HIDDEN, input_size=INPUT)

        def hybrid_forward(self, F, sequence, states):
            return F.square(F.contrib.foreach(self.cell, sequence, states)[0]).mean(axis=(0, 2))

    net, sequence = Scan(), mx.nd.random.normal(shape=(steps, BATCH, INPUT))
    inputs = [sequence, net.cell.begin_state(BATCH)]
    return gluon_step(net, inputs, lambda loss: loss, "sgd", {"learning_rate": 0.001}, flags)


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)


def prepare_pytorch():
    import torch

    cell, sequence = torch.nn.GRUCell(INPUT, HIDDEN), torch.randn(STEPS, BATCH, INPUT)

    def loss():
        states = [torch.zeros(BATCH, HIDDEN)]
        for row in sequence:
            states.append(cell(row, states[-1]))
        return torch.stack(states[1:]).square().mean()

    return torch_step(loss, torch.optim.SGD(cell.parameters(), lr=0.001))


def prepare_jax():
    from _jax import gru_state, jax, jnp, layer, linear, normal, sgd_step

    def outputs(parameters, key, sequence):
        def step(state, driven):
            return (gru_state(driven, parameters["h2h"], state),) * 2

        return jax.lax.scan(step, jnp.zeros((BATCH, HIDDEN)), linear(parameters["i2h"], sequence))[1]

    return sgd_step(
        outputs, {"i2h": layer(INPUT, 3 * HIDDEN), "h2h": layer(HIDDEN, 3 * HIDDEN)}, normal(STEPS, BATCH, INPUT)
    )

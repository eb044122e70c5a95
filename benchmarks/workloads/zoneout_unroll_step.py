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

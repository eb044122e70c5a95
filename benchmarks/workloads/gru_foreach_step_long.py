"""The same GRUCell in foreach, with 1,000 steps."""

import gru_foreach_step
from _common import ORIGINAL_FLAGS

ORIGINAL = "mxnet"


def prepare():
    return gru_foreach_step.prepare(steps=1000)


def prepare_original():
    return gru_foreach_step.prepare(steps=1000, **ORIGINAL_FLAGS)

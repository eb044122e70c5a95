"""These operators take graphs, so their samples are built on demand, from the public functions."""

import numpy as np

from op_cases import Case, floats, normal


def attrs_of(build):
    def attrs():
        import mxnet as mx

        return dict(build(mx.sym.contrib, *map(mx.sym.var, "abc"))._entries[0].node.attrs)

    return attrs


def scan(rows, state, gain):
    states = [state := np.tanh(state * gain + row) for row in rows]
    return np.stack(states), state


CASES = [
    Case(
        "_foreach",
        [normal(3, 2), normal(2), normal(2)],
        attrs_of(lambda F, a, b, c: F.foreach(lambda row, s: [(s * c + row).tanh()] * 2, a, b)[0]),
        reference=scan,
    ),
    Case(
        "_while_loop",
        [floats([1, 2]), floats([1.5, 3])],
        attrs_of(lambda F, a, b, c: F.while_loop(lambda v: v.sum() < 10, lambda v: (v + 1, v * b), a, 3)[0]),
        reference=lambda v, gain: (np.stack([v + 1, v * gain + 1, v * 0]), v * gain * gain),
    ),
    *[
        Case(
            "_cond",
            [floats([flag]), normal(2), normal(2)],
            attrs_of(lambda F, a, b, c: F.cond(a, lambda: b * c, lambda: b.exp())),
            reference=lambda a, b, c: b * c if a else np.exp(b),
            differentiable=(1, 2),
        )
        for flag in (0, 1)
    ],
]

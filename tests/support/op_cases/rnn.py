import numpy as np

from op_cases import Case, normal, uniform

GATES = {"rnn_relu": 1, "rnn_tanh": 1, "lstm": 4, "gru": 3}
STEPS, BATCH, FEATURES, HIDDEN = 3, 2, 2, 3


def case(mode, layers=1, sides=1, projection=None, extra=(), attrs=None, **options):
    rows, width = GATES[mode] * HIDDEN, projection or HIDDEN
    cell = rows * (width + 2) + (projection or 0) * HIDDEN
    size = sides * (layers * cell + rows * (FEATURES + (layers - 1) * sides * width))
    states = [normal(layers * sides, BATCH, n) for n in (width, HIDDEN)][: 1 + (mode == "lstm")]
    settings = {"mode": mode, "state_size": HIDDEN, "num_layers": layers, "bidirectional": sides == 2}
    settings |= {"state_outputs": True, "projection_size": projection, **(attrs or {})}
    return Case("RNN", [normal(STEPS, BATCH, FEATURES), uniform(-0.7, 0.7, size), *states, *extra], settings, **options)


def lstm(x, flat, h, c, lengths=(STEPS,) * BATCH, limit=np.inf):
    wx, wh, bx, bh = np.split(flat, np.cumsum([4 * HIDDEN * FEATURES, 4 * HIDDEN * HIDDEN, 4 * HIDDEN]))
    out, h, c = np.zeros((STEPS, BATCH, HIDDEN)), h.copy(), c.copy()
    for n, length in enumerate(lengths):
        for t in range(length):
            z = wx.reshape(-1, FEATURES) @ x[t, n] + wh.reshape(-1, HIDDEN) @ h[0, n] + bx + bh
            enter, keep, _, emit = np.split(1 / (1 + np.exp(-z)), 4)
            c[0, n] = np.clip(keep * c[0, n] + enter * np.tanh(np.split(z, 4)[2]), -limit, limit)
            out[t, n] = h[0, n] = emit * np.tanh(c[0, n])
    return out, h, c


def dropped_between_layers(output, state):
    assert np.isfinite(output).all() and np.allclose(output[-1], state[-1])


CASES = [
    *[case(mode, layers, sides, train=True) for mode in GATES for layers, sides in ((1, 1), (2, 2))],
    case("gru", attrs={"state_outputs": False}, train=True),
    case("lstm", 2, 2, projection=2, record_gradient=False),
    case("gru", 2, attrs={"p": 0.5}, record_gradient=False),
    case("gru", 2, attrs={"p": 0.5}, train=True, check=dropped_between_layers),
    # On a CPU the original ignores the lengths, and refuses to clip.
    case("lstm", extra=[np.int32([2, 3])], attrs={"use_sequence_length": True}, reference=lstm),
    case(
        "lstm",
        attrs={"lstm_state_clip_min": -0.2, "lstm_state_clip_max": 0.2},
        reference=lambda *xs: lstm(*xs, limit=0.2),
    ),
]

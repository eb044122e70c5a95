import numpy as np

from op_cases import Case, normal

X = [normal(2, 3, 2)]
ONES = np.ones((40, 50), "float32")


def dropped(p, shared=False):
    def check(y):
        assert np.isin(y, [0, np.float32(1 / (1 - p))]).all()
        assert abs((y == 0).mean() - p) < (0.25 if shared else 0.05)
        assert (y == y[:1]).all() == shared

    return check


def random_slopes(y):
    assert -0.334 <= y.min() < -0.32 and -0.14 < y.max() <= -0.125


def gelu_tanh(x):
    return x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


CASES = [
    *[Case("Activation", X, {"act_type": kind}) for kind in ("relu", "sigmoid", "tanh", "softrelu", "softsign")],
    Case("Activation", X, {"act_type": "log_sigmoid"}, reference=lambda x: -np.log1p(np.exp(-x))),
    Case("Activation", X, {"act_type": "mish"}, reference=lambda x: x * np.tanh(np.log1p(np.exp(x)))),
    *[Case("LeakyReLU", X, {"act_type": kind, "slope": 0.3}) for kind in ("leaky", "elu", "gelu")],
    Case("LeakyReLU", X, {"act_type": "selu"}, record_gradient=False),
    Case("LeakyReLU", X, {"act_type": "gelu_tanh"}, reference=gelu_tanh),
    *[Case("LeakyReLU", [*X, normal(*shape)], {"act_type": "prelu"}) for shape in ((3,), (1,))],
    Case("LeakyReLU", [normal(4), normal(4)], {"act_type": "prelu"}),
    Case("LeakyReLU", [normal(2, 3, 3), normal(2, 3)], {"act_type": "prelu"}),
    Case("LeakyReLU", X, {"act_type": "rrelu"}, reference=lambda x: np.where(x > 0, x, x * 0.2295)),
    Case("LeakyReLU", [-ONES], {"act_type": "rrelu"}, train=True, check=random_slopes),
    Case("Dropout", X),
    Case("Dropout", X, {"p": 1}, train=True, reference=np.zeros_like),
    Case("Dropout", [ONES], {"p": 0.25}, train=True, check=dropped(0.25)),
    Case("Dropout", [ONES], {"mode": "always", "axes": 0}, check=dropped(0.5, shared=True)),
]

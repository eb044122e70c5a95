"""The originals run these updates only with ``out=``, as tests/mxnet/_calls/test_updates.py does."""

import numpy as np
from numpy.linalg import norm

from op_cases import floats, positive
from op_cases.update import HALF, SQUARES, X, update

LRS, WDS = (0.1, 0.2), (0.3, 0)
LISTED = {"lrs": LRS, "wds": WDS, "num_weights": 2}
PRELOADED = [floats(LRS), floats(WDS)]
LAYERS = {"learning_rates": LRS, "wds": WDS, "step_count": (1, 1), "num_tensors": 2, "beta1": 0, "beta2": 0}
SCALED = {**LISTED, "etas": (1, 1), "beta1": 0, "beta2": 0}


def both(name, states, attrs, rule, extra=()):
    def reference(*arrays):
        width = (len(arrays) - len(extra)) // 2
        groups = [[x.astype("float64") for x in arrays[start : start + width]] for start in (0, width)]
        mixed = width > 2 + len(states)
        return [rule(lr, wd, group[-mixed], *group[1:]) for lr, wd, group in zip(LRS, WDS, groups)]

    return [
        update(name.format(""), [X, X, *states] * 2 + list(extra), attrs, reference=reference),
        update(name.format("mp_"), [HALF, HALF, *states, X] * 2 + list(extra), attrs, reference=reference),
    ]


def sgd(lr, wd, w, g, *rest):
    return w - lr * (g + wd * w)


def momentum(lr, wd, w, g, mom, *rest):
    return sgd(lr, wd, w, g) + 0.8 * mom


# With both betas at 0, Adam's direction is the gradient's sign.
def adamw(lr, wd, w, g, *rest):
    return w - lr * np.sign(g) - wd * w


def lamb(lr, wd, w, g, *rest):
    direction = np.sign(g) + wd * w
    return w - lr * norm(w) / norm(direction) * direction


CASES = [
    *both("multi_{}sgd_update", [], LISTED, sgd),
    *both("multi_{}sgd_mom_update", [X], {**LISTED, "momentum": 0.8}, momentum),
    *both("preloaded_multi_{}sgd_update", [], {"num_weights": 2}, sgd, PRELOADED),
    *both("preloaded_multi_{}sgd_mom_update", [X], {"num_weights": 2, "momentum": 0.8}, momentum, PRELOADED),
    *both("_multi_{}adamw_update", [X, SQUARES], SCALED, adamw, [floats([0.7])]),
    *both(
        "_multi_{}adabelief_update",
        [X, SQUARES],
        {**SCALED, "epsilon": 1},
        lambda lr, *rest: sgd(lr / 2, *rest),
        [floats([1])],
    ),
    *both("_multi_{}lamb_update", [X, SQUARES], {**LAYERS, "epsilon": 0}, lamb),
    *both("_multi_{}lans_update", [X, SQUARES], {**LAYERS, "epsilon": 0}, lamb),
    update("multi_lars", [positive(3), floats([2, 0, 1]), floats([3, 1, 0]), positive(3)], {"eta": 0.1, "eps": 0.01}),
    update("multi_sum_sq", [X, positive(4)], {"num_arrays": 2}),
    update("multi_sum_sq", [X], {"num_arrays": 1, "scale": 3}, api="2.0"),
]

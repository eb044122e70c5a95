import numpy as np

from op_cases import Case, floats, normal, uniform

X, HALF, SQUARES = normal(2, 3), normal(2, 3, dtype="float16"), uniform(4, 9, 2, 3)
SMALL = uniform(-1, 1, 2, 3)
COMMON = {"lr": 0.1, "wd": 0.3, "rescale_grad": 0.7, "clip_gradient": 0.5}
MOMENTUM = {**COMMON, "momentum": 0.8}
SCALED = {"lr": 0.1, "wd": 0.3, "eta": 0.6, "clip_gradient": 0.5, "beta2": 0.9}
PHASE1 = {"t": 3, "wd": 0.3, "rescale_grad": 0.7, "clip_gradient": 0.5}
FTML = {"lr": 0.1, "wd": 0.3, "rescale_grad": 0.7, "clip_grad": 0.5, "t": 2}


def update(op, inputs, attrs, **options):
    tolerance = 2e-3 if any(make is HALF for make in inputs) else 1e-4
    return Case(op, inputs, attrs, differentiable=(), record_gradient=False, tolerance=tolerance, **options)


CASES = [
    update("sgd_update", [X, X], COMMON),
    update("sgd_mom_update", [X, X, X], MOMENTUM),
    update("mp_sgd_update", [HALF, HALF, X], COMMON),
    update("mp_sgd_mom_update", [HALF, HALF, X, X], MOMENTUM),
    update("nag_mom_update", [X, X, X], MOMENTUM, api="2.0"),
    update("nag_mom_update", [X, X, X], {**MOMENTUM, "wd": 0}),
    update("mp_nag_mom_update", [HALF, HALF, X, X], MOMENTUM),
    update("signsgd_update", [X, X], COMMON),
    update("signum_update", [X, X, X], {**MOMENTUM, "wd_lh": 0.2}),
    update("ftrl_update", [X, X, X, SQUARES], {**COMMON, "lamda1": 0.5}),
    *[
        case
        for api, rho, momentum, moments in (
            ("1.9", "gamma1", "gamma2", (SQUARES, SMALL)),
            ("2.0", "rho", "momentum", (SMALL, SQUARES)),
        )
        for case in (
            update("adam_update", [X, X, X, SQUARES], {**COMMON, "epsilon": 0.5}, api=api),
            update("ftml_update", [X, X, SQUARES, SQUARES, X], FTML, api=api),
            update("rmsprop_update", [X, X, SQUARES], {**COMMON, rho: 0.5, "epsilon": 0.5, "clip_weights": 1}, api=api),
            update("rmspropalex_update", [X, X, *moments, X], {**COMMON, rho: 0.5, momentum: 0.3}, api=api),
        )
    ],
    # The original takes only sparse gradients.
    update(
        "_sparse_adagrad_update",
        [X, X, SQUARES],
        {"lr": 0.1, "epsilon": 0.5},
        reference=lambda w, g, h: w - 0.1 * g / np.sqrt(h + g * g + 0.5),
    ),
    update(
        "_contrib_group_adagrad_update",
        [X, X, uniform(1, 2, 2, 1)],
        {"lr": 0.1, "epsilon": 0.5},
        reference=lambda w, g, h: w - 0.1 * g / np.sqrt(h + (g * g).mean(1, keepdims=True) + 0.5),
    ),
    # In float32, the original rescales and clips the caller's gradient too.
    update("_adamw_update", [X, X, X, SQUARES, floats([1])], {"lr": 0.1, "wd": 0.3, "eta": 0.6}),
    update("_adabelief_update", [X, X, X, SQUARES, floats([1])], {"lr": 0.1, "eta": 0.6}, api="2.0"),
    update("_adamw_update", [X, X, X, SQUARES, floats([np.inf])], SCALED, reference=lambda w, *others: w),
    update("_mp_adamw_update", [HALF, HALF, X, SQUARES, X, floats([0.7])], SCALED),
    update("_mp_adabelief_update", [HALF, HALF, X, SQUARES, X, floats([0.7])], SCALED, api="2.0"),
    update("lamb_update_phase1", [X, X, X, SQUARES], PHASE1),
    update("lamb_update_phase1", [X, X, X, SQUARES], {**PHASE1, "bias_correction": False}),
    update("mp_lamb_update_phase1", [HALF, HALF, X, SQUARES, X], PHASE1),
    update("lamb_update_phase2", [X, X, floats([3]), floats([4])], {"lr": 0.1, "upper_bound": 2}),
    update("lamb_update_phase2", [X, X, floats([0]), floats([4])], {"lr": 0.1}),
    # The original forgets to update weight32.
    update(
        "mp_lamb_update_phase2",
        [HALF, X, floats([1]), floats([4]), X],
        {"lr": 0.1, "lower_bound": 2},
        reference=lambda w, g, r1, r2, w32: w32 - 0.05 * g,
    ),
]

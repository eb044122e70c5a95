"""Every optimizer follows the original for 10 steps."""

import numpy as np
import pytest

import mxnet as mx

EVERYTHING = {"learning_rate": 0.05, "wd": 0.2, "rescale_grad": 0.5, "clip_gradient": 0.4}
MOVING = {"momentum": 0.8}
SHARED = [
    ("sgd", MOVING),
    ("nag", MOVING),
    ("signum", {"wd_lh": 0.1}),
    ("signum", {"momentum": 0}),
    ("dcasgd", {"lamda": 2}),  # MXNet 1.9 fails with momentum
    ("lars", {**MOVING, "eta": 0.5}),
    ("adam", {"epsilon": 0.01, "beta1": 0.7}),
    ("adam", {"clip_gradient": None}),
    ("adamax", {}),
    ("nadam", {"epsilon": 0.01}),
    ("lamb", {"lower_bound": 1.5, "upper_bound": 2}),
    ("lamb", {"bias_correction": False}),
    ("ftml", {"epsilon": 0.01}),
    ("ftrl", {"lamda1": 0.3}),
    ("adadelta", {"epsilon": 0.01}),
    ("rmsprop", {"epsilon": 0.01, "clip_weights": 1}),
    ("rmsprop", {"epsilon": 0.01, "centered": True}),
    ("test", {}),
]
SETTINGS = {
    "1.9": [
        *SHARED,
        ("ccsgd", {}),
        ("adagrad", {"eps": 0.01}),
        ("groupadagrad", {"eps": 0.01, "wd": 0}),
        *[
            ("lbsgd", {**MOVING, "batch_scale": 2, "updates_per_epoch": 1, "warmup_strategy": strategy})
            for strategy in ("linear", "power2", "sqrt", "lars")
        ],
    ],
    "2.0": [
        *SHARED,
        ("adagrad", {"epsilon": 0.01}),
        ("groupadagrad", {"epsilon": 0.01, "wd": 0}),
        ("adamw", {"epsilon": 0.01}),
        ("adamw", {"correct_bias": False}),
        ("adabelief", {"epsilon": 0.01}),
        ("dcasgd", {**MOVING, "lamda": 2}),
        ("lans", {"upper_bound": 2}),
    ],
}


def in_both(rows_of):
    return [
        pytest.param(*row, marks=pytest.mark.api(api), id=f"{api}-{row[0]}-{position}")
        for api in SETTINGS
        for position, row in enumerate(rows_of(api))
    ]


def train(optimizer, dtype="float32", grad_stype="default", stype="default"):
    rng = np.random.RandomState(0)
    weights = [mx.nd.array(rng.standard_normal(shape), dtype=dtype).tostype(stype) for shape in ((4, 2), (2, 1))]
    updater = mx.optimizer.get_updater(optimizer)
    for _ in range(10):
        grads = [rng.standard_normal(weight.shape) for weight in weights]
        if grad_stype != "default":
            grads = [grad * (rng.rand(len(grad), 1) < 0.6) for grad in grads]
        grads = [mx.nd.array(grad, dtype=dtype).tostype(grad_stype) for grad in grads]
        updater([0, 1], grads, weights)
    return weights, updater


def values(state):
    if isinstance(state, (tuple, list)):
        return [values(part) for part in state]
    return None if state is None else state.asnumpy()


@pytest.mark.parametrize("name", in_both(lambda api: [[name] for name in dict(SETTINGS[api])]))
def test_defaults(name, original):
    original(train(mx.optimizer.create(name))[0])


@pytest.mark.parametrize("name, settings", in_both(SETTINGS.get))
def test_settings_and_states(name, settings, original, ctx):
    optimizer = mx.optimizer.create(name, **{**EVERYTHING, **settings})
    optimizer.set_lr_mult({1: 2})
    optimizer.set_wd_mult({1: 0.5})
    weights, updater = train(optimizer)
    original([weights, values(updater.states[0])])


@pytest.mark.parametrize("name, settings", in_both(lambda api: [("sgd", MOVING), ("nag", MOVING), ("adam", {})]))
def test_multi_precision(name, settings, original):
    weights, updater = train(mx.optimizer.create(name, multi_precision=True, **EVERYTHING, **settings), "float16")
    original([weights, values(updater.states[0])], rtol=2e-3)


LAZY = [
    ("sgd", {"lazy_update": True}),
    ("sgd", {"lazy_update": True, **MOVING}),
    ("sgd", {"lazy_update": False, **MOVING}),
    ("sgd", MOVING),
    ("adam", {"lazy_update": True}),
    ("adam", {"lazy_update": False}),
    ("adagrad", {"wd": 0}),
    ("groupadagrad", {"wd": 0}),
]


@pytest.mark.parametrize("name, settings", in_both(lambda api: LAZY))
def test_row_sparse(name, settings, original, ctx):
    def trained(stype):
        return train(mx.optimizer.create(name, **{**EVERYTHING, **settings}), "float32", "row_sparse", stype)[0]

    weights = trained("row_sparse")
    original(weights)
    if not original.recording:
        for dense, sparse in zip(trained("default"), weights):
            np.testing.assert_array_equal(dense.asnumpy(), sparse.asnumpy())


def for_sparse_gradients(api):
    # MXNet's Test refuses a sparse weight, and its LANS gives NaN for a gradient with no rows.
    rows = [row for row in [*SETTINGS[api], ("nag", {"momentum": 0})] if row[0] not in ("test", "lans")]
    # MXNet's AdaGrad refuses to decay by a sparse gradient, and the LAMB of 2.0 then strays from its own dense result.
    return [
        (name, {**own, "wd": 0} if name == "adagrad" or (name, api) == ("lamb", "2.0") else own) for name, own in rows
    ]


@pytest.mark.parametrize("stype", ["default", "row_sparse"])
@pytest.mark.parametrize("name, settings", in_both(for_sparse_gradients))
def test_every_optimizer_on_row_sparse_gradients(name, settings, stype, original):
    optimizer = mx.optimizer.create(name, **{**EVERYTHING, **settings})
    original([weight.asnumpy() for weight in train(optimizer, "float32", "row_sparse", stype)[0]])


@pytest.mark.parametrize("name", ["sgd", "nag", "adam", "lbsgd"])
def test_multi_precision_on_row_sparse_gradients(name, original):
    optimizer = mx.optimizer.create(name, multi_precision=True, **EVERYTHING)
    original(train(optimizer, "float16", "row_sparse")[0], rtol=2e-3)


@pytest.mark.parametrize("name, settings", in_both(lambda api: [("sgd", MOVING), ("adam", {}), ("lars", MOVING)]))
def test_scheduler_names_and_first_count(name, settings, original):
    scheduler = mx.lr_scheduler.FactorScheduler(2, 0.7, base_lr=0.3)
    names = {0: "fc_weight", 1: "fc_bias"}
    optimizer = mx.optimizer.create(
        name, lr_scheduler=scheduler, param_idx2name=names, wd=0.2, begin_num_update=3, **settings
    )
    original([train(optimizer)[0], optimizer.num_update, optimizer.learning_rate, optimizer.wd_mult])


def test_sgld_adds_noise_of_the_learning_rate():
    weight = mx.nd.zeros(20_000)
    mx.optimizer.SGLD(learning_rate=0.04).update(0, weight, mx.nd.ones(20_000), None)
    np.testing.assert_allclose([weight.asnumpy().mean(), weight.asnumpy().std()], [-0.02, 0.2], atol=0.005)

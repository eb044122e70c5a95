import numpy as np
import pytest

import mxnet as mx

RULES = [
    pytest.param(rule, marks=pytest.mark.api(api))
    for rule, api in (("adamw", "1.9"), ("lamb", "1.9"), ("adabelief", "2.0"), ("lans", "2.0"))
]


def arrays(count, dtype="float32"):
    return [mx.nd.array(np.random.uniform(0.5, 2, (2, 2)), dtype=dtype) for _ in range(count)]


@pytest.mark.parametrize("mp", ["", "mp_"])
@pytest.mark.parametrize("rule", RULES)
def test_updates_on_lists(rule, mp, original):
    dtype = "float16" if mp else "float32"
    weights, grads, states = arrays(2, dtype), arrays(2, dtype), [arrays(2), arrays(2)]
    states += [[weight.astype("float32") for weight in weights]] if mp else []
    settings = ([1, 4], [0.1, 0.2], [0.3, 0]) if rule.startswith("la") else (0.7, [0.1, 0.2], [0.3, 0], [0.6, 1])
    update = getattr(mx.nd.contrib, f"multi_{mp}{rule}_update")
    update(weights, grads, *states, *settings, out=weights, clip_gradient=0.6, beta1=0.5)
    original([weights, states], rtol=2e-3 if mp else 1e-4)


def test_sgd_on_several_weights(original):
    data = arrays(6)
    settings = {"momentum": 0.8, "rescale_grad": 0.7, "clip_gradient": 0.9, "num_weights": 2, "out": data[::3]}
    mx.nd.multi_sgd_mom_update(*data, lrs=(0.1, 0.2), wds=(0.3, 0), **settings)
    mx.nd.preloaded_multi_sgd_mom_update(*data, mx.nd.array([0.1, 0.2]), mx.nd.array([0.3, 0]), **settings)
    original(data)


@pytest.mark.parametrize("scale", [0.5, 0, np.nan])
def test_adamw_in_place_skips_a_bad_scale(scale, original):
    weight, grad, mean, var = arrays(4)
    mx.nd.contrib.adamw_update(weight, grad, mean, var, scale, 0.1, 0.6, wd=0.2, out=weight)
    original([weight, mean, var])


@pytest.mark.parametrize("stype, lazy", [("default", True), ("default", False), ("row_sparse", True)])
def test_sparse_adam_in_place(stype, lazy, original):
    weight, grad = arrays(1)[0].tostype(stype), mx.nd.array([[0, 0], [1, 2]]).tostype("row_sparse")
    mean, var = (mx.nd.zeros((2, 2), stype=stype) for _ in range(2))
    mx.nd.sparse.adam_update(weight, grad, mean, var, lr=0.1, wd=0.2, lazy_update=lazy, out=weight)
    original([weight, mean, var])


def test_reset_arrays():
    data = [mx.nd.ones((2, 2)).tostype(stype) for stype in ("default", "row_sparse")]
    mx.nd.reset_arrays(*data, num_arrays=2)
    assert not any(array.asnumpy().any() for array in data)


def test_a_state_of_another_shape_is_refused():
    weight, grad, mean = arrays(3)
    with pytest.raises(mx.MXNetError, match=r"adam_update.*shape"):
        mx.nd.adam_update(weight, grad, mean, mx.nd.zeros(1), lr=0.1, out=weight)

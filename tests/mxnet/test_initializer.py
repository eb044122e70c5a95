import numpy as np
import pytest

import mxnet as mx
from mxnet import init


def filled(initializer, shape, name="x_weight", stype="default"):
    array = (mx.nd.ones(shape) * 7).tostype(stype)
    initializer(init.InitDesc(name), array)
    return array.asnumpy()


def test_names_choose_the_values(original):
    original([filled(init.Constant(3), 2, f"x_{end}") for end in ("weight", "bias", "gamma", "beta", "min", "max")])
    for name in ("upsampling0", "stn_loc_weight", "stn_loc_bias", "x_moving_var", "x_moving_mean"):
        array = mx.nd.ones((1, 1, 2, 3) if name.startswith("up") else 6) * 7
        init.Constant(3)(name, array)
        original(array)
    with pytest.raises(ValueError, match="x_other"):
        filled(init.One(), 2, "x_other")


def test_fixed_values_and_json(original):
    original([filled(init.Bilinear(), (2, 1, size, size)) for size in (3, 4)] + [filled(init.LSTMBias(2), 8)])
    for each in (init.Zero(), init.Constant(mx.nd.ones(2)), init.Xavier(), init.MSRAPrelu(), init.Orthogonal()):
        original(each.dumps())
        assert original.recording or init.create(each.dumps()).dumps() == each.dumps()


@pytest.mark.parametrize("stype", ["default", "row_sparse"])
@pytest.mark.parametrize(
    "initializer, deviation",
    [
        (init.Uniform(3), 3**0.5),
        (init.Normal(2), 2),
        (init.Xavier(), 300**-0.5),
        (init.Xavier("gaussian", "out", 4), 0.1),
        (init.MSRAPrelu("in", 0), 0.1),
    ],
)
def test_spread(initializer, deviation, stype, ctx):
    values = filled(initializer, (100, 50, 2, 2), stype=stype)
    assert abs(values.mean()) < deviation / 30 and values.std() == pytest.approx(deviation, rel=0.02)


@pytest.mark.parametrize("shape", [(3, 2, 4), (8, 3)])
def test_orthogonal(shape):
    matrix = filled(init.Orthogonal(2), shape).reshape(shape[0], -1)
    np.testing.assert_allclose(np.linalg.svd(matrix)[1], 2, rtol=1e-5)


def test_mixed_and_load_as_a_models_initializer():
    mixed = init.Mixed(["a", ".*"], [init.One(), init.Load({"arg:b_weight": mx.nd.array([4, 5])}, init.Constant(2))])
    for name, expected in (("a_weight", [1, 1]), ("b_weight", [4, 5]), ("c_weight", [2, 2])):
        param = mx.gluon.Parameter(name, shape=2)
        param.initialize(default_init=mixed)
        assert param.data().asnumpy().tolist() == expected
    with pytest.raises(ValueError, match="b_weight"):
        filled(mixed, 3, "b_weight")


@pytest.mark.api("2.0")
@pytest.mark.parametrize("projection, size", [(None, 224), (1, 168)])
def test_fused_recurrent_layout(projection, size, original):
    kinds = ("i2h_weight", "h2h_weight", "i2h_bias", "h2h_bias", "h2r_weight")
    parts = {f"{kind}_initializer": init.Constant(i) for i, kind in enumerate(kinds)}
    array = mx.np.zeros(size)
    init.RNNFused("lstm", 2, 2, True, projection, **parts)._init_weight(init.InitDesc("rnn_param"), array)
    original(array)


def test_initializers_are_equal_by_class_and_arguments(original):
    first = mx.init.Constant(2)
    original([first == other for other in (mx.init.Constant(2), mx.init.Constant(3), mx.init.Uniform(2), "constant")])

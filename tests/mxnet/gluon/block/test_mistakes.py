import pytest

import mxnet as mx
from mxnet import nd
from mxnet.gluon import nn, rnn

MISFITS = {
    "shape": (lambda: nd.ones((1, 2, 3)), r"Convolution.*weight must have shape \(2, 2, 1\), not \(2, 3, 1\)"),
    "type": (lambda: nd.ones((1, 3, 3), dtype="float64"), "Convolution.*data is float64, but weight is float32"),
    "context": (lambda: nd.ones((1, 3, 3), mx.cpu(1)), r"not initialized on context cpu\(1\)"),
}


@pytest.mark.parametrize("active", [False, True])
@pytest.mark.parametrize("misfit", MISFITS)
def test_a_misfit_names_the_layer(misfit, active):
    net = nn.HybridSequential()
    net.add(nn.Activation("relu"), nn.Conv1D(2, 1, in_channels=3, prefix="stem_"))
    net.initialize()
    net.hybridize(active)
    make, message = MISFITS[misfit]
    with pytest.raises(mx.MXNetError, match=message) as caught:
        net(make())
    assert "stem" in str(caught.value) and str(caught.value).count("[layer: ") == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: nn.Dense(2, use_bais=False), "Dense.*'use_bais'. Did you mean 'use_bias'"),
        (lambda: nn.Conv2D(2, 3, stride=2), "Conv2D.*Did you mean 'strides'"),
        (lambda: rnn.LSTM(2, num_layer=2), "LSTM.*Did you mean 'num_layers'"),
        (lambda: mx.gluon.loss.L2Loss(wieght=2), "L2Loss.*Did you mean 'weight'"),
    ],
)
def test_a_misspelt_argument_gets_the_nearest_name(make, message):
    with pytest.raises(TypeError, match=message):
        make()


@pytest.mark.parametrize("error", [mx.MXNetError, ValueError, AssertionError])
def test_a_parameter_that_does_not_fit_raises_what_either_original_does(error):
    layer = nn.LayerNorm(in_channels=3)
    layer.initialize()
    with pytest.raises(error, match=r"gamma must have shape \(4,\), not \(3,\)"):
        layer(nd.ones((1, 4)))


def test_a_shared_parameter_wants_an_equal_initializer_and_not_the_same_object():
    first = nn.Dense(1, weight_initializer=mx.init.Constant(2))
    assert nn.Dense(1, weight_initializer=mx.init.Constant(2), params=first.params).weight is first.weight
    with pytest.raises(AssertionError, match="exists with init="):
        nn.Dense(1, weight_initializer=mx.init.Constant(3), params=first.params)

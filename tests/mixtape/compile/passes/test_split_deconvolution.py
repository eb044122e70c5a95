import numpy as np
import pytest
from passes import optimized

from mxnet import nd
from mxnet.gluon import nn


@pytest.mark.parametrize(
    ("settings", "splits"),
    [
        ({"kernel_size": 3, "strides": 2}, True),
        ({"kernel_size": (4, 2), "strides": (2, 3), "padding": (1, 0), "output_padding": 1, "use_bias": False}, True),
        ({"kernel_size": 3, "padding": 2}, True),
        ({"kernel_size": 2, "strides": 2, "output_padding": 1}, False),
        ({"kernel_size": 2, "dilation": 2}, False),
    ],
)
def test_thin_layers_become_convolutions(settings, splits):
    net = nn.HybridSequential()
    net.add(nn.Conv2DTranspose(3, **settings), nn.Activation("relu"))
    x, other = (nd.array(np.random.RandomState(0).randn(2, 4, size, 5)) for size in (4, 7))
    optimized(net, x)
    assert ("interleave_phases" in net.debug_str(x)) == splits
    np.testing.assert_allclose(net(other).asnumpy(), net[1](net[0].forward(other)).asnumpy(), atol=1e-5)

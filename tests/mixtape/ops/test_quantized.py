import numpy as np
import pytest

import mxnet as mx
from mxnet import nd, sym


@pytest.mark.parametrize("out_type", ["int8", "uint8"])
def test_a_quantized_graph_follows_the_float_one(ctx, out_type):
    data, weight, bias = (nd.array(np.random.uniform(-1, 2, shape)) for shape in ((2, 3, 5, 5), (4, 3, 3, 3), (4,)))
    layer = {"kernel": (3, 3), "pad": (1, 1), "num_filter": 4}
    expected = nd.Convolution(data, weight, bias, **layer).relu().asnumpy()

    levels, low, high = sym.contrib.quantize_v2(sym.var("data"), out_type=out_type)
    sums = sym.contrib.quantized_conv(levels, min_data=low, max_data=high, name="conv", **layer)
    graph = sym.contrib.dequantize(*sym.contrib.quantized_act(*sym.contrib.requantize(*sums), act_type="relu"))
    executor = mx.sym.load_json(graph.tojson()).simple_bind(ctx, "null", data=data.shape)
    for name, values in (("weight", weight), ("bias", bias)):
        names = f"conv_{name}", f"conv_min_{name}", f"conv_max_{name}"
        executor.copy_params_from(dict(zip(names, nd.contrib.quantize_v2(values))))
    np.testing.assert_allclose(executor.forward(data=data)[0].asnumpy(), expected, atol=0.02 * expected.max())


def test_floats_are_not_taken_for_integers():
    with pytest.raises(TypeError, match="uint8, int8 or int32, not float32"):
        nd.contrib.dequantize(nd.ones(2), nd.zeros(1), nd.ones(1))

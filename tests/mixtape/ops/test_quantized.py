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


@pytest.mark.parametrize("span", [(-3, 4), (5, 6), (-6, -5), (2, 2), (0, 0)])
def test_an_average_of_uint8_is_padded_with_zero(span):
    data, window = nd.array(np.random.uniform(*span, (1, 2, 4, 4))), {"kernel": (3, 3), "pad": (1, 1)}
    means = nd.contrib.quantized_pooling(*nd.contrib.quantize_v2(data, out_type="uint8"), pool_type="avg", **window)
    expected = nd.Pooling(data, pool_type="avg", **window).asnumpy()
    np.testing.assert_allclose(nd.contrib.dequantize(*means).asnumpy(), expected, atol=0.03)


@pytest.mark.parametrize(
    ("out_type", "span"), [("int8", (0, 0)), ("int8", (0, 1e-7)), ("uint8", (2, 2)), ("uint8", (2, 2.00001))]
)
def test_a_layer_on_data_that_hardly_varies(out_type, span):
    data, weight, bias = np.random.uniform(*span, (2, 4)), np.linspace(-1, 1, 12).reshape(3, 4), np.array([1, -1, 0.5])
    parts = [
        nd.contrib.quantize_v2(nd.array(x), out_type=out_type if x is data else "int8") for x in (data, weight, bias)
    ]
    inputs = *[part[0] for part in parts], *[end for part in parts for end in part[1:]]
    result = nd.contrib.dequantize(*nd.contrib.quantized_fully_connected(*inputs, num_hidden=3))
    np.testing.assert_allclose(result.asnumpy(), data @ weight.T + bias, atol=0.04)


@pytest.mark.parametrize("zeros", ["data", "weight"])
def test_a_packed_layer_of_zeros_gives_its_bias(zeros):
    given = {"data": nd.ones((2, 4)), "weight": nd.ones((3, 4)), "bias": nd.array([1, -1, 0.5])}
    given[zeros] *= 0
    parts = [sym.contrib.quantize_v2(sym.var(name)) for name in given]
    inputs = *[part[0] for part in parts], *[part[end] for part in parts for end in (1, 2)]
    graph = sym.contrib.dequantize(*sym.contrib.quantized_fully_connected(*inputs, num_hidden=3))
    np.testing.assert_allclose(graph.eval(**given)[0].asnumpy(), [[1, -1, 0.5]] * 2, atol=0.01)


def test_floats_are_not_taken_for_integers():
    with pytest.raises(TypeError, match="uint8, int8 or int32, not float32"):
        nd.contrib.dequantize(nd.ones(2), nd.zeros(1), nd.ones(1))

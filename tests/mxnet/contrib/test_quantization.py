import ctypes
import json

import numpy as np
import pytest
from int8_models import DATA, attentive, bound, convolutional, error, predict, seeded, with_weights

import mxnet as mx
from mxnet import nd
from mxnet.contrib import quantization
from mxnet.gluon import nn

IMAGES = DATA[convolutional]
BOTH = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]


def converted(function="quantize_model_mkldnn", build=convolutional, **options):
    model, batches = with_weights(build(), DATA[build]), mx.io.NDArrayIter(DATA[build], batch_size=2)
    options = {"calib_mode": "naive", "quantized_dtype": "auto", "label_names": None, **options}
    return model, getattr(quantization, function)(*model, calib_data=batches, **options)


def operators(symbol):
    return {node["name"]: node for node in json.loads(symbol.tojson())["nodes"] if node["op"] != "null"}


@pytest.mark.parametrize("function", ["quantize_model", "quantize_model_mkldnn"])
def test_the_operators_and_parameters_are_mxnets(original, function):
    symbol, arguments, states = converted(function)[1]
    original(sorted(node["op"] for node in operators(symbol).values()))
    original([sorted(symbol.list_arguments()), sorted(states), symbol.list_outputs()])
    original({name: arguments[name] for name in sorted(arguments) if name.startswith("f0_")})


def test_an_iterator_with_further_arrays_calibrates_by_name():
    graph = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, no_bias=True, name="f")
    batches = mx.io.NDArrayIter({"ages": nd.full((2, 3), 50), "data": nd.ones((2, 3))}, batch_size=2)
    found = quantization.quantize_model(
        graph, {"f_weight": nd.ones((2, 3))}, {}, calib_mode="naive", calib_data=batches
    )
    assert float(operators(found[0])["data_quantize"]["attrs"]["max_calib_range"]) == 1


def test_naive_ranges_are_mxnets(original):
    nodes = operators(converted()[1][0])
    ranges = {name: node["attrs"].get("max_calib_range") for name, node in nodes.items() if "attrs" in node}
    original({name: float(high) for name, high in ranges.items() if high})


@pytest.mark.parametrize("dtype", ["int8", "auto"])
def test_entropy_thresholds_are_mxnets(original, dtype):
    rng = np.random.RandomState(0)
    for values in (rng.laplace(size=50_000), rng.randn(50_000).clip(0) ** 2, rng.randn(300)):
        first, second = (values[:200] / 2).astype("float32"), values[200:].astype("float32")
        reach = float(abs(first).max())
        histogram = *np.histogram(first, 1001, (-reach, reach)), first.min(), first.max(), reach
        histogram = quantization.combine_histogram(histogram, second, second.min(), second.max(), abs(second).max())
        found = quantization._get_optimal_threshold(histogram, dtype)
        original([len(histogram[0]), *[float(np.ravel(x)[0]) for x in found]], rtol=5e-3)  # MXNet sums in float32


@pytest.mark.parametrize(
    ("function", "build", "options"),
    [
        ("quantize_model", convolutional, {"quantized_dtype": "int8"}),
        ("quantize_model", convolutional, {"quantized_dtype": "uint8", "calib_mode": "none"}),
        ("quantize_model", attentive, {"quantize_mode": "full"}),
        ("quantize_model_mkldnn", convolutional, {"calib_mode": "entropy", "quantize_granularity": "channel-wise"}),
        ("quantize_model_mkldnn", convolutional, {"calib_mode": "none"}),
        ("quantize_model_mkldnn", convolutional, {"quantized_dtype": "uint8"}),
        ("quantize_model_mkldnn", attentive, {"quantize_mode": "full"}),
    ],
)
def test_a_converted_model_follows_the_float_one(function, build, options):
    model, (symbol, *params) = converted(function, build, **options)
    found = predict(mx.sym.load_json(symbol.tojson()), *params, DATA[build])
    assert 1e-4 < error(found, predict(*model, DATA[build])) < 0.05


@pytest.mark.parametrize(
    "options",
    [{"excluded_sym_names": ["b0", "sg_mkldnn_conv_bn_add_act_1"]}, {"excluded_op_names": ["Convolution"]}],
)
def test_excluded_layers_stay_in_floats(options):
    nodes = operators(converted(**options)[1][0])
    assert nodes["c0"]["op"] == nodes["c1"]["op"] == "Convolution" and "f0" not in nodes
    assert ("c2" in nodes) == ("excluded_op_names" in options)


def test_calibration_stops_at_the_limit():
    attrs = operators(converted(num_calib_examples=1)[1][0])["data_quantize"]["attrs"]
    assert float(attrs["min_calib_range"]) == pytest.approx(IMAGES[:2].min())
    assert IMAGES[:2].min() > IMAGES.min()


@pytest.mark.parametrize("mode", ["naive", "entropy"])
def test_calibrating_by_hand_gives_the_same(mode):
    symbol, *params = with_weights(convolutional(), IMAGES)
    *model, collector = quantization.quantize_graph(symbol, *params, calib_mode=mode, quantize_mode="smart")
    for batch in (IMAGES[:2], IMAGES[2:]):
        executor = bound(symbol, *params, batch)
        executor.set_monitor_callback(collector.collect, monitor_all=True)
        executor.forward()
    found = predict(*quantization.calib_graph(*model, collector, mode), IMAGES)
    wanted = predict(*converted("quantize_model", calib_mode=mode, quantized_dtype="int8")[1], IMAGES)
    assert error(found, wanted) < 0.01


class Twice(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.conv, self.norm, self.head = nn.Conv2D(3, 3, padding=1), nn.BatchNorm(), nn.Dense(4)

    def forward(self, x):
        y = self.norm(self.conv(x)) + x
        return self.head(self.conv(y * 20)), y


def network():
    net, data = Twice(), mx.util.default_array(IMAGES.astype("float32"))
    net.initialize()
    net(data)
    for name, parameter in net._collect_params_with_prefix().items():
        parameter.set_data(mx.util.default_array(seeded(name, parameter.shape)))
    return net, data, mx.gluon.data.DataLoader(mx.gluon.data.ArrayDataset(data, np.arange(4)), batch_size=2)


@pytest.mark.parametrize("api", BOTH)
def test_a_network_is_converted_and_exported(api, tmp_path):
    net, data, loader = network()
    wanted = net(data)
    block = quantization.quantize_net(net, calib_data=loader, calib_mode="naive")
    found = block(data)
    assert block.debug_str(data).count("int8_layer") == 3
    assert all(
        type(x) is type(y) and error(x.asnumpy(), y.asnumpy()) < 0.05 for x, y in zip(found, wanted, strict=True)
    )
    graph, params = block.export(tmp_path / "int8")
    assert (mx.gluon.SymbolBlock.imports(graph, "data", params)(data)[0] == found[0]).asnumpy().all()
    shapes = [mx.io.DataDesc("data", (1, 3, 8, 8))]
    block = quantization.quantize_net(net, data_shapes=shapes, exclude_layers_match=["conv"])
    assert block.debug_str(data).count("int8_layer") == 1


def test_a_collector_for_1_9_gets_handles():
    class Halving:
        min_max_dict = {}

        def collect(self, name, arr):
            array = nd.NDArray(ctypes.cast(arr, mx.base.NDArrayHandle), writable=False)
            self.min_max_dict[name.decode()] = array.min().asscalar() / 2, array.max().asscalar() / 2

    net, _, loader = network()
    quantization.quantize_net_v2(net, calib_data=loader, calib_mode="customize", LayerOutputCollector=Halving())
    assert Halving.min_max_dict["data"][1] == pytest.approx(IMAGES[2:].max() / 2)


@pytest.mark.api("2.0")
def test_2_0_has_its_own_positions_and_collectors():
    class Wide(quantization.CalibrationCollector):
        def collect(self, name, op_name, arr):
            assert name in self.include_layers
            self.min_max_dict[name], self.sizes = (-99, 99), [*getattr(self, "sizes", []), len(arr)]

    (net, data, loader), collector = network(), Wide()
    positions = "auto", "full", "channel-wise", None, None, None, loader, None, "custom", 1, mx.cpu(), collector
    block = quantization.quantize_net(net, *positions)
    assert collector.sizes == [2] * len(collector.include_layers)
    block(data)
    assert '"max_calib_range": "99.0"' in block.export(None)[0].tojson()
    with pytest.raises(ValueError, match="not 'int4'"):
        quantization.quantize_model(mx.sym.var("x"), {}, {}, ["x"], mx.cpu(), [], [], "none", None, 1, "int4")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"calib_mode": "entrop"}, "Did you mean 'entropy'"),
        ({"calib_data": None}, "needs calib_data"),
        ({"calib_data": nd.ones(1)}, "must be a DataIter"),
        ({"calib_data": []}, "has no batch"),
        ({"calib_data": [IMAGES * np.inf]}, "cannot calibrate data"),
        ({"data_names": ["image"]}, "nor calib_data give data"),
        ({"excluded_sym_names": "c0"}, "must be a list"),
        ({"quantize_mode": "all"}, "quantize_mode must be one of"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        quantization.quantize_model(*with_weights(convolutional(), IMAGES), **{"calib_data": [IMAGES], **options})


def test_a_first_batch_of_zeros_does_not_spoil_the_histogram():
    collector = quantization._LayerHistogramCollector()
    for values in (nd.zeros(9), nd.array(np.linspace(-2, 2, 50_000))):
        collector.collect("x", values)
    assert collector.post_collect()["x"] == pytest.approx((-2, 2), abs=0.02)

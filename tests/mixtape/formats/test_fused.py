"""Graphs that the originals saved after their oneDNN passes, against the float models that they came from."""

import json
import tempfile

import numpy as np
import pytest
from int8_models import DATA, attentive, convolutional, error, predict, seeded, with_weights

import mxnet as mx
from mxnet.gluon import nn

FORMS = {
    "float": None,
    "calibrated": {"calib_mode": "naive"},
    "by_channel": {"calib_mode": "entropy", "quantize_granularity": "channel-wise"},
    "uncalibrated": {"calib_mode": "none"},
}


def as_text(graph, params):
    stored = {name: x.asnumpy().tolist() for name, x in params.items() if "_quantize" in name}
    return json.dumps([json.loads(graph), stored], separators=(",", ":"))


def from_text(text):
    graph, stored = json.loads(text)
    arrays = {name: mx.nd.array(x, dtype="int8" if name.endswith("quantize") else None) for name, x in stored.items()}
    return mx.sym.load_json(json.dumps(graph)), arrays


@pytest.mark.parametrize(
    ("build", "form"), [(convolutional, x) for x in FORMS] + [(attentive, x) for x in [*FORMS][:2]]
)
def test_a_graph_from_1_9(original, build, form):
    data = DATA[build]
    symbol, arguments, states = model = with_weights(build(), data)

    def save():
        if form == "float":
            return as_text(symbol.get_backend_symbol("MKLDNN").tojson(), {})
        options = {"calib_data": mx.io.NDArrayIter(data, batch_size=4), "quantize_mode": "full", **FORMS[form]}
        result = mx.contrib.quant.quantize_model_mkldnn(*model, label_names=None, quantized_dtype="auto", **options)
        return as_text(result[0].tojson(), result[1])

    text = original.keep(save)
    assert "_sg_mkldnn_fully_connected" in text
    if not original.recording:
        graph, stored = from_text(text)
        heads = json.loads(text)[0]
        assert graph.name == heads["nodes"][heads["heads"][0][0]]["name"]
        for loaded in (graph, mx.sym.load_json(graph.tojson())):
            found = predict(loaded, arguments | stored, states, data)
            assert error(found, predict(*model, data)) < (1e-5 if form == "float" else 0.05)


class Mixed(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2D(2, 1, in_channels=2), nn.BatchNorm(in_channels=2, epsilon=0.5)
        self.qkv = nn.Dense(24, flatten=False, in_units=8)

    def forward(self, x):
        npx, swap = mx.npx, lambda part: mx.np.swapaxes(mx.npx.reshape(part, (-2, -2, 2, -1)), 1, 2)
        x = npx.reshape(npx.activation(self.norm(self.conv(x) + x), "relu"), (-2, -2, -1))
        queries, keys, values = map(swap, mx.np.split(self.qkv(x), 3, -1))
        values = npx.batch_dot(npx.softmax(npx.batch_dot(queries, keys, transpose_b=True)), values)
        return npx.batch_dot(npx.reshape(mx.np.transpose(values, (0, 2, 1, 3)), (-2, -2, -1)), x, transpose_b=True)


@pytest.mark.api("2.0")
@pytest.mark.parametrize("is_quantized", [False, True])
def test_a_graph_from_2_0(original, is_quantized):
    net, data = Mixed(), mx.np.array(np.random.RandomState(0).randn(2, 2, 2, 4), dtype="float32")
    net.initialize()
    net(data)
    weights = {name: mx.np.array(seeded(name, p.shape)) for name, p in net.collect_params().items()}
    net.load_dict(weights)
    wanted = net(data).asnumpy()

    def save():
        if is_quantized:
            loader = mx.gluon.data.DataLoader(data, batch_size=2)
            fused = mx.contrib.quant.quantize_net(net, calib_mode="naive", calib_data=loader)
        else:
            (fused := net).optimize_for(data, backend="ONEDNN")
        fused(data)
        with tempfile.TemporaryDirectory() as folder, open(fused.export(f"{folder}/net")[0]) as file:
            return as_text(file.read(), {name: p.data() for name, p in fused.collect_params().items()})

    text = original.keep(save)
    assert all(f"_sg_onednn_{kind}" in text for kind in ("conv", "selfatt_qk", "selfatt_valatt", "batch_dot"))
    if not original.recording:
        graph, stored = from_text(text)
        block = mx.gluon.SymbolBlock(graph, mx.sym.var("data"))
        block.load_dict(weights | {name: x.as_np_ndarray() for name, x in stored.items()}, ignore_extra=True)
        assert error(block(data).asnumpy(), wanted) < (0.05 if is_quantized else 1e-5)


def fused_file(inner, inputs, op="_sg_mkldnn_conv", **attrs):
    nodes = [{"op": "null", "name": name, "inputs": []} for name in dict.fromkeys(inputs)]
    inputs = [[[*dict.fromkeys(inputs)].index(name), 0, 0] for name in inputs]
    nodes.append(
        {"op": op, "name": "fused", "attrs": attrs, "inputs": inputs, "subgraphs": [json.loads(inner.tojson())]}
    )
    return json.dumps({"nodes": nodes, "heads": [[len(nodes) - 1, 0, 0]]})


def test_the_addend_comes_last_wherever_the_subgraph_has_it():
    x = mx.sym.var("x")
    layer = mx.sym.Convolution(x, kernel=(1,), num_filter=1, no_bias=True)
    values = {name: mx.nd.full((1, 1, 1), value) for name, value in zip("abc", (2, 3, 5))}
    for inner, inputs, wanted in ((mx.sym.var("other") + layer, "abc", 11), (layer + x, "ab", 8)):
        graph = mx.sym.load_json(fused_file(inner, inputs))
        assert graph.eval(**{name: values[name] for name in inputs})[0].asscalar() == wanted


@pytest.mark.parametrize("quantized", ["true", "false"])
def test_a_subgraph_of_another_kind_is_refused(quantized):
    with pytest.raises(mx.MXNetError, match="must start with a Convolution"):
        mx.sym.load_json(fused_file(mx.sym.var("x").exp(), "a", quantized=quantized))

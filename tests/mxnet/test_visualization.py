import re
import shutil
from xml.etree import ElementTree

import pytest

import mxnet as mx


def network():
    data = mx.sym.var("data")
    conv = mx.sym.Convolution(data, kernel=(3, 3), pad=(1, 1), num_filter=4, name="conv")
    active = mx.sym.Activation(mx.sym.BatchNorm(conv, name="norm"), act_type="relu", name="relu")
    pooled = mx.sym.Pooling(mx.sym.concat(active, conv, name="both"), kernel=(2, 2), stride=(2, 2), name="pool")
    dense = mx.sym.FullyConnected(mx.sym.Flatten(pooled, name="flat"), num_hidden=5, name="fc")
    return mx.sym.SoftmaxOutput(dense, name="softmax")


@pytest.mark.parametrize("options", [{}, {"line_length": 60}, {"positions": [20, 34, 44, 70]}], ids=str)
def test_summary_is_the_originals(original, capsys, options):
    mx.viz.print_summary(network(), {"data": (2, 3, 8, 8)}, **options)
    original(capsys.readouterr().out)


def test_summary_counts_real_sizes_and_shared_weights_once(capsys):
    weight = mx.sym.var("w")
    twins = [mx.sym.FullyConnected(mx.sym.var(name), weight, num_hidden=5, no_bias=True) for name in "ab"]
    mx.viz.print_summary(twins[0] + twins[1], {"a": (2, 3, 4), "b": (2, 12)})
    assert "Total params: 60\n" in capsys.readouterr().out


def test_bad_arguments():
    with pytest.raises(ValueError, match="do not follow"):
        mx.viz.print_summary(network(), {})
    with pytest.raises(TypeError, match="Symbol"):
        mx.viz.plot_network("model.json")


def test_drawing_has_layers_shapes_and_types():
    source = mx.viz.plot_network(network(), shape={"data": (2, 3, 8, 8)}, dtype={"data": "float16"}).source
    assert r'label="Convolution\n3x3/1, 4"' in source and r'label="Pooling\nmax, 2x2/2x2"' in source
    assert 'pool -> both [label="8x8x8(float16)"' in source
    assert "conv_weight" not in source and "norm_moving_mean" not in source
    full = mx.viz.plot_network(network(), hide_weights=False, node_attrs={"shape": "circle"}).source
    assert "conv -> conv_weight" in full and "shape=box" not in full


def test_nodes_with_one_name_stay_apart():
    chain = mx.sym.relu(mx.sym.relu(mx.sym.var("x"), name="fwd"), name="fwd")
    with pytest.warns(RuntimeWarning, match="same name: fwd"):
        source = mx.viz.plot_network(chain).source
    assert len(set(re.findall(r"^\t(.*) -> ", source, re.MULTILINE))) == 2


NAMES = ["<b>bold</b>", 'say "hi"', "a:b", "back\\", r"\N\l", 'x\\" URL="y', "&lt;", "größe", "graph"]


def drawing_of_odd_names():
    return mx.viz.plot_network(mx.sym.add_n(*map(mx.sym.var, NAMES), name="sum"), title='a "title"\\')


def test_names_are_escaped():
    source = drawing_of_odd_names().source
    assert "label=<" not in source and "a:b ->" not in source and r'label="back\\"' in source


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz's dot")
def test_names_stay_text_when_rendered():
    svg = ElementTree.fromstring(drawing_of_odd_names().pipe("svg"))
    assert sorted(element.text for element in svg.iterfind(".//{*}text")) == sorted([*NAMES, "sum"])

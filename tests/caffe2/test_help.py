"""The help of every public name explains its arguments, and that of an operator its blobs too."""

import inspect
import pickle
import pydoc
import re

from help_checks import assert_explained, with_methods

import caffe2.python
from caffe2._help import operators, public
from caffe2._help.tables.operators import TABLE
from caffe2._ops import DEFINITIONS
from caffe2.python import brew, cnn, core, functional, layer_model_helper, optimizer, rnn_cell, schema
from mixtape.help import docstrings


def shown(member):
    return pydoc.render_doc(member, renderer=pydoc.plaintext)


def test_every_argument_of_every_public_name_is_explained():
    members = with_methods((f"{title}.{x}", y) for title, module in public.modules() for x, y in public.members(module))
    assert len(members) > 1100
    assert [name for member, name in members.items() if not inspect.getdoc(member)] == []
    assert_explained(members)


def test_every_operator_says_what_it_does_with_which_blobs_and_arguments():
    net, gaps = core.Net("help"), []
    assert_explained({getattr(net, name): name for name in DEFINITIONS})
    for name, definition in DEFINITIONS.items():
        inputs, outputs, prose = operators.describe(name)
        has_one = definition.options.get("outputs", (1, 1))[1] <= 1
        if not (prose and (operators.is_gradient(name) or (inputs and (outputs or has_one)))):
            gaps.append(name)
    assert gaps == []


def test_each_line_of_the_table_is_about_an_operator():
    patterns = [re.compile(line.split()[0].rstrip(":")) for line in TABLE.splitlines() if line[:1].strip()]
    assert [x.pattern for x in patterns if not any(map(x.fullmatch, DEFINITIONS))] == []


def test_an_operator_shows_its_help_wherever_it_is_offered():
    net = core.Net("help")
    for method in (net.FC, net.AddExternalInput("x").FC, functional.Functional.FC):
        assert "axis=1, axis_w=1" in shown(method) and "Inputs: x, weight, bias." in shown(method)
    assert "FC(inputs, outputs=None, *, axis=1" in shown(net.FC)


def test_a_function_that_stands_for_another_shows_that_ones_help():
    model = layer_model_helper.LayerModelHelper("help", schema.Struct(), schema.Struct())
    assert "FC(input_record" in shown(model.FC) and "weight_optim" in docstrings.split(model.FC.__doc__).arguments
    assert cnn.CNNModelHelper().Conv.__doc__ == brew.conv.__doc__ and "dim_in:" in brew.conv.__doc__
    assert "LSTM(model" in shown(rnn_cell.LSTM) and "seq_lengths:" in shown(rnn_cell.LSTM)
    assert "AdamOptimizer" in shown(optimizer.build_adam) and "beta1, beta2:" in shown(optimizer.build_adam)


def test_those_functions_and_the_package_pickle():
    for member in (rnn_cell.LSTM, optimizer.build_adam, caffe2.python):
        assert pickle.loads(pickle.dumps(member)) is member

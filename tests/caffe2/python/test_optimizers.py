"""Three steps of each optimizer, against the original's."""

from types import SimpleNamespace

import numpy as np
import pytest

from caffe2.python import context, core, model_helper, modifier_context, optimizer, workspace
from caffe2.python.modeling.initializers import Initializer, PseudoFP16Initializer, ReversePseudoFP16Initializer

START = np.float32([[0.5, -1], [2, 0.25], [-0.75, 1]])
SCALING = SimpleNamespace(stepsize=2, upper_bound_iter=9, scale=0.5, to_aux=True)
BOTH = {
    "adadelta": {"base_learning_rate": 1.0, "decay": 0.8},
    "wngrad": {"base_learning_rate": 1.0, "moment_init": 2.0},
    "storm": {"base_learning_rate": 0.1},
    "ftrl": {"engine": "", "alpha": 0.5, "lambda1": 0.1, "lambda2": 0.2},
    "adam": {"base_learning_rate": 0.1, "use_lr_adaption": True},
    "multi_precision_sgd": {"base_learning_rate": 0.1, "momentum": 0.5},
    "adagrad": {"base_learning_rate": 0.1, "weight_scale": SCALING},
}
CASES = [(name, settings, sparse) for name, settings in BOTH.items() for sparse in (False, True)]
CASES += [
    ("gftrl", {"alpha": 0.5, "lambda1": 0.1, "lambda2": 0.2}, False),
    ("yellowfin", {"beta": 0.5}, False),
    ("adagrad", {"base_learning_rate": 0.1, "output_effective_lr_and_update": True, "lars": 0.5}, False),
    ("adagrad", {"base_learning_rate": 0.1, "rowWise": True, "counter_halflife": 2}, True),
    ("adam", {"base_learning_rate": 0.1, "rowWise": True}, True),
    ("adam", {"base_learning_rate": 0.1, "enableRAdam": True}, True),
]


def trained(name, settings, sparse=False, initializer=Initializer):
    model = model_helper.ModelHelper("steps")
    weights = model.create_param("w", [3, 2], initializer("GivenTensorFill", values=START))
    workspace.FeedBlob("rows", np.int64([2, 0]))
    used = model.net.Gather([weights, "rows"]) if sparse else weights
    model.AddGradientOperators([model.net.SumElements(model.net.Mul([used, model.net.Copy(used)]))])
    built = getattr(optimizer, f"build_{name}")(model, **settings)
    workspace.RunNetOnce(model.param_init_net)
    workspace.CreateNet(model.net)
    workspace.RunNet(model.net, 3)
    return {str(blob): workspace.FetchBlob(blob) for blob in (weights, *built.get_auxiliary_parameters().local)}


@pytest.mark.parametrize(("name", "settings", "sparse"), CASES)
def test_steps(name, settings, sparse, original):
    original(trained(name, settings, sparse), rtol=1e-3)


@pytest.mark.parametrize("momentum", [0.0, 0.5])
def test_small_steps_of_half_floats_add_up_in_the_exact_copy(momentum):
    settings = {"base_learning_rate": 1e-4, "momentum": momentum}
    expected = trained("sgd", settings)["w"]
    assert trained("multi_precision_sgd", settings, initializer=PseudoFP16Initializer)["w"].dtype == np.float16
    np.testing.assert_allclose(workspace.FetchBlob("w_fp32"), expected, rtol=1e-6)


@pytest.mark.parametrize("initializer", [PseudoFP16Initializer, ReversePseudoFP16Initializer])
def test_sgd_for_half_floats_decays(initializer):
    found = trained("fp16_sgd", {"base_learning_rate": 0.1, "weight_decay": 1.0}, initializer=initializer)["w"]
    np.testing.assert_allclose(found, START * 0.7**3, rtol=5e-3)


def test_a_parameters_device_may_follow_from_its_gradient():
    gpu, rows = core.DeviceOption(1, 3), core.GradientSlice("at", "values")
    assert optimizer.get_param_device("w", rows, {"values": gpu}) == gpu
    with pytest.raises(AssertionError, match="device of w"):
        optimizer.get_param_device("w", rows, {})


def test_parameters_keep_their_own_weight_decay():
    init, net, decays = core.Net("init"), core.Net("decay"), {"a": 0.25, "b": 0.5, "c": 0.25}
    for name, decay in decays.items():
        workspace.FeedBlob(name, np.ones(1, "float32"))
        workspace.FeedBlob(f"{name}_grad", np.zeros(1, "float32"))
        optimizer.WeightDecayBuilder(decay)(net, init, name, f"{name}_grad")
    workspace.RunNetOnce(init)
    workspace.RunNetOnce(net)
    assert {name: workspace.FetchBlob(f"{name}_grad").item() for name in decays} == decays


def test_parameters_that_are_summed_decay_each_by_its_own_value():
    model = model_helper.ModelHelper("summed")
    params = [model.create_param(f"w{x}", [1], Initializer("ConstantFill", value=x), "WEIGHT") for x in (1.0, 10.0)]
    model.AddGradientOperators([model.Sum(params, "y")])
    optimizer.add_weight_decay(model, 0.1)
    optimizer.build_sgd(model, 1.0)
    workspace.RunNetOnce(model.param_init_net)
    workspace.RunNetOnce(model.net)
    np.testing.assert_allclose(workspace.FetchBlobs(params), [[1 - 1.1], [10 - 2]], rtol=1e-5)


def test_a_program_defines_a_context_of_its_own():
    class Colours(modifier_context.ModifierContext, context.DefaultManaged):
        pass

    class UseColour(modifier_context.UseModifierBase):
        def _context(self):
            return Colours.current()

    with UseColour("red"):
        assert Colours.current()._get_modifier("DEFAULT") == "red"

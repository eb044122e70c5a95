"""Names that programs import from where Caffe2 had them, and the small modules among those."""

import importlib

import numpy as np
import pytest

from caffe2.proto import caffe2_pb2
from caffe2.python import (
    brew,
    core,
    layer_model_helper,
    layer_model_instantiator,
    model_helper,
    net_printer,
    schema,
    tt_core,
    workspace,
)


@pytest.mark.parametrize(
    "path",
    """helpers.conv.conv_nd helpers.train.iter helpers.arg_scope.get_current_scope layers.fc.FC layers.bpr_loss.BPRLoss
    layers.batch_lr_loss.BatchLRLoss layers.build_index.MapToRange layers.last_n_window_collector.LastNWindowCollector
    layers.fc_without_bias.FCWithoutBias layers.sampling_trainable_mixin.SamplingTrainableMixin""".split(),  # noqa: SIM905
)
def test_a_helper_or_a_layer_is_in_its_module(path):
    module, _, name = f"caffe2.python.{path}".rpartition(".")
    assert getattr(importlib.import_module(module), name).__name__.strip("_") == name


def test_cores_start_from_the_same_numbers(original):
    original(tt_core.init_tt_cores([2, 3, 2], [4, 2, 3], [1, 2, 3, 1]))


@pytest.mark.parametrize("turned", [False, True])
def test_cores_of_full_rank_are_the_layer(turned):
    rng, sizes = np.random.RandomState(0), {"inp_sizes": [2, 3, 2], "out_sizes": [3, 1, 3], "tt_ranks": [1, 7, 6, 1]}
    weight, x, bias = (rng.rand(*shape).astype("float32") for shape in ((9, 12), (2, 12), (9,)))
    for pair in zip("xbc", (x, bias, tt_core.matrix_to_tt(weight.T if turned else weight, **sizes))):
        workspace.FeedBlob(*pair)
    workspace.RunOperatorOnce(core.CreateOperator("TT", list("xbc"), "y", **sizes))
    np.testing.assert_allclose(workspace.FetchBlob("y"), x @ weight.T + bias, 1e-4)


def test_schemas(original):
    for found in map(workspace.C.OpSchema.get, ("FC", "Split", "SparseAdagrad")):
        original([found.min_input, found.max_input, found.min_output, found.max_output, found.CalculateOutput(2)])
        original([int(found.inplace_enforced(0, 0)), int(found.num_inputs_allowed(found.min_input))])
    assert workspace.C.OpSchema.get("Missing") is None


def test_a_schema_explains_and_infers():
    found, shape = workspace.C.OpSchema.get("FC"), caffe2_pb2.TensorShape
    assert [name for name, _ in found.input_desc] == ["x", "weight", "bias"] and found.doc
    assert [(x.name, x.required) for x in found.args] == [("axis", False), ("axis_w", False)]
    given = [shape(dims=dims) for dims in ([5, 3], [2, 3], [2])]
    assert [x.dims for x in found.infer_tensor(core.CreateOperator("FC", list("xwb"), "y"), given)] == [[5, 2]]


def test_a_convolution_for_each_group(original):
    model = model_helper.ModelHelper("groups")
    brew.group_conv_deprecated(model, "x", "y", 4, 6, 2, group=2)
    model.ConstructInitTrainNetfromNet(model.GetCompleteNet())
    workspace.RunNetOnce(model.param_init_net)
    rng = np.random.RandomState(0)
    for name in workspace.Blobs():
        workspace.FeedBlob(name, rng.rand(*workspace.FetchBlob(name).shape).astype("float32"))
    workspace.FeedBlob("x", rng.rand(1, 4, 3, 2).astype("float32"))
    workspace.RunNetOnce(model.net)
    original([sorted(map(str, model.params)), len(model.net.Proto().op), workspace.FetchBlob("y")])


def test_names_that_start_alike_are_printed_together(original):
    net = core.Net("printed")
    net.Concat(["a/b/x", "a/b/y"], ["c/z", "c/sizes"], axis=1)
    net.Sum(["x", "y"], "z")
    original(net_printer.to_string(net, c2_syntax=False, factor_prefixes=True).splitlines()[1:])


def model_of(**shapes):
    fields = [(name, schema.Scalar((np.float32, shape))) for name, shape in shapes.items()]
    model = layer_model_helper.LayerModelHelper("model", schema.Struct(*fields), schema.Struct())
    rng = np.random.RandomState(0)
    schema.FeedRecord(model.input_feature_schema, [rng.rand(6, *shape).astype("float32") for shape in shapes.values()])
    return model


def test_a_loss_fades_to_its_least_weight(original):
    model = model_of(label=(), logit=(1,))
    loss = model.BatchLRLoss(model.input_feature_schema, task_gamma=0.5, task_gamma_lb=0.2)
    model.output_schema = schema.Struct(("loss", loss))
    init, net = layer_model_instantiator.generate_training_nets_forward_only(model)
    workspace.RunNetOnce(init)
    for _ in range(4):
        workspace.RunNetOnce(net)
        original(workspace.FetchBlob(loss()))


def test_each_bootstrapped_layer_trains_on_rows_of_its_own():
    model = model_of(x=(3,))
    model.output_schema = model.FCWithBootstrap(model.input_feature_schema.x, 2, num_bootstrap=2)
    init, train = layer_model_instantiator.generate_training_nets_forward_only(model)
    workspace.RunNetOnce(init)
    for net in (train, layer_model_instantiator.generate_predict_net(model)):
        workspace.RunNetOnce(net)
        for own in (f"fc_with_bootstrap/bootstrap_iteration_{number}/" for number in range(2)):
            w, b, indices, y = workspace.FetchBlobs(own + name for name in ("w", "b", "indices", "preds"))
            rows = workspace.FetchBlob("x")[indices if net is train else slice(None)]
            np.testing.assert_allclose(y, rows @ w.T + b, 1e-5, 1e-6)

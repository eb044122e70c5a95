"""Regularizers and the modifiers of nets, against the original's, and the sharing of parameters."""

import numpy as np
import pytest

from caffe2.python import brew, core, crf, model_helper, optimizer, regularizer, scope, workspace
from caffe2.python.modeling.compute_histogram_for_blobs import ComputeHistogramForBlobs
from caffe2.python.modeling.compute_norm_for_blobs import ComputeNormForBlobs
from caffe2.python.modeling.compute_statistics_for_blobs import ComputeStatisticsForBlobs
from caffe2.python.modeling.get_entry_from_blobs import GetEntryFromBlobs
from caffe2.python.modeling.gradient_clipping import GradientClipping
from caffe2.python.modeling.parameter_sharing import ParameterSharing
from caffe2.python.optimizer_context import UseOptimizer

W, GRAD = np.float32([[0.5, -1, 0.004], [2, 0.25, 0.003]]), np.float32([[3, -2, 0.5], [1, 0, -4]])
REGULARIZERS = {
    "L1Norm": [0.1],
    "L2Norm": [0.1],
    "LpNorm": [0.1],
    "L0ApproxNorm": [0.1, 0.01, 1],
    "L1NormTrimmed": [0.1, 1],
    "ElasticNet": [0.1, 0.2],
    "ElasticNetL1NormTrimmed": [0.1, 0.2, 2],
    "GroupL1Norm": [0.1, [1, 2], 0.5],
    "MaxNorm": [1.5],
    "ConstantNorm": [3.0],
    "SparseL1Norm": [0.1],
    "SparseL2Norm": [0.1],
    "LogBarrier": [0.1],
    "BoundedGradientProjection": [0.3, 1, True, False, 0.1],
}


@pytest.fixture
def net():
    for name, value in {"w": W, "grad": GRAD, "rows": np.int32([1]), "values": GRAD[:1]}.items():
        workspace.FeedBlob(name, value)
    net = core.Net("modified")
    net.AddExternalInputs("w", "grad")
    return net


@pytest.mark.parametrize("name", REGULARIZERS)
def test_regularizer(name, net, original):
    made, init, param = getattr(regularizer, name)(*REGULARIZERS[name]), core.Net("init"), core.BlobReference("w")
    term = made(net, init, param, by="on_loss")
    grads = [net.AddGradientOperators([term])["w"]] if term else []
    made(net, init, param, core.GradientSlice("rows", "values"), by="after_optimizer")
    workspace.RunNetOnce(init)
    workspace.RunNetOnce(net)
    original([np.ravel(x) for x in workspace.FetchBlobs([*filter(None, [term]), *grads, "w"])])


MODIFIERS = {
    "norm": ComputeNormForBlobs(["w"], 0, p=1, compute_averaged_norm=True, row_index=1),
    "summary": ComputeStatisticsForBlobs(["w"], 9),
    "histogram": ComputeHistogramForBlobs(["w"], 0, num_buckets=2, accumulate=True),
    "entry": GetEntryFromBlobs(["w"], 0, 1, 1),
    "row": GetEntryFromBlobs(["w"], 0, 1, -1),
    "value": GradientClipping("by_value"),
    "relative": GradientClipping("by_norm", clip_threshold=0.5, use_parameter_norm=True, compute_norm_ratio=True),
    "absolute": GradientClipping("by_norm", "l1_norm"),
}


@pytest.mark.parametrize("name", MODIFIERS)
def test_modifier(name, net, original):
    MODIFIERS[name](net, grad_map={core.BlobReference("w"): core.BlobReference("grad")}, modify_output_record=True)
    workspace.RunNetOnce(net)
    record = net.output_record()
    original(
        [record.field_names(), workspace.FetchBlobs(record.field_blobs())] if record else workspace.FetchBlob("grad")
    )


def test_scopes_share_parameters(original):
    model = model_helper.ModelHelper("shared")
    with scope.NameScope("outer"), ParameterSharing({"b": "a", "c": ""}):
        for name in ("a", "b", "c", "b/inner"):
            with scope.NameScope(name):
                brew.fc(model, "x", "fc", 2, 2)
    original([list(op.input) for op in model.Proto().op])


def test_a_block_may_have_its_own_optimizers():
    model = model_helper.ModelHelper("mixed")
    with UseOptimizer({"DEFAULT": optimizer.AdagradOptimizer(), "BIAS": optimizer.AdamOptimizer()}):
        hidden = brew.fc(model, "x", "first", 2, 2)
    model.AddGradientOperators([brew.fc(model, hidden, "second", 2, 2)])
    optimizer.build_sgd(model, 0.1)
    updates = [op.type for op in model.Proto().op if op.output[0] in model.params]
    assert updates == ["Adagrad", "Adam", "WeightedSum", "WeightedSum"]


def test_a_random_field(original):
    model, rng = model_helper.ModelHelper("field"), np.random.RandomState(0)
    for name, value in {"scores": rng.randn(4, 3), "moves": rng.randn(5, 5)}.items():
        workspace.FeedBlob(name, value.astype("f"))
    workspace.FeedBlob("labels", np.int64([2, 0, 0, 1]))
    field = crf.CRFWithLoss(model, 3, core.BlobReference("moves"))
    grads = model.AddGradientOperators(
        [loss := field.crf_loss(core.BlobReference("scores"), core.BlobReference("labels"))]
    )
    best = field.update_predictions(core.BlobReference("scores"))
    workspace.RunNetOnce(model.param_init_net)
    workspace.RunNetOnce(model.net)
    original([np.ravel(x) for x in workspace.FetchBlobs([loss, grads["scores"], grads["moves"], best])], atol=1e-4)

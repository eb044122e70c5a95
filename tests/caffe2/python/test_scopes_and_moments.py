"""Workspaces that Do operators share, and brew's moments."""

import numpy as np

from caffe2.python import brew, core, model_helper, workspace


def test_a_do_can_reuse_the_workspace_of_the_one_before(original):
    net, first, second = core.Net("outer"), core.Net("first"), core.Net("second")
    first.ConstantFill([], "local", shape=[2], value=3.0)
    second.Sqr(second.AddExternalInput("local"), "square")
    scope = net.CreateScope([], "scope")
    net.HasScope(scope, "before")
    net.Do(scope, scope, net=first.Proto())
    net.Do(scope, ["y", scope], net=second.Proto(), inner_blobs=["square"], outer_blobs_idx=[0], reuse_workspace=True)
    net.HasScope(scope, "after")
    workspace.RunNetOnce(net)
    original([*workspace.FetchBlobs(["before", "y", "after"]), workspace.HasBlob("local")])


def test_moments_with_running_stats(original):
    model = model_helper.ModelHelper("moments")
    blobs = brew.moments_with_running_stats(model, "x", "y", 2, order="NHWC")
    workspace.FeedBlob("x", np.arange(8, dtype="float32").reshape(2, 2, 1, 2))
    workspace.RunNetOnce(model.param_init_net)
    workspace.RunNetOnce(model.net)
    original(workspace.FetchBlobs([*blobs, *model.GetComputedParams()]))

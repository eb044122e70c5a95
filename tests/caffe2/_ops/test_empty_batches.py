"""Batches of no rows."""

import numpy as np

from caffe2.python import core, workspace


def test_group_norm_and_quantization_take_an_empty_batch(original):
    workspace.FeedBlob("x", np.zeros((0, 4, 2, 2), "float32"))
    workspace.FeedBlob("scale", np.ones(4, "float32"))
    workspace.RunOperatorOnce(
        core.CreateOperator("GroupNorm", ["x", "scale", "scale"], ["y", "mean", "spread"], group=2)
    )
    workspace.RunOperatorOnce(core.CreateOperator("FloatToRowwiseQuantized8Bits", "x", ["levels", "settings"]))
    for name in ("y", "levels", "settings"):
        original(workspace.FetchBlob(name))

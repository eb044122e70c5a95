import numpy as np
import pytest

from caffe2._ops import updates
from caffe2.python import core, workspace


@pytest.mark.parametrize("nesterov", [False, True])
def test_a_large_weight_is_updated_in_one_pass(nesterov, monkeypatch):
    outcomes, update = [], updates.fused_update
    monkeypatch.setattr(updates, "_LARGE_WEIGHT", 1)
    monkeypatch.setattr(updates, "fused_update", lambda *given: outcomes.append(update(*given)) or outcomes[-1])
    grad, moment, weight = values = np.random.randn(3, 7, 11).astype("float32")
    for name, value in zip(["grad", "moment", "weight", "lr"], [*values, np.float32([0.1])]):
        workspace.FeedBlob(name, value)
    inputs, outputs = ["grad", "moment", "lr", "weight"], ["grad", "moment", "weight"]
    workspace.RunOperatorOnce(
        core.CreateOperator("MomentumSGDUpdate", inputs, outputs, momentum=0.9, nesterov=nesterov)
    )
    moved = 0.9 * moment + 0.1 * grad
    step = 1.9 * moved - 0.9 * moment if nesterov else moved
    np.testing.assert_allclose(workspace.FetchBlobs(outputs), [step, moved, weight - step], atol=1e-6)
    assert outcomes == [True]

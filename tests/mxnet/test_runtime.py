import pytest
import torch

import mxnet as mx


def test_features():
    features = mx.runtime.Features()
    assert features.is_enabled("cuda") == torch.backends.cuda.is_built() and "✖ TENSORRT" in repr(features)
    with pytest.raises(RuntimeError, match="CUDNN"):
        features.is_enabled("CUDN")

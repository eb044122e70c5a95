import pytest
import torch

import mxnet as mx


def test_features():
    features = mx.runtime.Features()
    assert features.is_enabled("cuda") == torch.backends.cuda.is_built() and "✖ TENSORRT" in repr(features)
    with pytest.raises(RuntimeError, match="CUDNN"):
        features.is_enabled("CUDN")


@pytest.mark.parametrize("name", ["get_branch", "get_commit_hash"])
def test_there_is_no_build_to_describe(name):
    with pytest.raises(NotImplementedError, match=f"{name}.*mixtape.__version__"):
        getattr(mx.runtime, name)()

import itertools

import numpy as np
import pytest

import mxnet as mx


def likelihood(scores, label):
    """Sum over every path that spells the label."""
    chances = np.exp(scores) / np.exp(scores).sum(1, keepdims=True)
    paths = itertools.product(range(scores.shape[1]), repeat=len(scores))
    spelling = [path for path in paths if [x for x, _ in itertools.groupby(path) if x] == label]
    return sum(chances[range(len(scores)), path].prod() for path in spelling)


def test_warpctc_sends_back_the_gradient_of_the_loss():
    scores = np.random.RandomState(0).randn(3 * 2, 3)

    def loss(values):
        return -np.log(likelihood(values[0::2], [1, 1]) * likelihood(values[1::2], [2]))

    steps = np.eye(scores.size).reshape(-1, *scores.shape) * 1e-6
    wanted = np.reshape([(loss(scores + step) - loss(scores - step)) / 2e-6 for step in steps], scores.shape)
    head = mx.sym.WarpCTC(mx.sym.var("scores"), input_length=3, label_length=2, name="ctc")
    executor = head.simple_bind(mx.cpu(), {"scores": "write"}, scores=scores.shape)
    executor.forward(is_train=True, scores=scores, ctc_label=np.array([1, 1, 0, 2]))
    executor.backward()
    np.testing.assert_allclose(executor.grad_dict["scores"].asnumpy(), wanted, atol=1e-5)
    with pytest.raises(mx.MXNetError, match="input_length"):
        head.infer_shape(scores=(7, 3))

"""Users' own optimizers, in either version's interface."""

import pickle

import numpy as np
import pytest

import mxnet as mx


class OneAtATime(mx.optimizer.Optimizer):
    def create_state(self, index, weight):
        return mx.nd.zeros(weight.shape, dtype=weight.dtype)

    def update(self, index, weight, grad, state):
        self._update_count(index)
        state[:] = state / 2 + grad * self.rescale_grad + self._get_wd(index) * weight
        weight[:] -= self._get_lr(index) * state / self._index_update_count[index]


class OnLists(mx.optimizer.Optimizer):
    def step(self, indices, weights, grads, states):
        self._update_count(indices)
        for weight, grad, lr in zip(weights, grads, self._get_lrs(indices)):
            weight[:] -= lr * grad * len(indices)

    def fused_step(self, indices, weights, grads, states):
        self.step(indices, weights, [-grad for grad in grads], states)


class HalvedAdam(mx.optimizer.Adam):
    def update(self, index, weight, grad, state):
        super().update(index, weight, grad, state)
        weight[:] = weight / 2


class SlowerByLayer(mx.optimizer.Adam):
    def _get_lr(self, index):
        return super()._get_lr(index) / (index + 1)


def train(optimizer, dtype="float32"):
    weights = [mx.nd.array([1, 2], dtype=dtype) * (i + 1) for i in range(3)]
    updater = mx.optimizer.get_updater(optimizer)
    for _ in range(3):
        updater([0, 1, 2], [weight / 2 for weight in weights], weights)
    return weights


@pytest.mark.parametrize("kind", [OneAtATime, HalvedAdam, SlowerByLayer])
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_update(kind, dtype, original):
    original(train(kind(learning_rate=0.1, wd=0.1, multi_precision=True), dtype), rtol=2e-3)


@pytest.mark.api("2.0")
@pytest.mark.filterwarnings("ignore:Accumulating")
@pytest.mark.parametrize("settings", [{}, {"aggregate_num": 2}, {"use_fused_step": True}, {"multi_precision": True}])
def test_step(settings, original):
    original(train(OnLists(learning_rate=0.1, **settings), "float16"), rtol=2e-3)


def test_step_works_in_the_other_dialect_too():
    np.testing.assert_allclose(train(OnLists(learning_rate=1))[0].asnumpy(), [1 / 8, 2 / 8])


def test_a_subclass_and_any_scheduler_come_back_from_a_pickle():
    updater = mx.optimizer.get_updater(OneAtATime(lr_scheduler=np.float64))
    updater.optimizer.table = np.arange(3)
    updater(0, mx.nd.ones(2), mx.nd.ones(2))
    for _ in range(2):
        updater.set_states(updater.get_states(dump_optimizer=True))
    assert type(updater.optimizer) is OneAtATime and updater.optimizer.table.tolist() == [0, 1, 2]
    assert updater.states[0].asnumpy().tolist() == [1, 1]


def test_arguments_of_either_version_and_misspelt_ones():
    optimizer = pickle.loads(pickle.dumps(mx.optimizer.RMSProp(rho=0.5, gamma2=0.25)))
    assert (optimizer.gamma1, optimizer.momentum) == (0.5, 0.25)
    with pytest.raises(TypeError, match="Did you mean 'momentum'"):
        mx.optimizer.create("SGD", momentom=1)
    with pytest.raises(ValueError, match="Did you mean 'adam'"):
        mx.optimizer.create("adamm")

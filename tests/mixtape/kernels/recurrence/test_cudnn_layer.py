import weakref

import pytest
import torch

from mixtape.core.gradient import differentiate
from mixtape.kernels.recurrence import layers


@pytest.mark.parametrize("higher", [False, True])
def test_its_own_graph_gives_the_gradient_and_ends_with_the_backward_pass(higher, monkeypatch):
    made, gru = [], torch.gru

    def spy(*arguments):
        results = gru(*arguments)
        made.append(weakref.ref(results[0]))
        return results

    monkeypatch.setattr(torch, "gru", spy)
    shapes = (4, 2, 3), (1, 2, 3), (9, 3), (9, 3), (9,), (9,)
    data, state, *weights = inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
    ours, plain = (layer("gru", data, [state], weights)[0] for layer in (layers._cudnn_layer, layers.stepped_layer))
    head = [torch.randn(4, 2, 3)]
    expected = differentiate([plain], head, inputs)
    torch.testing.assert_close(differentiate([ours], head, inputs, retain_graph=True, create_graph=higher), expected)
    torch.testing.assert_close(differentiate([ours], head, inputs), expected)
    assert made[0]() is None

"""Native draws against PyTorch's own."""

import pytest
import torch

from mixtape.compile.backends.native import uniform


@pytest.mark.parametrize(("before", "count"), [(0, 4096), (1, 4991), (624, 4992), (623, 70_001), (700, 2 * 29_952)])
def test_the_numbers_and_all_that_follow_are_pytorchs(before, count, monkeypatch):
    def drawn(fill):
        torch.manual_seed(before)
        torch.rand(before)
        fill(numbers := torch.empty(count))
        return torch.cat([numbers, torch.rand(700), torch.randn(3)])

    expected = drawn(torch.Tensor.uniform_)
    monkeypatch.setattr(torch.Tensor, "uniform_", None)
    assert drawn(uniform.draw).equal(expected)


def test_numbers_that_another_thread_takes_meanwhile_are_not_drawn_again(monkeypatch):
    taken, advance = [], uniform._state_after
    assert uniform._agrees()
    monkeypatch.setattr(uniform, "_state_after", lambda *given: taken.append(torch.rand(9)) or advance(*given))
    uniform.draw(numbers := torch.empty(5000))
    assert not numbers[:9].equal(taken[0])

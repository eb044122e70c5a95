import itertools

import pytest
import torch

from mixtape.kernels import onednn, products


@pytest.fixture
def calls(monkeypatch):
    if not onednn.multiplies():
        pytest.skip("this PyTorch has no oneDNN beside MKL")
    seen, linear = [], onednn.linear
    monkeypatch.setattr(products, "MIN_MULTIPLICATIONS", 1)
    monkeypatch.setattr(products, "MIN_SIDE", 1)
    monkeypatch.setattr(onednn, "linear", lambda *inputs: seen.append(inputs) or linear(*inputs))
    return seen


def derivatives(function, inputs):
    result = function(*inputs)
    first = torch.autograd.grad(result.sin().sum(), inputs, create_graph=True)
    return result, *first, *torch.autograd.grad(sum(grad.square().sum() for grad in first), inputs)


def laid_out(rows, columns, layout):
    values = torch.randn(2 * columns, 2 * rows, generator=torch.Generator().manual_seed(rows)).t() / 2
    matrix = {"rows": values[:rows, :columns].contiguous(), "gaps": values[::2, ::2]}.get(layout)
    return (values[:rows, :columns].t().contiguous().t() if matrix is None else matrix).requires_grad_()


@pytest.mark.parametrize("sizes", [(7, 5, 3), (2, 4, 6)])
@pytest.mark.parametrize(("left", "right"), list(itertools.product(["rows", "columns", "gaps"], repeat=2)))
def test_a_product_has_pytorchs_values_and_derivatives(left, right, sizes, calls):
    inputs = laid_out(*sizes[:2], left), laid_out(*sizes[1:], right)
    torch.testing.assert_close(
        derivatives(products.product, inputs), derivatives(torch.mm, inputs), rtol=1e-4, atol=1e-4
    )
    assert calls


def test_a_layer_takes_a_bias_and_any_number_of_axes(calls):
    inputs = laid_out(6, 4, "rows").view(2, 3, 4), laid_out(5, 4, "rows"), laid_out(5, 2, "rows")[:, 0]
    expected = derivatives(torch.nn.functional.linear, inputs)
    torch.testing.assert_close(derivatives(products.linear, inputs), expected, rtol=1e-4, atol=1e-4)
    assert calls


def test_other_types_stay_with_pytorch(calls):
    assert products.product(torch.ones(2, 3).double(), torch.ones(3, 2).double()).tolist() == [[3, 3], [3, 3]]
    assert not calls

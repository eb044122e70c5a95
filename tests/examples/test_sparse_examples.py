import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.filterwarnings("error")


def test_sparse_custom_operator(capsys):
    runpy.run_path(EXAMPLES / "sparse_custom_operator.py")
    assert capsys.readouterr().out.splitlines() == [
        "result: csr [8.0, -1.0, 0.125]",
        "gradient: csr [12.0, 3.0, 0.75]",
        "the gradient agrees with finite differences",
    ]


def test_factorization_machine_learns_from_sparse_gradients():
    names = runpy.run_path(EXAMPLES / "factorization_machine.py")
    assert names["accuracy"] > 0.85
    assert 0 < len(names["net"].factors.grad().indices) <= 200

import numpy as np

from op_cases import Case, floats, normal, positive
from op_cases.numpy_random import SIZE, moments

CASES = [
    Case(
        "_npi_distribution",
        [positive(2, 3), normal(3)],
        {"family": "laplace", "quantity": "log_prob", "numbers": (0.5, None, None)},
        reference=lambda scale, x: -np.abs(x - 0.5) / scale - np.log(2 * scale),
    ),
    Case(
        "_npi_distribution",
        [positive(2, 3)],
        {"family": "dirichlet", "quantity": "mean", "numbers": (None,)},
        reference=lambda alpha: alpha / alpha.sum(-1, keepdims=True),
    ),
    Case(
        "_npi_distribution_kl",
        [positive(2, 1), positive(3)],
        {"family": "poisson", "other": "poisson", "numbers": (None, None)},
        reference=lambda p, q: p * np.log(p / q) - p + q,
    ),
    Case(
        "_npi_distribution_sample",
        [floats(2)],
        {"family": "laplace", "numbers": (1.0, None), **SIZE},
        check=moments(1, 8),
    ),
]

import numpy as np

from op_cases import Case, floats, integers, positive, uniform

COUNTS = integers(1, 5, 2, 3, dtype="float32")
INPUTS = {
    "normal": [positive(2, 3), positive(2), positive(2)],
    "gamma": [positive(2, 3), positive(2), positive(2)],
    "exponential": [positive(2, 3), positive(2)],
    "poisson": [COUNTS, positive(2)],
    "negative_binomial": [COUNTS, positive(2), uniform(0.2, 0.8, 2)],
    "generalized_negative_binomial": [COUNTS, positive(2), positive(2)],
    "uniform": [positive(2, 3), floats([0, -1]), floats([3, 4])],
    "dirichlet": [lambda rng: rng.dirichlet(np.full(3, 5), (2, 2)).astype("float32"), positive(2, 3)],
}

CASES = [
    Case(
        f"_random_pdf_{name}",
        inputs,
        {"is_log": is_log},
        tolerance=1e-3,
        differentiable=tuple(range(inputs[0] is COUNTS, len(inputs))),
    )
    for name, inputs in INPUTS.items()
    for is_log in (False, True)
]

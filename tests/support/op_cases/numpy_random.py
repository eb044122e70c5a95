import numpy as np

from op_cases import Case, floats

SIZE = {"size": (4000,)}
# By name: the parameters, and the mean and variance that they give.
DISTRIBUTIONS = {
    "uniform": ({"low": 1, "high": 4}, 2.5, 0.75),
    "normal": ({"loc": 1, "scale": 2}, 1, 4),
    "logistic": ({"loc": 1, "scale": 2}, 1, 4 * np.pi**2 / 3),
    "gumbel": ({"loc": 1, "scale": 2}, 1 + 2 * np.euler_gamma, 4 * np.pi**2 / 6),
    "laplace": ({"loc": 1, "scale": 2}, 1, 8),
    "exponential": ({"scale": 2}, 2, 4),
    "rayleigh": ({"scale": 2}, 2 * np.sqrt(np.pi / 2), 8 - 2 * np.pi),
    "weibull": ({"a": 2}, np.sqrt(np.pi) / 2, 1 - np.pi / 4),
    "pareto": ({"a": 21}, 1 / 20, 21 / 400 / 19),
    "powerd": ({"a": 2}, 2 / 3, 1 / 18),
    "gamma": ({"shape": 3, "scale": 2}, 6, 12),
}


def moments(mean, variance):
    def check(samples):
        assert len(samples) == SIZE["size"][0]
        np.testing.assert_allclose(samples.mean(0), mean, atol=5 * np.sqrt(np.max(variance) / len(samples)))
        np.testing.assert_allclose(samples.var(0), variance, rtol=0.2)

    return check


def last_as_input(name, parameters, mean, variance):
    *numbers, (_, value) = parameters.items()
    return Case(f"_npi_{name}", [floats(value)], dict(numbers, **SIZE, dtype="float64"), check=moments(mean, variance))


def is_permutation(drawn):
    assert sorted(drawn) == list(range(6))


P = floats([0.2, 0.3, 0.5])
CASES = [
    *[last_as_input(name, *row) for name, row in DISTRIBUTIONS.items()],
    Case("_npi_uniform_n", [floats([0, 1])], {"high": 2, **SIZE}, check=moments([1, 1.5], [1 / 3, 1 / 12])),
    Case("_npi_normal_n", [], {"loc": 1, "scale": 2, **SIZE}, check=moments(1, 4)),
    Case("_npi_bernoulli", [], {"logit": np.log(3), "is_logit": True, **SIZE}, check=moments(0.75, 0.1875)),
    Case("_npi_random_randint", [], {"low": 1, "high": 4, "shape": SIZE["size"]}, check=moments(2, 2 / 3)),
    Case("_npi_choice", [P], {"a": 3, "weighted": True, **SIZE}, check=moments(1.3, 0.61)),
    Case("_npi_choice", [], {"a": 6, "size": (6,), "replace": False}, check=is_permutation),
    Case("_npi_multinomial", [P], {"n": 10, **SIZE}, check=moments(10 * P, 10 * P * (1 - P))),
]

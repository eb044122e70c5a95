import numpy as np

from op_cases import Case, floats

N = 4000
# For each distribution: parameters, and the mean and variance that follow.
DISTRIBUTIONS = {
    "uniform": ({"low": -1, "high": 5}, 2, 3),
    "normal": ({"loc": 1, "scale": 2}, 1, 4),
    "gamma": ({"alpha": 3, "beta": 2}, 6, 12),
    "exponential": ({"lam": 4}, 1 / 4, 1 / 16),
    "poisson": ({"lam": 3}, 3, 3),
    "binomial": ({"n": 10, "p": 0.2}, 2, 1.6),
    "negative_binomial": ({"k": 3, "p": 0.25}, 9, 36),
    "generalized_negative_binomial": ({"mu": 4, "alpha": 0.5}, 4, 12),
}
CHANCES = floats([[0.25, 0, 0.75], [0, 1, 0]])


def moments(mean, variance, shape, dtype="float32"):
    def check(samples):
        assert (samples.shape, samples.dtype) == (shape, dtype)
        np.testing.assert_allclose(samples.mean(-1), mean, atol=5 * (variance / N) ** 0.5)
        np.testing.assert_allclose(samples.var(-1), variance, rtol=0.2)

    return check


def categories(indices, log_chances=None):
    assert indices.shape == (2, N)
    np.testing.assert_allclose(np.eye(3)[indices].mean(1), CHANCES, atol=0.03)
    if log_chances is not None:
        np.testing.assert_allclose(np.exp(log_chances), np.take_along_axis(CHANCES, indices, 1), rtol=1e-5)


def counts(samples):
    assert (samples.sum(-1) == [[8], [3]]).all()
    np.testing.assert_allclose(samples.mean(1), CHANCES * [[8], [3]], atol=0.1)


def shuffled(rows):
    assert sorted(rows.tolist()) == np.arange(40).reshape(20, 2).tolist() != rows.tolist()


def distinct(classes, tries):
    assert [len(set(row)) for row in classes] == [20, 20] and (tries >= 20).all()
    assert classes.min() >= 0 and classes.max() < 1000 and np.median(classes) < 250


def drawn(name, inputs, attrs, check):
    return Case(name, inputs, attrs, check=check, differentiable=())


CASES = [
    *[
        case
        for name, (given, *expected) in DISTRIBUTIONS.items()
        for case in (
            drawn(f"_random_{name}", [], {**given, "shape": N}, moments(*expected, (N,))),
            drawn(f"_random_{name}_like", [np.zeros(N)], given, moments(*expected, (N,), "float64")),
            drawn(
                f"_sample_{name}", [floats([x, x]) for x in given.values()], {"shape": N}, moments(*expected, (2, N))
            ),
        )
    ],
    drawn("_random_normal", [], {"shape": N, "dtype": "float16"}, moments(0, 1, (N,), "float16")),
    drawn("_random_generalized_negative_binomial", [], {"mu": 3, "alpha": 0, "shape": N}, moments(3, 3, (N,))),
    drawn("_random_randint", [], {"low": -2, "high": 3, "shape": N}, moments(0, 2, (N,), "int32")),
    drawn("_shuffle", [np.arange(40.0).reshape(20, 2)], {}, shuffled),
    drawn("_sample_categorical", [CHANCES], {"shape": N, "dtype": "uint8"}, categories),
    drawn("_sample_multinomial", [CHANCES], {"shape": N, "get_prob": True}, categories),
    drawn("_sample_multinomial", [floats([8, 3]), CHANCES], {"shape": N}, counts),
    drawn("_sample_unique_zipfian", [], {"range_max": 1000, "shape": (2, 20)}, distinct),
]

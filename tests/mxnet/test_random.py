"""Seeding, and the arguments of the random functions. The operators' samples check the distributions."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd

NAMES = "uniform", "normal", "gamma", "exponential", "poisson", "negative_binomial", "generalized_negative_binomial"


def test_a_seed_repeats_the_draws(ctx):
    def draws(*seed):
        mx.random.seed(*seed)
        return nd.random.normal(shape=4).asnumpy().tolist() + nd.shuffle(nd.arange(9)).asnumpy().tolist()

    assert draws(1) == draws(1) != draws(2)
    assert draws(np.int64(3), ctx) == draws(3, ctx)
    with pytest.raises(ValueError, match="integer"):
        mx.random.seed(0.5)


@pytest.mark.parametrize("name", NAMES)
def test_shapes_and_types_equal_original(name, original):
    draw, count = getattr(mx.random, name), 1 if name in ("exponential", "poisson") else 2
    results = [
        draw(),
        draw(*[1] * count, (2, 3), "float64"),
        draw(out=nd.zeros((2, 2), dtype="float64")),
        draw(*[nd.ones((2, 1))] * count),
        draw(*[nd.ones(2, dtype="float64")] * count, shape=3),
        getattr(nd.random, f"{name}_like")(data=nd.zeros((3, 1), dtype="float16")),
    ]
    symbols = [getattr(mx.sym.random, name)(*[parameter] * count, shape=2) for parameter in (1, mx.sym.var("x"))]
    original([[(x.shape, np.dtype(x.dtype).name) for x in results], [x.list_outputs() for x in symbols]])


def test_other_functions_equal_original(original):
    chances = nd.array([[0, 1], [1, 0]])
    original([nd.random.multinomial(chances), nd.random.multinomial(chances[0]), nd.random.multinomial(chances, 3)])
    original(nd.random.multinomial(chances, (1, 2), True, dtype="float32"))
    original(
        [nd.random.randint(3, 4), nd.random.randint(3, 4, (2,), "int64"), nd.random.randn(2, 1, scale=1e-9, loc=1)]
    )
    original(mx.sym.random.multinomial(mx.sym.var("x")).list_outputs())
    drawn = nd.random_uniform(2, 2, 3, mx.cpu(1), "float64")
    original([drawn, str(drawn.context)])
    original(nd.random.uniform(2, 2, out=nd.zeros(3)))


@pytest.mark.api("2.0")
def test_multinomial_counts_trials(original):
    original(nd.random.multinomial(nd.array([5, 3]), nd.array([[0, 1], [1, 0]]), shape=2))
    original(nd.random.categorical(nd.array([[0, 1], [1, 0]]), 2))
    original(nd.random.binomial(4, 1, 2))


def test_exponential_takes_the_mean():
    assert nd.random.exponential(4, 4000).mean().asscalar() == pytest.approx(4, rel=0.1)


def test_log_probabilities_have_a_gradient():
    chances = nd.array([0.25, 0.75])
    chances.attach_grad()
    with mx.autograd.record():
        drawn, log_chances = nd.random.multinomial(chances, 20, get_prob=True)
    log_chances.backward()
    np.testing.assert_allclose(chances.grad.asnumpy(), np.bincount(drawn.asnumpy()) / [0.25, 0.75], rtol=1e-5)


def test_rand_zipfian(original):
    drawn, of_true, of_drawn = nd.contrib.rand_zipfian(nd.array([0, 3]), 2000, 5)
    original([drawn.dtype.__name__, of_true, of_drawn.shape])
    counts = np.bincount(drawn.asnumpy())
    np.testing.assert_allclose(counts[drawn.asnumpy()], of_drawn.asnumpy(), rtol=0.2)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("normal", (0, -1)), ("gamma", (0, 1)), ("poisson", (-1,)), ("negative_binomial", (1, 2)), ("randint", (3, 3))],
)
def test_bad_parameters_are_refused(name, parameters):
    with pytest.raises(mx.MXNetError, match=f"{name}: .* must"):
        getattr(nd.random, name)(*parameters)

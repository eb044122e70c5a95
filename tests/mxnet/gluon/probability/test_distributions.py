import numpy as onp
import pytest
from scipy import special, stats

import mxnet as mx
from mxnet import np
from mxnet.gluon import probability as P

pytestmark = pytest.mark.api("2.0")

A, B = onp.array([[5.5], [7.0]]), onp.array([1.5, 2.0, 3.0])
CHANCE, WEIGHTS = onp.array([[0.2], [0.7]]), onp.array([0.2, 0.3, 0.5])
COV = onp.array([[2, 0.5, 0], [0.5, 1, 0.2], [0, 0.2, 3]])
# By name: the arguments, and SciPy's equal.
SCALAR = {
    "Normal": ((A, B), stats.norm(A, B)),
    "Laplace": ((A, B), stats.laplace(A, B)),
    "Cauchy": ((A, B), stats.cauchy(A, B)),
    "Gumbel": ((A, B), stats.gumbel_r(A, B)),
    "StudentT": ((A, B, 2.0), stats.t(A, B, 2)),
    "Uniform": ((B, A), stats.uniform(B, A - B)),
    "Exponential": ((B,), stats.expon(scale=B)),
    "Gamma": ((A, B), stats.gamma(A, scale=B)),
    "Chi2": ((A,), stats.chi2(A)),
    "Beta": ((A, B), stats.beta(A, B)),
    "FisherSnedecor": ((B, A), stats.f(B, A)),
    "HalfNormal": ((B,), stats.halfnorm(scale=B)),
    "HalfCauchy": ((B,), stats.halfcauchy(scale=B)),
    "Pareto": ((A, B), stats.pareto(A, scale=B)),
    "Weibull": ((A, B), stats.weibull_min(A, scale=B)),
    "Poisson": ((B,), stats.poisson(B)),
    "Bernoulli": ((CHANCE,), stats.bernoulli(CHANCE)),
    "Geometric": ((CHANCE,), stats.geom(CHANCE, loc=-1)),
    "Binomial": ((6, CHANCE), stats.binom(6, CHANCE)),
    "NegativeBinomial": ((B, CHANCE), stats.nbinom(B, CHANCE)),
}
VECTOR = {
    "Dirichlet": ((B,), stats.dirichlet(B)),
    "MultivariateNormal": ((B, COV), stats.multivariate_normal(B, COV)),
    "Multinomial": ((3, WEIGHTS, None, 4), stats.multinomial(4, WEIGHTS)),
    "OneHotCategorical": ((3, WEIGHTS), stats.multinomial(1, WEIGHTS)),
}
ARGUMENTS = {name: row[0] for name, row in (SCALAR | VECTOR).items()} | {
    "Categorical": (3, WEIGHTS),
    "RelaxedBernoulli": (0.8, CHANCE),
    "RelaxedOneHotCategorical": (0.8, 3, WEIGHTS),
}
WITHOUT_CDF = {
    "StudentT",
    "Beta",
    "FisherSnedecor",
    "Poisson",
    "Bernoulli",
    "Geometric",
    "Binomial",
    "NegativeBinomial",
}


def arrays(arguments, dtype="float32"):
    return [np.array(x, dtype) if isinstance(x, onp.ndarray) else x for x in arguments]


def made(name, dtype="float32", **options):
    return getattr(P, name)(*arrays(ARGUMENTS[name], dtype), **options)


def close(ours, expected, tolerance=1e-4):
    ours = onp.asarray(ours)
    onp.testing.assert_allclose(*onp.broadcast_arrays(ours, expected), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("name", SCALAR)
def test_formulas_are_scipys(name):
    ours, theirs = made(name, validate_args=True), SCALAR[name][1]
    value = theirs.ppf(0.6)
    close(ours.log_prob(np.array(value)), (theirs.logpmf if hasattr(theirs.dist, "pmf") else theirs.logpdf)(value))
    close(ours.mean, theirs.mean())
    close(ours.stddev, theirs.std())
    if name not in ("FisherSnedecor", "Poisson", "NegativeBinomial"):
        close(ours.entropy(), theirs.entropy())
    if name not in WITHOUT_CDF:
        close(ours.cdf(np.array(value)), 0.6)
    if name not in {*WITHOUT_CDF, "Gamma", "Chi2"}:
        close(ours.icdf(np.array(0.6)), value)


@pytest.mark.parametrize("name", SCALAR)
def test_samples_follow_the_distribution(name):
    samples, theirs = made(name).sample_n(4000).asnumpy(), SCALAR[name][1]
    for share in (0.2, 0.5, 0.9):
        close((samples <= theirs.ppf(share)).mean(0), theirs.cdf(theirs.ppf(share)), 0.03)


@pytest.mark.parametrize("name", VECTOR)
def test_vectors_are_scipys(name):
    ours, theirs = made(name, validate_args=True), VECTOR[name][1]
    samples = ours.sample_n(4000)
    value = samples[0].asnumpy().astype("float64")
    value = value / value.sum() if name == "Dirichlet" else value
    close(ours.log_prob(samples[0]), theirs.logpmf(value) if hasattr(theirs, "pmf") else theirs.logpdf(value))
    close(ours.entropy(), theirs.entropy())
    close(samples.mean(0), ours.mean, 0.08)
    close(samples.var(0), ours.variance, 0.08)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_shapes(name):
    ours = made(name)
    shape = ours.sample().shape
    batch = shape[: len(shape) - ours.event_dim]
    assert ours.sample(()).shape == ours.sample_n().shape == shape
    assert ours.sample((4, *batch)).shape == ours.sample_n(4).shape == (4, *shape)
    assert ours.broadcast_to((4, *batch)).sample().shape == (4, *shape)
    assert ours.log_prob(ours.sample_n((4, 5))).shape == (4, 5, *batch)
    assert repr(ours).startswith(name)


class Density(mx.gluon.HybridBlock):
    def __init__(self, name):
        super().__init__()
        self.family = name

    def forward(self, value, *given):
        rest = iter(given)
        arguments = [next(rest) if isinstance(x, onp.ndarray) else x for x in ARGUMENTS[self.family]]
        distribution = getattr(P, self.family)(*arguments, validate_args=True)
        return distribution.log_prob(value), distribution.sample_n(2)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_graph_file_gives_the_same_values(name, tmp_path, recwarn):
    block = Density(name)
    inputs = [made(name).sample(), *[x for x in arrays(ARGUMENTS[name]) if isinstance(x, np.ndarray)]]
    mx.random.seed(1)
    expected = block(*inputs)
    block.hybridize()
    block(*inputs)
    graph, _ = block.export(tmp_path / "density")
    loaded = mx.gluon.SymbolBlock.imports(graph, [f"data{n}" for n in range(len(inputs))])
    for runner in (block, loaded):
        mx.random.seed(1)
        for ours, eager in zip(runner(*inputs), expected):
            close(ours, eager)
    shapes = mx.sym.load(graph).infer_shape(**{f"data{n}": x.shape for n, x in enumerate(inputs)})[1]
    assert shapes == [x.shape for x in expected]
    assert not recwarn


@pytest.mark.parametrize("name", [name for name in ARGUMENTS if name != "MultivariateNormal"])
def test_gradients_of_log_prob_are_finite_differences(name):
    arguments, value = arrays(ARGUMENTS[name], "float64"), made(name, "float64").sample()
    first = next(x for x in arguments if isinstance(x, np.ndarray))
    direction = np.random.uniform(size=first.shape, dtype="float64")

    def total(step):
        return getattr(P, name)(*[x + step * direction if x is first else x for x in arguments]).log_prob(value).sum()

    first.attach_grad()
    with mx.autograd.record():
        total(0).backward()
    close((first.grad * direction).sum(), (total(1e-6) - total(-1e-6)) / 2e-6)


@pytest.mark.parametrize("name", ["Normal", "Laplace", "Gumbel", "Gamma", "Beta", "Weibull", "Uniform", "HalfNormal"])
def test_gradients_pass_through_samples(name):
    first, *others = arrays(ARGUMENTS[name])
    first.attach_grad()
    found = []
    for mean in (lambda d: d.sample_n(8000).mean(0), lambda d: d.mean + 0 * d.sample()):
        with mx.autograd.record():
            mean(getattr(P, name)(first, *others)).backward()
        found.append(first.grad.copy())
    close(*found, 0.05)


def test_numbers_alone_give_numbers():
    assert P.Gamma(3, 2).mean == 6
    assert P.Laplace(1, 2).log_prob(0.7) == pytest.approx(stats.laplace(1, 2).logpdf(0.7))
    assert P.Normal(1, 2).cdf(0.7) == pytest.approx(stats.norm(1, 2).cdf(0.7))
    assert P.Bernoulli(logit=0).prob == 0.5
    assert P.Beta(1, 2).sample().shape == ()


def test_outside_the_support():
    value = np.array([-1.0, 9.0])
    assert P.Uniform(0, 2, validate_args=True).log_prob(value).tolist() == [-onp.inf] * 2
    assert P.Uniform(0, 2).log_prob(2) == pytest.approx(-onp.log(2))
    for distribution in (P.Exponential(), P.Weibull(1.5), P.Pareto(2), P.HalfNormal(), P.Gamma(2)):
        assert (distribution.pdf(value)[0], distribution.cdf(value)[0]) == (0, 0)
    for distribution in (P.Geometric(0.3), P.Poisson(2), P.Binomial(3, 0.5), P.NegativeBinomial(3, 0.5)):
        assert distribution.pdf(value)[0] == 0
    assert P.Weibull(np.array([1, 2.5]), 2).pdf(0).tolist() == pytest.approx([0.5, 0])
    assert P.FisherSnedecor(np.array([2.0, 3]), 7).pdf(0).tolist() == pytest.approx([1, 0], abs=1e-5)


def test_logits_of_categories_need_not_be_normalized():
    logit, expected = np.array(B), special.log_softmax(B)
    close(P.Categorical(3, logit=logit).log_prob(np.arange(3)), expected)
    one_hot = P.OneHotCategorical(3, logit=logit)
    close(one_hot.log_prob(one_hot.enumerate_support()), expected)
    assert P.Categorical(3, logit=np.ones((2, 3))).enumerate_support().tolist() == [[0, 0], [1, 1], [2, 2]]


def test_each_form_of_a_covariance_gives_the_others():
    forms = {"cov": COV, "precision": onp.linalg.inv(COV), "scale_tril": onp.linalg.cholesky(COV)}
    for name, matrix in forms.items():
        ours = P.MultivariateNormal(np.array(B), **{name: np.array(matrix)}, validate_args=True)
        close(ours.log_prob(np.zeros(3)), VECTOR["MultivariateNormal"][1].logpdf([0, 0, 0]))
        for other, expected in forms.items():
            close(getattr(ours, other), expected)


def test_independent_takes_axes_as_one_event():
    ours = P.Independent(P.Normal(np.array(B), 2.0), 1)
    close(ours.log_prob(np.zeros(3)), stats.norm(B, 2).logpdf(0).sum())
    close(ours.entropy(), 3 * stats.norm(0, 2).entropy())
    assert ours.broadcast_to((4,)).sample().shape == (4, 3)


@pytest.mark.parametrize(
    "name",
    sorted(
        {*ARGUMENTS}
        - {
            "StudentT",
            "FisherSnedecor",
            "HalfCauchy",
            "Weibull",
            "Multinomial",
            "NegativeBinomial",
            "RelaxedBernoulli",
            "RelaxedOneHotCategorical",
        }
    ),
)
def test_divergences_are_what_samples_give(name):
    others = {"Uniform": (B - 1, A), "Binomial": (8, CHANCE), "MultivariateNormal": (B + 1, COV * 2)}
    moved = [(x[::-1] if x is WEIGHTS else 0.7 * x) if isinstance(x, onp.ndarray) else x for x in ARGUMENTS[name]]
    p, q = made(name), getattr(P, name)(*arrays(others.get(name, moved)))
    close(P.kl_divergence(p, p), 0)
    close(P.kl_divergence(p, q), P.empirical_kl(p, q, 20000), 0.03)


def test_divergences_between_classes():
    p = made("Exponential")
    for q in (made("Normal"), made("Gamma"), P.Gumbel(np.ones(3), 2)):
        close(P.kl_divergence(p, q), P.empirical_kl(p.broadcast_to((2, 3)), q, 20000), 0.05)
    assert P.kl_divergence(P.Bernoulli(0.5), P.Bernoulli(logit=np.array(40))) == pytest.approx(20 - onp.log(2))

    class Own(P.Normal):
        pass

    P.register_kl(Own, P.Distribution)(lambda p, q: 7)
    assert P.kl_divergence(Own(), P.Normal()) == 7
    with pytest.raises(NotImplementedError, match="empirical_kl"):
        P.kl_divergence(P.Cauchy(), P.Beta(1, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: P.Normal(0, np.array([1, -1]), validate_args=True), "> 0"),
        (lambda: P.Chi2(-1, validate_args=True), "> 0"),
        (lambda: P.Categorical(3, np.array(WEIGHTS), validate_args=True).log_prob(np.array(3)), "<= 2"),
        (lambda: P.Bernoulli(0.5, 0.0), "either prob or logit"),
        (lambda: P.Binomial(1.5, 0.5), "whole number"),
        (lambda: P.Categorical(0, np.ones(0)), "num_events"),
        (lambda: P.MultivariateNormal(np.ones(2)), "exactly one"),
        (lambda: made("Gamma").sample(4), "broadcast"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.api("1.9")
def test_symbols():
    scale = mx.sym.var("scale").as_np_ndarray()
    graph = P.Laplace(0, scale).log_prob(1.0) + P.kl_divergence(P.Normal(0, scale), P.Normal())
    close(graph.as_nd_ndarray().eval(scale=mx.nd.ones(1))[0], stats.laplace.logpdf(1))

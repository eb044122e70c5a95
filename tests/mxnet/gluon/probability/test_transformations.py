import numpy as onp
import pytest
from scipy import stats

from mxnet import autograd, gluon, np
from mxnet.gluon import probability as P
from mxnet.gluon.probability import constraint as C

pytestmark = pytest.mark.api("2.0")


def close(ours, expected):
    onp.testing.assert_allclose(onp.asarray(ours), onp.asarray(expected), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    "transform",
    [
        P.ExpTransform(),
        P.AffineTransform(1, -2),
        P.PowerTransform(-1.5),
        P.SigmoidTransform(),
        P.ExpTransform().inv,
        P.ComposeTransform([P.SigmoidTransform(), P.AffineTransform(1, -3)]),
    ],
)
def test_inverse_sign_and_jacobian(transform):
    x = np.array([0.3, 1.0, 2.5])
    x.attach_grad()
    with autograd.record():
        y = transform(x)
    y.backward()
    close(transform.inv(y), x)
    close(transform.sign * np.exp(transform.log_det_jacobian(x, y)), x.grad)
    close(transform.inv.inv(x), y)


def test_a_transformed_distribution():
    value = np.array([[0.3, 1.0, 2.5]])
    ours, theirs = P.TransformedDistribution(P.Normal(0, 2), P.ExpTransform()), stats.lognorm(2)
    close(ours.log_prob(value), theirs.logpdf(value.asnumpy()))
    close(ours.icdf(ours.cdf(value)), value)
    turned = P.TransformedDistribution(P.Normal(), P.AffineTransform(1, -2))
    close(turned.cdf(value), stats.norm(1, 2).cdf(value.asnumpy()))
    whole = P.TransformedDistribution(P.Normal(), [P.AffineTransform(0, 2, event_dim=1), P.ExpTransform()])
    close(whole.log_prob(value), theirs.logpdf(value.asnumpy()).sum(-1))


def test_a_transform_block_learns():
    class Shift(P.TransformBlock):
        def __init__(self):
            super().__init__()
            self.by = gluon.Parameter("by", shape=(1,), init="zeros")

        def _inverse_compute(self, y):
            return y - self.by.data()

        def log_det_jacobian(self, x, y):
            return np.zeros_like(x)

    shift = Shift()
    shift.initialize()
    with autograd.record():
        P.TransformedDistribution(P.Normal(), shift).log_prob(np.array([3.0])).backward()
    assert shift.by.grad().tolist() == [3]


@pytest.mark.parametrize(
    ("constraint", "inside", "outside"),
    [
        (C.Real(), [onp.inf], [onp.nan]),
        (C.Boolean(), [0, 1], [0.5]),
        (C.Interval(1, 3), [1, 3], [3.5]),
        (C.OpenInterval(1, 3), [2], [1]),
        (C.HalfOpenInterval(1, 3), [1], [3]),
        (C.IntegerInterval(1, 3), [1, 3], [1.5]),
        (C.IntegerOpenInterval(1, 3), [2], [3]),
        (C.IntegerHalfOpenInterval(1, 3), [1], [3]),
        (C.Positive(), [0.5], [0]),
        (C.NonNegative(), [0], [-1]),
        (C.PositiveInteger(), [1], [0]),
        (C.NonNegativeInteger(), [0], [0.5]),
        (C.LessThan(1), [0], [1]),
        (C.LessThanEq(1), [1], [2]),
        (C.IntegerLessThan(1), [0], [1]),
        (C.IntegerLessThanEq(1), [1], [0.5]),
        (C.Simplex(), [0.25, 0.75], [-1, 2]),
        (C.LowerTriangular(), [[0, 0], [1, 1]], [[1, 1], [0, 1]]),
        (C.LowerCholesky(), [[1, 0], [-1, 1]], [[0, 0], [1, 1]]),
        (C.PositiveDefinite(), [[2, 1], [1, 2]], [[2, 1], [0, 2]]),
        (C.Cat([C.Positive(), C.LessThan(0)], 0, [1, 2]), [1, -1, -1], [1, 1, -1]),
        (C.Stack([C.Positive(), C.LessThan(0)], 1), [[1, -1]], [[1, 1]]),
    ],
)
def test_constraints(constraint, inside, outside):
    assert constraint.check(np.array(inside)).tolist() == inside
    with pytest.raises(ValueError, match="Constraint violated"):
        constraint.check(np.array(outside))


@pytest.mark.parametrize(
    "constraint", [C.Real(), C.Positive(), C.GreaterThan(2), C.LessThan(2), C.UnitInterval(), C.HalfOpenInterval(1, 3)]
)
def test_domain_maps_land_in_the_constraint(constraint):
    x = np.array([-3.0, 0.5, 3.0])
    for registry in (P.biject_to, P.transform_to):
        transform = registry(constraint)
        close(transform.inv(constraint.check(transform(x))), x)


def test_a_domain_map_of_ones_own():
    registry = P.domain_map()
    with pytest.raises(NotImplementedError, match="Simplex"):
        registry(C.Simplex())
    registry.register(C.Simplex())(lambda constraint: P.SoftmaxTransform())
    close(registry(C.Simplex())(np.zeros(2)), [0.5, 0.5])
    with pytest.raises(TypeError, match="Constraint"):
        registry.register(3, print)

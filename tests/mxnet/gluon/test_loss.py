"""Every loss against the originals, and what they do where the originals are wrong."""

import math

import numpy as np
import pytest
from layer_checks import array, assert_same, digest, in_dialects, normal, train_step, use_dialect

import mxnet as mx
from mxnet.gluon import loss

_random = np.random.RandomState(0)
SCORES, OTHER, THIRD = _random.randn(3, 3, 4)
CUBE = _random.randn(3, 5, 4)
UNIT, SHARES = _random.uniform(0.05, 0.95, (3, 4)), _random.dirichlet(np.ones(4), 3)
BITS, COUNTS = _random.randint(0, 2, (3, 4)), _random.randint(1, 5, (3, 4))
SIGNS, ROWS, COLUMNS = BITS * 2 - 1, [[0.5], [2], [0]], [[1, 2, 3, 0.5]]
WORDS = np.array([[0, 1, -1], [2, 2, 1], [1, -1, -1]])

# The class, its arguments, and those of a call.
CASES = {
    "L2": ("L2Loss", {}, SCORES, OTHER),
    "L2-vector": ("L2Loss", {}, SCORES[0], OTHER[0]),
    "L2-column": ("L2Loss", {}, SCORES[:, :1], OTHER[:, 0]),
    "L2-weighted": ("L2Loss", {"weight": 3, "batch_axis": 1}, SCORES, OTHER.ravel(), ROWS),
    "L1": ("L1Loss", {"weight": 2}, SCORES, OTHER, ROWS),
    "L1-cube": ("L1Loss", {"batch_axis": 1}, CUBE, CUBE[::-1] + 1),
    "Huber": ("HuberLoss", {"rho": 0.7}, SCORES, OTHER, ROWS),
    "Hinge": ("HingeLoss", {"margin": 0.5}, SCORES, SIGNS, ROWS),
    "SquaredHinge": ("SquaredHingeLoss", {"weight": 2}, SCORES, SIGNS),
    "Logistic": ("LogisticLoss", {}, SCORES, SIGNS, ROWS),
    "Logistic-binary": ("LogisticLoss", {"label_format": "binary"}, SCORES, BITS),
    "BCE": ("SigmoidBCELoss", {}, SCORES, UNIT),
    "BCE-large": ("SigmoidBCELoss", {}, SCORES * 200, BITS),
    "BCE-weighted": ("SigmoidBCELoss", {"weight": 2}, SCORES, BITS, ROWS, COLUMNS),
    "BCE-sigmoid": ("SigmoidBCELoss", {"from_sigmoid": True}, UNIT, BITS),
    "BCE-sigmoid-weighted": ("SigmoidBCELoss", {"from_sigmoid": True}, UNIT, BITS, None, COLUMNS),
    "CE": ("SoftmaxCELoss", {}, SCORES, [0, 3, 1]),
    "CE-column": ("SoftmaxCELoss", {"weight": 2}, SCORES, [[0], [3], [1]], ROWS),
    "CE-axis": ("SoftmaxCELoss", {"axis": 1}, CUBE, COUNTS),
    "CE-dense": ("SoftmaxCELoss", {"sparse_label": False}, SCORES, SHARES),
    "CE-logits": ("SoftmaxCELoss", {"from_logits": True}, SCORES, [0, 3, 1]),
    "KL": ("KLDivLoss", {}, np.log(UNIT), SHARES, ROWS),
    "KL-scores": ("KLDivLoss", {"from_logits": False, "axis": 0}, SCORES, SHARES * BITS),
    "CTC": ("CTCLoss", {}, CUBE, WORDS),
    "CTC-layouts": ("CTCLoss", {"layout": "TNC", "label_layout": "TN", "weight": 2}, CUBE.swapaxes(0, 1), WORDS.T),
    "CTC-lengths": ("CTCLoss", {}, CUBE, abs(WORDS), [4, 5, 3], [2, 3, 1], [1, 2, 3]),
    "Triplet": ("TripletLoss", {"margin": 4, "weight": 2}, SCORES, OTHER, THIRD),
    "Poisson": ("PoissonNLLLoss", {}, SCORES, COUNTS - 1, ROWS),
    "Poisson-full": ("PoissonNLLLoss", {"from_logits": False, "compute_full": True}, UNIT, COUNTS),
    "Cosine": ("CosineEmbeddingLoss", {}, SCORES, OTHER, [1, -1, -1]),
    "Cosine-weighted": ("CosineEmbeddingLoss", {"margin": -0.9, "weight": 2}, SCORES, OTHER, [-1, 0, 1], ROWS),
    "SDML": ("SDMLLoss", {"smoothing_parameter": 0.2}, UNIT, SHARES),
}


@pytest.mark.parametrize("name", in_dialects(CASES, {"Poisson-full": "2.0"}))  # 1.9 cannot record it
def test_values_and_gradients(name, original, request):
    use_dialect(request)
    kind, arguments, *inputs = CASES[name]
    block = getattr(loss, kind)(**arguments)
    differentiable = {"TripletLoss": 3, "CosineEmbeddingLoss": 2, "SDMLLoss": 2}.get(kind, 1)
    eager = train_step(block, inputs, differentiable)
    original([repr(block), eager[0], *map(digest, eager)], atol=1e-4)
    if not original.recording:
        block.hybridize()
        assert_same(train_step(block, inputs, differentiable), eager)
        assert block._cached_graph


@pytest.mark.parametrize("name", in_dialects(["int32", "int64"]))
def test_integer_classes(name, original, request):
    use_dialect(request)
    original(loss.SoftmaxCELoss()(array(SCORES), array([0, 3, 1], name)))


@pytest.mark.api("2.0")
@pytest.mark.parametrize("kind", ["L2Loss", "L1Loss", "HuberLoss", "HingeLoss", "SigmoidBCELoss"])
def test_numpy_labels_of_another_type(kind, original):
    mx.npx.set_np()
    original(getattr(loss, kind)()(array(SCORES), array(BITS, "int32")))


@pytest.mark.parametrize("kind", ["SigmoidBCELoss", "LogisticLoss"])
def test_a_logit_of_zero_has_the_true_gradient(kind):
    negative = -1 if kind == "LogisticLoss" else 0
    logits = array([0, 0])
    logits.attach_grad()
    with mx.autograd.record():
        value = getattr(loss, kind)()(logits, array([1, negative]))
    value.backward()
    assert logits.grad.asnumpy().tolist() == [-0.5, 0.5]


def test_a_count_of_zero_has_a_finite_full_likelihood():
    value = loss.PoissonNLLLoss(compute_full=True)(array([[0.5]]), array([[0]]))
    assert value.asscalar() == pytest.approx(math.exp(0.5))


def test_sdml_honours_its_weight_and_batch_axis():
    plain = loss.SDMLLoss()(array(UNIT), array(SHARES))
    assert_same([loss.SDMLLoss(weight=3, batch_axis=1)(array(UNIT.T), array(SHARES.T))], [plain * 3])


def test_a_subclass_can_use_either_version_of_the_helpers():
    x, weights = array(normal(3, 2)), array(ROWS)
    expected = [x * weights * 2]
    assert_same([loss._apply_weighting(mx.nd, x, 2, weights)], expected)
    assert_same([loss._apply_weighting(x, 2, sample_weight=weights)], expected)
    assert loss._reshape_like(mx.nd, x.reshape(-1), x).shape == (3, 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: loss.CTCLoss(layout="NCT"), "layout must be NTC or TNC"),
        (lambda: loss.LogisticLoss(label_format="bits"), "label_format"),
        (lambda: loss.L1Loss(weight=array([1]))(array([1]), array([1])), "must be a number"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(ValueError, match=message):
        make()

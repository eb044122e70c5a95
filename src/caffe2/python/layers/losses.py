"""Losses, which are left out of prediction. A field ``weight``, where there is one, weighs the rows."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import ArrayLike

from caffe2.python import schema
from caffe2.python.core import BlobReference, Net
from caffe2.python.layers.layers import (
    LayerOptions,
    ModelLayer,
    constant,
    registered,
    require,
)
from caffe2.python.layers.tags import Tags

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper

_LARGEST_EXPONENT = 88.0  # Of float32.


class _Loss(ModelLayer[schema.Struct]):
    _needs: Sequence[str] = ()
    _tags: Sequence[str] = (Tags.EXCLUDE_FROM_PREDICTION,)

    def __init__(
        self, model: LayerModelHelper, input_record: schema.Struct, name: str, **kwargs: Unpack[LayerOptions]
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(
            all(field in input_record for field in self._needs), f"{self.get_type()} needs the fields {self._needs}"
        )
        self.tags.update(self._tags)
        self.output_schema = self._scalar(np.float32)

    def _given(self, net: Net, field: str) -> BlobReference:
        """Give a field as floats that get no gradient."""
        blob = net.Cast(self.input_record[field](), to="float")
        return net.StopGradient(blob, blob)

    def _column(self, net: Net, field: str) -> BlobReference:
        return net.ExpandDims(net.FlattenToVec(self._given(net, field)), dims=[1])

    def _reduce(self, net: Net, rows: BlobReference, average: bool = True) -> None:
        rows = net.Mul([rows, net.FlattenToVec(self._given(net, "weight"))]) if "weight" in self.input_record else rows
        (net.AveragedLoss if average else net.SumElements)(rows, self.output_schema())


@registered
class BatchMSELoss(_Loss):
    """Half the mean squared difference between ``label`` and ``prediction``."""

    _needs = "label", "prediction"

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "batch_mse_loss",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)

    def add_ops(self, net: Net) -> None:
        prediction = self.input_record.prediction()
        self._reduce(net, net.SquaredL2Distance([net.ResizeLike([self._given(net, "label"), prediction]), prediction]))


@registered
class BatchHuberLoss(_Loss):
    """As BatchMSELoss, but growing linearly beyond a difference of ``delta``."""

    _needs = "label", "prediction"

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "batch_huber_loss",
        delta: float = 1.0,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)
        require(delta > 0, "delta must be positive")
        self._delta = float(delta)

    def add_ops(self, net: Net) -> None:
        size = net.Abs(
            net.Sub([net.FlattenToVec(x) for x in (self.input_record.prediction(), self._given(net, "label"))])
        )
        near = net.Clip(size, max=self._delta)
        self._reduce(net, net.Mul([near, net.Sub([size, net.Scale(near, scale=0.5)])]))


@registered
class BatchSigmoidCrossEntropyLoss(_Loss):
    """The mean cross entropy of independent labels, whose ``prediction`` is logits."""

    _needs = "label", "prediction"

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "batch_sigmoid_cross_entropy_loss",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)

    def add_ops(self, net: Net) -> None:
        self._reduce(
            net, net.SigmoidCrossEntropyWithLogits([self.input_record.prediction(), self._given(net, "label")])
        )


@registered
class BatchLRLoss(_Loss):
    """The logistic loss of ``logit`` for ``label``, which is moved to between the two targets.

    The share ``jsd_weight`` is the Jensen-Shannon divergence from the field ``prediction``; with
    ``homotopy_weighting``, that share grows as training goes on. ``focal_gamma`` weighs rows by their errors. A field
    ``log_variance`` scales the loss, at a cost of ``uncertainty_penalty``.
    """

    _needs = "label", "logit"

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "batch_lr_loss",
        average_loss: bool = True,
        jsd_weight: float = 0.0,
        pos_label_target: float = 1.0,
        neg_label_target: float = 0.0,
        homotopy_weighting: bool = False,
        log_D_trick: bool = False,
        unjoined_lr_loss: bool = False,
        uncertainty_penalty: float = 1.0,
        focal_gamma: float = 0.0,
        stop_grad_in_focal_factor: bool = False,
        task_gamma: float = 1.0,
        task_gamma_lb: float = 0.1,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)
        require(
            0 <= jsd_weight <= 1 and 0 <= neg_label_target <= pos_label_target <= 1,
            "the weight and the targets must be shares",
        )
        require(task_gamma >= 0 and task_gamma_lb >= 0, "task_gamma and task_gamma_lb cannot be negative")
        fading = {"_cur": 1.0, "": task_gamma, "_lb": task_gamma_lb} if task_gamma != 1 else {}
        self._fading = [
            self.create_param(f"{self.name}_task_gamma{end}", [1], constant(value), model.NoOptim)
            for end, value in fading.items()
        ]
        self._average = average_loss
        self._targets = (float(neg_label_target), float(pos_label_target))
        self._jsd = float(jsd_weight)
        self._kind = {"log_D_trick": log_D_trick, "unjoined_lr_loss": unjoined_lr_loss}
        self._penalty = float(uncertainty_penalty)
        self._focus = float(focal_gamma)
        self._holds_focus = stop_grad_in_focal_factor
        self._counter = []
        if homotopy_weighting:
            fills = {"mutex": (None, ("CreateMutex", {})), "counter": ([1], ("ConstantFill", {"value": 0}))}
            self._counter = [self.create_param(key, *fill, model.NoOptim) for key, fill in fills.items()]

    def _with_divergence(self, net: Net, rows: BlobReference, label: BlobReference) -> BlobReference:
        divergence = net.BernoulliJSD([net.FlattenToVec(x) for x in (self.input_record.prediction(), label)])
        kept = net.Const(1 - self._jsd)
        if self._counter:
            kept = net.LearningRate(
                net.AtomicIter(self._counter, self._counter[1]), base_lr=1.0, policy="inv", gamma=1e-6, power=0.1
            )
        return net.WeightedSum([rows, kept, divergence, net.Sub([net.Const(1.0), kept])])

    def add_ops(self, net: Net) -> None:
        label, (low, high) = self._column(net, "label"), self._targets
        label = net.StumpFunc(label, threshold=0.5, low_value=low, high_value=high) if (low, high) != (0, 1) else label
        logit = net.ResizeLike([self.input_record.logit(), label])
        rows = net.SigmoidCrossEntropyWithLogits([logit, label], **self._kind)
        if self._focus:
            right = net.Mul([label, chance := net.ResizeLike([self.input_record.prediction(), label])])
            error = net.Sub([net.Add([label, chance]), net.Scale(right, scale=2.0)])
            factor = net.FlattenToVec(net.Pow(error, exponent=self._focus))
            rows = net.Mul([rows, net.StopGradient(factor, factor) if self._holds_focus else factor])
        if self._fading:
            share, factor, least = self._fading
            weight = net.Max([net.Mul([share, factor], share), least])
            rows = net.Mul([rows, net.StopGradient(weight, weight)])
        rows = self._with_divergence(net, rows, label) if self._jsd or self._counter else rows
        if "log_variance" in self.input_record:
            doubt = net.FlattenToVec(self.input_record.log_variance())
            terms = (
                net.Mul([rows, net.Exp(net.Clip(net.Negative(doubt), max=_LARGEST_EXPONENT))]),
                net.Scale(doubt, scale=self._penalty),
            )
            rows = net.Scale(net.Add(terms), scale=0.5)
        self._reduce(net, rows, self._average)


def _smoothed(
    net: Net, labels: BlobReference, matrix: BlobReference, output: BlobReference | None = None
) -> BlobReference:
    return net.Gather([matrix, net.FlattenToVec(net.Cast(labels, to="int64"))], output)


@registered
class BatchSoftmaxLoss(_Loss):
    """SoftmaxWithLoss of ``prediction`` and ``label``, as the fields ``softmax`` and ``loss``.

    A ``label_smoothing_matrix`` has the probabilities that each label stands for.
    """

    _needs = "label", "prediction"
    _tags = ()  # prediction needs its softmax

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "batch_softmax_loss",
        label_smoothing_matrix: ArrayLike | None = None,
        label_prob: bool = False,
        scale: float = 1.0,
        average_by_batch_size: bool = False,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)
        smooths = label_smoothing_matrix is not None
        self._matrix = (
            model.add_global_constant(f"{self.name}_smoothing", label_smoothing_matrix, np.float32) if smooths else None
        )
        self._settings = {
            "label_prob": label_prob or smooths,
            "scale": float(scale),
            "average_by_batch_size": average_by_batch_size,
        }
        chances = self._scalar(input_record.prediction.field_type(), "softmax")
        self.output_schema = schema.Struct(("softmax", chances), ("loss", self._scalar(np.float32, "loss")))

    def add_ops(self, net: Net) -> None:
        label = self.input_record.label()
        label = _smoothed(net, label, self._matrix) if self._matrix else label
        label = label if self._settings["label_prob"] else net.Cast(label, to="int32")
        weights = [self._given(net, "weight")] if "weight" in self.input_record else []
        net.SoftmaxWithLoss(
            [self.input_record.prediction(), label, *weights], self.output_schema.field_blobs(), **self._settings
        )


@registered
class LabelSmooth(ModelLayer[schema.Scalar]):
    """Replaces each label by its row of a square ``smooth_matrix``, or a binary one by one of two numbers."""

    def __init__(
        self,
        model: LayerModelHelper,
        label: schema.Scalar,
        smooth_matrix: ArrayLike,
        name: str = "label_smooth",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, label, **kwargs)
        matrix = np.asarray(smooth_matrix, np.float32)
        self.dim = 1 if matrix.size == 2 else round(sqrt(matrix.size))
        require(self.dim == 1 or self.dim**2 == matrix.size, "smooth_matrix must have two numbers, or be square")
        self._ends = matrix.ravel()[:2].tolist()
        self._matrix = model.add_global_constant(f"{self.name}_label_smooth_matrix", matrix.reshape(-1, self.dim))
        self.output_schema = self._scalar((np.float32, (self.dim,)), "smoothed_label")

    def add_ops(self, net: Net) -> None:
        if self.dim > 1:
            _smoothed(net, self.input_record(), self._matrix, self.output_schema())
        else:
            low, high = self._ends
            net.StumpFunc(
                net.Cast(self.input_record(), to="float"),
                self.output_schema(),
                threshold=0.5,
                low_value=low,
                high_value=high,
            )


class _RankLoss(_Loss):
    _needs = "pos_prediction", "neg_prediction"

    def _pairs(self, net: Net) -> tuple[BlobReference, BlobReference]:
        worse = self.input_record.neg_prediction
        return net.LengthsTile([self.input_record.pos_prediction(), worse.lengths()]), worse["values"]()


@registered
class MarginRankLoss(_RankLoss):
    """The sum or average of how far each of a list ``neg_prediction`` is from ``margin`` below ``pos_prediction``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "margin_rank_loss",
        margin: float = 0.1,
        average_loss: bool = False,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)
        self._margin, self._average = float(margin), average_loss

    def add_ops(self, net: Net) -> None:
        better, worse = self._pairs(net)
        rows = net.MarginRankingCriterion(
            [better, worse, net.ConstantFill(worse, value=1, dtype="int32")], margin=self._margin
        )
        net.SumElements(rows, self.output_schema(), average=self._average)


@registered
class BPRLoss(_RankLoss):
    """The sum of the softplus of how far each of a list ``neg_prediction`` is above ``pos_prediction``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        name: str = "bpr_loss",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, input_record, name, **kwargs)

    def add_ops(self, net: Net) -> None:
        net.ReduceFrontSum(net.Softplus(net.Sub(self._pairs(net)[::-1])), self.output_schema())

"""A conditional random field over one sequence of scores, of (steps, classes)."""

import numpy as np

from caffe2._compose.references import BlobName
from caffe2.python import core, recurrent
from caffe2.python.core import BlobReference, Net
from caffe2.python.model_helper import ModelHelper

_NEVER = -1000.0


class CRFWithLoss:
    """Has scores for going from each class to each, among ``num_classes`` and two for the start and the end."""

    def __init__(self, model: ModelHelper, num_classes: int, transitions_blob: BlobName | None = None) -> None:
        self.model, self.num_classes, self.num_classes_padded = model, num_classes, num_classes + 2
        name, shape = core.ScopedBlobReference("crf_transitions"), [num_classes + 2] * 2
        self.transitions = transitions_blob or model.param_init_net.UniformFill(
            [], name, shape=shape, min=-1.0, max=1.0
        )
        model.params.append(self.transitions)  # type: ignore[arg-type]

    @staticmethod
    def pad_predictions(predictions: BlobName, init_net: Net, net: Net, num_classes: int) -> BlobReference:
        """Add the two classes, and a first and a last step that can only be of those."""
        never = net.ConstantFill(net.Shape(predictions, axes=[0]), input_as_shape=1, extra_shape=[2], value=_NEVER)
        start, end = (
            init_net.Const(np.where(np.arange(num_classes + 2) == num_classes + at, 0, _NEVER)[None]) for at in (0, 1)
        )
        return net.Concat([start, net.Concat([predictions, never], 2, axis=1)[0], end], 2, axis=0)[0]

    @staticmethod
    def pad_labels(labels: BlobName, init_net: Net, net: Net, num_classes: int) -> BlobReference:
        """Add the labels of those two steps."""
        start, end = (init_net.Const(np.array([num_classes + at], np.int64)) for at in (0, 1))
        return net.Concat([start, net.Cast(labels, to="int64"), end], 2, axis=0)[0]

    def _log_total(self, net: Net, scores: BlobReference, axis: int) -> BlobReference:
        peak = net.ReduceMax(scores, axes=[axis])
        net.StopGradient(peak, peak)
        return net.Add([net.Log(net.ReduceSum(net.Exp(net.Sub([scores, peak])), axes=[axis])), peak])

    def build_crf_net(self, input_blob: BlobName, initial_state: BlobName, transitions: BlobName) -> BlobReference:
        """Add the log of the total of all paths, for scores of (steps, 1, classes) after those of a first step."""
        row, before = (step := Net("crf_step")).AddExternalInputs("crf_row", "crf_before")
        after = step.Add(
            [self._log_total(step, step.Add([step.Transpose(before, axes=[0, 2, 1]), transitions]), 1), row]
        )
        _, last = recurrent.recurrent_net(
            self.model.net,
            step,
            [(row, input_blob)],
            [(before, initial_state)],
            {before: after},
            outputs_with_grads=(1,),
        )
        return self.model.net.Reshape(self._log_total(self.model.net, last, 2), 2, shape=[])[0]

    def crf_loss(self, predictions: BlobName, labels: BlobName, seq_lengths: BlobName | None = None) -> BlobReference:
        """Add the negative logarithm of the labels' probability. As in Caffe2, ``seq_lengths`` is not read."""
        net, nets, width = self.model.net, (self.model.param_init_net, self.model.net), self.num_classes_padded
        scores = self.pad_predictions(predictions, *nets, self.num_classes)
        path = self.pad_labels(labels, *nets, self.num_classes)
        chosen = net.OneHot([path, net.Const(np.array([width], np.int64))])
        pairs = [net.Slice(chosen, starts=[at, 0], ends=[at - 2, -1]) for at in (0, 1)]
        counts = net.MatMul(pairs, trans_a=1)
        parts = [
            net.SumElements(net.Mul([x, net.StopGradient(y, y)]))
            for x, y in ((scores, chosen), (self.transitions, counts))
        ]
        first, rest = net.Slice(scores, starts=[0, 0], ends=[1, -1]), net.Slice(scores, starts=[1, 0], ends=[-1, -1])
        total = self.build_crf_net(net.ExpandDims(rest, dims=[1]), first, self.transitions)
        return net.Sub([total, net.Add(parts)], core.ScopedBlobReference("crf_loss"))

    def update_predictions(self, classes: BlobName) -> BlobReference:
        """Add scores whose greatest in each step is on the best path."""
        return apply_crf(self.model.param_init_net, self.model.net, self.transitions, classes, self.num_classes)


def apply_crf(init_net: Net, net: Net, transitions: BlobName, predictions: BlobName, num_classes: int) -> BlobReference:
    """Exchange each step's greatest score with that of the best path's class."""
    padded = CRFWithLoss.pad_predictions(predictions, init_net, net, num_classes)
    swapped = net.SwapBestPath([padded, net.ViterbiPath([padded, transitions])])
    return net.Slice(swapped, starts=[1, 0], ends=[-2, -3])

"""The end of a classifier."""

from caffe2._compose.references import BlobName
from caffe2.python import brew
from caffe2.python.model_helper import ModelHelper

Ending = BlobName | tuple[BlobName, BlobName]  # the scores, their softmax, or that and the loss


def finish(model: ModelHelper, scores: BlobName, label: BlobName | None, no_loss: bool) -> Ending:
    """Return the scores with ``no_loss``, else their softmax, and with a label the loss too."""
    if no_loss:
        return scores
    if label is None:
        return brew.softmax(model, scores, "softmax")
    return model.SoftmaxWithLoss([scores, label], ["softmax", "loss"])

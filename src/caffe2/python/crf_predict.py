"""Decoding with a conditional random field."""

from caffe2._compose.references import BlobName, BlobReference
from caffe2.python.crf import CRFWithLoss, apply_crf
from caffe2.python.model_helper import ModelHelper


def crf_update_predictions(model: ModelHelper, crf_with_loss: CRFWithLoss, classes: BlobName) -> BlobReference:
    """Add to a model the scores whose greatest in each step is on the best path."""
    return apply_crf(model.param_init_net, model.net, crf_with_loss.transitions, classes, crf_with_loss.num_classes)

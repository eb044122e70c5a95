"""Iterators that feed batches to a Module or a training loop."""

from mxnet.io import io, utils
from mxnet.io.detection_records import ImageDetRecordIter
from mxnet.io.image_records import (
    ImageRecordInt8Iter,
    ImageRecordIter,
    ImageRecordIter_v1,
    ImageRecordUInt8Iter,
    ImageRecordUInt8Iter_v1,
)
from mxnet.io.io import *
from mxnet.io.sources import CSVIter, LibSVMIter, MNISTIter, MXDataIter

# MXNet keeps them all in mxnet.io.io.
vars(io).update({name: value for name, value in globals().items() if "Iter" in name})

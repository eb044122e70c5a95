"""Transforms of an image together with its boxes."""

from mxnet.gluon.contrib.data.vision.transforms import bbox
from mxnet.gluon.contrib.data.vision.transforms.bbox.bbox import *

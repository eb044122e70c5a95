"""Boxes as rows of (left, top, right, bottom, ...) in pixels: blocks, and the functions behind them."""

from mxnet.gluon.contrib.data.vision.transforms.bbox import bbox, utils
from mxnet.gluon.contrib.data.vision.transforms.bbox.bbox import *

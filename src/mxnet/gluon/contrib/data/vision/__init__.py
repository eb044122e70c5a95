"""Loaders that augment images, with or without boxes."""

from mxnet.gluon.contrib.data.vision import dataloader, transforms
from mxnet.gluon.contrib.data.vision.dataloader import *
from mxnet.gluon.contrib.data.vision.transforms.bbox.bbox import *

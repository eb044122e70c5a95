"""Datasets of text, a sampler, and loaders that augment images."""

from mxnet.gluon.contrib.data import sampler, text, vision
from mxnet.gluon.contrib.data.sampler import IntervalSampler
from mxnet.gluon.contrib.data.text import WikiText2, WikiText103

"""Datasets, samplers and the DataLoader."""

from mxnet.gluon.data import _internal, batchify, dataloader, dataset, sampler, vision
from mxnet.gluon.data.dataloader import DataLoader
from mxnet.gluon.data.dataset import *
from mxnet.gluon.data.sampler import *

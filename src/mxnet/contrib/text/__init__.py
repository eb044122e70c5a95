"""Counting and numbering tokens."""

from mxnet.contrib.text import utils, vocab

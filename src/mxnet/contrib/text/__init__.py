"""Counting and numbering tokens, and their vectors."""

from mxnet.contrib.text import embedding, utils, vocab

"""Numbering the tokens of a text."""

from mxnet.gluon.data.vocabulary import Vocabulary as Vocabulary

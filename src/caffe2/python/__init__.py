"""Caffe2's Python interface."""

import sys as _sys

from caffe2._help.completing import complete_module as _complete_module

_complete_module(_sys.modules[__name__])

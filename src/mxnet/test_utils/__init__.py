"""Helpers for testing operators, symbols and blocks.

Test suites start with ``from mxnet.test_utils import *`` and count on it for ``np``, ``mx``, ``os`` and other modules.
"""

import bz2
import errno
import gzip
import importlib as _importlib
import json
import logging
import numbers
import os
import platform
import struct
import sys
import time
import traceback
import zipfile
from collections import OrderedDict
from contextlib import contextmanager
from typing import Any as _Any

import numpy as np

from mxnet.context import Context, current_context, current_device
from mxnet.ndarray import array
from mxnet.numpy._symbol import _Symbol as np_symbol
from mxnet.symbol import Symbol
from mxnet.test_utils._compare import *
from mxnet.test_utils._datasets import *
from mxnet.test_utils._distributions import *
from mxnet.test_utils._generate import *
from mxnet.test_utils._setting import *
from mxnet.test_utils._symbols import *
from mxnet.test_utils._training import *
from mxnet.util import get_cuda_compute_capability, getenv, setenv, use_np, use_np_default_dtype

# The package that imports this one, and modules that are too slow to import with it.
_LAZY = {"mx": "mxnet", "npt": "numpy.testing", "rnd": "numpy.random", "ss": "scipy.stats"}

__all__ = [name for name in (*globals(), *_LAZY) if not name.startswith("_")]


def __getattr__(name: str) -> _Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _importlib.import_module(_LAZY[name])

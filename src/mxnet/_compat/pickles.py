"""The modules that pickles of an earlier release name, for public functions that a block or a dataset held."""

import sys

import numpy as np

from mixtape.core.moved import MOVED

_CALLS = "", ".control_flow", ".functions", ".keywords", ".methods", ".random", ".updates"
MOVED |= {f"mxnet._api{name}": f"mxnet._calls{name}" for name in _CALLS}
MOVED["mxnet._api.contrib_math"] = "mxnet._calls.contrib"
MOVED["mxnet.gluon.utils.recurrent"] = "mxnet.gluon.utils.arrays"

# What was pickled beside NumPy 2 names its modules as NumPy has done only since 1.26.1. Pickle asks for nothing else.
if np.lib.NumpyVersion(np.__version__) < "1.26.1":
    sys.modules |= {f"numpy._core.{name}": sys.modules[f"numpy.core.{name}"] for name in ("multiarray", "numeric")}

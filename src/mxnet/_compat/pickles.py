"""The modules that pickles of an earlier release name, for public functions that a block or a dataset held."""

from mixtape.core.moved import MOVED

_CALLS = "", ".control_flow", ".functions", ".keywords", ".methods", ".random", ".updates"
MOVED |= {f"mxnet._api{name}": f"mxnet._calls{name}" for name in _CALLS}
MOVED["mxnet._api.contrib_math"] = "mxnet._calls.contrib"
MOVED["mxnet.gluon.utils.recurrent"] = "mxnet.gluon.utils.arrays"

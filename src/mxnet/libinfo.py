"""The version. There is no native library to find."""

from mxnet._compat.refusals import refused
from mxnet._dialect import dialect

_REASON = "there is no libmxnet, and so no C API"

__version__ = dialect.version
find_lib_path = refused("find_lib_path", _REASON)
find_include_path = refused("find_include_path", _REASON)
find_conf_path = refused("find_conf_path", _REASON)

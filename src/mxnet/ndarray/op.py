"""The public operators alone, for arrays."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "")

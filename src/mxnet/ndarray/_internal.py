"""The private operators, under their whole names, for arrays."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_")

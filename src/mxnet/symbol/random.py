"""The samplers, for symbols."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_random_")

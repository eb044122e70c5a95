"""Control flow, and the operators that MXNet kept apart, for symbols."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_contrib_")

"""The operators that ``mx.np`` is made of, without their prefix, for symbols."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_npi_")

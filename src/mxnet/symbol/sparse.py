"""The operators that have sparse kernels, on symbols."""

from mxnet._calls import namespaces

namespaces.fill(globals(), "_sparse_")

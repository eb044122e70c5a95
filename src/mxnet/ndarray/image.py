"""The image operators, for arrays."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_image_")

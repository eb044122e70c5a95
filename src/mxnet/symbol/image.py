"""The image operators, for symbols."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_image_")

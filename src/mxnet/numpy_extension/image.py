"""The image operators, for ``mxnet.numpy`` arrays."""

from mxnet._calls.namespaces import fill as _fill

_fill(globals(), "_npx__image_")

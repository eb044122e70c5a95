"""The values of a convolution's or pooling's ``legacy_pad`` argument."""

from caffe2.proto._schema import define

define(globals(), {}, {"LegacyPadding": "NOTSET VALID SAME CAFFE_LEGACY_POOLING"})

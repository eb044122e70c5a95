"""The deformable convolutions of ``gluon.nn``."""

from mxnet.gluon.nn.conv_layers import DeformableConvolution, ModulatedDeformableConvolution

__all__ = ["DeformableConvolution", "ModulatedDeformableConvolution"]

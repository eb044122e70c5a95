"""CUDA source compiled at run time, which is not supported."""

from mxnet._compat.refusals import refused

_REASON = "CUDA source is not compiled at run time; call your kernel from a CustomOp, through DLPack"

CudaModule, CudaKernel = refused("rtc.CudaModule", _REASON), refused("rtc.CudaKernel", _REASON)

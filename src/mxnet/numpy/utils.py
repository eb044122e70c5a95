"""Element types and constants."""

import builtins
import math

import numpy as onp

from mxnet.numpy.type_functions import finfo as finfo

float16, float32, float64 = floating_dtypes = onp.float16, onp.float32, onp.float64
int8, int16, int32, int64 = onp.int8, onp.int16, onp.int32, onp.int64
uint8, uint16, uint32, uint64 = onp.uint8, onp.uint16, onp.uint32, onp.uint64
bool, bool_ = builtins.bool, onp.bool_
dtype = onp.dtype

integer_dtypes = (int8, int16, int32, int64, uint8, uint16, uint32, uint64)
numeric_dtypes = (*integer_dtypes, *floating_dtypes)
boolean_dtypes = (bool_,)

e, pi = math.e, math.pi
inf = PINF = math.inf
NINF = -math.inf
nan = NaN = NAN = math.nan
PZERO, NZERO = 0.0, -0.0
newaxis = None

__all__ = [name for name in dir() if not name.startswith("_") and name not in ("builtins", "math", "onp")]

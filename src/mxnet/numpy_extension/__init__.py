"""The neural-network operators and switches that NumPy lacks, for ``mxnet.numpy`` arrays."""

from mxnet._calls import namespaces as _namespaces
from mxnet.context import *
from mxnet.ndarray.utils import waitall
from mxnet.numpy_extension import _forms, control_flow, image, random, utils
from mxnet.numpy_extension.control_flow import *
from mxnet.numpy_extension.random import seed
from mxnet.numpy_extension.utils import *
from mxnet.util import (
    get_cuda_compute_capability,
    is_np_array,
    is_np_default_dtype,
    is_np_shape,
    reset_np,
    set_np,
    set_np_default_dtype,
    use_np,
)

_namespaces.fill(globals(), "_npx_", _forms.FUNCTIONS)

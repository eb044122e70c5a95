"""Apache MXNet's names over the mixtape engine."""

import gc as _gc

_was_collecting = _gc.isenabled()
_gc.disable()  # all that is made here lives on, and searching it for garbage took a third of the time
try:
    import mixtape.ops as _registered  # first, as the namespaces below are filled from the registry

    # isort: split
    from mixtape.core.mode import start_with_numpy as _start_with_numpy
    from mxnet import _dialect, _ffi, _help, _mirrors, amp, attribute, autograd, base, callback, container, context
    from mxnet import contrib, cuda, device, dlpack, engine, error, executor, executor_manager, gluon, image
    from mxnet import initializer, io, kvstore, libinfo, library, log, lr_scheduler, metric, misc, model, module
    from mxnet import monitor, name, ndarray, notebook, numpy, numpy_dispatch_protocol, numpy_extension
    from mxnet import numpy_op_signature, onnx, operator, optimizer, profiler, random, recordio, registry, rnn, rtc
    from mxnet import runtime, symbol, symbol_doc, test_utils, util, visualization
    from mxnet._compat import gluoncv as _gluoncv, pickles as _pickles
    from mxnet.attribute import AttrScope
    from mxnet.base import MXNetError
    from mxnet.context import *
    from mxnet.util import is_np_array, is_np_default_dtype, is_np_shape, np_array, np_default_dtype, np_shape
    from mxnet.util import set_np_shape, use_np, use_np_array, use_np_default_dtype, use_np_shape

    # isort: split
    from mxnet import _deferred_compute, _private  # these add to the modules above

    # isort: split
    from mxnet import _homes  # last, as it goes over all that they hold
finally:
    if _was_collecting:
        _gc.enable()

# MXNet's short names.
nd, sym, np, npx, rnd = ndarray, symbol, numpy, numpy_extension, random
img, init, kv, mod, mon, viz = image, initializer, kvstore, module, monitor, visualization

__version__ = _dialect.dialect.version
_help.complete_all()
_start_with_numpy(_dialect.dialect.numpy_at_import)

"""What the reference covers: the public namespaces, and the functions and classes in each."""

import sys
from collections.abc import Iterator
from types import FunctionType

from mixtape.help.members import OURS, Member

# Under ``mxnet``. A name that several of them offer belongs to the first.
NAMESPACES = """
    ndarray ndarray.contrib ndarray.image ndarray.linalg ndarray.random ndarray.sparse
    numpy numpy.linalg numpy.random numpy_extension numpy_extension.image numpy_extension.random
    symbol autograd operator context random
    gluon gluon.nn gluon.rnn gluon.loss gluon.utils gluon.parameter gluon.data gluon.data.batchify gluon.data.vision
    gluon.data.vision.transforms gluon.model_zoo.vision gluon.model_zoo.model_store
    gluon.probability gluon.probability.distributions.constraint
    gluon.contrib.nn gluon.contrib.rnn gluon.contrib.cnn gluon.contrib.data gluon.contrib.data.text
    gluon.contrib.data.vision gluon.contrib.data.vision.transforms.bbox gluon.contrib.data.vision.transforms.bbox.utils
    gluon.contrib.estimator
    initializer optimizer lr_scheduler metric kvstore amp io image recordio
    module module.executor_group model callback monitor executor executor_manager rnn attribute name
    onnx profiler visualization dlpack util runtime engine library log registry base error container
    contrib.autograd contrib.io contrib.onnx contrib.quantization contrib.svrg_optimization.svrg_module
    contrib.tensorboard contrib.tensorrt contrib.text.embedding contrib.text.utils contrib.text.vocab
    cuda cuda.nvtx libinfo misc notebook.callback rtc symbol_doc test_utils
""".split()  # noqa: SIM905
# Those whose functions are the ones above, made to give symbols.
SYMBOLIC = """
    symbol symbol.contrib symbol.image symbol.linalg symbol.random symbol.sparse symbol.numpy symbol.numpy.linalg
    symbol.numpy.random symbol.numpy_extension symbol.numpy_extension.image symbol.numpy_extension.random
""".split()  # noqa: SIM905
# MXNet's names for parts of its machinery, in modules that otherwise offer nothing new.
_OTHERS = {
    "gluon.contrib.data.vision.dataloader": "BboxLabelTransform",
    "gluon.data.dataloader": "ConnectionWrapper Queue default_batchify_fn default_mp_batchify_fn fetcher_loop_v1 "
    "rebuild_ndarray rebuild_np_ndarray reduce_ndarray reduce_np_ndarray worker_loop_v1",
    "gluon.model_zoo.vision.densenet": "get_densenet",
    "gluon.model_zoo.vision.inception": "make_aux",
    "gluon.model_zoo.vision.mobilenet": "LinearBottleneck RELU6",
    "gluon.model_zoo.vision.squeezenet": "get_squeezenet",
    "gluon.probability.distributions.utils": "sum_right_most",
    "numpy.type_functions": "finfo_obj iinfo_obj",
    "util": "dtype_from_number np_ufunc_legal_option wrap_data_api_linalg_func wrap_np_unary_func wrap_sort_functions",
}
LOADED_LATER = ("contrib.svrg_optimization.svrg_module",)  # each completes its own help
_GATHERING = "contrib.text.vocab", "gluon.probability.distributions.constraint", "random"


def members(namespace: str) -> Iterator[tuple[str, Member]]:
    """List a namespace's functions and classes, without those that it imports for its own use."""
    module = vars(sys.modules[f"mxnet.{namespace}"])
    if namespace.startswith("symbol.numpy"):  # a mirror, of helpers too
        yield from ((name, module[name]) for name, _ in members(namespace.removeprefix("symbol.")))
        return
    # A package, or a module that only gathers names, imports nothing for its own use.
    gathers, listed = "__path__" in module or namespace in _GATHERING, set(module.get("__all__", ()))
    if namespace == "numpy_extension.random":  # whose ``__all__`` is made from all that it holds
        listed = {"categorical"}
    for name, value in module.items():
        if name[0] != "_" and isinstance(value, (FunctionType, type)):
            home = value.__module__
            if home == module["__name__"] or ((gathers or name in listed) and home.startswith(OURS)):
                yield name, value


def others() -> Iterator[tuple[str, Member]]:
    """List the public names that are in none of the namespaces, each with its module."""
    for module, names in _OTHERS.items():
        for name in names.split():
            if member := getattr(sys.modules.get(f"mxnet.{module}"), name, None):
                yield f"{module}.{name}", member

"""Finding the function of ``mx.np`` or ``mx.npx`` that an operator's name stands for."""

from collections.abc import Callable

from mxnet import numpy, numpy_extension

# Longer prefixes come first.
_NAMESPACES = {
    "_np__linalg_": numpy.linalg,
    "_np__random_": numpy.random,
    "_np_": numpy,
    "_npx__image_": numpy_extension.image,
    "_npx__random_": numpy_extension.random,
    "_npx_": numpy_extension,
}


def _get_builtin_op(op_name: str) -> Callable[..., object] | None:
    """Return the function for a name such as ``_np_sum``, or None if the name belongs to neither namespace."""
    for prefix, namespace in _NAMESPACES.items():
        if op_name.startswith(prefix):
            if not hasattr(namespace, name := op_name.removeprefix(prefix)):
                raise ValueError(f"{namespace.__name__} has no function {name!r}")
            return getattr(namespace, name)
    return None

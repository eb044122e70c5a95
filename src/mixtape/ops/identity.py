"""Operators that pass values on, changing at most their type, place, storage or gradient."""

from typing import Annotated

import torch
from torch import Tensor

from mixtape.core import gpus, storage
from mixtape.core.context import Context
from mixtape.core.gradient import untaped
from mixtape.core.registry import operator
from mixtape.core.rules import same_shape


@operator("_copy", "identity", "_np_copy", "_npi_copy", "_copyto", "_npi_copyto", shapes=same_shape, view=True)
def copy(data: Tensor) -> Tensor:
    """A copy of the input.

    The gradient passes unchanged. In a graph, it gives a value a name of its own.

    Example:
        >>> mx.nd.identity(mx.nd.array([1, 2])).asnumpy().tolist()
        [1.0, 2.0]
    """
    return data


@operator("BlockGrad", "stop_gradient", "_npx_stop_gradient", shapes=same_shape, view=True, no_gradient=True)
def block_grad(data: Tensor) -> Tensor:
    """A copy of the input, through which the gradient is zero.

    Example:
        >>> x = mx.nd.array([3])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     y = x * mx.nd.BlockGrad(x)  # also called stop_gradient
        >>> y.backward()
        >>> y.asnumpy().tolist(), x.grad.asnumpy().tolist()
        ([9.0], [3.0])
    """
    return untaped(data)


@operator("Cast", "cast", "_npx_cast", shapes=same_shape, elementwise=True, view=True, converts=True)
def cast(data: Tensor, *, dtype: torch.dtype) -> Tensor:
    """Convert the elements to ``dtype``.

    A float loses its fraction when it becomes an integer. The shape stays.

    Example:
        >>> mx.nd.cast(mx.nd.array([1.75, -2.5]), dtype="int32").asnumpy().tolist()
        [1, -2]
    """
    return data.to(dtype)


@operator("_CrossDeviceCopy", shapes=same_shape, view=True)
def move(data: Tensor, *, to: Annotated[Context, Context.parse] | None = None) -> Tensor:
    """Copy the input to the context ``to``."""
    return data if to is None else gpus.moved(data, to.torch_device)


@operator(
    "cast_storage", "_sparse_cast_storage", shapes=same_shape, makes_sparse=lambda a: a.stype != "default", view=True
)
def cast_storage(data: Tensor, *, stype: storage.Stype) -> Tensor:
    """Store the same values as ``default``, ``csr`` or ``row_sparse``.

    Args:
        stype: The storage type.
    """
    return storage.convert(data, stype)


cast_storage.gradient(lambda backward, attrs: backward.grads)
for _op in (copy, cast, move, cast_storage):
    _op.sparse(_op.kernel)
    _op.sparse_gradient(lambda backward, attrs: [backward.grads[0].to(backward.inputs[0].device)])
block_grad.sparse(block_grad.kernel)
block_grad.sparse_gradient(lambda backward, attrs: [])
cast_storage.gradient_stypes = lambda attrs, stypes, head: [head]

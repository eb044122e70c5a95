# Written by tools/write_stubs.py.
from mxnet._types import ArrayLike
from typing import Any
def det(a: ArrayLike) -> Any: """The determinant.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def eig(a: ArrayLike) -> Any: """Real eigenvalues, and their vectors as columns.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def eigvals(a: ArrayLike) -> Any: """The eigenvalues, which must be real.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def inv(a: ArrayLike) -> Any: """The inverse.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def slogdet(a: ArrayLike) -> Any: """The determinant's sign, and the logarithm of its magnitude.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def svd(a: ArrayLike) -> Any: """``u``, ``s`` and ``v``, for ``u * s @ v``. Each row of ``v`` peaks above zero.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""
def svdvals(a: ArrayLike) -> Any: """The singular values, largest first.

Args:
    a: A matrix or, for most functions, a batch of them in the last two axes."""

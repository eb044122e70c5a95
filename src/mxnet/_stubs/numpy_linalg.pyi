# Written by tools/write_stubs.py.
from mxnet._types import ArrayLike
from typing import Any
def det(a: ArrayLike) -> Any: """The determinant."""
def eig(a: ArrayLike) -> Any: """Real eigenvalues, and their vectors as columns."""
def eigvals(a: ArrayLike) -> Any: """The eigenvalues, which must be real."""
def inv(a: ArrayLike) -> Any: """The inverse."""
def slogdet(a: ArrayLike) -> Any: """The determinant's sign, and the logarithm of its magnitude."""
def svd(a: ArrayLike) -> Any: """``u``, ``s`` and ``v``, for ``u * s @ v``."""
def svdvals(a: ArrayLike) -> Any: """The singular values, largest first."""

# Written by tools/write_stubs.py.
from typing import Any
def det(a: Any) -> Any: """The determinant."""
def eig(a: Any) -> Any: """Real eigenvalues, and their vectors as columns."""
def eigvals(a: Any) -> Any: """The eigenvalues, which must be real."""
def inv(a: Any) -> Any: """The inverse."""
def slogdet(a: Any) -> Any: """The determinant's sign, and the logarithm of its magnitude."""
def svd(a: Any) -> Any: """``u``, ``s`` and ``v``, for ``u * s @ v``."""
def svdvals(a: Any) -> Any: """The singular values, largest first."""

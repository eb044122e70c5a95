# Written by tools/write_stubs.py.
from typing import Any
def det(a: object) -> Any: """The determinant."""
def eig(a: object) -> Any: """Real eigenvalues, and their vectors as columns."""
def eigvals(a: object) -> Any: """The eigenvalues, which must be real."""
def inv(a: object) -> Any: """The inverse."""
def slogdet(a: object) -> Any: """The determinant's sign, and the logarithm of its magnitude."""
def svd(a: object) -> Any: """``u``, ``s`` and ``v``, for ``u * s @ v``."""
def svdvals(a: object) -> Any: """The singular values, largest first."""

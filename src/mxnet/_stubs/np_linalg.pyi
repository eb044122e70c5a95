# Written by tools/write_stubs.py.
def det(a): """The determinant."""
def eig(a): """Real eigenvalues, and their vectors as columns."""
def eigvals(a): """The eigenvalues, which must be real."""
def inv(a): """The inverse."""
def slogdet(a): """The determinant's sign, and the logarithm of its magnitude."""
def svd(a): """``u``, ``s`` and ``v``, for ``u * s @ v``."""
def svdvals(a): """The singular values, largest first."""

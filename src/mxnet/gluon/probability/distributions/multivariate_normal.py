"""``MultivariateNormal``."""

from functools import cached_property

from mxnet import numpy as np
from mxnet.gluon.probability._constraints import LowerCholesky, PositiveDefinite, Real
from mxnet.gluon.probability._math import Value
from mxnet.gluon.probability.distributions._family import Family

__all__ = ["MultivariateNormal"]


class MultivariateNormal(Family):
    """Gaussian vectors about ``loc``. Give the covariance, its inverse ``precision``, or its factor ``scale_tril``."""

    has_grad = True
    support = Real()
    arg_constraints = {
        "loc": Real(),
        "cov": PositiveDefinite(),
        "precision": PositiveDefinite(),
        "scale_tril": LowerCholesky(),
    }
    loc: Value

    def __init__(
        self,
        loc: Value,
        cov: Value | None = None,
        precision: Value | None = None,
        scale_tril: Value | None = None,
        validate_args: bool | None = None,
    ) -> None:
        matrices = {"cov": cov, "precision": precision, "scale_tril": scale_tril}
        given = {name: matrix for name, matrix in matrices.items() if matrix is not None}
        if len(given) != 1:
            raise ValueError("MultivariateNormal takes exactly one of cov, precision and scale_tril")
        self._define(f"multivariate_normal_{min(given)}", validate_args, loc=loc, **given)

    @cached_property
    def cov(self) -> np.ndarray:
        """The covariance matrix."""
        return np.linalg.inv(self.precision) if "precision" in self._names else self.scale_tril @ self.scale_tril.mT

    @cached_property
    def precision(self) -> np.ndarray:
        """The inverse of the covariance matrix."""
        return np.linalg.inv(self.cov)

    @cached_property
    def scale_tril(self) -> np.ndarray:
        """The lower triangular matrix whose product with its transpose is the covariance."""
        return np.linalg.cholesky(self.cov)

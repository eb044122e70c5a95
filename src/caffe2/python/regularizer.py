"""Regularizers, which add a term to the loss, or constrain a parameter after its update."""

from collections.abc import Mapping, Sequence
from math import sqrt

from caffe2.python import core, utils
from caffe2.python.core import BlobReference as Blob
from caffe2.python.core import Net

Grad = Blob | core.GradientSlice | None


class RegularizationBy:
    """When a regularizer acts."""

    AFTER_OPTIMIZER = "after_optimizer"
    ON_LOSS = "on_loss"


class Regularizer:
    """Calling one adds its part for a time ``by``. A subclass defines ``_run_on_loss`` or ``_run_after_optimizer``."""

    kEpsilon = 1e-9

    def __call__(
        self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None, by: str | None = None
    ) -> Blob | None:
        if by not in (RegularizationBy.AFTER_OPTIMIZER, RegularizationBy.ON_LOSS):
            raise AssertionError(f"by must be one of RegularizationBy, not {by!r}")
        return getattr(self, f"_run_{by}")(net, param_init_net, Blob(param), grad)

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob | None:
        return None

    def _run_after_optimizer(self, net: Net, param_init_net: Net, param: Blob, grad: Grad) -> None:
        pass

    def _clip(self, net: Net, param: Blob, grad: Grad, low: float | None, high: float | None) -> None:
        rows = grad if isinstance(grad, core.GradientSlice) else ()
        net.EnsureClipped([param, *rows], param, min=low, max=high)


def _weight(value: float) -> float:
    if value < 0:
        raise AssertionError(f"a regularizer's weight cannot be negative, as {value} is")
    return float(value)


def _scaled(net: Net, term: Blob, param: Blob, suffix: str, weight: float) -> Blob:
    return net.Scale(term, net.NextScopedBlob(f"{param}_{suffix}"), scale=weight)


def _trimmed_sum(net: Net, param: Blob, k: int) -> Blob:
    sizes = net.Abs(param)
    return net.Sub([net.SumElements(sizes), net.SumElements(net.TopK(sizes, 3, k=k)[0])])


def _column_norms(net: Net, param: Blob) -> Blob:
    return net.Pow(net.ReduceFrontSum(net.Sqr(param)), exponent=0.5)


class L1Norm(Regularizer):
    """Adds ``reg_lambda`` times the sum of absolute values."""

    def __init__(self, reg_lambda: float) -> None:
        self.reg_lambda = _weight(reg_lambda)

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        return _scaled(net, net.LpNorm(param, p=1), param, "l1_regularization", self.reg_lambda)


class L2Norm(L1Norm):
    """Adds ``reg_lambda`` times the sum of squares."""

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        return _scaled(net, net.LpNorm(param, p=2), param, "l2_regularization", self.reg_lambda)


class LpNorm(Regularizer):
    """Adds ``reg_lambda`` times the ``p_value``-norm of the columns' lengths."""

    def __init__(self, reg_lambda: float, p_value: float = 0.5) -> None:
        if p_value <= 0:
            raise AssertionError("p_value must be positive")
        self.reg_lambda, self.p_value = _weight(reg_lambda), float(p_value)

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        total = net.ReduceFrontSum(net.Pow(_column_norms(net, param), exponent=self.p_value))
        return _scaled(
            net, net.Pow(total, exponent=1 / self.p_value), param, "dense_feature_regularization", self.reg_lambda
        )


class L0ApproxNorm(Regularizer):
    """Adds ``reg_lambda`` for each column beyond a ``budget``. One that is shorter than ``alpha`` counts in part."""

    def __init__(self, reg_lambda: float, alpha: float = 0.01, budget: float = 0) -> None:
        if alpha <= 0:
            raise AssertionError("alpha must be positive")
        self.reg_lambda, self.alpha, self.budget = _weight(reg_lambda), float(alpha), _weight(budget)

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        count = net.Scale(net.ReduceFrontSum(net.Clip(_column_norms(net, param), max=self.alpha)), scale=1 / self.alpha)
        count = net.Relu(net.Sub([count, net.Const([self.budget])])) if self.budget else count
        return _scaled(net, count, param, "dense_feature_regularization", self.reg_lambda)


class L1NormTrimmed(Regularizer):
    """As L1Norm, without each row's ``k`` greatest values."""

    def __init__(self, reg_lambda: float, k: int) -> None:
        self.reg_lambda, self.k = _weight(reg_lambda), k

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        return _scaled(net, _trimmed_sum(net, param, self.k), param, "l1_trimmed_regularization", self.reg_lambda)


class ElasticNet(Regularizer):
    """L1Norm and L2Norm together, with the weights ``l1`` and ``l2``."""

    def __init__(self, l1: float, l2: float) -> None:
        self._parts: list[Regularizer] = [L1Norm(l1), L2Norm(l2)]

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        terms = [part._run_on_loss(net, param_init_net, param) for part in self._parts]
        return net.Add(terms, net.NextScopedBlob(f"{param}_elastic_net_regularization"))


class ElasticNetL1NormTrimmed(ElasticNet):
    """L1NormTrimmed and L2Norm together."""

    def __init__(self, l1: float, l2: float, k: int) -> None:
        self._parts = [L1NormTrimmed(l1, k), L2Norm(l2)]


class GroupL1Norm(Regularizer):
    """A group lasso over ``groups`` of so many columns each. ``stabilizing_val`` is added under each root."""

    def __init__(self, reg_lambda: float, groups: Sequence[int], stabilizing_val: float = 0) -> None:
        self.reg_lambda, self.groups, self.stabilizing_val = _weight(reg_lambda), list(groups), float(stabilizing_val)

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        squares = net.LengthsSum(
            [net.ReduceSum(net.Sqr(param), axes=[0], keepdims=0), net.Const(self.groups, dtype="i")]
        )
        lengths = net.Sqrt(net.Add([squares, net.Const([self.stabilizing_val])]))
        weighted = net.Mul([lengths, net.Const([sqrt(size) for size in self.groups])])
        return _scaled(net, net.LpNorm(weighted, p=1), param, "group_l1_norm", self.reg_lambda)


def _rows(param: Blob, grad: Grad) -> list[Blob]:
    if not isinstance(grad, core.GradientSlice):
        raise NotImplementedError(f"this regularizer is for sparse gradients, and that of {param} is dense")
    return [param, grad.indices]


class MaxNorm(Regularizer):
    """Shortens the updated rows of a sparse parameter to at most ``norm``."""

    _is_limit = True

    def __init__(self, norm: float = 1.0) -> None:
        self.norm = _weight(norm)

    def _run_after_optimizer(self, net: Net, param_init_net: Net, param: Blob, grad: Grad) -> None:
        net.SparseNormalize(_rows(param, grad), param, use_max_norm=self._is_limit, norm=self.norm)


class ConstantNorm(MaxNorm):
    """Scales the updated rows of a sparse parameter to exactly ``norm``."""

    _is_limit = False


class SparseLpNorm(Regularizer):
    """Shrinks a sparse parameter's updated rows by ``reg_lambda``, as a step on their ``p``-norm, 1 or 2, would."""

    def __init__(self, p: float, reg_lambda: float) -> None:
        if p not in (1, 2):
            raise AssertionError("p must be 1 or 2")
        self.p, self.reg_lambda = float(p), _weight(reg_lambda)

    def _run_after_optimizer(self, net: Net, param_init_net: Net, param: Blob, grad: Grad) -> None:
        net.SparseLpRegularizer(_rows(param, grad), param, p=self.p, reg_lambda=self.reg_lambda)


class SparseL1Norm(SparseLpNorm):
    """SparseLpNorm, for ``p`` 1."""

    def __init__(self, reg_lambda: float) -> None:
        super().__init__(1, reg_lambda)


class SparseL2Norm(SparseLpNorm):
    """SparseLpNorm, for ``p`` 2."""

    def __init__(self, reg_lambda: float) -> None:
        super().__init__(2, reg_lambda)


class LogBarrier(Regularizer):
    """Keeps a parameter positive, by its logarithms in the loss.

    Their weight falls as a learning rate's policy says.
    """

    def __init__(
        self, reg_lambda: float, discount_policy: str = "inv", discount_options: Mapping[str, float] | None = None
    ) -> None:
        self.reg_lambda, self.discount_policy = _weight(reg_lambda), discount_policy
        self.discount_options = discount_options or {"gamma": 1.0, "power": 1.0}

    def _run_on_loss(self, net: Net, param_init_net: Net, param: Blob, grad: Grad = None) -> Blob:
        iteration = utils.BuildUniqueMutexIter(param_init_net, net)
        weight = net.LearningRate(
            iteration, base_lr=-self.reg_lambda, policy=self.discount_policy, **self.discount_options
        )
        total = net.SumElements(net.Log(net.Clip(param, min=self.kEpsilon)))
        return net.Mul([total, weight], net.NextScopedBlob(f"{param}_log_barrier"), broadcast=1)

    def _run_after_optimizer(self, net: Net, param_init_net: Net, param: Blob, grad: Grad) -> None:
        self._clip(net, param, grad, self.kEpsilon, None)


class BoundedGradientProjection(Regularizer):
    """Clips a parameter to between ``lb`` and ``ub``, staying ``epsilon`` away from an open end."""

    def __init__(
        self,
        lb: float | None = None,
        ub: float | None = None,
        left_open: bool = False,
        right_open: bool = False,
        epsilon: float | None = None,
    ) -> None:
        self.kEpsilon = self.kEpsilon if epsilon is None else float(epsilon)
        self.lb = None if lb is None else float(lb) + self.kEpsilon * left_open
        self.ub = None if ub is None else float(ub) - self.kEpsilon * right_open
        if self.kEpsilon <= 0 or (self.lb is not None and self.ub is not None and self.lb > self.ub):
            raise AssertionError("epsilon must be positive, and the bounds must leave some values")

    def _run_after_optimizer(self, net: Net, param_init_net: Net, param: Blob, grad: Grad) -> None:
        self._clip(net, param, grad, self.lb, self.ub)

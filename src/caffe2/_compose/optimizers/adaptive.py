"""The rarer optimizers. Their settings are those of the operators of the same names."""

from caffe2._compose.backward import Gradient
from caffe2._compose.optimizers.base import Blob, Optimizer, Rule
from caffe2._compose.optimizers.common import further_outputs
from caffe2._ops.gradients import parts_of
from caffe2.python import core, utils
from caffe2.python.modeling.parameter_info import ParameterInfo


class AdadeltaOptimizer(Rule):
    """Adadelta, whose running means keep the share ``decay``."""

    def __init__(
        self,
        alpha: float = 0.01,
        epsilon: float = 1e-4,
        decay: float = 0.95,
        policy: str = "fixed",
        sparse_dedup_aggregator: str | None = None,
        engine: str = "",
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, sparse_dedup_aggregator, None, kwargs)
        self.epsilon, self.decay = epsilon, decay

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        states = [param, *[self._state(init_net, param, f"_squared_moment{end}") for end in ("", "_update")]]
        update = net.SparseAdadelta if isinstance(grad, core.GradientSlice) else net.Adadelta
        update([*states, *parts_of(grad), lr], states, epsilon=self.epsilon, decay=float(self.decay))


class WngradOptimizer(Rule):
    """WNGrad, which divides the rate by a number that starts at ``moment_init`` and grows with the gradients."""

    def __init__(
        self,
        alpha: float = 1.0,
        epsilon: float = 1e-9,
        policy: str = "fixed",
        sparse_dedup_aggregator: str | None = None,
        engine: str = "",
        moment_init: float = 100.0,
        lars: float | None = None,
        output_effective_lr: bool = False,
        output_effective_lr_and_update: bool = False,
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, sparse_dedup_aggregator, lars, kwargs)
        self.epsilon, self.moment_init = epsilon, float(moment_init)
        self._outputs = output_effective_lr, output_effective_lr_and_update

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        states = [param, self._state(init_net, param, "_moment", shape=[1], value=self.moment_init)]
        if isinstance(grad, core.GradientSlice):
            net.SparseWngrad([*states, *grad, lr], states, epsilon=self.epsilon)
        else:
            net.Wngrad([*states, grad, lr], [*states, *further_outputs(param, *self._outputs)], epsilon=self.epsilon)


class StormOptimizer(Rule):
    """STORM, whose total of squared gradients starts at ``grad_sq_init``."""

    def __init__(
        self,
        lr: float = 0.1,
        momentum: float = 10.0,
        beta: float = 0.1,
        grad_sq_init: float = 0.01,
        policy: str = "fixed",
        sparse_dedup_aggregator: str | None = None,
        lars: float | None = None,
        **kwargs: object,
    ) -> None:
        super().__init__(lr, policy, sparse_dedup_aggregator, lars, kwargs)
        self.momentum, self.beta, self.grad_sq_init = float(momentum), float(beta), float(grad_sq_init)

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        states = [param, self._state(init_net, param, "_moment")]
        states.append(self._state(init_net, param, "_grad_sq_sum", shape=[1], value=self.grad_sq_init))
        update = net.SparseStorm if isinstance(grad, core.GradientSlice) else net.Storm
        update([*states, *parts_of(grad)[::-1], lr], states, momentum=self.momentum, beta=self.beta)


class FtrlOptimizer(Optimizer):
    """Follow the regularized leader, at the rate ``alpha``, with the L1 and L2 weights ``lambda1`` and ``lambda2``."""

    _operator = "Ftrl"

    def __init__(
        self,
        alpha: float = 0.01,
        beta: float = 1e-4,
        lambda1: float = 0,
        lambda2: float = 0,
        sparse_dedup_aggregator: str | None = None,
        engine: str = "",
    ) -> None:
        super().__init__()
        self.alpha, self.beta, self.lambda1, self.lambda2 = alpha, beta, lambda1, lambda2
        self.sparse_dedup_aggregator = sparse_dedup_aggregator

    def scale_learning_rate(self, scale: float) -> None:
        self.alpha *= scale

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        if self.alpha <= 0:
            return
        param, grad, kind = param_info.blob, param_info.gradient(), self._operator
        states = [param, self._state(param_init_net, param, f"_{kind.lower()}_nz", extra_shape=[2])]
        if isinstance(grad, core.GradientSlice):
            kind, grad = f"Sparse{kind}", self.dedup(net, self.sparse_dedup_aggregator, grad)
        settings = {name: float(getattr(self, name)) for name in ("alpha", "beta", "lambda1", "lambda2")}
        getattr(net, kind)([*states, *parts_of(grad)], states, **settings)


class GFtrlOptimizer(FtrlOptimizer):
    """FTRL that keeps or drops each column of a dense parameter as a whole."""

    _operator = "GFtrl"


class YellowFinOptimizer(Optimizer):
    """SGD that tunes its rate and its momentum, from ``alpha`` and ``mu`` on. It has no use for a ``policy``."""

    def __init__(
        self,
        alpha: float = 0.1,
        mu: float = 0.0,
        beta: float = 0.999,
        curv_win_width: int = 20,
        zero_debias: bool = True,
        epsilon: float = 1e-6,
        policy: str = "fixed",
        sparse_dedup_aggregator: str | None = None,
        **kwargs: object,
    ) -> None:
        super().__init__()
        self.alpha, self.mu, self.beta, self.epsilon = float(alpha), float(mu), beta, epsilon
        self.curv_win_width, self.zero_debias = curv_win_width, zero_debias

    def scale_learning_rate(self, scale: float) -> None:
        self.alpha *= scale

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        param, grad = param_info.blob, param_info.grad
        if isinstance(grad, core.GradientSlice):
            raise AssertionError(f"{param} has a sparse gradient, which YellowFin cannot take")
        fills: dict[str, dict[str, object]] = {"_moment": {}, "_lr_avg": {"shape": [1], "value": self.alpha}}
        fills |= {"_mu_avg": {"shape": [1], "value": self.mu}, "_curv_win": {"shape": [self.curv_win_width]}}
        fills |= {"_g_avg": {}, "_g2_avg": {}, "_scalars_memory": {"shape": [5]}}
        states = [param, *[self._state(param_init_net, param, suffix, **fill) for suffix, fill in fills.items()]]
        self._share(iteration := utils.BuildUniqueMutexIter(param_init_net, net))
        settings = {name: getattr(self, name) for name in ("beta", "epsilon", "curv_win_width", "zero_debias")}
        net.YellowFin([*states, grad, iteration], states, **settings)

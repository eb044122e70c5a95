"""SGD, Adagrad, Adam, RMSProp and weight decay."""

from collections.abc import Sequence
from typing import Any, Protocol

from caffe2._compose.backward import Gradient
from caffe2._compose.optimizers.base import Blob, Optimizer, Rule, constant
from caffe2._ops.gradients import parts_of
from caffe2.proto import caffe2_pb2
from caffe2.python import core, workspace
from caffe2.python.modeling.parameter_info import ParameterInfo


class SgdOptimizer(Rule):
    """Stochastic gradient descent, with Nesterov's or plain momentum."""

    def __init__(
        self,
        base_learning_rate: float = 0.01,
        policy: str = "fixed",
        momentum: float = 0.0,
        nesterov: bool = True,
        sparse_dedup_aggregator: str | None = None,
        lars: float | None = None,
        **kwargs: object,
    ) -> None:
        super().__init__(base_learning_rate, policy, sparse_dedup_aggregator, lars, kwargs)
        self.momentum, self.nesterov = float(momentum), nesterov
        self._sign = -1 if momentum else 1  # the momentum operators subtract their step

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        one, sparse = constant(init_net, "ONE", 1.0), isinstance(grad, core.GradientSlice)
        self._share(one)
        if not self.momentum:
            update = net.ScatterWeightedSum if sparse else net.WeightedSum
            update([param, one, *parts_of(grad), lr], param)
            return
        moment, (*indices, values) = self._state(init_net, param, "_momentum"), parts_of(grad)
        update = net.SparseMomentumSGDUpdate if sparse else net.MomentumSGDUpdate
        # Sum hands one gradient blob to several parameters, so the step may replace only a parameter's own.
        step = values if str(values).startswith(f"{param}_grad") else param + "_step"
        update(
            [values, moment, lr, param, *indices], [step, moment, param], momentum=self.momentum, nesterov=self.nesterov
        )


class MultiPrecisionSgdOptimizer(SgdOptimizer):
    """SGD that updates the float32 copy of a float16 parameter, where it has one, and rounds that."""

    def __init__(
        self,
        base_learning_rate: float = 0.1,
        momentum: float = 0.0,
        policy: str = "fixed",
        nesterov: bool = True,
        sparse_dedup_aggregator: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(base_learning_rate, policy, momentum, nesterov, sparse_dedup_aggregator, **kwargs)

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        if (exact := (self._info.blob_copy or {}).get(caffe2_pb2.TensorProto.FLOAT)) is None:
            return super()._update(net, init_net, param, grad, lr)
        if isinstance(grad, core.GradientSlice):
            raise AssertionError(f"{param} is float16 and has a sparse gradient, which is not supported")
        moment = init_net.ConstantFill(exact, param + "_momentum", value=0.0)
        self._aux_params.local.append(moment)
        step, rate = net.HalfToFloat(grad, grad + "_fp32"), lr if self.momentum else net.Negative(lr, param + "_rate")
        net.MomentumSGDUpdate(
            [step, moment, rate, exact], [step, moment, exact], momentum=self.momentum, nesterov=self.nesterov
        )
        net.FloatToHalf(exact, param)


class FP16SgdOptimizer(SgdOptimizer):
    """SGD with ``weight_decay``, whose momentum has the type of its parameter."""

    def __init__(
        self,
        base_learning_rate: float = 0.1,
        momentum: float = 0.0,
        policy: str = "fixed",
        nesterov: bool = True,
        weight_decay: float = 0.0001,
        sparse_dedup_aggregator: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(base_learning_rate, policy, momentum, nesterov, sparse_dedup_aggregator, **kwargs)
        self.weight_decay, self._sign = float(weight_decay), -1

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        if isinstance(grad, core.GradientSlice):
            raise AssertionError(f"{param} has a sparse gradient, which FP16SgdOptimizer cannot take")
        moment, copies = self._state(init_net, param, "_momentum", same_type=True), self._info.blob_copy or {}
        update = net.FP16MomentumSGDUpdate if caffe2_pb2.TensorProto.FLOAT in copies else net.FP32MomentumSGDUpdate
        settings = {"momentum": self.momentum, "nesterov": self.nesterov, "weight_decay": self.weight_decay}
        update([grad, moment, lr, param], [param + "_step", moment, param], **settings)
        if caffe2_pb2.TensorProto.FLOAT16 in copies:
            net.FloatToHalf(param, copies[caffe2_pb2.TensorProto.FLOAT16])


def further_outputs(param: Blob, rate: bool, rate_and_update: bool) -> list[Blob]:
    """Name the blobs that get each element's effective rate, and its step."""
    return [param + "_effective_lr", param + "_update"][: 2 if rate_and_update else int(rate)]


def _shape_of(info: ParameterInfo, init_net: core.Net) -> Sequence[int]:
    """Find a parameter's shape: as declared, from the operators that make it, or from its value in the workspace."""
    if info.shape is not None:
        return info.shape
    needed, makers = {info.name}, caffe2_pb2.NetDef()
    for op in reversed(init_net.Proto().op):
        if needed.intersection(op.output):
            needed.update(op.input)
            makers.op.insert(0, op)
    if (shape := workspace.InferShapesAndTypes([makers], {})[0].get(info.name)) is not None:
        return shape
    if not workspace.HasBlob(info.name):
        raise ValueError(f"weight decay spares vectors, but the shape of {info.name} is not known; feed it first")
    return workspace.FetchBlob(info.name).shape


class _Scaling(Protocol):
    """The settings of WeightScale, and whether it applies to the sums too."""

    stepsize: int
    upper_bound_iter: int
    scale: float
    to_aux: bool


class AdagradOptimizer(Rule):
    """Adagrad. With ``rowWise``, a sparse parameter has one sum of squares for each row.

    ``weight_decay`` spares vectors, such as biases. ``weight_scale`` has the settings of WeightScale, and
    ``counter_halflife`` is RowWiseCounter's.
    """

    # What version 1's pickles lack.
    weight_scale: _Scaling | None = None
    counter_halflife = -1
    _outputs = False, False

    def __init__(
        self,
        alpha: float = 0.01,
        epsilon: float = 1e-4,
        decay: float = 1,
        weight_decay: float = 0.0,
        policy: str = "fixed",
        sparse_dedup_aggregator: str | None = None,
        rowWise: bool = False,
        engine: str = "",
        lars: float | None = None,
        output_effective_lr: bool = False,
        output_effective_lr_and_update: bool = False,
        pruning_options: object = None,
        swa_options: object = None,
        ema_options: object = None,
        weight_scale: _Scaling | None = None,
        counter_halflife: int = -1,
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, sparse_dedup_aggregator, lars, kwargs)
        if pruning_options or swa_options or ema_options:
            raise ValueError("pruning_options, swa_options and ema_options need operators that Caffe2 never published")
        self._outputs = output_effective_lr, output_effective_lr_and_update
        self.weight_scale, self.counter_halflife = weight_scale, counter_halflife
        self.epsilon, self.decay, self.weight_decay, self.rowWise = epsilon, decay, weight_decay, rowWise

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        self._decays = self.weight_decay > 0 and len(_shape_of(param_info, param_init_net)) != 1
        super()._run(net, param_init_net, param_info)

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        args = {"epsilon": self.epsilon, "weight_decay": float(self.weight_decay) if self._decays else None}
        sparse = isinstance(grad, core.GradientSlice)
        if sparse and self.decay != 1:
            raise AssertionError(f"{param} has a sparse gradient, with which Adagrad has no decay")
        by_rows = sparse and self.rowWise
        moment = (
            self._row_state(init_net, param, "_avg_squared_sum")
            if by_rows
            else self._state(init_net, param, "_squared_sum")
        )
        if sparse:
            update = net.RowWiseSparseAdagrad if by_rows else net.SparseAdagrad
            update([param, moment, *parts_of(grad), lr], [param, moment], **args)
        else:
            outputs = [param, moment, *further_outputs(param, *self._outputs)]
            net.Adagrad([param, moment, grad, lr], outputs, decay=float(self.decay), **args)
        if isinstance(grad, core.GradientSlice) and self.counter_halflife > 0:
            counts = self._row_state(init_net, param, "_update_counter", dtype=caffe2_pb2.TensorProto.DOUBLE)
            last = self._row_state(init_net, param, "_prev_update_iter", value=0, dtype=caffe2_pb2.TensorProto.INT64)
            self._share(self._iteration)
            net.RowWiseCounter(
                [last, counts, grad.indices, self._iteration], [last, counts], counter_halflife=self.counter_halflife
            )
        if scaling := self.weight_scale:
            when = {"stepsize": scaling.stepsize, "upper_bound_iter": scaling.upper_bound_iter}
            for blob in [param, moment] if scaling.to_aux else [param]:
                net.WeightScale([blob, self._iteration], blob, scale=float(scaling.scale), **when)


class AdamOptimizer(Rule):
    """Adam. With ``rowWise``, a sparse parameter has one mean of squares a row. ``enableRAdam`` rectifies it.

    ``use_lr_adaption`` applies LearningRateAdaption after each update.
    """

    use_lr_adaption = rowWise = enableRAdam = False  # which version 1's pickles lack

    def __init__(
        self,
        alpha: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        policy: str = "fixed",
        use_lr_adaption: bool = False,
        lr_alpha: float = 0.01,
        normalized_lr_adaption: bool = True,
        sparse_dedup_aggregator: str | None = None,
        rowWise: bool = False,
        engine: str = "",
        enableRAdam: bool = False,
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, sparse_dedup_aggregator, None, kwargs)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon
        self.use_lr_adaption, self.rowWise, self.enableRAdam = use_lr_adaption, rowWise, enableRAdam
        self._adaption = {"lr_alpha": float(lr_alpha), "normalized_lr_adaption": normalized_lr_adaption}

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        sparse, mean = isinstance(grad, core.GradientSlice), self._state(init_net, param, "_first_moment")
        if self.rowWise and (self.enableRAdam or not sparse):
            raise AssertionError("rowWise needs a sparse gradient, and excludes enableRAdam")
        make, suffix = (self._row_state, "_avg_second_moment") if self.rowWise else (self._state, "_second_moment")
        states, grads = [param, mean, make(init_net, param, suffix)], parts_of(grad)
        self._share(self._iteration)
        update = net.RowWiseSparseAdam if self.rowWise else net.SparseAdam if sparse else net.Adam
        settings = {"beta1": self.beta1, "beta2": self.beta2, "epsilon": self.epsilon}
        outputs = [*states, *[param + "_effective_grad"] * self.use_lr_adaption]
        update([*states, *grads, lr, self._iteration], outputs, enableRAdam=self.enableRAdam or None, **settings)
        if self.use_lr_adaption:
            net.LearningRateAdaption([lr, grads[-1], outputs[-1]], lr, **self._adaption)


class RmsPropOptimizer(Rule):
    """RMSProp, for dense gradients."""

    def __init__(
        self,
        alpha: float = 0.01,
        decay: float = 0.9,
        momentum: float = 0.0,
        epsilon: float = 1e-5,
        policy: str = "fixed",
        engine: str = "",
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, None, None, kwargs)
        self.decay, self.momentum, self.epsilon = decay, momentum, epsilon
        self._sign = -1

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        if isinstance(grad, core.GradientSlice):
            raise AssertionError(f"{param} has a sparse gradient, which RMSProp cannot take")
        states = [self._state(init_net, param, suffix) for suffix in ("_mean_squares", "_momentum")]
        one, args = constant(init_net, "ONE", 1.0), {"decay": self.decay, "epsilon": self.epsilon}
        step = net.RmsProp([grad, *states, one], [param + "_grad_o", *states], momentum=self.momentum, **args)[0]
        net.MomentumSGDUpdate([step, states[1], lr, param], [step, states[1], param])


class WeightDecayBuilder(Optimizer):
    """Adds a multiple of a parameter to its gradient."""

    def __init__(self, weight_decay: float) -> None:
        super().__init__()
        self.weight_decay = float(weight_decay)

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        if isinstance(param_info.grad, core.GradientSlice):
            raise ValueError(f"{param_info} has a sparse gradient, to which weight decay cannot be added")
        one, decay = constant(param_init_net, "ONE", 1.0), constant(param_init_net, "wd", self.weight_decay)
        net.WeightedSum([param_info.grad, one, param_info.blob, decay], param_info.grad)

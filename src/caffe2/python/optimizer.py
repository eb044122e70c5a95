"""Adding the operators that update a model's parameters."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from caffe2._compose.backward import Gradient
from caffe2._compose.references import BlobName
from caffe2.proto import caffe2_pb2
from caffe2.python import core, scope, utils, workspace
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.parameter_info import ParameterInfo

Built = TypeVar("Built", bound="Optimizer")
Blob = core.BlobReference
_LR_INJECTION = "lr_injection"


class AuxOptimizerParams(NamedTuple):
    """An optimizer's own blobs: those that each parameter has, and those that all share."""

    local: list[Blob]
    shared: list[Blob]


def _constant(init_net: core.Net, name: str, value: float) -> Blob:
    """Fill a blob of which each device has its own."""
    option = scope.CurrentDeviceScope() or caffe2_pb2.DeviceOption()
    name += f"_{option.device_type}_{option.device_id}{option.node_name}"
    return init_net.ConstantFill([], name, shape=[1], value=value)


class Optimizer:
    """Calling one with a parameter and its gradient adds that parameter's update to a net."""

    _instances: ClassVar[dict[str, Iterator[int]]] = defaultdict(itertools.count)

    def __init__(self) -> None:
        self._aux_params = AuxOptimizerParams([], [])
        self._prefix = f"{type(self).__name__}_{next(self._instances[type(self).__name__])}"
        self._lr_multiplier: BlobName | None = None

    def __call__(
        self, net: core.Net, param_init_net: core.Net, param: BlobName | ParameterInfo, grad: Gradient = None
    ) -> None:
        if grad is not None:
            param = ParameterInfo(None, core.BlobReference(param), grad=grad)
        if not isinstance(param, ParameterInfo) or param.grad is None:
            raise AssertionError("give a parameter and its gradient, or a ParameterInfo that has one")
        self._run(net, param_init_net, param)

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _run")

    def get_cpu_blob_name(self, base_str: str, node_name: str = "") -> str:
        """Name one of this optimizer's blobs on the CPU."""
        return f"{self._prefix}_{base_str}{node_name}_cpu"

    def get_gpu_blob_name(self, base_str: str, gpu_id: int, node_name: str) -> str:
        """Name one of this optimizer's blobs on a GPU."""
        return f"{self._prefix}_{base_str}{node_name}_gpu{gpu_id}"

    def make_unique_blob_name(self, base_str: str) -> str:
        """Name one of this optimizer's blobs on the device of the current scope."""
        option = scope.CurrentDeviceScope() or caffe2_pb2.DeviceOption()
        if core.IsGPUDeviceType(option.device_type):
            return self.get_gpu_blob_name(base_str, option.device_id, option.node_name)
        return self.get_cpu_blob_name(base_str, option.node_name)

    def build_lr(
        self,
        net: core.Net,
        param_init_net: core.Net,
        base_learning_rate: float,
        learning_rate_blob: str | None = None,
        policy: str = "fixed",
        iter_val: int = 0,
        **kwargs: object,
    ) -> tuple[Blob, Blob]:
        """Return the blobs of the negated learning rate and of the iteration, adding their operators once."""
        iteration = utils.BuildUniqueMutexIter(param_init_net, net, iter_val=iter_val)
        lr = core.ScopedBlobReference(learning_rate_blob or self.make_unique_blob_name("lr"), net)
        if not net.BlobIsDefined(lr):
            net.LearningRate([iteration], lr, base_lr=-float(base_learning_rate), policy=policy, **kwargs)
        if self._lr_multiplier is not None:
            lr = net.Mul([lr, self._lr_multiplier], self.make_unique_blob_name("scaled_lr"), broadcast=1)
        return lr, iteration

    def add_lr_multiplier(self, lr_multiplier: BlobName | None) -> None:
        """Multiply the learning rate by a blob."""
        self._lr_multiplier = lr_multiplier

    @staticmethod
    def dedup(net: core.Net, sparse_dedup_aggregator: str | None, grad: core.GradientSlice) -> core.GradientSlice:
        """Join a sparse gradient's repeated rows, if there is an aggregator."""
        return net.DeduplicateGradientSlices(grad, sparse_dedup_aggregator) if sparse_dedup_aggregator else grad

    def get_auxiliary_parameters(self) -> AuxOptimizerParams:
        """Return the blobs that a checkpoint needs beside the parameters."""
        return self._aux_params


class _Rule(Optimizer):
    """What the optimizers with a learning rate share. Further keywords go to LearningRate.

    ``engine`` is a tuning hint: every engine runs the same kernel.
    """

    def __init__(
        self, rate: float, policy: str, aggregator: str | None, lars: float | None, kwargs: dict[str, Any]
    ) -> None:
        super().__init__()
        if rate < 0 or (lars or 0) < 0:
            raise AssertionError("the learning rate and lars cannot be negative")
        self.base_learning_rate, self.policy, self.init_kwargs = rate, policy, kwargs
        self.sparse_dedup_aggregator, self.lars = aggregator, lars
        self._sign = 1

    def scale_learning_rate(self, scale: float) -> None:
        """Scale the learning rate of the updates that are added from now on."""
        self.base_learning_rate *= scale

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        if not self.base_learning_rate:
            return
        param, grad, rate = param_info.blob, param_info.grad, self.base_learning_rate * self._sign
        lr, self._iteration = self.build_lr(net, param_init_net, rate, policy=self.policy, **self.init_kwargs)
        if isinstance(grad, core.GradientSlice):
            grad = self.dedup(net, self.sparse_dedup_aggregator, grad)
        elif self.lars is not None:
            limits = [_constant(param_init_net, f"lars_{x}", x) for x in (0.0, 1.0, 3e38)]
            factor = net.Lars([param, grad, *limits], param + "_lars", offset=float(self.lars), lr_min=0.0)
            lr = net.Mul([lr, factor], param + "_lars_lr", broadcast=1)
        self._update(net, param_init_net, param, grad, lr)

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        raise NotImplementedError

    def _share(self, blob: Blob) -> None:
        if blob not in self._aux_params.shared:
            self._aux_params.shared.append(blob)

    def _state(self, init_net: core.Net, param: Blob, suffix: str) -> Blob:
        self._aux_params.local.append(init_net.ConstantFill([param], param + suffix, value=0.0))
        return self._aux_params.local[-1]


class SgdOptimizer(_Rule):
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
        one, sparse = _constant(init_net, "ONE", 1.0), isinstance(grad, core.GradientSlice)
        self._share(one)
        if not self.momentum:
            update = net.ScatterWeightedSum if sparse else net.WeightedSum
            update([param, one, *(grad if sparse else [grad]), lr], param)
            return
        moment, values = self._state(init_net, param, "_momentum"), grad.values if sparse else grad
        update = net.SparseMomentumSGDUpdate if sparse else net.MomentumSGDUpdate
        # Sum hands one gradient blob to several parameters, so the step may replace only a parameter's own.
        step = values if str(values).startswith(f"{param}_grad") else param + "_step"
        inputs = [values, moment, lr, param, *([grad.indices] if sparse else [])]
        update(inputs, [step, moment, param], momentum=self.momentum, nesterov=self.nesterov)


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


class AdagradOptimizer(_Rule):
    """Adagrad. With ``rowWise``, a sparse parameter has one sum of squares for each row.

    ``weight_decay`` spares vectors, such as biases.
    """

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
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, sparse_dedup_aggregator, lars, kwargs)
        self.epsilon, self.decay, self.weight_decay, self.rowWise = epsilon, decay, weight_decay, rowWise

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        self._decays = self.weight_decay > 0 and len(_shape_of(param_info, param_init_net)) != 1
        super()._run(net, param_init_net, param_info)

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        args = {"epsilon": self.epsilon, "weight_decay": float(self.weight_decay) if self._decays else None}
        if not isinstance(grad, core.GradientSlice):
            moment = self._state(init_net, param, "_squared_sum")
            net.Adagrad([param, moment, grad, lr], [param, moment], decay=float(self.decay), **args)
            return
        if self.decay != 1:
            raise AssertionError(f"{param} has a sparse gradient, with which Adagrad has no decay")
        if self.rowWise:
            rows = init_net.Shape([param], param + "_num_rows", axes=[0])
            moment = init_net.ConstantFill(rows, param + "_avg_squared_sum", input_as_shape=1, value=0.0)
            self._aux_params.local.append(moment)
        else:
            moment = self._state(init_net, param, "_squared_sum")
        update = net.RowWiseSparseAdagrad if self.rowWise else net.SparseAdagrad
        update([param, moment, *grad, lr], [param, moment], **args)


class AdamOptimizer(_Rule):
    """Adam."""

    def __init__(
        self,
        alpha: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        policy: str = "fixed",
        *,
        sparse_dedup_aggregator: str | None = None,
        engine: str = "",
        **kwargs: object,
    ) -> None:
        super().__init__(alpha, policy, sparse_dedup_aggregator, None, kwargs)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        states = [param, *[self._state(init_net, param, f"_{which}_moment") for which in ("first", "second")]]
        self._share(self._iteration)
        update, grads = (net.SparseAdam, grad) if isinstance(grad, core.GradientSlice) else (net.Adam, [grad])
        update([*states, *grads, lr, self._iteration], states, beta1=self.beta1, beta2=self.beta2, epsilon=self.epsilon)


class RmsPropOptimizer(_Rule):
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
        one, args = _constant(init_net, "ONE", 1.0), {"decay": self.decay, "epsilon": self.epsilon}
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
        one, decay = _constant(param_init_net, "ONE", 1.0), _constant(param_init_net, "wd", self.weight_decay)
        net.WeightedSum([param_info.grad, one, param_info.blob, decay], param_info.grad)


def get_lr_injection() -> np.ndarray:
    """Fetch the factor by which optimizers built with ``allow_lr_injection`` multiply their learning rate."""
    return workspace.FetchBlob(_LR_INJECTION)


def set_lr_injection(lr_injection_value: float) -> None:
    """Set that factor."""
    fill = core.CreateOperator("ConstantFill", [], Blob(_LR_INJECTION), shape=[1], value=float(lr_injection_value))
    workspace.RunOperatorOnce(fill)


def _clipping_ratio(model: ModelHelper, infos: Sequence[ParameterInfo], limit: float) -> Blob:
    net = model.net
    with core.NameScope("norm_clipped_grad_update"):
        grads = [info.grad.values if isinstance(info.grad, core.GradientSlice) else info.grad for info in infos]
        squares = [net.SumSqrElements([grad], f"grad_{index}_squared_sum") for index, grad in enumerate(grads)]
        norm = net.Sqrt(net.Sum(squares, "grad_squared_full_sum"), "global_norm")
        most = model.param_init_net.ConstantFill([], "clip_norm", shape=[], value=float(limit))
        return net.Div([most, net.Max([norm, most], "max_norm")], "norm_ratio")


def _build(
    model: ModelHelper,
    optimizer: Built,
    max_gradient_norm: float | None = None,
    allow_lr_injection: bool = False,
    params: Sequence[BlobName] | None = None,
) -> Built:
    model.Validate()
    infos = model.GetOptimizationParamInfo(params)
    multiplier = None if max_gradient_norm is None else _clipping_ratio(model, infos, max_gradient_norm)
    if allow_lr_injection:
        factor = model.param_init_net.ConstantFill([], core.BlobReference(_LR_INJECTION), shape=[1], value=1.0)
        multiplier = model.net.Mul([multiplier, factor], "lr_multiplier", broadcast=1) if multiplier else factor
    optimizer.add_lr_multiplier(multiplier)
    ops = (*model.param_init_net.Proto().op, *model.net.Proto().op)
    devices = {name: op.device_option for op in ops if op.HasField("device_option") for name in op.output}
    for info in infos:
        device = devices.get(info.name, devices.get(info.grad, scope.CurrentDeviceScope()))
        with scope.EmptyDeviceScope() if device is None else core.DeviceScope(device):
            own = None if isinstance(optimizer, WeightDecayBuilder) else info.optimizer
            (own or optimizer)(model.net, model.param_init_net, info)
    return optimizer


def add_weight_decay(model: ModelHelper, weight_decay: float) -> None:
    """Add ``weight_decay`` times each of the model's weights, but not its biases, to its gradient."""
    if weights := [param for param in model.GetParams() if param in model.weights]:
        _build(model, WeightDecayBuilder(weight_decay), params=weights)


def _builder(kind: Callable[..., Built]) -> Callable[..., Built]:
    def build(
        model: ModelHelper,
        base_learning_rate: float,
        max_gradient_norm: float | None = None,
        allow_lr_injection: bool = False,
        **kwargs: object,
    ) -> Built:
        """Update the model by this optimizer. With ``max_gradient_norm``, a longer gradient shortens the step."""
        return _build(model, kind(base_learning_rate, **kwargs), max_gradient_norm, allow_lr_injection)

    return build


build_sgd, build_adam, build_rms_prop = _builder(SgdOptimizer), _builder(AdamOptimizer), _builder(RmsPropOptimizer)


def build_adagrad(
    model: ModelHelper,
    base_learning_rate: float,
    parameters: Sequence[BlobName] | None = None,
    max_gradient_norm: float | None = None,
    allow_lr_injection: bool = False,
    **kwargs: Any,
) -> AdagradOptimizer:
    """Update the model, or only its ``parameters``, by Adagrad."""
    optimizer = AdagradOptimizer(base_learning_rate, **kwargs)
    return _build(model, optimizer, max_gradient_norm, allow_lr_injection, parameters)

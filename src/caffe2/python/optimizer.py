"""Adding the operators that update a model's parameters."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from caffe2._compose.backward import Gradient
from caffe2._compose.optimizers.adaptive import (
    AdadeltaOptimizer,
    FtrlOptimizer,
    GFtrlOptimizer,
    StormOptimizer,
    WngradOptimizer,
    YellowFinOptimizer,
)
from caffe2._compose.optimizers.base import AuxOptimizerParams as AuxOptimizerParams
from caffe2._compose.optimizers.base import Optimizer
from caffe2._compose.optimizers.common import (
    AdagradOptimizer,
    AdamOptimizer,
    FP16SgdOptimizer,
    MultiPrecisionSgdOptimizer,
    RmsPropOptimizer,
    SgdOptimizer,
    WeightDecayBuilder,
)
from caffe2._compose.references import BlobName
from caffe2._ops.gradients import parts_of
from caffe2.proto.caffe2_pb2 import DeviceOption
from caffe2.python import core, scope, workspace
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.parameter_info import ParameterInfo

Built = TypeVar("Built", bound="Optimizer")
Blob = core.BlobReference
_LEARNING_RATE_INJECTION = "lr_injection"


def get_lr_injection() -> np.ndarray:
    """Fetch the factor by which optimizers built with ``allow_lr_injection`` multiply their learning rate."""
    return workspace.FetchBlob(_LEARNING_RATE_INJECTION)


def set_lr_injection(lr_injection_value: float) -> None:
    """Set the factor by which optimizers built with ``allow_lr_injection`` multiply their learning rate."""
    fill = core.CreateOperator(
        "ConstantFill", [], Blob(_LEARNING_RATE_INJECTION), shape=[1], value=float(lr_injection_value)
    )
    workspace.RunOperatorOnce(fill)


def _clipping_ratio(model: ModelHelper, infos: Sequence[ParameterInfo], limit: float) -> Blob:
    net = model.net
    with core.NameScope("norm_clipped_grad_update"):
        grads = [parts_of(info.grad)[-1] for info in infos]
        squares = [net.SumSqrElements([grad], f"grad_{index}_squared_sum") for index, grad in enumerate(grads)]
        norm = net.Sqrt(net.Sum(squares, "grad_squared_full_sum"), "global_norm")
        most = model.param_init_net.ConstantFill([], "clip_norm", shape=[], value=float(limit))
        return net.Div([most, net.Max([norm, most], "max_norm")], "norm_ratio")


def get_param_device(
    param_name: BlobName,
    grad: Gradient | None,
    param_to_device: Mapping[str, DeviceOption] | None = None,
    default_device: DeviceOption | None = None,
) -> DeviceOption:
    """Look up the device of a parameter, or else of its gradient, or else take the default."""
    names = map(str, [param_name, *reversed(parts_of(grad))])
    known = param_to_device or {}
    device = next((known[name] for name in names if name in known), default_device)
    if device is None:
        raise AssertionError(f"the device of {param_name!s} is not known")
    return device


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
        factor = model.param_init_net.ConstantFill(
            [], core.BlobReference(_LEARNING_RATE_INJECTION), shape=[1], value=1.0
        )
        multiplier = model.net.Mul([multiplier, factor], "lr_multiplier", broadcast=1) if multiplier else factor
    optimizer.add_lr_multiplier(multiplier)
    ops = (*model.param_init_net.Proto().op, *model.net.Proto().op)
    devices = {name: op.device_option for op in ops if op.HasField("device_option") for name in op.output}
    nowhere = DeviceOption()
    for info in infos:
        device = get_param_device(info.name, info.grad, devices, scope.CurrentDeviceScope() or nowhere)
        with scope.EmptyDeviceScope() if device is nowhere else core.DeviceScope(device):
            own = None if isinstance(optimizer, WeightDecayBuilder) else info.optimizer
            (own or optimizer)(model.net, model.param_init_net, info)
    return optimizer


def add_weight_decay(model: ModelHelper, weight_decay: float) -> None:
    """Add ``weight_decay`` times each of the model's weights, but not its biases, to its gradient."""
    if weights := [param for param in model.GetParams() if param in model.weights]:
        _build(model, WeightDecayBuilder(weight_decay), params=weights)


def _named(build: Callable[..., Built], name: str, kind: Callable[..., Built]) -> Callable[..., Built]:
    build.__name__ = build.__qualname__ = name
    build.__doc__ = f"Add the updates of a model's parameters by ``{kind.__name__}``, and return that."
    return build


def _builder(name: str, kind: Callable[..., Built]) -> Callable[..., Built]:
    def build(
        model: ModelHelper,
        base_learning_rate: float,
        max_gradient_norm: float | None = None,
        allow_lr_injection: bool = False,
        **kwargs: object,
    ) -> Built:
        return _build(model, kind(base_learning_rate, **kwargs), max_gradient_norm, allow_lr_injection)

    return _named(build, name, kind)


def _choosing_builder(name: str, kind: Callable[..., Built]) -> Callable[..., Built]:
    def build(
        model: ModelHelper,
        base_learning_rate: float,
        parameters: Sequence[BlobName] | None = None,
        max_gradient_norm: float | None = None,
        allow_lr_injection: bool = False,
        **kwargs: object,
    ) -> Built:
        return _build(model, kind(base_learning_rate, **kwargs), max_gradient_norm, allow_lr_injection, parameters)

    return _named(build, name, kind)


build_sgd = _builder("build_sgd", SgdOptimizer)
build_multi_precision_sgd = _builder("build_multi_precision_sgd", MultiPrecisionSgdOptimizer)
build_fp16_sgd = _builder("build_fp16_sgd", FP16SgdOptimizer)
build_adam = _builder("build_adam", AdamOptimizer)
build_rms_prop = _builder("build_rms_prop", RmsPropOptimizer)
build_adagrad = _choosing_builder("build_adagrad", AdagradOptimizer)
build_adadelta = _choosing_builder("build_adadelta", AdadeltaOptimizer)
build_wngrad = _choosing_builder("build_wngrad", WngradOptimizer)
build_storm = _choosing_builder("build_storm", StormOptimizer)


def build_ftrl(model: ModelHelper, engine: str = "SIMD", **kwargs: Any) -> FtrlOptimizer:
    """Add the updates of a model's parameters by ``FtrlOptimizer``, and return that."""
    return _build(model, FtrlOptimizer(engine=engine, **kwargs))


def build_gftrl(model: ModelHelper, engine: str = "", **kwargs: Any) -> GFtrlOptimizer:
    """Add the updates of a model's parameters by ``GFtrlOptimizer``, and return that."""
    return _build(model, GFtrlOptimizer(engine=engine, **kwargs))


def build_yellowfin(model: ModelHelper, base_learning_rate: float = 0.1, **kwargs: Any) -> YellowFinOptimizer:
    """Add the updates of a model's parameters by ``YellowFinOptimizer``, and return that."""
    return _build(model, YellowFinOptimizer(base_learning_rate, **kwargs))

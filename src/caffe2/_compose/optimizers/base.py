"""What all optimizers share."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

from caffe2._compose.backward import Gradient
from caffe2._compose.references import BlobName
from caffe2.proto import caffe2_pb2
from caffe2.python import core, scope, utils
from caffe2.python.modeling.parameter_info import ParameterInfo

Blob = core.BlobReference


class AuxOptimizerParams(NamedTuple):
    """An optimizer's own blobs: those that each parameter has, and those that all share."""

    local: list[Blob]
    shared: list[Blob]


def constant(init_net: core.Net, name: str, value: float) -> Blob:
    """Fill a blob of which each device has its own."""
    option = scope.CurrentDeviceScope() or caffe2_pb2.DeviceOption()
    name += f"_{option.device_type}_{option.device_id}{option.node_name}"
    blob = core.ScopedBlobReference(name)
    if set(init_net.get_attributes(f"constant {blob}")[:1]) - {value}:  # which must not change under its readers
        blob += f"_{value}"
    init_net.add_attribute(f"constant {blob}", value)
    return init_net.ConstantFill([], blob, shape=[1], value=value)


class Optimizer:
    """Calling one with a parameter and its gradient adds that parameter's update to a net."""

    _instances: ClassVar[dict[str, Iterator[int]]] = defaultdict(itertools.count)

    def __init__(self) -> None:
        self._aux_params = AuxOptimizerParams([], [])
        self._prefix = f"{type(self).__name__}_{next(self._instances[type(self).__name__])}"
        self._lr_multiplier: BlobName | None = None

    def __call__(
        self, net: core.Net, param_init_net: core.Net, param: BlobName | ParameterInfo, grad: Gradient | None = None
    ) -> None:
        if grad is not None:
            param = ParameterInfo(None, core.BlobReference(param), grad=grad)
        if not isinstance(param, ParameterInfo) or param.grad is None:
            raise AssertionError("give a parameter and its gradient, or a ParameterInfo that has one")
        self._run(net, param_init_net, param)

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _run")

    @property
    def attributes(self) -> dict[str, object]:
        """The optimizer's settings."""
        return {name: x for name, x in vars(self).items() if not name.startswith("_")}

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

    def scale_learning_rate(self, scale: float) -> None:
        """Scale the learning rate of the updates that are added from now on."""
        raise NotImplementedError(f"{type(self).__name__} has no learning rate to scale")

    def _share(self, blob: Blob) -> None:
        if blob not in self._aux_params.shared:
            self._aux_params.shared.append(blob)

    def _state(
        self, init_net: core.Net, param: Blob, suffix: str, source: Blob | None = None, /, **fill: object
    ) -> Blob:
        """Add a blob that starts at zero or a ``value``, in the parameter's shape or else a ``shape``."""
        inputs = [] if "shape" in fill else [source or param]
        state = init_net.ConstantFill(inputs, param + suffix, **{"value": 0.0, **fill})
        self._aux_params.local.append(state)
        return state

    def _row_state(self, init_net: core.Net, param: Blob, suffix: str, **fill: object) -> Blob:
        rows = init_net.Shape([param], param + "_num_rows", axes=[0])
        return self._state(init_net, param, suffix, rows, input_as_shape=1, **fill)


class Rule(Optimizer):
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
        self.base_learning_rate *= scale

    @property
    def alpha(self) -> float:
        """The learning rate, as most optimizers call it."""
        return self.base_learning_rate

    @alpha.setter
    def alpha(self, rate: float) -> None:
        self.base_learning_rate = rate

    def _run(self, net: core.Net, param_init_net: core.Net, param_info: ParameterInfo) -> None:
        if not self.base_learning_rate:
            return
        param, grad, rate = param_info.blob, param_info.gradient(), self.base_learning_rate * self._sign
        lr, self._iteration = self.build_lr(net, param_init_net, rate, policy=self.policy, **self.init_kwargs)
        if isinstance(grad, core.GradientSlice):
            grad = self.dedup(net, self.sparse_dedup_aggregator, grad)
        elif self.lars is not None:
            limits = [constant(param_init_net, f"lars_{x}", x) for x in (0.0, 1.0, 3e38)]
            factor = net.Lars([param, grad, *limits], param + "_lars", offset=float(self.lars), lr_min=0.0)
            lr = net.Mul([lr, factor], param + "_lars_lr", broadcast=1)
        self._info = param_info
        self._update(net, param_init_net, param, grad, lr)

    def _update(self, net: core.Net, init_net: core.Net, param: Blob, grad: Gradient, lr: Blob) -> None:
        raise NotImplementedError

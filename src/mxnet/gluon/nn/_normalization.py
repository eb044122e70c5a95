"""Layers that standardize their input, and then scale and shift it by ``gamma`` and ``beta``."""

from functools import partial
from typing import Any, Unpack

import torch

from mixtape.core import dtypes
from mixtape.core.dtypes import DTypeLike
from mixtape.system import distributed
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand, OperandT
from mxnet.gluon.block import BlockOptions, HybridBlock, Shared
from mxnet.gluon.parameter import Parameter
from mxnet.initializer import InitializerLike
from mxnet.ndarray.ndarray import NDArray


class _Norm(HybridBlock):
    _kwargs: dict[str, Any]

    def _vector_parameter(
        self, name: str, size: int, init: InitializerLike | None, learned: bool, **kwargs: bool
    ) -> Parameter:
        grad_req = "write" if learned else "null"
        return self.params.get(name, grad_req=grad_req, shape=(size,), init=init, allow_deferred_init=True, **kwargs)

    def _shown(self) -> dict[str, object]:
        return {**self._kwargs, "in_channels": vars(self)["gamma"].shape[0]}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._shown().items())})"


class _BatchNorm(_Norm):
    def __init__(
        self,
        axis: int = 1,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        use_global_stats: bool = False,
        beta_initializer: InitializerLike | None = "zeros",
        gamma_initializer: InitializerLike | None = "ones",
        running_mean_initializer: InitializerLike | None = "zeros",
        running_variance_initializer: InitializerLike | None = "ones",
        in_channels: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = {
            "axis": axis, "eps": epsilon, "momentum": momentum, "fix_gamma": not scale,
            "use_global_stats": use_global_stats,
        }  # fmt: skip
        self._axis = axis
        if in_channels:
            self.in_channels = in_channels
        self.gamma = self._vector_parameter("gamma", in_channels, gamma_initializer, scale, differentiable=scale)
        self.beta = self._vector_parameter("beta", in_channels, beta_initializer, center, differentiable=center)
        statistic = partial(self._vector_parameter, size=in_channels, learned=False, differentiable=False)
        self.running_mean = statistic("running_mean", init=running_mean_initializer)
        self.running_var = statistic("running_var", init=running_variance_initializer)

    def cast(self, dtype: DTypeLike) -> None:
        """Convert the parameters, but not to half precision, which is too coarse for running statistics."""
        super().cast("float32" if dtypes.to_torch(dtype) in (torch.float16, torch.bfloat16) else dtype)

    def hybrid_forward(
        self, F: Namespace, x: OperandT, gamma: Operand, beta: Operand, running_mean: Operand, running_var: Operand
    ) -> OperandT:
        return F.BatchNorm(x, gamma, beta, running_mean, running_var, name="fwd", **self._kwargs)

    def _shown(self) -> dict[str, object]:
        return {**self._kwargs, "in_channels": self.gamma.shape[0] or None}


class BatchNorm(_BatchNorm):
    """Standardize each channel along ``axis``: over the batch in training, and otherwise by running statistics.

    ``momentum`` is the share of the running statistics that each batch keeps. ``use_global_stats`` uses them in
    training too. Without ``center`` or ``scale``, ``beta`` or ``gamma`` is not learned.

    The result is ``gamma * (x - mean) / sqrt(variance + epsilon) + beta``, in the input's shape.

    Example:
        >>> norm = mx.gluon.nn.BatchNorm()
        >>> norm.initialize()
        >>> with mx.autograd.record():
        ...     norm(mx.nd.array([[1], [5]])).round().asnumpy().tolist()
        [[-1.0], [1.0]]
    """

    fuse_relu = False


class BatchNormReLU(_BatchNorm):
    """A BatchNorm and then a ReLU."""

    fuse_relu = True

    def hybrid_forward(
        self, F: Namespace, x: OperandT, gamma: Operand, beta: Operand, running_mean: Operand, running_var: Operand
    ) -> OperandT:
        return F.Activation(super().hybrid_forward(F, x, gamma, beta, running_mean, running_var), act_type="relu")


class SyncBatchNorm(BatchNorm):
    """A BatchNorm over axis 1, which trains on the statistics of the batches of ``num_devices`` devices together.

    By default that counts its contexts on all workers. Within one process, results are final, and can be read, once
    every context has had its pass.

    Example:
        >>> norm = mx.gluon.contrib.nn.SyncBatchNorm(num_devices=1)
        >>> norm.initialize()
        >>> with mx.autograd.record():
        ...     norm(mx.nd.array([[1], [5]])).round().asnumpy().tolist()
        [[-1.0], [1.0]]
    """

    _counts_contexts = False

    def __init__(
        self,
        in_channels: int = 0,
        num_devices: int | None = None,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        use_global_stats: bool = False,
        beta_initializer: InitializerLike | None = "zeros",
        gamma_initializer: InitializerLike | None = "ones",
        running_mean_initializer: InitializerLike | None = "zeros",
        running_variance_initializer: InitializerLike | None = "ones",
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        initializers = beta_initializer, gamma_initializer, running_mean_initializer, running_variance_initializer
        super().__init__(1, momentum, epsilon, center, scale, use_global_stats, *initializers, in_channels, **kwargs)
        del self._kwargs["axis"]
        self._counts_contexts = num_devices is None
        self._kwargs |= {"ndev": 1 if num_devices is None else num_devices, "key": self.prefix}

    def hybrid_forward(
        self, F: Namespace, x: OperandT, gamma: Operand, beta: Operand, running_mean: Operand, running_var: Operand
    ) -> OperandT:
        options, waiting = self._kwargs, self.gamma._deferred_init
        if self._counts_contexts and (contexts := len(waiting[1] if waiting else self.gamma._ctx_list)) > 1:
            options = options | {"ndev": contexts * distributed.size()}
        return F.contrib.SyncBatchNorm(x, gamma, beta, running_mean, running_var, name="fwd", **options)


class _SampleNorm(_Norm):
    """A norm whose statistics come from each sample alone."""

    def _set_up(
        self,
        size: int,
        beta_initializer: InitializerLike | None,
        gamma_initializer: InitializerLike | None,
        **settings: Any,
    ) -> None:
        self._kwargs = settings
        self._epsilon, self._center, self._scale = settings["eps"], settings["center"], settings["scale"]
        self.gamma = self._vector_parameter("gamma", size, gamma_initializer, self._scale)
        self.beta = self._vector_parameter("beta", size, beta_initializer, self._center)


class InstanceNorm(_SampleNorm):
    """Standardize each channel of each sample, with the channels along ``axis``."""

    def __init__(
        self,
        axis: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = False,
        beta_initializer: InitializerLike | None = "zeros",
        gamma_initializer: InitializerLike | None = "ones",
        in_channels: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self._axis = axis
        self._set_up(
            in_channels, beta_initializer, gamma_initializer, eps=epsilon, axis=axis, center=center, scale=scale
        )

    def hybrid_forward(self, F: Namespace, x: OperandT, gamma: Operand, beta: Operand) -> OperandT:
        def swapped(data: OperandT) -> OperandT:
            return data if self._axis == 1 else F.swapaxes(data, dim1=1, dim2=self._axis)

        return swapped(F.InstanceNorm(swapped(x), gamma, beta, eps=self._epsilon, name="fwd"))


class LayerNorm(_SampleNorm):
    """Standardize along ``axis``.

    The result is ``gamma * (x - mean) / sqrt(variance + epsilon) + beta``, by each line's own statistics in any mode.

    Example:
        >>> norm = mx.gluon.nn.LayerNorm()
        >>> norm.initialize()
        >>> norm(mx.nd.array([[1, 5], [30, 10]])).round().asnumpy().tolist()
        [[-1.0, 1.0], [1.0, -1.0]]
    """

    def __init__(
        self,
        axis: int = -1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: InitializerLike | None = "zeros",
        gamma_initializer: InitializerLike | None = "ones",
        in_channels: int = 0,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        super().__init__(prefix, params)
        self._axis = axis
        self._set_up(
            in_channels, beta_initializer, gamma_initializer, eps=epsilon, axis=axis, center=center, scale=scale
        )

    def hybrid_forward(self, F: Namespace, data: OperandT, gamma: Operand, beta: Operand) -> OperandT:
        return F.LayerNorm(data, gamma=gamma, beta=beta, axis=self._axis, eps=self._epsilon)


class GroupNorm(_SampleNorm):
    """Standardize each of ``num_groups`` groups of channels in each sample.

    ``gamma`` and ``beta`` have a value for each channel in MXNet 2.0 or with ``in_channels``, else for each group.
    """

    def __init__(
        self,
        num_groups: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: InitializerLike | None = "zeros",
        gamma_initializer: InitializerLike | None = "ones",
        in_channels: int = 0,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        super().__init__(prefix, params)
        self._num_groups = num_groups
        size = in_channels or (0 if dialect.group_norm_per_channel else num_groups)
        settings = {"eps": epsilon, "num_groups": num_groups, "center": center, "scale": scale}
        self._set_up(size, beta_initializer, gamma_initializer, **settings)

    def hybrid_forward(self, F: Namespace, data: OperandT, gamma: Operand, beta: Operand) -> OperandT:
        return F.GroupNorm(data, gamma=gamma, beta=beta, num_groups=self._num_groups, eps=self._epsilon)

    def _convert_saved(self, values: dict[str, NDArray], prefix: str) -> None:
        repeats = self.gamma.shape[0] // self._num_groups
        for key in (f"{prefix}gamma", f"{prefix}beta"):
            if repeats > 1 and key in values and values[key].shape == (self._num_groups,):
                values[key] = values[key].repeat(repeats)

    def _shown(self) -> dict[str, object]:
        return super()._shown() if dialect.group_norm_per_channel else self._kwargs

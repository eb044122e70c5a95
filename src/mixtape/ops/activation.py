"""Activations chosen by name, and Dropout."""

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.dtypes import constant
from mixtape.core.mode import mode as switches
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, is_known, like_data, on_floats, same_shape
from mixtape.ops.operands import normalize_axis

ActType = Literal["relu", "sigmoid", "tanh", "softrelu", "softsign", "log_sigmoid", "mish"]
_ACTIVATIONS: dict[ActType, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "softrelu": functional.softplus,
    "softsign": functional.softsign,
    "log_sigmoid": functional.logsigmoid,
    "mish": functional.mish,
}


@operator(
    "Activation",
    "_npx_activation",
    shapes=same_shape,
    elementwise=True,
    canonical=on_floats(lambda attrs: None if attrs.act_type == "softrelu" else attrs.act_type),
    wide={"act_type": ["softrelu"]},
    monitored_as=["input0"],
)
def activation(data: Tensor, *, act_type: ActType) -> Tensor:
    """Apply the function ``act_type`` to each element. "softrelu" is ``log(1 + exp(x))``.

    "relu" is ``max(x, 0)``, "sigmoid" ``1 / (1 + exp(-x))``, and "softsign" ``x / (1 + abs(x))``. The shape stays.

    Args:
        act_type: The function.

    Example:
        >>> mx.nd.Activation(mx.nd.array([-2, 0, 3]), act_type="relu").asnumpy().tolist()
        [0.0, 0.0, 3.0]
    """
    return _ACTIVATIONS[act_type](data)


@like_data
def _leaky_relu_shapes(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
    return [data[1:2] or data for gamma in others if not is_known(gamma)], []


def _parametric(data: Tensor, gamma: Tensor) -> Tensor:
    if gamma.ndim == 1 and data.ndim > 1:
        return torch.prelu(data, gamma)
    slopes = gamma.reshape(*gamma.shape, *[1] * (data.ndim - gamma.ndim))  # its axes are the data's first
    return torch.where(data > 0, data, data * slopes.expand_as(data))


@operator(
    "LeakyReLU",
    "_npx_leaky_relu",
    shapes=_leaky_relu_shapes,
    uses={"gamma": lambda attrs: attrs.act_type == "prelu"},
    init={"gamma": '["Constant", {"value": 0.25}]'},
    random=lambda attrs: attrs.act_type == "rrelu",
    wide={"act_type": ["elu", "selu"]},
)
def leaky_relu(
    data: Tensor,
    gamma: Tensor | None = None,
    *,
    act_type: Literal["leaky", "prelu", "rrelu", "elu", "selu", "gelu", "gelu_erf", "gelu_tanh"] = "leaky",
    slope: float = 0.25,
    lower_bound: float = 0.125,
    upper_bound: float = 0.334,
) -> Tensor:
    """A rectifier that lets something through below zero.

    There, "leaky" is ``slope * x``, "elu" is ``slope * (exp(x) - 1)``, and "prelu" is ``gamma * x`` with a gamma for
    each channel. "rrelu" draws each slope between the bounds in training, and takes their middle in prediction.

    Args:
        gamma: For "prelu", the learned slopes: one for each position along axis 1, or along axes 0 and 1.
        act_type: The function.
        slope: The factor below zero, for "leaky" and "elu".
        lower_bound, upper_bound: The range of the slopes for "rrelu".

    Example:
        >>> mx.nd.LeakyReLU(mx.nd.array([-2, 3]), slope=0.5).asnumpy().tolist()
        [-1.0, 3.0]
    """
    if act_type == "leaky":
        return functional.leaky_relu(data, slope)
    if gamma is not None:
        return _parametric(data, gamma)
    if act_type == "elu":
        return functional.elu(data, slope)
    if act_type == "selu":
        return torch.selu(data)
    if act_type != "rrelu":
        return functional.gelu(data, approximate="tanh" if act_type == "gelu_tanh" else "none")
    if not switches.training:
        return functional.leaky_relu(data, (lower_bound + upper_bound) / 2)
    return torch.where(data > 0, data, data * data.new_empty(data.shape).uniform_(lower_bound, upper_bound))


@operator("Dropout", "_npx_dropout", shapes=same_shape, random=True, view=True)
def dropout(
    data: Tensor,
    *,
    p: float = 0.5,
    mode: Literal["training", "always"] = "training",
    axes: Shape = (),
    cudnn_off: bool | None = False,
) -> Tensor:
    """In training, or "always", zero each element with probability ``p`` and scale the rest by ``1 / (1 - p)``.

    All positions along ``axes`` share one choice.

    Otherwise the result is the input, so its mean is the same in both modes.

    Args:
        p: The share of the elements to drop.
        mode: When to drop.
        axes: The axes along which the mask is broadcast, such as ``(2, 3)`` to drop whole channels of images.

    Example:
        >>> mx.nd.Dropout(mx.nd.ones(2), p=0.5).asnumpy().tolist()  # not in training
        [1.0, 1.0]
        >>> with mx.autograd.train_mode():
        ...     sorted(set(mx.nd.Dropout(mx.nd.ones(200), p=0.5).asnumpy().tolist()))
        [0.0, 2.0]
    """
    if not 0 <= p <= 1:
        raise ValueError(f"p must lie in [0, 1], not {p}")
    if not p or not (switches.training or mode == "always"):
        return data
    shape = list(data.shape)
    for axis in axes:
        shape[normalize_axis(axis, data.ndim)] = 1
    kept = torch.rand(shape, device=data.device).ge_(constant(p, torch.float32)).to(data.dtype)
    return data * kept.mul_(constant(1 / (1 - p) if p < 1 else 0, data.dtype))

"""Activation functions, as layers."""

from typing import Unpack

from mxnet import initializer
from mxnet._types import Namespace, Operand, OperandT
from mxnet.gluon.block import BlockOptions, HybridBlock, Shared
from mxnet.gluon.nn._arguments import LayerError
from mxnet.initializer import InitializerLike

__all__ = ["ELU", "GELU", "SELU", "Activation", "LeakyReLU", "PReLU", "SiLU", "Swish"]


class Activation(HybridBlock):
    """One of the functions of ``mx.nd.Activation``, such as ``relu``, ``sigmoid``, ``tanh`` or ``softrelu``.

    Example:
        >>> mx.gluon.nn.Activation("relu")(mx.nd.array([-2, 3])).asnumpy().tolist()
        [0.0, 3.0]
    """

    def __init__(self, activation: str, **kwargs: Unpack[BlockOptions]) -> None:
        self._act_type = activation
        super().__init__(**kwargs)

    def _alias(self) -> str:
        return self._act_type

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.Activation(x, act_type=self._act_type, name="fwd")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._act_type})"


class LeakyReLU(HybridBlock):
    """``x`` where it is positive, and ``alpha * x`` elsewhere.

    Args:
        alpha: The slope below zero.

    Example:
        >>> mx.gluon.nn.LeakyReLU(0.5)(mx.nd.array([-2, 3])).asnumpy().tolist()
        [-1.0, 3.0]
    """

    def __init__(self, alpha: float, **kwargs: Unpack[BlockOptions]) -> None:
        if alpha < 0:
            raise LayerError(f"LeakyReLU: alpha must not be negative, and is {alpha}")
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.LeakyReLU(x, act_type="leaky", slope=self._alpha, name="fwd")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._alpha})"


class PReLU(HybridBlock):
    """A LeakyReLU that learns its slope: one for all channels, or one for each of ``in_channels``."""

    def __init__(
        self,
        alpha_initializer: InitializerLike | None = initializer.Constant(0.25),
        in_channels: int = 1,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        self.alpha = self.params.get("alpha", shape=(in_channels,), init=alpha_initializer)

    def hybrid_forward(self, F: Namespace, x: OperandT, alpha: Operand) -> OperandT:
        return F.LeakyReLU(x, gamma=alpha, act_type="prelu", name="fwd")


class ELU(HybridBlock):
    """``x`` where it is positive, and ``alpha * (exp(x) - 1)`` elsewhere."""

    def __init__(self, alpha: float = 1.0, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.LeakyReLU(x, act_type="elu", slope=self._alpha)


class SELU(HybridBlock):
    """The ELU whose two constants keep activations at zero mean and unit variance."""

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.LeakyReLU(x, act_type="selu", name="fwd")


class GELU(HybridBlock):
    """``x`` times the standard normal distribution function of ``x``, exactly (``"erf"``) or by ``"tanh"``."""

    _act_type = "gelu"

    def __init__(self, prefix: str | None = None, params: Shared = None, *, approximation: str = "erf") -> None:
        if approximation not in ("erf", "tanh"):
            raise ValueError(f"GELU: approximation must be 'erf' or 'tanh', not {approximation!r}")
        super().__init__(prefix, params)
        self._act_type = "gelu" if approximation == "erf" else "gelu_tanh"

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.LeakyReLU(x, act_type=self._act_type, name="fwd")


class Swish(HybridBlock):
    """``x * sigmoid(beta * x)``."""

    def __init__(self, beta: float = 1.0, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(**kwargs)
        self._beta = beta

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return x * F.sigmoid(self._beta * x, name="fwd")


class SiLU(HybridBlock):
    """``x * sigmoid(x)``."""

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return x * F.sigmoid(x, name="fwd")


def _fused(layer: HybridBlock, activation: str | None) -> Activation | None:
    """Make the ``act`` of a layer that takes an ``activation`` argument."""
    with layer.name_scope():
        return None if activation is None else Activation(activation, prefix=f"{activation}_")


def _unwatched_type(act: object) -> str | None:
    """Name the function of a layer's ``act``, if nothing could tell that the block itself is not called."""
    if type(act) is not Activation or act._forward_hooks or act._forward_pre_hooks or act._active:
        return None
    return None if "forward" in vars(act) or "hybrid_forward" in vars(act) else act._act_type

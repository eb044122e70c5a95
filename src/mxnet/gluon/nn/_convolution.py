"""Convolutions: plain, transposed and deformable."""

import math
from typing import Any, ClassVar, Unpack

from mixtape.core.attributes import Shape
from mxnet._dialect import dialect
from mxnet._types import Namespace, Operand, OperandT
from mxnet.gluon.block import BlockOptions, HybridBlock, Shared
from mxnet.gluon.nn._arguments import LayerError, Sizes, layout_of, one_of, per_axis
from mxnet.gluon.nn.activations import Activation, _fused
from mxnet.gluon.parameter import Parameter
from mxnet.initializer import InitializerLike


def _capitalized(name: str) -> str:
    return name[0].upper() + name[1:]


class _Filters(HybridBlock):
    """A layer that slides filters over its input."""

    _axes: ClassVar[str] = ""  # the spatial ones
    _channels: int
    _in_channels: int
    act: Activation | None

    def _window_attributes(
        self, kernel_size: Any, strides: Sizes, padding: Sizes, dilation: Sizes, groups: int, layout: str | None
    ) -> dict[str, Any]:
        """Check the arguments, and give them the operator's names."""
        axes = self._axes or "DHW"[-len(kernel_size) :]
        if groups < 1 or self._channels % groups or max(self._in_channels, 0) % groups:
            raise LayerError(f"{type(self).__name__}: groups={groups} must divide both channels and in_channels")
        return {
            "kernel": per_axis(self, "kernel_size", kernel_size, len(axes)),
            "stride": per_axis(self, "strides", strides, len(axes)),
            "dilate": per_axis(self, "dilation", dilation, len(axes)),
            "pad": per_axis(self, "padding", padding, len(axes)),
            "num_filter": self._channels,
            "num_group": groups,
            "layout": layout_of(self, layout, axes),
        }

    def _filter_parameters(
        self,
        stem: str,
        attrs: dict[str, Any],
        weight_init: InitializerLike | None,
        bias_init: InitializerLike | None,
        transposed: bool = False,
    ) -> tuple[Parameter, Parameter | Any]:
        """Make the weight and the bias of an operator with these attributes."""
        whole, grouped = attrs["num_filter"], self._in_channels
        if transposed:
            whole, grouped = grouped, whole
        grouped //= attrs["num_group"]
        kernel = attrs["kernel"]
        shape = (whole, *kernel, grouped) if attrs["layout"].endswith("C") else (whole, grouped, *kernel)
        weight = self.params.get(f"{stem}weight", shape=shape, init=weight_init, allow_deferred_init=True)
        if attrs["no_bias"]:
            return weight, None
        return weight, self.params.get(
            f"{stem}bias", shape=(attrs["num_filter"],), init=bias_init, allow_deferred_init=True
        )

    def _described(self, attrs: dict[str, Any], weight: Parameter) -> str:
        forward = dialect.transposed_repr_reads_forward and "adj" in attrs
        source, target = weight.shape[:2] if forward else weight.shape[1::-1]
        details = [
            f"{source or None} -> {target}, kernel_size={attrs['kernel']}, stride={attrs['stride']}",
            any(attrs["pad"]) and f"padding={attrs['pad']}",
            set(attrs["dilate"]) != {1} and f"dilation={attrs['dilate']}",
            attrs["num_group"] != 1 and f"groups={attrs['num_group']}",
            attrs["no_bias"] and "bias=False",
            self.act and repr(self.act),
        ]
        return f"{type(self).__name__}({', '.join(map(str, filter(None, details)))})"


class _Conv(_Filters):
    def __init__(
        self,
        channels: int,
        kernel_size: Sizes,
        strides: Sizes,
        padding: Sizes,
        dilation: Sizes,
        groups: int,
        layout: str | None,
        in_channels: int = 0,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike | None = None,
        bias_initializer: InitializerLike | None = "zeros",
        op_name: str = "Convolution",
        adj: Sizes | None = None,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        super().__init__(prefix, params)
        self._channels, self._in_channels, op_name = channels, in_channels, _capitalized(op_name)
        self._op_name = op_name[0].lower() + op_name[1:] if dialect.lower_case_op_name else op_name
        self._kwargs = self._window_attributes(kernel_size, strides, padding, dilation, groups, layout)
        self._kwargs["no_bias"] = not use_bias
        if adj is not None:
            self._kwargs["adj"] = self.outpad = per_axis(self, "output_padding", adj, len(self._kwargs["kernel"]))
        transposed = op_name == "Deconvolution"
        self.weight, self.bias = self._filter_parameters(
            "", self._kwargs, weight_initializer, bias_initializer, transposed
        )
        self.act = _fused(self, activation)

    def _alias(self) -> str:
        return "conv"

    def pre_infer(self) -> Shape:
        """Return the weight's shape, as far as it is known."""
        return self.weight.shape

    def hybrid_forward(self, F: Namespace, x: OperandT, weight: Operand, bias: Operand | None = None) -> OperandT:
        y = getattr(F, _capitalized(self._op_name))(x, weight, bias, name="fwd", **self._kwargs)
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        return self._described(self._kwargs, self.weight)


class _Plain(_Conv):
    def __init__(
        self,
        channels: int,
        kernel_size: Sizes,
        strides: Sizes = 1,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        layout: str | None = None,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike | None = None,
        bias_initializer: InitializerLike | None = "zeros",
        in_channels: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(
            channels, kernel_size, strides, padding, dilation, groups, layout, in_channels, activation, use_bias,
            weight_initializer, bias_initializer, **kwargs,
        )  # fmt: skip


class Conv1D(_Plain):
    """``channels`` learned filters slid along a sequence, laid out as NCW or NWC.

    With ``groups``, each share of the filters sees only its share of the input's channels. ``in_channels`` is by
    default settled by the first call.
    """

    _axes = "W"


class Conv2D(_Plain):
    """Conv1D for images, laid out as NCHW or NHWC. Each size is one number for both axes, or one for each.

    It slides ``channels`` learned filters, of shape ``(channels, in_channels / groups, *kernel_size)``, over a batch. A
    height or width ``n`` becomes ``(n + 2 * padding - dilation * (kernel_size - 1) - 1) // strides + 1``.

    Example:
        >>> conv = mx.gluon.nn.Conv2D(16, kernel_size=3, strides=2, padding=1)
        >>> conv.initialize()
        >>> conv(mx.nd.ones((1, 3, 8, 8))).shape, conv.weight.shape
        ((1, 16, 4, 4), (16, 3, 3, 3))
    """

    _axes = "HW"


class Conv3D(_Plain):
    """Conv1D for volumes, laid out as NCDHW or NDHWC. Each size is one number for all axes, or one for each.

    A depth, height or width ``n`` becomes ``(n + 2 * padding - dilation * (kernel_size - 1) - 1) // strides + 1``.

    Example:
        >>> conv = mx.gluon.nn.Conv3D(5, kernel_size=(1, 3, 3))
        >>> conv.initialize()
        >>> conv(mx.nd.ones((1, 2, 4, 8, 8))).shape
        (1, 5, 4, 6, 6)
    """

    _axes = "DHW"


class _Transposed(_Conv):
    def __init__(
        self,
        channels: int,
        kernel_size: Sizes,
        strides: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        layout: str | None = None,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike | None = None,
        bias_initializer: InitializerLike | None = "zeros",
        in_channels: int = 0,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(
            channels, kernel_size, strides, padding, dilation, groups, layout, in_channels, activation, use_bias,
            weight_initializer, bias_initializer, "Deconvolution", output_padding, **kwargs,
        )  # fmt: skip


class Conv1DTranspose(_Transposed):
    """The transpose of a Conv1D, which lengthens a sequence by ``strides``. ``output_padding`` adds to its end."""

    _axes = "W"


class Conv2DTranspose(_Transposed):
    """The transpose of a Conv2D, which enlarges an image by ``strides``. ``output_padding`` adds to its far sides.

    A height or width ``n`` becomes
    ``(n - 1) * strides - 2 * padding + dilation * (kernel_size - 1) + 1 + output_padding``.

    Args:
        strides: How far apart the input's pixels land.
        padding: What is cut from both ends of each spatial axis.

    Example:
        >>> conv = mx.gluon.nn.Conv2DTranspose(5, kernel_size=4, strides=2, padding=1)
        >>> conv.initialize()
        >>> conv(mx.nd.ones((1, 3, 8, 8))).shape
        (1, 5, 16, 16)
    """

    _axes = "HW"


class Conv3DTranspose(_Transposed):
    """The transpose of a Conv3D, which enlarges a volume by ``strides``. ``output_padding`` adds to its far sides."""

    _axes = "DHW"


class _Deformable(_Filters):
    _axes = "HW"
    _op_name: ClassVar[str]
    _values_per_tap: ClassVar[int]

    def __init__(
        self,
        channels: int,
        kernel_size: Sizes = (1, 1),
        strides: Sizes = (1, 1),
        padding: Sizes = (0, 0),
        dilation: Sizes = (1, 1),
        groups: int = 1,
        num_deformable_group: int = 1,
        layout: str = "NCHW",
        use_bias: bool = True,
        in_channels: int = 0,
        activation: str | None = None,
        weight_initializer: InitializerLike | None = None,
        bias_initializer: InitializerLike | None = "zeros",
        offset_weight_initializer: InitializerLike | None = "zeros",
        offset_bias_initializer: InitializerLike | None = "zeros",
        offset_use_bias: bool = True,
        op_name: str | None = None,
        adj: None = None,
        prefix: str | None = None,
        params: Shared = None,
    ) -> None:
        super().__init__(prefix, params)
        one_of(self, "op_name", op_name or self._op_name, [self._op_name])
        if adj is not None:
            raise LayerError(f"{type(self).__name__} is not transposed, and so takes no adj")
        self._channels, self._in_channels = channels, in_channels
        window = self._window_attributes(
            kernel_size, strides, padding, dilation, groups, one_of(self, "layout", layout, ["NCHW"])
        )
        taps = math.prod(window["kernel"]) * num_deformable_group
        self.offset_split_index = 2 * taps
        self._kwargs_offset: dict[str, Any] = window | {
            "num_filter": self._values_per_tap * taps,
            "no_bias": not offset_use_bias,
        }
        self._kwargs_deformable_conv = window | {"num_deformable_group": num_deformable_group, "no_bias": not use_bias}
        self.offset_weight, self.offset_bias = self._filter_parameters(
            "offset_", self._kwargs_offset, offset_weight_initializer, offset_bias_initializer
        )
        self.deformable_conv_weight, self.deformable_conv_bias = self._filter_parameters(
            "deformable_conv_", self._kwargs_deformable_conv, weight_initializer, bias_initializer
        )
        self.act = _fused(self, activation)

    def pre_infer_weight(self) -> Shape:
        """Return the shape of the filters, as far as it is known."""
        return self.deformable_conv_weight.shape

    def pre_infer_offset_weight(self) -> Shape:
        """Return the shape of the filters that predict the offsets, as far as it is known."""
        return self.offset_weight.shape

    def _displacements(self, F: Namespace, predicted: Operand) -> list[Operand]:
        return [predicted]

    def hybrid_forward(
        self,
        F: Namespace,
        x: OperandT,
        offset_weight: Operand,
        deformable_conv_weight: Operand,
        offset_bias: Operand | None = None,
        deformable_conv_bias: Operand | None = None,
    ) -> OperandT:
        moves = self._displacements(F, F.Convolution(x, offset_weight, offset_bias, **self._kwargs_offset))
        y = getattr(F.contrib, self._op_name)(
            x, *moves, deformable_conv_weight, deformable_conv_bias, name="fwd", **self._kwargs_deformable_conv
        )
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        return self._described(self._kwargs_deformable_conv, self.deformable_conv_weight)


class DeformableConvolution(_Deformable):
    """A Conv2D whose taps are moved by offsets that a second convolution predicts (Dai et al., 2017).

    Each of ``num_deformable_group`` shares of the input's channels has its own offsets.
    """

    _op_name, _values_per_tap = "DeformableConvolution", 2

    def _alias(self) -> str:
        return "deformable_conv"


class ModulatedDeformableConvolution(_Deformable):
    """A DeformableConvolution that also predicts a weight between 0 and 2 for each tap (Zhu et al., 2019)."""

    _op_name, _values_per_tap = "ModulatedDeformableConvolution", 3

    def _alias(self) -> str:
        return "modulated_deformable_conv"

    def _displacements(self, F: Namespace, predicted: Operand) -> list[Operand]:
        offsets = F.slice_axis(predicted, axis=1, begin=0, end=self.offset_split_index)
        logits = F.slice_axis(predicted, axis=1, begin=self.offset_split_index, end=None)
        return [offsets, F.sigmoid(logits) * 2]

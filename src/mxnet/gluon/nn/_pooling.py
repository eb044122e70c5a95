"""Pooling layers."""

from typing import Any, ClassVar, Unpack

from mxnet._types import Namespace, OperandT
from mxnet.gluon.block import BlockOptions, HybridBlock
from mxnet.gluon.nn._arguments import Sizes, layout_of, per_axis


class _Pooling(HybridBlock):
    _axes: ClassVar[str] = ""  # the spatial ones

    def __init__(
        self,
        pool_size: Any,
        strides: Sizes | None,
        padding: Sizes,
        ceil_mode: bool,
        global_pool: bool,
        pool_type: str,
        layout: str | None,
        count_include_pad: bool | None = None,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(**kwargs)
        axes = self._axes or "DHW"[-len(pool_size) :]
        self._kwargs: dict[str, Any] = {
            "kernel": per_axis(self, "pool_size", pool_size, len(axes)),
            "stride": per_axis(self, "strides", pool_size if strides is None else strides, len(axes)),
            "pad": per_axis(self, "padding", padding, len(axes)),
            "global_pool": global_pool,
            "pool_type": pool_type,
            "layout": layout_of(self, layout, axes),
            "pooling_convention": "full" if ceil_mode else "valid",
        }
        if count_include_pad is not None:
            self._kwargs["count_include_pad"] = count_include_pad

    def _alias(self) -> str:
        return "pool"

    def hybrid_forward(self, F: Namespace, x: OperandT) -> OperandT:
        return F.Pooling(x, name="fwd", **self._kwargs)

    def __repr__(self) -> str:
        return (
            "{}(size={kernel}, stride={stride}, padding={pad}, ceil_mode={}, global_pool={global_pool}, "
            "pool_type={pool_type}, layout={layout})"
        ).format(type(self).__name__, self._kwargs["pooling_convention"] == "full", **self._kwargs)


class _MaxPool(_Pooling):
    def __init__(
        self,
        pool_size: Sizes = 2,
        strides: Sizes | None = None,
        padding: Sizes = 0,
        layout: str | None = None,
        ceil_mode: bool = False,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "max", layout, **kwargs)


class MaxPool1D(_MaxPool):
    """The largest value in each window of a sequence, laid out as NCW or NWC.

    ``strides`` is by default ``pool_size``. ``ceil_mode`` keeps a last window that does not fit whole.
    """

    _axes = "W"


class MaxPool2D(_MaxPool):
    """MaxPool1D for images, laid out as NCHW or NHWC.

    It takes the largest of each window. A height or width ``n`` becomes
    ``(n + 2 * padding - pool_size) // strides + 1``.

    Example:
        >>> mx.gluon.nn.MaxPool2D(2)(mx.nd.arange(8).reshape((1, 1, 2, 4))).asnumpy().tolist()
        [[[[5.0, 7.0]]]]
    """

    _axes = "HW"


class MaxPool3D(_Pooling):
    """MaxPool1D for volumes, laid out as NCDHW or NDHWC.

    It takes the largest of each window. A size ``n`` becomes ``(n + 2 * padding - pool_size) // strides + 1``.

    Example:
        >>> mx.gluon.nn.MaxPool3D((1, 2, 2))(mx.nd.ones((1, 3, 4, 8, 8))).shape
        (1, 3, 4, 4, 4)
    """

    _axes = "DHW"

    def __init__(
        self,
        pool_size: Sizes = 2,
        strides: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        layout: str = "NCDHW",
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "max", layout, **kwargs)


class AvgPool1D(_Pooling):
    """The mean of each window of a sequence, laid out as NCW or NWC. ``count_include_pad`` counts padding as zeros.

    ``strides`` is by default ``pool_size``. ``ceil_mode`` keeps a last window that does not fit whole.
    """

    _axes = "W"

    def __init__(
        self,
        pool_size: Sizes = 2,
        strides: Sizes | None = None,
        padding: Sizes = 0,
        layout: str = "NCW",
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "avg", layout, count_include_pad, **kwargs)


class _AvgPool(_Pooling):
    def __init__(
        self,
        pool_size: Sizes = 2,
        strides: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        layout: str | None = None,
        count_include_pad: bool = True,
        **kwargs: Unpack[BlockOptions],
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "avg", layout, count_include_pad, **kwargs)


class AvgPool2D(_AvgPool):
    """AvgPool1D for images, laid out as NCHW or NHWC.

    It takes the mean of each window. A height or width ``n`` becomes ``(n + 2 * padding - pool_size) // strides + 1``.

    Example:
        >>> mx.gluon.nn.AvgPool2D(2)(mx.nd.arange(8).reshape((1, 1, 2, 4))).asnumpy().tolist()
        [[[[2.5, 4.5]]]]
    """

    _axes = "HW"


class AvgPool3D(_AvgPool):
    """AvgPool1D for volumes, laid out as NCDHW or NDHWC."""

    _axes = "DHW"


class _GlobalPool(_Pooling):
    _pool_type: ClassVar[str]

    def __init__(self, layout: str | None = None, **kwargs: Unpack[BlockOptions]) -> None:
        super().__init__(1, None, 0, True, True, self._pool_type, layout, **kwargs)


class GlobalMaxPool1D(_GlobalPool):
    """The largest value of each channel over a whole sequence, laid out as NCW or NWC."""

    _axes, _pool_type = "W", "max"


class GlobalMaxPool2D(_GlobalPool):
    """The largest value of each channel over a whole image, laid out as NCHW or NHWC."""

    _axes, _pool_type = "HW", "max"


class GlobalMaxPool3D(_GlobalPool):
    """The largest value of each channel over a whole volume, laid out as NCDHW or NDHWC."""

    _axes, _pool_type = "DHW", "max"


class GlobalAvgPool1D(_GlobalPool):
    """The mean of each channel over a whole sequence, laid out as NCW or NWC."""

    _axes, _pool_type = "W", "avg"


class GlobalAvgPool2D(_GlobalPool):
    """The mean of each channel over a whole image, laid out as NCHW or NHWC.

    Example:
        >>> mx.gluon.nn.GlobalAvgPool2D()(mx.nd.ones((2, 3, 8, 5))).shape
        (2, 3, 1, 1)
    """

    _axes, _pool_type = "HW", "avg"


class GlobalAvgPool3D(_GlobalPool):
    """The mean of each channel over a whole volume, laid out as NCDHW or NDHWC."""

    _axes, _pool_type = "DHW", "avg"

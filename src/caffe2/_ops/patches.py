"""Operators that cut images into patches, or weigh patches otherwise than a convolution does."""

from math import prod

import torch
from torch import Tensor
from torch.nn import functional

from caffe2._ops.conv import gradient_of
from caffe2._ops.operands import channels_first, in_order
from caffe2._ops.pullback import pulled_back
from caffe2._ops.registry import define, translate
from caffe2._ops.symbols import V, Value, call
from caffe2._ops.windows import Sliding, window, window_by_sides


@define("Im2Col", shared=window_by_sides, grad="Col2Im G0 S0 > D0")
def _image_to_columns(x: Tensor, *, window: Sliding) -> Tensor:
    """An image with a pixel for each window, whose channels are that window's elements."""
    x = channels_first(x, window.order)
    patches = (at := window.over(x)).unfolded(at.padded(x))
    if window.order == "NCHW":
        return patches.permute(0, 1, 4, 5, 2, 3).flatten(1, 3).contiguous()
    return patches.movedim(1, -1).flatten(3).contiguous()


@define("Col2Im", shared=window_by_sides, grad="Im2Col G0 > D0")
def _columns_to_image(columns: Tensor, like: Tensor, *, window: Sliding) -> Tensor:
    """Add up, in the shape of ``like``, what ``Im2Col`` takes from each element."""
    return pulled_back(lambda x: _image_to_columns(x, window=window), columns, columns.new_zeros(like.shape))[0]


_LOCAL = ("LC", "LC1D", "LC2D", "LC3D")


@define(*_LOCAL, shared=window, grad=gradient_of("I0 I1 G0 > D1 D2", 2))
def _locally_connected(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    group: int = 1,
    no_bias: bool = False,
    no_gradient_to_input: bool = False,
    window: Sliding,
) -> Tensor:
    """A convolution with filters of its own for each window. The weight and the bias start with the windows' axes."""
    x, dims = channels_first(x, window.order), x.ndim - 2
    weight = weight.movedim(-1, dims + 1) if window.order == "NHWC" else weight
    patches = (at := window.over(x, weight.shape[dims + 2 :])).unfolded(at.padded(x))
    grid = patches.shape[2 : dims + 2]
    if weight.shape[:dims] != grid or weight.shape[dims + 1] * group != x.shape[1]:
        raise ValueError(f"the weight does not suit {tuple(grid)} windows of {x.shape[1]} channels in {group} groups")
    columns = patches.flatten(dims + 2).flatten(2, dims + 1).unflatten(1, (group, -1))
    filters = weight.reshape(prod(grid), group, -1, columns.shape[2], columns.shape[4])
    y = torch.einsum("ngcpk,pgmck->npgm", columns, filters).reshape(len(x), *weight.shape[: dims + 1])
    y = y if bias is None else y + bias
    return y.movedim(-1, 1) if window.order == "NCHW" else y


@define(*[f"{name}Gradient" for name in _LOCAL], shared=window, outputs=(1, 3))
def _locally_connected_gradient(
    x: Tensor, weight: Tensor, dy: Tensor, *, group: int = 1, no_bias: bool = False, window: Sliding
) -> list[Tensor]:
    dx, dw = pulled_back(lambda x, w: _locally_connected(x, w, group=group, window=window), dy, x, weight)
    return [dw, dx] if no_bias else [dw, channels_first(dy, window.order).sum(0).movedim(0, -1), dx]


@translate("DeformConv", shared=window, grad=gradient_of("I0 I1 I2 G0 > D1 D2 D3", 3))
def _deformable(
    x: V,
    offsets: V,
    weight: V,
    bias: V | None = None,
    *,
    group: int = 1,
    deformable_group: int = 1,
    no_bias: bool = False,
    no_gradient_to_input: bool = False,
    window: Sliding,
) -> V:
    """A convolution whose taps ``offsets`` moves down and across, alike within a ``deformable_group`` of channels."""
    x, offsets, weight = (channels_first(each, window.order) for each in (x, offsets, weight))
    if (at := window.over(x, weight.shape[2:])).margin is None:
        raise ValueError("the padding must be the same on opposite sides")
    attrs = {"kernel": at.kernel, "stride": at.stride, "dilate": at.dilation, "pad": at.margin, "no_bias": bias is None}
    attrs |= {"num_filter": len(weight), "num_group": group, "num_deformable_group": deformable_group}
    return in_order(call("_contrib_DeformableConvolution", x, offsets, weight, bias, **attrs), at.order)


@define("DeformConvGradient", shared=window, outputs=(2, 4))
def _deformable_gradient(
    x: Tensor,
    offsets: Tensor,
    weight: Tensor,
    dy: Tensor,
    *,
    group: int = 1,
    deformable_group: int = 1,
    no_bias: bool = False,
    window: Sliding,
) -> list[Tensor]:
    def forward(x: Tensor, offsets: Tensor, weight: Tensor) -> Tensor:
        return _deformable(x, offsets, weight, group=group, deformable_group=deformable_group, window=window)

    dx, *rest = pulled_back(forward, dy, x, offsets, weight)
    return [*rest, dx] if no_bias else [*rest, channels_first(dy, window.order).sum((0, 2, 3)), dx]


@define("MaxPoolWithIndex", shared=window, outputs=(2, 2), grad="S0 G0 O1 > D0")
def _max_pool_with_index(x: Tensor, *, global_pooling: bool = False, window: Sliding) -> list[Tensor]:
    """``MaxPool``, and each maximum's place in its channel."""
    x = channels_first(x, window.order)
    at = window.over(x, x.shape[2:] if global_pooling else ())
    y, places = functional.max_pool2d(at.padded(x, -torch.inf), at.kernel, at.stride, return_indices=True)
    width = x.shape[3] + at.pads[1] + at.pads[3]
    places = (places // width - at.pads[0]) * x.shape[3] + places % width - at.pads[1]
    return [in_order(y, at.order), in_order(places.int(), at.order)]


@define("MaxPoolWithIndexGradient", shared=window)
def _max_pool_with_index_gradient(x: Tensor, dy: Tensor, places: Tensor, *, window: Sliding) -> Tensor:
    x, dy, places = (channels_first(each, window.order) for each in (x, dy, places))
    dx = dy.new_zeros(x.shape).flatten(2).scatter_add_(2, places.flatten(2).long(), dy.flatten(2))
    return in_order(dx.reshape(x.shape), window.order)


@translate("SpaceToBatch", shared=window_by_sides, grad="BatchToSpace G0 > D0")
def _space_to_batch(x: Value, *, block_size: int = 2, window: Sliding) -> Value:
    """Pad, and make a batch of the pixels at each place within the blocks."""
    x = channels_first(x, window.order)
    blocks = window.over(x, (1, 1)).padded(x).unflatten(3, (-1, block_size)).unflatten(2, (-1, block_size))
    return in_order(blocks.permute((3, 5, 0, 1, 2, 4)).flatten(0, 2), window.order)


@translate("BatchToSpace", shared=window_by_sides, grad="SpaceToBatch G0 > D0")
def _batch_to_space(x: Value, *, block_size: int = 2, window: Sliding) -> Value:
    """Undo ``SpaceToBatch``."""
    blocks = channels_first(x, window.order).unflatten(0, (block_size, -1)).unflatten(1, (block_size, -1))
    y = blocks.permute((2, 3, 4, 0, 5, 1)).flatten(4, 5).flatten(2, 3)
    return in_order(window.over(y, (1, 1)).padded(y, sign=-1), window.order)

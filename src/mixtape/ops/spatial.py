"""Resizing, cropping, warping and comparing images."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, from_data
from mixtape.ops.operands import at_least_float32, widened
from mixtape.ops.pixels import Pixels, check_images, steps


@from_data
def _upsampling_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    channels, kernel = data[1], 2 * attrs.scale - attrs.scale % 2
    if attrs.sample_type == "nearest" and attrs.multi_input_mode == "concat":
        counts = [shape[1] if shape else -1 for shape in (data, *others)]
        channels = -1 if -1 in counts else sum(counts)
    weight = (channels, 1, kernel, kernel) if attrs.sample_type == "bilinear" else None
    return [data, weight], [(data[0], channels, *[max(size * attrs.scale, -1) for size in data[2:]])]


@operator(
    "UpSampling",
    shapes=_upsampling_shapes,
    variadic_names=lambda attrs: ("weight",) * (attrs.sample_type == "bilinear"),
    init={"weight": '["bilinear", {}]'},
)
def upsampling(
    data: Tensor,
    *others: Tensor,
    scale: int,
    num_filter: int = 0,
    sample_type: Literal["nearest", "bilinear"],
    multi_input_mode: Literal["concat", "sum"] = "concat",
    workspace: int = 512,
) -> Tensor:
    """Enlarge images ``scale`` times.

    "nearest" repeats pixels, bringing any further inputs to the same size and joining them. "bilinear" is a
    deconvolution of each channel, whose second input is the weight.

    Args:
        *args: Further images or, for "bilinear", the weight.
        scale: What the height and the width are multiplied by.
        num_filter: For "bilinear", the number of channels.
        sample_type: The method.
        multi_input_mode: Whether several inputs are joined along the channels, or added.

    Example:
        >>> mx.nd.UpSampling(mx.nd.array([[[[1, 2]]]]), scale=2, sample_type="nearest").asnumpy().tolist()
        [[[[1.0, 1.0, 2.0, 2.0], [1.0, 1.0, 2.0, 2.0]]]]
    """
    check_images(data, *others)
    if sample_type == "bilinear":
        kernel, channels = 2 * scale - scale % 2, data.shape[1]
        if others[0].shape != (channels, 1, kernel, kernel) or num_filter not in (0, channels):
            raise ValueError(f"num_filter must be {channels}, and weight of shape {(channels, 1, kernel, kernel)}")
        return widened(torch.conv_transpose2d, data, others[0], stride=scale, padding=scale // 2, groups=channels)
    size = data.shape[2] * scale, data.shape[3] * scale
    if any(size[0] % image.shape[2] or size[1] % image.shape[3] for image in others):
        raise ValueError(f"each input's size must divide the output's, {size}")
    first, *rest = (functional.interpolate(image, size, mode="nearest-exact") for image in (data, *others))
    return torch.cat((first, *rest), 1) if rest and multi_input_mode == "concat" else sum(rest, first)


@operator("Crop", view=True)
def crop(data: Tensor, *like: Tensor, offset: Shape = (0, 0), h_w: Shape = (0, 0), center_crop: bool = False) -> Tensor:
    """Cut images to the size ``h_w``, or that of a second input, at ``offset`` or at the centre.

    Args:
        *args: Optionally, images whose height and width are taken.
        offset: The top row and the left column of the cut.
        h_w: The result's height and width.
        center_crop: Whether to cut at the centre, whatever ``offset`` is.

    Example:
        >>> mx.nd.Crop(mx.nd.arange(9).reshape((1, 1, 3, 3)), offset=(1, 1), h_w=(1, 2)).asnumpy().tolist()
        [[[[4.0, 5.0]]]]
    """
    check_images(data, *like)
    height, width = like[0].shape[2:] if like else h_w
    spare = data.shape[2] - height, data.shape[3] - width
    top, left = (spare[0] // 2, spare[1] // 2) if center_crop else offset
    if min(height, width) < 1 or not (0 <= top <= spare[0] and 0 <= left <= spare[1]):
        raise ValueError(f"cannot cut {(height, width)} at {(top, left)} from images of {tuple(data.shape[2:])}")
    return data[:, :, top : top + height, left : left + width]


ResizeMode = Literal["size", "odd_scale", "like", "to_even_down", "to_even_up", "to_odd_down", "to_odd_up"]


def _resized(size: int, given: int, scale: float | None, mode: ResizeMode) -> int:
    odd = size % 2
    if mode.startswith("to_"):
        return size + (odd == ("even" in mode)) * (1 if mode.endswith("up") else -1)
    if scale is None:
        if mode == "odd_scale":
            raise ValueError("mode 'odd_scale' needs scale_height and scale_width")
        return given
    kept = odd * (mode == "odd_scale")
    return int(np.float32(scale) * np.float32(size - kept)) + kept


@operator("_contrib_BilinearResize2D", uses={"like": lambda attrs: attrs.mode == "like"})
def bilinear_resize(
    data: Tensor,
    like: Tensor | None = None,
    *,
    height: int = 1,
    width: int = 1,
    scale_height: float | None = None,
    scale_width: float | None = None,
    mode: ResizeMode = "size",
    align_corners: bool = True,
) -> Tensor:
    """Resize images to a size, by scales, to the size of ``like``, or to the next even or odd size.

    "odd_scale" takes an odd size n to ``(n - 1) * scale + 1``.

    Each pixel is interpolated from its four nearest. The batch and the channels stay.

    Args:
        like: For the mode "like", images whose size is taken.
        height, width: The result's size.
        scale_height, scale_width: What the size is multiplied by, in the place of those.
        mode: How the size is found.
        align_corners: Whether the centres of the corner pixels line up, and not their outer edges.

    Example:
        >>> mx.nd.contrib.BilinearResize2D(mx.nd.array([[[[0, 4]]]]), height=1, width=3).asnumpy().tolist()
        [[[[0.0, 2.0, 4.0]]]]
    """
    check_images(data)
    if like is None:
        size = _resized(data.shape[2], height, scale_height, mode), _resized(data.shape[3], width, scale_width, mode)
    else:
        size = like.shape[-2], like.shape[-1]
    return widened(functional.interpolate, data, size=size, mode="bilinear", align_corners=align_corners)


@operator("BilinearSampler")
def bilinear_sampler(data: Tensor, grid: Tensor, *, cudnn_off: bool | None = None) -> Tensor:
    """Read images at the places in ``grid``, whose two channels are x and y, from -1 to 1. Outside there are zeros."""
    check_images(data, grid)
    if grid.shape[:2] != (len(data), 2):
        raise ValueError(f"grid must have shape ({len(data)}, 2, height, width)")
    x, y = (at_least_float32(grid)[..., None] + 1).unbind(1)
    image = torch.arange(len(data), device=data.device).reshape(-1, 1, 1, 1)
    return Pixels(data).interpolate(image, y * (data.shape[2] - 1) / 2, x * (data.shape[3] - 1) / 2).movedim(-1, 1)


@operator("GridGenerator")
def grid_generator(data: Tensor, *, transform_type: Literal["affine", "warp"], target_shape: Shape = (0, 0)) -> Tensor:
    """Make a grid for ``BilinearSampler``: from six affine coefficients a sample, or from a flow in pixels.

    Args:
        data: The coefficients, of shape (batch, 6), or the flow, of shape (batch, 2, height, width).
    """
    affine = transform_type == "affine"
    if affine and (data.shape[1:] != (6,) or len(target_shape) != 2 or min(target_shape) < 1):
        raise ValueError("an affine grid needs data of shape (batch, 6), and a height and width in target_shape")
    if not affine and (data.ndim != 4 or data.shape[1] != 2):
        raise ValueError("a flow must have shape (batch, 2, height, width)")
    height, width = target_shape if affine else data.shape[2:]
    cells = torch.stack(torch.meshgrid(steps(width, data), steps(height, data), indexing="xy"))
    half = data.new_tensor([max(width - 1, 1) / 2, max(height - 1, 1) / 2])[:, None, None]
    if not affine:
        return (data + cells) / half - 1
    return torch.tensordot(data.reshape(-1, 2, 3), torch.cat((cells / half - 1, torch.ones_like(cells[:1]))), 1)


def _transformer_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data = inputs[0]
    return [data, data and (data[0], 6)], [data and (*data[:2], *attrs.target_shape)]


@operator("SpatialTransformer", shapes=_transformer_shapes)
def spatial_transformer(
    data: Tensor,
    loc: Tensor,
    *,
    target_shape: Shape = (0, 0),
    transform_type: Literal["affine"],
    sampler_type: Literal["bilinear"],
    cudnn_off: bool | None = None,
) -> Tensor:
    """Warp each image by its six affine coefficients in ``loc``.

    Args:
        sampler_type: How pixels are interpolated.
    """
    return bilinear_sampler(data, grid_generator(loc, transform_type=transform_type, target_shape=target_shape))


@operator("Correlation")
def correlation(
    data1: Tensor,
    data2: Tensor,
    *,
    kernel_size: int = 1,
    max_displacement: int = 1,
    stride1: int = 1,
    stride2: int = 1,
    pad_size: int = 0,
    is_multiply: bool = True,
) -> Tensor:
    """Compare patches of ``data1`` with displaced ones of ``data2``, by mean product or mean absolute difference.

    The patches are ``stride1`` apart. The displacements are ``stride2`` apart, and each gives one channel.

    Args:
        kernel_size: A patch's side, which is odd.
        max_displacement: The farthest that a patch is displaced along each axis.
        pad_size: The zeros added on each side.
        is_multiply: Whether to take the product, and not the difference.
    """
    check_images(data1)
    if data1.shape != data2.shape or kernel_size % 2 == 0:
        raise ValueError("the images must have one shape, and kernel_size must be odd")
    first, second = (functional.pad(data, [pad_size] * 4) for data in (data1, data2))

    def shifted(image: Tensor, down: int, across: int) -> Tensor:
        height, width = (size - 2 * max_displacement for size in image.shape[2:])
        return image.narrow(2, max_displacement + down, height).narrow(3, max_displacement + across, width)

    reach = max_displacement // stride2 * stride2
    shifts, centre = range(-reach, reach + 1, stride2), shifted(first, 0, 0)
    others = (shifted(second, down, across) for down in shifts for across in shifts)
    maps = [(centre * other if is_multiply else (centre - other).abs()).mean(1) for other in others]
    return functional.avg_pool2d(torch.stack(maps, 1), kernel_size, stride1)

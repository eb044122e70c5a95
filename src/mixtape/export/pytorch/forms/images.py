"""Resizing, cropping and warping images, and pooling their regions."""

import torch as real

from mixtape.export.pytorch.forms.layers import compact, shape_of
from mixtape.export.pytorch.helpers import helper, images, layers
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, F, nn, torch
from mixtape.export.pytorch.writer import Site, cast, short, translates
from mixtape.export.translation import Unsupported
from mixtape.ops import unlisted
from mixtape.ops.windows import geometry


@translates("UpSampling")
def _upsampling(a: Site, x: Value, *others: Value) -> Expr:
    if a.sample_type == "bilinear":
        (weight,), settings = others, {"stride": a.scale, "padding": a.scale // 2}
        if shape := shape_of(weight):
            made = nn.ConvTranspose2d(shape[0], shape[0], shape[2], **settings, groups=shape[0], bias=False)
            if layer := a.layer(made, weight=weight):
                return layer(x)
        return F.conv_transpose2d(x, weight, **settings, groups=x.shape[1])
    first = F.interpolate(x, scale_factor=a.scale, mode="nearest")
    if not others:
        return first
    first = a.let(first)
    rest = [F.interpolate(image, first.shape[2:], mode="nearest") for image in others]
    return torch.cat([first, *rest], 1) if a.multi_input_mode == "concat" else sum(rest, first)


@translates("Crop")
def _crop(a: Site, x: Value, like: Value | None = None) -> Expr:
    result: Expr = x
    for axis, start, size in zip((2, 3), a.offset, (like.outline.shape[2], like.outline.shape[3]) if like else a.h_w):
        result = result.narrow(axis, (x.shape[axis] - size) // 2 if a.center_crop else start, size)
    return result


def _scaled(size: Expr, scale: float) -> Expr:
    """Scale a size and round it down, as float32 does: 10 * 0.7 is 7."""
    return size * int(scale) if scale == int(scale) else torch.sym_int(size * short(scale) + 1e-4)


def _resized(size: Expr, given: int, scale: float | None, mode: str) -> object:
    if mode.startswith("to_"):
        step = size % 2 if "even" in mode else (size + 1) % 2
        return size + step if mode.endswith("up") else size - step
    if scale is None:
        return given
    return _scaled(size - size % 2, scale) + size % 2 if mode == "odd_scale" else _scaled(size, scale)


@translates("_contrib_BilinearResize2D")
def _bilinear_resize(a: Site, x: Value, like: Value | None = None) -> Expr:
    size = _resized(x.shape[2], a.height, a.scale_height, a.mode), _resized(x.shape[3], a.width, a.scale_width, a.mode)
    return F.interpolate(x, like.outline.shape[-2:] if like else size, mode="bilinear", align_corners=a.align_corners)


@translates(unlisted.resize_nearest)
def _resize_nearest(a: Site, x: Value) -> Expr:
    if all(scale == int(scale) for scale in a.scales):
        return F.interpolate(x, scale_factor=compact(tuple(map(int, a.scales))), mode="nearest")
    return helper(images.resize_nearest)(x, tuple(map(short, a.scales)))


def _affine_grid(a: Site, x: Value) -> Expr:
    return F.affine_grid(x.reshape(-1, 2, 3), [x.shape[0], 1, *a.target_shape], align_corners=True)


@translates("GridGenerator")
def _grid_generator(a: Site, x: Value) -> Expr:
    return _affine_grid(a, x).permute(0, 3, 1, 2) if a.transform_type == "affine" else helper(images.flow_grid)(x)


translates("BilinearSampler")(lambda a, x, grid: F.grid_sample(x, grid.permute(0, 2, 3, 1), align_corners=True))
translates("SpatialTransformer")(lambda a, x, loc: F.grid_sample(x, a.let(_affine_grid(a, loc)), align_corners=True))
translates(unlisted.pad_same)(lambda a, x: helper(layers.pad_same)(x, a.kernel, a.stride, value=a.value or None))


@translates("Correlation")
def _correlation(a: Site, *pair: Value) -> Expr:
    padded = [F.pad(x, (a.pad_size,) * 4) if a.pad_size else x for x in pair]
    maps = helper(images.correlate)(*padded, a.max_displacement, a.stride2, multiply=None if a.is_multiply else False)
    return maps if a.kernel_size == 1 == a.stride1 else F.avg_pool2d(maps, a.kernel_size, a.stride1)


@translates("_contrib_DeformableConvolution", "_contrib_ModulatedDeformableConvolution")
def _deformable_convolution(a: Site, x: Value, offsets: Value, *rest: Value) -> Expr:
    mask, weights = (rest[0], rest[1:]) if "Modulated" in a.op.name else (None, rest)
    window = zip(("stride", "padding", "dilation"), geometry(a.kernel, a.stride, a.pad, a.dilate), (1, 0, 1))
    settings: dict[str, object] = {name: sizes for name, sizes, default in window if set(sizes) != {default}}
    settings |= {"groups": compact((a.num_group,), 1), "offset_groups": compact((a.num_deformable_group,), 1)}
    return helper(images.deform_conv2d)(x, offsets, *weights, mask=mask, **settings)


def _window(a: Site) -> dict[str, object]:
    if len(a.kernel) != 2:
        raise Unsupported(f"a kernel of {len(a.kernel)} dimensions")
    stride, pad, dilate = geometry(a.kernel, a.stride, a.pad, a.dilate)
    return {
        "kernel_size": a.kernel,
        "stride": compact(stride, 1),
        "padding": compact(pad, 0),
        "dilation": compact(dilate, 1),
    }


translates("im2col")(lambda a, x: F.unfold(x, **_window(a)))
translates("col2im")(lambda a, x: F.fold(x, a.output_size, **_window(a)))
translates("ROIPooling")(lambda a, x, regions: helper(images.roi_pool)(x, regions, a.pooled_size, a.spatial_scale))


@translates("_contrib_ROIAlign")
def _roi_align(a: Site, x: Value, regions: Value) -> Expr:
    a.only(position_sensitive=False)
    settings = {"ratio": a.sample_ratio if a.sample_ratio > 0 else None, "aligned": a.aligned or None}
    return helper(images.roi_align)(x, regions, a.pooled_size, a.spatial_scale, **settings)


@translates("_contrib_PSROIPooling")
def _position_sensitive_pooling(a: Site, x: Value, regions: Value) -> Expr:
    groups = a.group_size or a.pooled_size
    return helper(images.position_sensitive_pool)(x, regions, a.pooled_size, groups, a.spatial_scale)


@translates("_image_normalize")
def _normalize(a: Site, x: Value) -> Expr:
    if not x.is_float:
        raise Unsupported("integers")
    mean, std = ([*map(short, numbers)] for numbers in (a.mean, a.std))
    shift, scale = (n[0] if len(n) == 1 else a.let(x.new_tensor(n).view(-1, 1, 1)) for n in (mean, std))
    return (x - shift) / scale


@translates("_image_resize")
def _resize(a: Site, x: Value) -> Expr:
    a.only(interp=1, **{"keep_ratio": False} if len(a.size) == 1 else {})
    if not x.is_float and x.kind is not real.uint8:
        raise Unsupported("integers other than bytes")
    planes = (x[None] if x.rank == 3 else x).permute(0, 3, 1, 2)
    result = a.let(F.interpolate(planes, (a.size[-1], a.size[0]), mode="bilinear")).permute(0, 2, 3, 1)
    return result[0] if x.rank == 3 else result


translates("_image_to_tensor")(lambda a, x: cast(x, real.float32).movedim(-1, -3) / 255)
translates("_image_crop")(lambda a, x: x[..., a.y : a.y + a.height, a.x : a.x + a.width, :])
translates("_image_flip_left_right")(lambda a, x: x.flip(-2))
translates("_image_flip_top_bottom")(lambda a, x: x.flip(-3))

"""The layers behind ``brew``: each takes a model, adds operators, and makes the parameters that they need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from caffe2._compose.references import BlobName, BlobReference, Blobs, references
from caffe2._compose.subnets import add_if_op, add_while_op
from caffe2.proto import caffe2_pb2
from caffe2.python.model_helper import ModelHelper
from caffe2.python.modeling.initializers import ExternalInitializer, Fill, Initializer, update_initializer
from caffe2.python.modeling.parameter_info import ParameterTags

Layer = Callable[..., Any]
Blob = str | BlobReference
Kind = Initializer | type[Initializer] | None  # an initializer, or the class of one to be made from a Fill
LAYERS: dict[str, Layer] = {}
_XAVIER: Fill = ("XavierFill", {})
_ZEROS: Fill = ("ConstantFill", {})
WEIGHT, BIAS, COMPUTED = ParameterTags.WEIGHT, ParameterTags.BIAS, ParameterTags.COMPUTED_PARAM


def _layer(function: Layer) -> Layer:
    LAYERS[function.__name__] = function
    return function


def _constant(value: float) -> Fill:
    return "ConstantFill", {"value": float(value)}


def _param(
    model: ModelHelper, name: Blob, shape: Sequence[int], tag: str | None, default: Fill, fill: Fill | None, kind: Kind
) -> BlobReference:
    initializer = update_initializer(kind, fill, default) if kind is None or isinstance(kind, type) else kind
    return model.create_param(name, list(shape), initializer if model.init_params else ExternalInitializer(), tag)


def _engine(use_cudnn: object, kwargs: dict[str, object]) -> dict[str, object]:
    return {"engine": "CUDNN", **kwargs} if use_cudnn else kwargs


@_layer
def fc(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    dim_out: int,
    weight_init: Fill | None = None,
    bias_init: Fill | None = None,
    WeightInitializer: Kind = None,
    BiasInitializer: Kind = None,
    **kwargs: object,
) -> BlobReference:
    """A fully connected layer, with the parameters ``<blob_out>_w`` and ``<blob_out>_b``."""
    blob_out = blob_out or model.net.NextName()
    weight = _param(model, blob_out + "_w", [dim_out, dim_in], WEIGHT, _XAVIER, weight_init, WeightInitializer)
    bias = _param(model, blob_out + "_b", [dim_out], BIAS, _ZEROS, bias_init, BiasInitializer)
    if kwargs.pop("freeze_bias", False) and bias in model.params:
        model.params.remove(bias)
    return model.net.FC([blob_in, weight, bias], blob_out, **kwargs)


LAYERS["packed_fc"] = fc


def _convolve(
    model: ModelHelper, op: str, blob_in: Blob, blob_out: Blob, shape: list[int], dim_out: int, **kwargs: Any
) -> BlobReference:
    blob_out = blob_out or model.net.NextName()
    weights = kwargs.pop("weight_init", None), kwargs.pop("WeightInitializer", None)
    biases = kwargs.pop("bias_init", None), kwargs.pop("BiasInitializer", None)
    shape = [shape[0], *shape[2:], shape[1]] if kwargs.setdefault("order", "NCHW") == "NHWC" else shape
    inputs = [blob_in, _param(model, blob_out + "_w", shape, WEIGHT, _XAVIER, *weights)]
    if not kwargs.pop("no_bias", False):
        inputs.append(_param(model, blob_out + "_b", [dim_out], BIAS, _ZEROS, *biases))
    if transform := kwargs.pop("transform_inputs", None):
        transform(model, blob_out, inputs)
    use_cudnn, exhaustive = kwargs.pop("use_cudnn", False), kwargs.pop("cudnn_exhaustive_search", False)
    kwargs["exhaustive_search"] = exhaustive if use_cudnn else None
    return getattr(model.net, op)(inputs, blob_out, **_engine(use_cudnn, kwargs))


def _define_convolution(
    name: str, describe: Callable[[int | Sequence[int]], tuple[list[int], dict[str, object]]], doc: str
) -> None:
    def layer(
        model: ModelHelper,
        blob_in: Blob,
        blob_out: Blob,
        dim_in: int,
        dim_out: int,
        kernel: int | Sequence[int],
        weight_init: Fill | None = None,
        bias_init: Fill | None = None,
        WeightInitializer: Kind = None,
        BiasInitializer: Kind = None,
        group: int = 1,
        transform_inputs: Callable[..., None] | None = None,
        **kwargs: object,
    ) -> BlobReference:
        sizes, args = describe(kernel)
        args |= {"weight_init": weight_init, "bias_init": bias_init, "transform_inputs": transform_inputs}
        args |= {"WeightInitializer": WeightInitializer, "BiasInitializer": BiasInitializer}
        args |= {"group": None if group == 1 else group, **kwargs}
        return _convolve(model, "Conv", blob_in, blob_out, [dim_out, dim_in // group, *sizes], dim_out, **args)

    layer.__name__, layer.__doc__ = name, doc
    _layer(layer)


def _plane(kernel: int | Sequence[int]) -> tuple[list[int], dict[str, object]]:
    if not isinstance(kernel, Sequence):
        return [kernel, kernel], {"kernel": kernel}
    height, width = kernel
    return [height, width], {"kernel_h": height, "kernel_w": width}


def _any_rank(kernel: int | Sequence[int]) -> tuple[list[int], dict[str, object]]:
    sizes = list(kernel) if isinstance(kernel, Sequence) else [kernel]
    return sizes, {"kernels": sizes}


_define_convolution("conv", _plane, "A 2D convolution, with the parameters ``<blob_out>_w`` and ``<blob_out>_b``.")
_define_convolution("conv_nd", _any_rank, "A convolution over as many axes as ``kernel`` has numbers.")


@_layer
def group_conv(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    dim_out: int,
    kernel: int,
    weight_init: Fill | None = None,
    bias_init: Fill | None = None,
    group: int = 1,
    **kwargs: object,
) -> BlobReference:
    """A 2D convolution within groups of channels."""
    conv = LAYERS["conv"]
    return conv(model, blob_in, blob_out, dim_in, dim_out, kernel, weight_init, bias_init, group=group, **kwargs)


@_layer
def group_conv_deprecated(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    dim_out: int,
    kernel: int,
    weight_init: Fill | None = None,
    bias_init: Fill | None = None,
    group: int = 1,
    order: str = "NCHW",
    **kwargs: object,
) -> BlobReference:
    """``group_conv`` as a convolution for each group, with ``<blob_out>_gconv_<number>_w`` and ``_b``."""
    if dim_in % group or dim_out % group:
        raise ValueError(f"{dim_in} and {dim_out} channels cannot be cut into {group} groups")
    parts = model.net.DepthSplit(blob_in, ["_" + blob_out + f"_gconv_split_{at}" for at in range(group)], order=order)
    settings = dim_in // group, dim_out // group, kernel, weight_init, bias_init
    results = [
        LAYERS["conv"](model, part, blob_out + f"_gconv_{at}", *settings, order=order, **kwargs)
        for at, part in enumerate(references(parts))
    ]
    return concat(model, results, blob_out, order=order)


@_layer
def conv_transpose(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    dim_out: int,
    kernel: int,
    weight_init: Fill | None = None,
    bias_init: Fill | None = None,
    **kwargs: Any,
) -> BlobReference:
    """A transposed 2D convolution."""
    sizes, args = _plane(kernel)
    args |= {"weight_init": weight_init, "bias_init": bias_init, **kwargs}
    shape = [dim_in, dim_out // kwargs.get("group", 1), *sizes]
    return _convolve(model, "ConvTranspose", blob_in, blob_out, shape, dim_out, **args)


def _affine(
    model: ModelHelper, blob: Blob, suffixes: str, shape: Sequence[int], values: Sequence[float], kinds: Sequence[Kind]
) -> list[BlobReference]:
    """Make a scale, a bias and, if they are named, two running statistics."""
    roles = zip(suffixes.split(), (WEIGHT, BIAS, COMPUTED, COMPUTED), values, [*kinds, None, None])
    return [_param(model, blob + end, shape, tag, _constant(value), None, kind) for end, tag, value, kind in roles]


@_layer
def spatial_bn(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    init_scale: float = 1.0,
    init_bias: float = 0.0,
    ScaleInitializer: Kind = None,
    BiasInitializer: Kind = None,
    RunningMeanInitializer: Kind = None,
    RunningVarianceInitializer: Kind = None,
    order: str = "NCHW",
    **kwargs: object,
) -> BlobReference:
    """Batch normalization, with ``<blob_out>_s`` and ``_b``, and the running mean ``_rm`` and variance ``_riv``."""
    blob_out = blob_out or model.net.NextName()
    kinds = (ScaleInitializer, BiasInitializer, RunningMeanInitializer, RunningVarianceInitializer)
    params = _affine(model, blob_out, "_s _b _rm _riv", [dim_in], (init_scale, init_bias, 0, 1), kinds)
    saved = [] if kwargs.get("is_test") else [*params[2:], blob_out + "_sm", blob_out + "_siv"]
    return references(model.net.SpatialBN([blob_in, *params], [blob_out, *saved], order=order, **kwargs))[0]


@_layer
def moments_with_running_stats(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    RunningMeanInitializer: Kind = None,
    RunningVarianceInitializer: Kind = None,
    order: str = "NCHW",
    **kwargs: object,
) -> tuple[BlobReference, BlobReference]:
    """Each channel's mean and variance. It also makes ``<blob_out>_rm`` and ``_riv``, for the caller to update."""
    for end, value, kind in (("_rm", 0, RunningMeanInitializer), ("_riv", 1, RunningVarianceInitializer)):
        _param(model, blob_out + end, [dim_in], COMPUTED, _constant(value), None, kind)
    axes = [0, 2, 3] if order == "NCHW" else [0, 1, 2]
    return model.net.Moments(blob_in, [blob_out + "_sm", blob_out + "_sv"], axes=axes, keepdims=False, **kwargs)


@_layer
def spatial_gn(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int,
    init_scale: float = 1.0,
    init_bias: float = 0.0,
    ScaleInitializer: Kind = None,
    BiasInitializer: Kind = None,
    RunningMeanInitializer: Kind = None,
    RunningVarianceInitializer: Kind = None,
    **kwargs: object,
) -> BlobReference:
    """Group normalization, with ``<blob_out>_s`` and ``_b``."""
    blob_out = blob_out or model.net.NextName()
    params = _affine(model, blob_out, "_s _b", [dim_in], (init_scale, init_bias), (ScaleInitializer, BiasInitializer))
    return model.net.GroupNorm([blob_in, *params], [blob_out, blob_out + "_mean", blob_out + "_std"], **kwargs)[0]


@_layer
def instance_norm(
    model: ModelHelper, blob_in: Blob, blob_out: Blob, dim_in: int, order: str = "NCHW", **kwargs: object
) -> BlobReference:
    """Instance normalization, with ``<blob_out>_s`` and ``_b``."""
    blob_out = blob_out or model.net.NextName()
    params = _affine(model, blob_out, "_s _b", [dim_in], (1, 0), ())
    saved = [] if kwargs.get("is_test") else [blob_out + "_sm", blob_out + "_siv"]
    return references(model.net.InstanceNorm([blob_in, *params], [blob_out, *saved], order=order, **kwargs))[0]


@_layer
def layer_norm(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim_in: int | Sequence[int],
    axis: int = 1,
    epsilon: float = 1e-4,
    initial_scale: float = 1.0,
    initial_bias: float = 0.0,
) -> tuple[BlobReference, ...]:
    """Layer normalization, with ``<blob_out>_scale`` and ``_bias``. Returns the mean and the deviation too."""
    shape = dim_in if isinstance(dim_in, Sequence) else [dim_in]
    params = _affine(model, blob_out, "_scale _bias", shape, (initial_scale, initial_bias), ())
    outputs = [blob_out, blob_out + "_mean", blob_out + "_std"]
    return model.net.LayerNorm([blob_in, *params], outputs, axis=axis, epsilon=epsilon, elementwise_affine=True)


@_layer
def elementwise_linear(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    dim: int,
    weight_init: Fill | None = None,
    bias_init: Fill | None = None,
    **kwargs: object,
) -> BlobReference:
    """A scale ``<blob_out>_w`` and a bias ``<blob_out>_b`` for each feature."""
    blob_out = blob_out or model.net.NextName()
    weight = _param(model, blob_out + "_w", [dim], WEIGHT, _constant(1), weight_init, None)
    bias = _param(model, blob_out + "_b", [dim], BIAS, _constant(0), bias_init, None)
    return model.net.ElementwiseLinear([blob_in, weight, bias], blob_out, **kwargs)


@_layer
def prelu(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Blob,
    num_channels: int = 1,
    slope_init: Fill | None = None,
    **kwargs: object,
) -> BlobReference:
    """A leaky ReLU whose slope, ``<blob_out>_slope``, is learned."""
    slope = _param(model, blob_out + "_slope", [num_channels], None, _constant(0.25), slope_init, None)
    return model.net.PRelu([blob_in, slope], blob_out, **kwargs)


def _define_plain(name: str, op: str, second_output: str = "") -> None:
    def layer(
        model: ModelHelper, blob_in: Blobs, blob_out: Blob | None = None, *, use_cudnn: bool = False, **kwargs: object
    ) -> BlobReference:
        if second_output:
            blob_out = blob_out or model.net.NextName()
        outputs = [blob_out, "_" + blob_out + second_output] if blob_out and second_output else blob_out
        return references(getattr(model.net, op)(blob_in, outputs, **_engine(use_cudnn, kwargs)))[0]

    layer.__name__, layer.__doc__ = name, f"Add the operator ``{op}``, which ``help(model.net.{op})`` describes."
    _layer(layer)


_PLAIN = "relu tanh softmax max_pool average_pool transpose sum sub reduce_sum arg_min mat_mul batch_mat_mul accuracy"
for _name in _PLAIN.split():
    _define_plain(_name, _name.title().replace("_", ""))
_define_plain("fused_8bit_rowwise_quantized_to_float", "Fused8BitRowwiseQuantizedToFloat")
_define_plain("sparse_lengths_sum_4bit_rowwise_sparse", "SparseLengthsSum4BitRowwiseSparse")
_define_plain("max_pool_with_index", "MaxPoolWithIndex", "_index")
_define_plain("dropout", "Dropout", "_mask")
_define_plain("lrn", "LRN", "_scale")


@_layer
def concat(model: ModelHelper, blobs_in: Blobs, blob_out: Blob | None = None, **kwargs: object) -> BlobReference:
    """Join blobs along the keyword ``axis``; by default, along their channels."""
    blob_out = blob_out or model.net.NextName()
    return model.net.Concat(
        blobs_in, [blob_out, "_" + blob_out + "_concat_dims"], **_engine(kwargs.pop("use_cudnn", False), kwargs)
    )[0]


LAYERS["depth_concat"] = concat


def _iter(model: ModelHelper, blob_out: Blob, **kwargs: object) -> BlobReference:
    """A count of the net's runs."""
    kwargs["device_option"] = caffe2_pb2.DeviceOption(device_type=caffe2_pb2.CPU)
    model.param_init_net.ConstantFill([], blob_out, shape=[1], value=0, dtype=caffe2_pb2.TensorProto.INT64, **kwargs)
    return model.net.Iter(blob_out, blob_out, **kwargs)


LAYERS["iter"] = _iter


@_layer
def add_weight_decay(model: ModelHelper, weight_decay: float) -> None:
    """Add ``weight_decay`` times each weight of the current name scope to its gradient."""
    if weight_decay <= 0:
        return
    decay = model.param_init_net.ConstantFill([], "wd", shape=[1], value=float(weight_decay))
    one = model.param_init_net.ConstantFill([], "ONE", shape=[1], value=1.0)
    for param in model.GetParams():
        if param in model.weights:
            model.net.WeightedSum([model.param_to_grad[param], one, param, decay], model.param_to_grad[param])


@_layer
def db_input(
    model: ModelHelper, blobs_out: Blobs, batch_size: int, db: str, db_type: str
) -> BlobReference | tuple[BlobReference, ...]:
    """A batch from a database of TensorProtos."""
    return model.TensorProtosDBInput([], blobs_out, batch_size, db, db_type)


@_layer
def image_input(
    model: ModelHelper,
    blob_in: Blob,
    blob_out: Sequence[Blob],
    order: str = "NCHW",
    use_gpu_transform: bool = False,
    **kwargs: object,
) -> tuple[BlobReference, ...]:
    """A batch of images in this ``order``, and their labels, from a reader. The keywords go to ImageInput."""
    if "is_test" not in kwargs:
        raise AssertionError("image_input needs the argument is_test")
    if order != "NCHW" or use_gpu_transform:
        return model.net.ImageInput(blob_in, blob_out, use_gpu_transform=order == "NCHW" or None, **kwargs)
    images, *labels = model.net.ImageInput(blob_in, [blob_out[0] + "_nhwc", *blob_out[1:]], **kwargs)
    return model.net.NHWC2NCHW(images, blob_out[0]), *labels


@_layer
def cond(
    model: ModelHelper,
    cond_blob: Blob,
    external_blobs: Iterable[BlobName],
    then_model: ModelHelper,
    else_model: ModelHelper | None = None,
) -> None:
    """Run one of two models, by a condition. Of the blobs that they write, only ``external_blobs`` are seen outside."""
    add_if_op(model.net, cond_blob, external_blobs, then_model.net, else_model.net if else_model else None)


@_layer
def loop(
    model: ModelHelper,
    cond_blob: Blob,
    external_blobs: Iterable[BlobName],
    loop_model: ModelHelper,
    cond_model: ModelHelper | None = None,
) -> None:
    """Run a model while a condition, which ``cond_model`` may compute, holds."""
    add_while_op(model.net, cond_blob, external_blobs, loop_model.net, cond_model.net if cond_model else None)

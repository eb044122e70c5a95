"""Layers on dense rows. A ``..._init`` is a fill, a ``..._optim`` an optimizer, and a ``..._reg`` a regularizer."""

from __future__ import annotations

from collections.abc import Sequence
from math import pi, prod, sqrt
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from caffe2.python import schema
from caffe2.python.core import BlobReference, Net
from caffe2.python.layers.layers import (
    Init,
    LayerOptions,
    ModelLayer,
    Optim,
    constant,
    registered,
    require,
    shape_of,
    uniform,
)
from caffe2.python.layers.sampling import SamplingTrainableMixin
from caffe2.python.regularizer import Regularizer

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper


@registered
class FC(SamplingTrainableMixin, ModelLayer[schema.Scalar]):
    """A fully connected layer from ``axis`` on, whose weight may be stored ``transposed``.

    ``clip_param`` is the least and the greatest output. With ``max_fc_size``, no weight has more elements than that.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        output_dims: int,
        weight_init: Init = None,
        bias_init: Init = None,
        weight_optim: Optim = None,
        bias_optim: Optim = None,
        name: str = "fc",
        weight_reg: Regularizer | None = None,
        bias_reg: Regularizer | None = None,
        clip_param: Sequence[float | None] | None = None,
        max_fc_size: int | None = None,
        axis: int = 1,
        transposed: bool = False,
        uniform_weight_init_scale_numerator: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        shape, self.axis, self.transposed, self.clip_param = shape_of(input_record), axis, transposed, clip_param
        require(axis >= 1 and shape, "FC needs rows with a shape, and an axis of at least 1")
        width = prod(shape[axis - 1 :])
        most = output_dims if max_fc_size is None else max_fc_size // width
        require(most > 0, "max_fc_size must leave room for one output")
        fill, self._blobs = uniform(sqrt(uniform_weight_init_scale_numerator / width)), []
        for number, start in enumerate(range(0, output_dims, most)):
            size, end = min(most, output_dims - start), f"_sub_{number}" * (most < output_dims)
            sizes = [width, size] if transposed else [size, width]
            self.w = self.create_param(f"w{end}", sizes, weight_init or fill, weight_optim, regularizer=weight_reg)
            self.b = self.create_param(f"b{end}", [size], bias_init or fill, bias_optim, regularizer=bias_reg)
            self._blobs += [self.w, self.b]
        self.param_blobs = self._blobs
        self.output_schema = self._scalar((np.float32, (*shape[: axis - 1], output_dims)))

    def _add_ops(self, net: Net, params: Sequence[BlobReference]) -> None:
        x, y, layer = self.input_record(), self.output_schema(), net.FCTransposed if self.transposed else net.FC
        pairs = list(zip(params[::2], params[1::2]))
        parts = [layer([x, *pair], None if pairs[1:] else y, axis=self.axis, **self.kwargs) for pair in pairs]
        if pairs[1:]:
            net.Concat(parts, [y, y + "_concat_dims"], axis=self.axis)
        if self.clip_param is not None:
            net.Clip(y, y, min=self.clip_param[0], max=self.clip_param[1])


@registered
class FCWithBootstrap(ModelLayer[schema.Scalar]):
    """``num_bootstrap`` fully connected layers, each of which trains on rows of the batch that it draws anew.

    The output has their ``indices`` and ``preds``, as ``bootstrap_iteration_<number>/...``. Outside training, each
    layer takes all rows. Features start at ``axis``, and ``clip_param`` is the least and the greatest output.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        output_dims: int,
        num_bootstrap: int,
        weight_init: Init = None,
        bias_init: Init = None,
        weight_optim: Optim = None,
        bias_optim: Optim = None,
        name: str = "fc_with_bootstrap",
        weight_reg: Regularizer | None = None,
        bias_reg: Regularizer | None = None,
        clip_param: Sequence[float | None] | None = None,
        axis: int = 1,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        shape, self.axis, self.clip_param = shape_of(input_record), axis, clip_param
        require(axis >= 1 and shape, "FCWithBootstrap needs rows with a shape, and an axis of at least 1")
        width, self.num_bootstrap, self._pairs, fields = prod(shape[axis - 1 :]), num_bootstrap, [], []
        fill, rows = uniform(sqrt(1 / width)), np.dtype((np.float32, (*shape[: axis - 1], output_dims)))
        types = {"indices": np.dtype(np.int32), "preds": rows}
        for own in (f"bootstrap_iteration_{number}" for number in range(num_bootstrap)):
            w = self.create_param(f"{own}/w", [output_dims, width], weight_init or fill, weight_optim, None, weight_reg)
            b = self.create_param(f"{own}/b", [output_dims], bias_init or fill, bias_optim, None, bias_reg)
            self._pairs.append([w, b])
            fields += [(f"{own}/{key}", self._scalar(kind, f"{own}/{key}")) for key, kind in types.items()]
        self.output_schema = schema.Struct(*fields)

    def _connect(self, net: Net, samples: bool) -> None:
        x, blobs = self.input_record(), self.output_schema.field_blobs()
        count = net.Shape(x, axes=[0])
        limits = net.Const([0], dtype=np.int32), net.Sub([net.Cast(count, to="INT32"), net.Const([1], dtype=np.int32)])
        for pair, indices, y in zip(self._pairs, blobs[::2], blobs[1::2]):
            net.UniformIntFill([count, *limits], indices, input_as_shape=1)
            net.FC([net.Gather([x, indices]) if samples else x, *pair], y, axis=self.axis)
            if self.clip_param is not None:
                net.Clip(y, y, min=self.clip_param[0], max=self.clip_param[1])

    def add_ops(self, net: Net) -> None:
        self._connect(net, samples=False)

    def add_train_ops(self, net: Net) -> None:
        self._connect(net, samples=True)


@registered
class FCWithoutBias(SamplingTrainableMixin, ModelLayer[schema.Scalar]):
    """A product with a weight."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        output_dims: int,
        weight_init: Init = None,
        weight_optim: Optim = None,
        name: str = "fc_without_bias",
        uniform_weight_init_scale_numerator: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        (width,) = shape_of(input_record)
        fill = weight_init or uniform(sqrt(uniform_weight_init_scale_numerator / width))
        self.w = self.create_param("w", [output_dims, width], fill, weight_optim)
        self.output_schema = self._scalar((np.float32, (output_dims,)))
        self.param_blobs = [self.w]

    def _add_ops(self, net: Net, params: Sequence[BlobReference]) -> None:
        net.MatMul([self.input_record(), *params], self.output_schema(), trans_b=1, **self.kwargs)


@registered
class AddBias(ModelLayer[schema.Scalar]):
    """Adds a learned row."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        bias_init: Init = None,
        bias_optim: Optim = None,
        name: str = "add_bias",
    ) -> None:
        super().__init__(model, name, input_record)
        (width,) = shape_of(input_record)
        self.b = self.create_param("b", [width], bias_init or uniform(sqrt(1 / width)), bias_optim)
        self.output_schema = self._scalar(input_record.field_type())

    def add_ops(self, net: Net) -> None:
        net.Add([self.input_record(), self.b], self.output_schema(), broadcast=1)


@registered
class Conv(ModelLayer[schema.Scalar]):
    """A 2D convolution of images in ``order``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        output_dim: int,
        kernel_h: int,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_b: int | None = None,
        pad_l: int | None = None,
        pad_r: int | None = None,
        pad_t: int | None = None,
        order: str = "NHWC",
        kernel_init: Init = None,
        bias_init: Init = None,
        kernel_optim: Optim = None,
        bias_optim: Optim = None,
        name: str = "conv",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        steps = {"kernel_h": kernel_h, "kernel_w": kernel_w, "stride_h": stride_h, "stride_w": stride_w}
        self._settings = {**steps, "pad_t": pad_t, "pad_l": pad_l, "pad_b": pad_b, "pad_r": pad_r, "order": order}
        shape, window = shape_of(input_record), [kernel_h, kernel_w]
        sizes = [output_dim, *window, shape[2]] if order == "NHWC" else [output_dim, shape[0], *window]
        self.kernel = self.create_param("conv_kernel", sizes, kernel_init or ("XavierFill", {}), kernel_optim)
        self.bias = self.create_param("conv_bias", [output_dim], bias_init or constant(0), bias_optim)
        self.output_schema = self._scalar((np.float32, (output_dim,)))

    def add_ops(self, net: Net) -> None:
        net.Conv([self.input_record(), self.kernel, self.bias], self.output_schema(), **self._settings)


@registered
class BatchNormalization(ModelLayer[schema.Scalar]):
    """SpatialBN, of rows or of images in ``order``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        name: str = "batch_normalization",
        scale_optim: Optim = None,
        bias_optim: Optim = None,
        momentum: float = 0.9,
        order: str = "NCHW",
        scale_init_value: float = 1.0,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        shape, self._settings = shape_of(input_record), {"momentum": float(momentum), "order": order}
        roles = {"scale": (scale_init_value, scale_optim), "bias": (0, bias_optim)}
        roles |= {"running_mean": (0, model.NoOptim), "running_inv_var": (1, model.NoOptim)}
        width = [shape[0 if order == "NCHW" else -1]]
        self._blobs = [self.create_param(role, width, constant(value), optim) for role, (value, optim) in roles.items()]
        self.output_schema = self._scalar((np.float32, shape))

    def _normalize(self, net: Net, is_test: bool) -> None:
        x, y = self.input_record(), self.output_schema()
        x = (
            net.ExpandDims(x, dims=[2, 3] if self._settings["order"] == "NCHW" else [1, 2])
            if (is_flat := len(shape_of(self.input_record)) == 1)
            else x
        )
        saved = [] if is_test else [*self._blobs[2:], *[net.NextScopedBlob(f"bn_saved_{x}") for x in ("mean", "iv")]]
        net.SpatialBN([x, *self._blobs], [y, *saved], is_test=is_test, **self._settings)
        if is_flat:
            net.Squeeze(y, y, dims=[2, 3] if self._settings["order"] == "NCHW" else [1, 2])

    def add_ops(self, net: Net) -> None:
        self._normalize(net, is_test=True)

    def add_train_ops(self, net: Net) -> None:
        self._normalize(net, is_test=False)


@registered
class LayerNormalization(ModelLayer[schema.Scalar]):
    """LayerNorm from ``axis`` on, with a scale and a bias. ``use_layer_norm_op`` chose between equal forms."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        name: str = "layer_normalization",
        scale_optim: Optim = None,
        bias_optim: Optim = None,
        epsilon: float = 1e-4,
        axis: int = 1,
        use_layer_norm_op: bool = True,
        scale_init_value: float = 1.0,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        shape, self._settings = shape_of(input_record), {"epsilon": epsilon, "axis": axis}
        self.scale = self.create_param("scale", [shape[0]], constant(scale_init_value), scale_optim)
        self.bias = self.create_param("bias", [shape[0]], constant(0), bias_optim)
        self.output_schema = self._scalar((np.float32, shape))

    def add_ops(self, net: Net) -> None:
        scaled = net.Mul([net.LayerNorm(self.input_record(), 3, **self._settings)[0], self.scale], broadcast=1, axis=1)
        net.Add([scaled, self.bias], self.output_schema(), broadcast=1, axis=1)


@registered
class Dropout(ModelLayer[schema.Scalar]):
    """Dropout in training, and with ``dropout_for_eval`` in the other nets too."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        name: str = "dropout",
        ratio: float = 0.5,
        dropout_for_eval: bool = False,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(0 <= ratio < 1, f"ratio must be at least 0 and less than 1, not {ratio}")
        self.ratio, self.dropout_for_eval = float(ratio), dropout_for_eval
        self.output_schema = schema.from_blob_list(input_record, [self.get_next_blob_reference("output")])

    def _drop(self, net: Net, is_test: bool) -> None:
        net.Dropout(
            self.input_record(), [self.output_schema(), net.NextScopedBlob("d_mask")], ratio=self.ratio, is_test=is_test
        )

    def add_ops(self, net: Net) -> None:
        self._drop(net, is_test=not self.dropout_for_eval)

    def add_train_ops(self, net: Net) -> None:
        self._drop(net, is_test=False)


@registered
class PairwiseSimilarity(ModelLayer[schema.Struct]):
    """The "dot" or "cosine_similarity" of pairs in ``all_embeddings``, or of ``x_embeddings`` and ``y_embeddings``.

    A field ``indices_to_gather`` picks among the pairs.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        output_dim: int,
        pairwise_similarity_func: str = "dot",
        name: str = "pairwise_similarity",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(
            pairwise_similarity_func in ("dot", "cosine_similarity"),
            f"there is no similarity {pairwise_similarity_func!r}",
        )
        names = ["all_embeddings"] * 2 if "all_embeddings" in input_record else ["x_embeddings", "y_embeddings"]
        self._sides, self._normalizes = [input_record[x]() for x in names], pairwise_similarity_func != "dot"
        self.output_schema = self._scalar((np.float32, (output_dim,)))

    def add_ops(self, net: Net) -> None:
        products = net.BatchMatMul(
            [net.Normalize(x, axis=2) if self._normalizes else x for x in self._sides], trans_b=1
        )
        if "indices_to_gather" in self.input_record:
            net.BatchGather([net.Flatten(products), self.input_record.indices_to_gather()], self.output_schema())
        else:
            net.Flatten(products, self.output_schema())


@registered
class RandomFourierFeatures(ModelLayer[schema.Scalar]):
    """Cosines of a fixed random projection, whose products approximate a Gaussian kernel of width ``sigma``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        output_dims: int,
        sigma: float,
        w_init: Init = None,
        b_init: Init = None,
        name: str = "random_fourier_features",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(output_dims >= 1 and sigma > 0, "output_dims and sigma must be positive")
        fills = (
            w_init or ("GaussianFill", {"mean": 0.0, "std": 1 / sigma}),
            b_init or ("UniformFill", {"min": 0.0, "max": 2 * pi}),
        )
        self.w = self.create_param("w", [output_dims, shape_of(input_record)[0]], fills[0], model.NoOptim)
        self.b = self.create_param("b", [output_dims], fills[1], model.NoOptim)
        self.output_dims, self.output_schema = output_dims, self._scalar((np.float32, (output_dims,)))

    def add_ops(self, net: Net) -> None:
        net.Scale(
            net.Cos(net.FC([self.input_record(), self.w, self.b])),
            self.output_schema(),
            scale=sqrt(2 / self.output_dims),
        )


@registered
class ArcCosineFeatureMap(ModelLayer[schema.Scalar | schema.Struct]):
    """``step(h) * h ** s`` of a fixed random projection ``h``, which may be one of the model's global constants."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar | schema.Struct,
        output_dims: int,
        s: int = 1,
        scale: float = 1.0,
        weight_init: Init = None,
        bias_init: Init = None,
        weight_optim: Optim = None,
        bias_optim: Optim = None,
        set_weight_as_global_constant: bool = False,
        initialize_output_schema: bool = True,
        name: str = "arc_cosine_feature_map",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(isinstance(s, int) and s >= 0 and scale > 0, "s must be a whole number, and scale positive")
        self._rows, self.s = input_record["full"] if isinstance(input_record, schema.Struct) else input_record, s
        self._shapes = [output_dims, shape_of(self._rows)[0]], [output_dims]
        self.stddev = scale * sqrt(1 / self._shapes[0][1])
        if set_weight_as_global_constant:
            values = (
                np.random.normal(0, self.stddev, self._shapes[0]),
                np.random.uniform(-0.5, 0.5, output_dims) * self.stddev,
            )
            self.random_w, self.random_b = (
                model.add_global_constant(f"{self.name}_fixed_rand_{x}", v) for x, v in zip("Wb", values)
            )
        else:
            optimizers = weight_optim or model.NoOptim, bias_optim or model.NoOptim
            self.random_w, self.random_b = self._pair("random", self.stddev, (weight_init, bias_init), optimizers)
        self.output_schema = self._scalar((np.float32, (output_dims,))) if initialize_output_schema else None

    def _pair(
        self, kind: str, spread: float, fills: Sequence[Init], optimizers: Sequence[Optim]
    ) -> list[BlobReference]:
        defaults = ("GaussianFill", {"mean": 0.0, "std": spread}), uniform(spread / 2)
        roles = zip("wb", self._shapes, fills, defaults, optimizers)
        return [
            self.create_param(f"{kind}_{x}", shape, fill or default, optim) for x, shape, fill, default, optim in roles
        ]

    def _features(self, net: Net, x: BlobReference, output: BlobReference | None = None) -> BlobReference:
        h = net.FC([x, self.random_w, self.random_b])
        if self.s:
            return net.Relu(h, output) if self.s == 1 else net.Pow(net.Relu(h), output, exponent=float(self.s))
        step = net.Relu(net.Sign(h), output)
        return net.StopGradient(step, step)

    def add_ops(self, net: Net) -> None:
        self._features(net, self._rows(), self.output_schema())


@registered
class SemiRandomFeatures(ArcCosineFeatureMap):
    """ArcCosineFeatureMap, as the field ``random``, and as ``full`` its product with a learned projection."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar | schema.Struct,
        output_dims: int,
        s: int = 1,
        scale_random: float = 1.0,
        scale_learned: float = 1.0,
        weight_init_random: Init = None,
        bias_init_random: Init = None,
        weight_init_learned: Init = None,
        bias_init_learned: Init = None,
        weight_optim: Optim = None,
        bias_optim: Optim = None,
        set_weight_as_global_constant: bool = False,
        name: str = "semi_random_features",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        fixed = weight_init_random, bias_init_random, None, None, set_weight_as_global_constant
        super().__init__(model, input_record, output_dims, s, scale_random, *fixed, False, name, **kwargs)
        spread, fills = self.stddev * scale_learned / scale_random, (weight_init_learned, bias_init_learned)
        self.learned_w, self.learned_b = self._pair("learned", spread, fills, (weight_optim, bias_optim))
        self.output_schema = schema.Struct(
            *[(x, self._scalar((np.float32, (output_dims,)), f"{x}_output")) for x in ("full", "random")]
        )

    def add_ops(self, net: Net) -> None:
        given = self.input_record["random"] if isinstance(self.input_record, schema.Struct) else self.input_record
        learned = net.FC([self._rows(), self.learned_w, self.learned_b])
        net.Mul([self._features(net, given(), self.output_schema.random()), learned], self.output_schema.full())

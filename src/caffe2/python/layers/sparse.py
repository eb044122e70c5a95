"""Layers on lists of ids, with or without scores."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import TYPE_CHECKING, Unpack

import numpy as np

from caffe2.python import schema
from caffe2.python.core import Net
from caffe2.python.layers.layers import (
    AccessedFeatures,
    IdList,
    IdScoreList,
    Init,
    LayerOptions,
    LayerPsParam,
    ModelLayer,
    Optim,
    almost_equal_schemas,
    constant,
    get_avg_length,
    get_categorical_limit,
    get_key,
    registered,
    require,
    uniform,
)
from caffe2.python.layers.tags import Tags
from caffe2.python.regularizer import Regularizer

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper

_BY_SEGMENT = "LogMeanExp", "LogSumExp", "Max"


def _has_scores(record: schema.Field) -> bool:
    has_scores = almost_equal_schemas(record, IdScoreList, check_field_types=False)
    require(
        has_scores or almost_equal_schemas(record, IdList, check_field_types=False),
        "the input must be an IdList or an IdScoreList",
    )
    return has_scores


@registered
class SparseLookup(ModelLayer[schema.List]):
    """Looks ids up in a table with rows of ``inner_shape``, and reduces each list.

    The ``reducer`` is Sum, Mean, Sqrt, Max, LogSumExp, LogMeanExp or None; for scores also WeightedSum, WeightedMean,
    and PositionWeighted or RecencyWeighted, which like ``use_external_weights`` give the scores a gradient. The rows of
    evicted ids start anew in training.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.List,
        inner_shape: int | Sequence[int],
        reducer: str,
        weight_init: Init = None,
        weight_optim: Optim = None,
        name: str = "sparse_lookup",
        regularizer: Regularizer | None = None,
        use_external_weights: bool = False,
        uniform_weight_init_scale_numerator: float = 1.0,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        inner = [inner_shape] if isinstance(inner_shape, int) else list(inner_shape)
        size = get_categorical_limit(input_record)
        self.reducer, self.sparse_key, self._has_scores = reducer, get_key(input_record)(), _has_scores(input_record)
        self._learns_scores = use_external_weights or reducer in ("PositionWeighted", "RecencyWeighted")
        known = ["Sum", "Mean", "None", "WeightedSum", "WeightedMean"]
        known += ["PositionWeighted", "RecencyWeighted"] if self._has_scores else ["Sqrt", *_BY_SEGMENT]
        require(reducer in known, f"the reducer must be one of {known}, not {reducer!r}")
        fill, self.shape = weight_init or uniform(sqrt(uniform_weight_init_scale_numerator / size)), [size, *inner]
        place = LayerPsParam(self.sparse_key, get_avg_length(input_record))
        self.w = self.create_param("w", self.shape, fill, weight_optim, place, regularizer)
        if is_evicting := isinstance(input_record, schema.ListWithEvicted):
            self.reinit_vec = self.create_param("reinit_vec", inner, fill, model.NoOptim)
        self.evicted_values = input_record._evicted_values if is_evicting else None
        self.output_schema = self._scalar((np.float32, tuple(inner)))

    def add_ops(self, net: Net) -> None:
        ids, lengths, y, kind = self.sparse_key, self.input_record.lengths(), self.output_schema(), self.reducer
        if kind == "None":
            net.Gather([self.w, ids], y)
        elif kind in _BY_SEGMENT:
            getattr(net, f"SortedSegmentRange{kind}")([net.Gather([self.w, ids]), net.LengthsToSegmentIds(lengths)], y)
        elif kind == "Sqrt" or (self._has_scores and kind not in ("Sum", "Mean")):
            weights = (
                net.LengthsToWeights(lengths, power=0.5) if kind == "Sqrt" else self.input_record["values:values"]()
            )
            weights = (
                net.Mul([weights, net.LengthsToWeights(lengths, power=1.0)]) if kind == "WeightedMean" else weights
            )
            net.SparseLengthsWeightedSum(
                [self.w, weights, ids, lengths], y, grad_on_weights=self._learns_scores or None
            )
        else:
            getattr(net, f"SparseLengths{kind.removeprefix('Weighted')}")([self.w, ids, lengths], y)

    def add_train_ops(self, net: Net) -> None:
        if self.evicted_values is not None:
            net.CopyRowsToTensor([self.w, self.evicted_values(), self.reinit_vec], self.w)
        self.add_ops(net)


@registered
class SparseFeatureHash(ModelLayer[schema.List]):
    """Maps ids into ``range(modulo)``: by IndexHash, or by their remainder, after dividing if ``use_divide_mod``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.List,
        seed: int = 0,
        modulo: int | None = None,
        use_hashing: bool = True,
        use_divide_mod: bool = False,
        divisor: int | None = None,
        name: str = "sparse_feature_hash",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(not (use_hashing and use_divide_mod), "use_hashing excludes use_divide_mod")
        _has_scores(input_record)
        known = get_key(input_record).metadata or schema.Metadata()
        wanted = getattr(known.feature_specs, "desired_hash_size", None)
        self.modulo = modulo or wanted or get_categorical_limit(input_record)
        self.seed = seed
        self.use_hashing = use_hashing
        self._divisor = (
            self.create_param("divisor", [1], ("GivenTensorInt64Fill", {"values": [divisor]}), model.NoOptim)
            if use_divide_mod
            else None
        )
        self.output_schema = input_record.clone()
        get_key(self.output_schema).set(
            np.int64, self.get_next_blob_reference("hashed_idx"), known._replace(categorical_limit=self.modulo)
        )

    def add_ops(self, net: Net) -> None:
        ids, hashed = get_key(self.input_record)(), get_key(self.output_schema)()
        if self.use_hashing:
            net.IndexHash(ids, hashed, seed=self.seed, modulo=self.modulo)
        else:
            net.Mod(
                net.Div([ids, self._divisor]) if self._divisor else ids,
                hashed,
                divisor=self.modulo,
                sign_follow_divisor=True,
            )


@registered
class MergeIdLists(ModelLayer[schema.Struct]):
    """Joins a struct of lists of ids into one, without repeats."""

    def __init__(self, model: LayerModelHelper, input_record: schema.Struct, name: str = "merged") -> None:
        super().__init__(model, name, input_record)
        lists = list(input_record.fields.values())
        known = (
            schema.Metadata(max(map(get_categorical_limit, lists))) if all(get_key(x).metadata for x in lists) else None
        )
        self.output_schema = schema.NewRecord(model.net, schema.List(schema.Scalar(np.int64, metadata=known)))

    def add_ops(self, net: Net) -> None:
        net.MergeIdLists(self.input_record.field_blobs(), self.output_schema.field_blobs())


@registered
class SparseDropoutWithReplacement(ModelLayer[schema.List]):
    """Replaces whole lists of ids by one id, with a probability for each kind of net."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.List,
        dropout_prob_train: float,
        dropout_prob_eval: float,
        dropout_prob_predict: float,
        replacement_value: int,
        name: str = "sparse_dropout",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self._ratios = (dropout_prob_train, dropout_prob_eval, dropout_prob_predict)
        self.replacement_value = replacement_value
        require(
            not _has_scores(input_record) and all(0 <= x <= 1 for x in self._ratios),
            "it needs an IdList, and probabilities",
        )
        self.output_schema = schema.NewRecord(model.net, input_record.clone_schema())

    def _drop(self, net: Net, which: int) -> None:
        blobs = (record.field_blobs()[::-1] for record in (self.input_record, self.output_schema))
        net.SparseDropoutWithReplacement(
            *blobs, ratio=float(self._ratios[which]), replacement_value=self.replacement_value
        )

    def add_train_ops(self, net: Net) -> None:
        self._drop(net, 0)

    def add_eval_ops(self, net: Net) -> None:
        self._drop(net, 1)

    def add_ops(self, net: Net) -> None:
        self._drop(net, 2)


@registered
class PositionWeighted(ModelLayer[schema.List]):
    """Gives each id the learned weight of its position, as the field ``position_weights``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.List,
        weight_optim: Optim = None,
        name: str = "position_weights",
    ) -> None:
        super().__init__(model, name, input_record)
        self.shape = getattr(input_record.lengths.metadata, "categorical_limit", None) or get_categorical_limit(
            input_record
        )
        self.pos_w = self.create_param("pos_w", [self.shape], constant(1), weight_optim)
        self.output_schema = schema.Struct(("position_weights", self._scalar((np.float32, self.shape), "pos_w_gather")))
        self.tags.add(Tags.HANDLE_AS_SPARSE_LAYER)

    def add_ops(self, net: Net) -> None:
        net.Gather([self.pos_w, net.LengthsRangeFill(self.input_record.lengths())], self.output_schema.field_blobs())


@registered
class BucketWeighted(ModelLayer[schema.List]):
    """Gives each score the learned weight of its bucket, or without ``bucket_boundaries`` of its whole part.

    There are ``max_score`` of those, round which ``hash_buckets`` wraps greater ones.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.List,
        max_score: int = 0,
        bucket_boundaries: Sequence[float] | None = None,
        hash_buckets: bool = True,
        weight_optim: Optim = None,
        name: str = "bucket_weighted",
    ) -> None:
        super().__init__(model, name, input_record)
        self.bucket_boundaries, self.hash_buckets = bucket_boundaries, hash_buckets
        self.shape = (
            len(bucket_boundaries) + 1
            if bucket_boundaries is not None
            else max_score or get_categorical_limit(input_record)
        )
        self.bucket_w = self.create_param("bucket_w", [self.shape], constant(1), weight_optim)
        self.output_schema = schema.Struct(
            ("bucket_weights", self._scalar((np.float32, self.shape), "bucket_w_gather"))
        )
        self.tags.add(Tags.HANDLE_AS_SPARSE_LAYER)

    def add_ops(self, net: Net) -> None:
        scores, limits = self.input_record["values:values"](), self.bucket_boundaries
        buckets = (
            net.Cast(scores, to="int32")
            if limits is None
            else net.Bucketize(scores, boundaries=list(map(float, limits)))
        )
        buckets = net.IndexHash(buckets, seed=0, modulo=self.shape) if self.hash_buckets else buckets
        net.Gather([self.bucket_w, buckets], self.output_schema.field_blobs())


@registered
class MapToRange(ModelLayer[schema.Scalar]):
    """Numbers ids from 1 as training meets them, below ``max_index``. In the other nets, new ones get 0."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        max_index: int,
        name: str = "map_to_range",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self.handler = self.create_param(
            "handler", None, ("LongIndexCreate", {"max_elements": max_index}), model.NoOptim
        )
        self.output_schema = schema.Struct(
            ("indices", self._scalar(np.int64, "indices")), ("handler", schema.Scalar(np.void, self.handler))
        )

    def add_train_ops(self, net: Net) -> None:
        net.IndexGet([self.handler, net.Cast(self.input_record(), to="int64")], self.output_schema.indices())

    def add_ops(self, net: Net) -> None:
        net.IndexFreeze(self.handler, self.handler)
        self.add_train_ops(net)


@registered
class FeatureSparseToDense(ModelLayer[schema.Struct]):
    """Gives each of some features a column. ``input_specs`` pairs the input's fields with their FeatureSpecs.

    A FLOAT feature has its value, or ``default_dense_value``; one of lists has a range in the lists' items.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        input_specs: Sequence[tuple[str, schema.FeatureSpec]],
        name: str = "feature_sparse_to_dense",
        default_dense_value: float | None = None,
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self.input_specs, default = input_specs, float(default_dense_value or 0)
        require(default == 0 or np.isnan(default), "default_dense_value must be 0 or NaN")
        self._default = model.global_constants["NAN" if default else "ZERO"]
        self.output_schema = schema.Struct(*[(field, self._output(field, spec)) for field, spec in input_specs])
        for field, spec in input_specs:
            schema.attach_metadata_to_scalars(self.output_schema[field], schema.Metadata(feature_specs=spec))

    def _output(self, field: str, spec: schema.FeatureSpec) -> schema.Field:
        if spec.feature_type == "FLOAT":
            return self._scalar((np.float32, (len(spec.feature_ids or ()),)), f"{field}_output")
        columns = {"ID_LIST": ["values"], "ID_SCORE_LIST": ["ids", "scores"], "EMBEDDING": ["values"]}.get(
            spec.feature_type or ""
        )
        require(columns, f"features of type {spec.feature_type!r} are not supported")
        ranges = self._scalar((np.int32, (len(spec.feature_ids or ()), 2)), f"{field}_ranges")
        items = self.input_record[field]["values:values:values"].all_scalars()
        return schema.Struct(
            ("ranges", ranges), *[(x, self._scalar(y.dtype, f"{field}_{x}")) for x, y in zip(columns or (), items)]
        )

    def add_ops(self, net: Net) -> None:
        for field, spec in self.input_specs:
            lengths, keys, values, *items = self.input_record[field].field_blobs()
            dense, *aliases = self.output_schema[field].field_blobs()
            values, default = (
                (net.LengthsToRanges(values), self.model.global_constants["ZERO_RANGE"])
                if items
                else (values, self._default)
            )
            net.SparseToDenseMask([keys, values, default, lengths], dense, mask=spec.feature_ids)
            for pair in zip(items, aliases):
                net.Alias(*pair)

    def get_accessed_features(self) -> dict[str, list[AccessedFeatures]]:
        return {
            field: [AccessedFeatures(spec.feature_type, set(spec.feature_ids or ()))]
            for field, spec in self.input_specs
        }

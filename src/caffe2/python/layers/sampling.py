"""Layers that draw classes to train on, and that keep rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from caffe2.python import schema
from caffe2.python.core import BlobReference, Net
from caffe2.python.layers.layers import (
    Input,
    LayerOptions,
    ModelLayer,
    get_layer_class,
    registered,
    require,
)

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper


@registered
class UniformSampling(ModelLayer[schema.Scalar]):
    """Extends distinct ids by others of ``range(num_elements)`` to ``num_samples``, and gives their probabilities."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        num_samples: int,
        num_elements: int,
        name: str = "uniform_sampling",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        require(0 < num_samples < num_elements, "num_samples must be positive, and below num_elements")
        self.num_samples, self.num_elements = num_samples, num_elements
        fields = ("samples", np.int32), ("sampling_prob", np.float32)
        self.output_schema = schema.Struct(*[(field, self._scalar(dtype, field)) for field, dtype in fields])

    def add_ops(self, net: Net) -> None:
        given, (samples, chances) = self.input_record(), self.output_schema.field_blobs()
        missing, left = (
            net.Sub([net.Const(np.array([x], np.int64)), net.Shape(given)])
            for x in (self.num_samples, self.num_elements)
        )
        drawn = net.UniqueUniformFill([missing, given], min=0, max=self.num_elements - 1, input_as_shape=True)
        net.Concat([given, drawn], [samples, samples + "_dims"], axis=0)
        chance = net.Tile([net.Div([net.Cast(x, to="float") for x in (missing, left)]), missing])
        net.Concat([net.ConstantFill(given, value=1.0), chance], [chances, chances + "_dims"], axis=0)
        for blob in (samples, chances):
            net.StopGradient(blob, blob)


class SamplingTrainableMixin:
    """Lets SamplingTrain use a layer, which has ``param_blobs`` and defines ``_add_ops(net, params)``."""

    param_blobs: Sequence[BlobReference]
    train_param_blobs: Sequence[BlobReference] = ()  # the sampled rows, if there are any

    def _add_ops(self, net: Net, params: Sequence[BlobReference]) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _add_ops")

    def add_ops(self, net: Net) -> None:
        """Add the operators on the whole parameters."""
        self._add_ops(net, self.param_blobs)

    def add_train_ops(self, net: Net) -> None:
        """Add the operators on the sampled rows."""
        self._add_ops(net, self.train_param_blobs or self.param_blobs)


@registered
class SamplingTrain(ModelLayer[schema.Struct]):
    """A ``prediction_layer`` on the field ``input``, which in training has only the outputs at ``indices``.

    With ``subtract_log_odd``, those are lessened by the logarithms of ``sampling_prob``.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        prediction_layer: str,
        output_dims: int,
        subtract_log_odd: bool = True,
        name: str = "sampling_train",
        **kwargs: Any,
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self._layer = get_layer_class(prediction_layer)(model, input_record.input, output_dims=output_dims, **kwargs)
        self._layer.train_param_blobs = [model.net.NextBlob(f"{blob}_sampled") for blob in self._layer.param_blobs]
        self.params = self._layer.params
        self.output_schema = self._layer.output_schema
        self.subtract_log_odd = subtract_log_odd

    def add_ops(self, net: Net) -> None:
        self._layer.add_ops(net)

    def add_train_ops(self, net: Net) -> None:
        for whole, sampled in zip(self._layer.param_blobs, self._layer.train_param_blobs):
            net.Gather([whole, self.input_record.indices()], sampled)
        self._layer.add_train_ops(net)
        if self.subtract_log_odd:
            y = self.output_schema()
            net.Sub([y, net.Log(self.input_record.sampling_prob())], y, broadcast=1)


class _Collector(ModelLayer[Input]):
    def _keep(
        self, name: str, shape: Sequence[int] | None, kind: str = "ConstantFill", **args: object
    ) -> BlobReference:
        return self.create_param(name, shape, (kind, args), self.model.NoOptim)

    def _begin(self, rows: schema.Scalar, field: str, num_to_collect: int) -> None:
        require(num_to_collect > 0, "num_to_collect must be positive")
        self.num_to_collect, self.store = num_to_collect, self._keep(field, [0])
        self.num_visited = self._keep("num_visited", [], value=0, dtype="int64")
        self.mutex = self._keep("mutex", None, "CreateMutex")
        fields = (
            (field, schema.from_blob_list(rows, [self.store])),
            ("num_visited", schema.Scalar(blob=self.num_visited)),
        )
        self.output_schema = schema.Struct(*fields, ("mutex", schema.Scalar(blob=self.mutex)))


@registered
class LastNWindowCollector(_Collector[schema.Scalar]):
    """Keeps the last ``num_to_collect`` rows, as the field ``last_n``."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Scalar,
        num_to_collect: int,
        name: str = "last_n_window_collector",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self._begin(input_record, "last_n", num_to_collect)
        self._next = self._keep("next", [], value=0, dtype="int32")

    def add_ops(self, net: Net) -> None:
        inputs = [self.store, self._next, self.input_record(), self.mutex, self.num_visited]
        net.LastNWindowCollector(inputs, [self.store, self._next, self.num_visited], num_to_collect=self.num_to_collect)


@registered
class ReservoirSampling(_Collector[schema.Struct]):
    """Keeps a uniform sample of the field ``data``, as ``reservoir``; with a field ``object_id``, of distinct rows."""

    def __init__(
        self,
        model: LayerModelHelper,
        input_record: schema.Struct,
        num_to_collect: int,
        name: str = "reservoir_sampling",
        **kwargs: Unpack[LayerOptions],
    ) -> None:
        super().__init__(model, name, input_record, **kwargs)
        self._begin(input_record.data, "reservoir", num_to_collect)
        self._maps = []
        if "object_id" in input_record:
            self._maps = [
                self._keep("object_to_pos", None, "CreateMap", key_dtype="int64"),
                self._keep("pos_to_object", [0], dtype="int64"),
            ]
            self.output_schema += schema.Struct(("pos_to_object", schema.Scalar(blob=self._maps[1])))

    def add_ops(self, net: Net) -> None:
        ids = [self.input_record.object_id(), *self._maps] if self._maps else []
        inputs = [self.store, self.num_visited, self.input_record.data(), self.mutex, *ids]
        net.ReservoirSampling(inputs, [self.store, self.num_visited, *self._maps], num_to_collect=self.num_to_collect)

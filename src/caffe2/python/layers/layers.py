"""What a layer is: a record in, a record out, parameters, and operators for each kind of net."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from caffe2._compose.references import listed
from caffe2.proto.caffe2_pb2 import OperatorDef
from caffe2.python import core, schema, utils, workspace
from caffe2.python.layers.tags import TagContext
from caffe2.python.regularizer import Regularizer

if TYPE_CHECKING:
    from caffe2.python.layer_model_helper import LayerModelHelper

IdList, IdScoreList = schema.List(np.int64), schema.Map(np.int64, np.float32)
IdListWithEvicted = schema.ListWithEvicted(np.int64)
IdScoreListWithEvicted = schema.MapWithEvicted(np.int64, np.float32)
Init = tuple[str, Mapping[str, object]] | tuple[str] | None  # a fill's name and its arguments
Optim: TypeAlias = Callable[..., None] | None  # an Optimizer or a model's NoOptim, or None for the model's default
Input = TypeVar("Input", bound=schema.Field)
Kind = TypeVar("Kind", bound=type)
_LAYERS: dict[str, type] = {}


class LayerOptions(TypedDict, total=False):
    """The keywords that every layer takes."""

    tags: Iterable[str] | None
    predict_input_record_fields: str | Sequence[str] | None


class InstantiationContext:
    """The kinds of net."""

    ACCUMULATE_PRED, EVAL, PREDICTION, TRAINING = "accumulate_pred", "eval", "prediction", "training"


class LayerPsParam(NamedTuple):
    """The ids by which a table is looked up, and their usual number."""

    sparse_key: core.BlobReference
    average_length: float | None


class AccessedFeatures(NamedTuple):
    """The ids of some features of one type."""

    type: str | None
    ids: Collection[int]


def register_layer(name: str, layer: type) -> None:
    """Make a class of layers a method of every model."""
    if _LAYERS.setdefault(name, layer) is not layer:
        raise AssertionError(f"there already is a layer {name}")


layer_exists, get_layer_class = _LAYERS.__contains__, _LAYERS.__getitem__


def create_layer(layer_name: str, *args: object, **kwargs: object) -> ModelLayer:
    """Make a layer by its name."""
    return _LAYERS[layer_name](*args, **kwargs)


def registered(layer: Kind) -> Kind:
    """Register a class under its own name."""
    register_layer(layer.__name__, layer)
    return layer


def almost_equal_schemas(record: schema.Field, original_schema: schema.Field, *args: bool, **checks: bool) -> bool:
    """As ``equal_schemas``, where a column of evicted ids makes no difference."""
    plain = schema.List(record._items) if isinstance(record, schema.ListWithEvicted) else record
    return schema.equal_schemas(plain, original_schema, *args, **checks)


def get_key(record: schema.Field) -> schema.Scalar:
    """Give the ids of a list of ids, with or without scores."""
    if not isinstance(record, schema.List):
        raise NotImplementedError("only a list of ids has a key")
    return record["values:keys"] if isinstance(record["values"], schema.Struct) else record["values"]


def get_categorical_limit(record: schema.Field) -> int:
    """Give the bound on a list's ids, which their metadata must have."""
    if (limit := getattr(get_key(record).metadata, "categorical_limit", None)) is None:
        raise AssertionError("the ids need metadata with a categorical_limit")
    return limit


def get_avg_length(record: schema.List) -> float | None:
    """Give the lists' usual length, if their metadata says."""
    return getattr(record["lengths"].metadata, "expected_value", None)


def set_request_only(field: schema.Field) -> None:
    """Mark columns as the same for all rows of a request."""
    for scalar in field.all_scalars():
        known = scalar.metadata or schema.Metadata()
        specs = (known.feature_specs or schema.FeatureSpec())._replace(feature_is_request_only=True)
        scalar.set_metadata(known._replace(feature_specs=specs))


def is_request_only_scalar(scalar: schema.Field) -> bool:
    """Tell whether all columns are marked by ``set_request_only``."""
    marks = [
        getattr(getattr(x, "feature_specs", None), "feature_is_request_only", None) for x in scalar.field_metadata()
    ]
    return bool(marks) and all(marks)


def require(condition: object, message: str) -> None:
    """Refuse a layer's input or setting."""
    if not condition:
        raise AssertionError(message)


def shape_of(field: schema.Field) -> tuple[int, ...]:
    """Give the shape of a scalar's rows."""
    if not isinstance(field, schema.Scalar):
        raise AssertionError(f"the input must be a Scalar, not a {type(field).__name__}")
    return field.field_type().shape


def uniform(limit: float) -> Init:
    """Describe a fill between minus and plus a limit."""
    return "UniformFill", {"min": -limit, "max": limit}


def constant(value: float) -> Init:
    """Describe a fill with one value."""
    return "ConstantFill", {"value": float(value)}


@dataclass
class LayerParameter:
    """A blob, and the operator ``initializer`` that fills it."""

    parameter: Any = None
    optimizer: Optim = None
    initializer: OperatorDef | None = None
    ps_param: LayerPsParam | None = None
    regularizer: Regularizer | None = None

    @property
    def shape(self) -> list[int] | None:
        """The shape that the initializer gives."""
        net = core.Net("shape_checker")
        net.extend_ops(listed(self.initializer))
        return workspace.InferShapesAndTypes([net], {})[0].get(str(self.parameter))


def _chosen(record: schema.Field, fields: Sequence[str]) -> schema.Field:
    if not isinstance(record, schema.Struct):
        raise AssertionError("predict_input_record_fields needs a Struct as the input")
    return record[fields]


class ModelLayer(Generic[Input]):
    """A subclass sets ``output_schema`` and makes its parameters when it is made, and defines ``add_ops``.

    Its name is ``prefix``, with a number if that is taken. In prediction it needs only ``predict_input_record_fields``.
    """

    def __init__(
        self,
        model: LayerModelHelper,
        prefix: str,
        input_record: Input,
        predict_input_record_fields: str | Sequence[str] | None = None,
        tags: Iterable[str] | None = None,
        **kwargs: object,
    ) -> None:
        self.name, self.model, self.kwargs = model.next_layer_name(prefix), model, kwargs
        self.input_record = input_record
        fields = listed(predict_input_record_fields)
        self.predict_input_record = _chosen(input_record, fields) if fields else input_record
        self.request_only, self.tags = is_request_only_scalar(input_record), {*(tags or ()), *TagContext.current().tags}
        self.output_schema: Any = None
        self.eval_output_schema = None
        self.params: list[LayerParameter] = []
        self._export_output_for_metrics = self._export_params_for_metrics = False

    @property
    def predict_output_schema(self) -> schema.Field:
        """The output in prediction."""
        return vars(self).get("_predict_output_schema") or self.output_schema

    @predict_output_schema.setter
    def predict_output_schema(self, output_schema: schema.Field) -> None:
        self._predict_output_schema = output_schema

    def get_type(self) -> str:
        """Name the layer's class."""
        return type(self).__name__

    def get_parameters(self) -> list[LayerParameter]:
        """List the parameters."""
        return self.params

    def get_memory_usage(self) -> int:
        """Count the bytes of the parameters, as float32."""
        return sum(4 * int(np.prod(param.shape or 0)) for param in self.params)

    def get_accessed_features(self) -> dict[str, list[AccessedFeatures]]:
        """Say which features of which inputs the layer reads."""
        return {}

    def create_param(
        self,
        param_name: str,
        shape: Sequence[int] | None,
        initializer: Init,
        optimizer: Optim,
        ps_param: LayerPsParam | None = None,
        regularizer: Regularizer | None = None,
    ) -> core.BlobReference:
        """Make a parameter within the layer's name."""
        with core.NameScope(self.name):
            self.params.append(
                self.model.create_param(param_name, shape, initializer, optimizer, ps_param, regularizer)
            )
        return self.params[-1].parameter

    def get_next_blob_reference(self, name: str) -> core.BlobReference:
        """Reserve a name within the layer's."""
        with core.NameScope(self.name):
            return self.model.net.NextScopedBlob(name)

    def _scalar(self, dtype: DTypeLike, name: str = "output") -> schema.Scalar:
        return schema.Scalar(dtype, self.get_next_blob_reference(name))

    def add_init_params(self, init_net: core.Net) -> None:
        """Add the parameters' fills, unless the net has them already."""
        for op in (param.initializer for param in self.params if param.initializer is not None):
            if not (
                init_net.BlobIsDefined(op.output[0])
                and any(utils.OpAlmostEqual(op, x, "debug_info") for x in init_net.Proto().op)
            ):
                init_net.extend_ops([op])

    def add_operators(
        self, net: core.Net, init_net: core.Net | None = None, context: str = InstantiationContext.TRAINING
    ) -> None:
        """Add the layer to a net of one kind, and its fills to ``init_net``."""
        require(init_net or context != InstantiationContext.TRAINING, "training needs an init_net")
        adders = {
            "training": self.add_train_ops,
            "eval": self.add_eval_ops,
            "accumulate_pred": self.add_ops_to_accumulate_pred,
        }
        with core.NameScope(self.name):
            if init_net:
                self.add_init_params(init_net)
            adders.get(context, self.add_ops)(net)
            if context in ("training", "eval") and self._export_params_for_metrics:
                self.add_param_copy_operators(net)

    def add_ops(self, net: core.Net) -> None:
        """Add the operators for prediction."""
        raise NotImplementedError(f"{self.get_type()} must define add_ops")

    def add_eval_ops(self, net: core.Net) -> None:
        """Add the operators for evaluation; by default, those for prediction."""
        self.add_ops(net)

    def add_train_ops(self, net: core.Net) -> None:
        """Add the operators for training; by default, those for evaluation."""
        self.add_eval_ops(net)

    def add_ops_to_accumulate_pred(self, net: core.Net) -> None:
        """Add the operators for collecting predictions; by default, those for evaluation."""
        self.add_eval_ops(net)

    def add_param_copy_operators(self, net: core.Net) -> None:
        """Copy the parameters into the model's metrics."""
        for param in self.params:
            net.Copy(param.parameter, self.model.metrics_schema[str(param.parameter)].field_blobs())

    def export_output_for_metrics(self) -> None:
        """Make the output one of the model's metrics."""
        self._export_output_for_metrics = True
        self.model.add_metric_field(f"{self.name}/output", self.output_schema)

    def export_params_for_metrics(self) -> None:
        """Make a copy of each parameter one of the model's metrics."""
        self._export_params_for_metrics = True
        for param in self.params:
            copy = self._scalar(np.float32, f"{param.parameter.GetUnscopedName()}_copy")
            self.model.add_metric_field(str(param.parameter), copy)

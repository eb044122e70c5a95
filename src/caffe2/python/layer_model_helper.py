"""A model as a list of layers on records, from which ``layer_model_instantiator`` makes nets."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe2._compose.backward import Gradient
from caffe2._compose.references import BlobKey, BlobName, check_operator, listed
from caffe2._help.variants import as_method
from caffe2.proto.caffe2_pb2 import DeviceOption, OperatorDef
from caffe2.python import core, model_helper, schema, scope
from caffe2.python.layers import layers
from caffe2.python.layers.layers import require
from caffe2.python.modeling.net_modifier import NetModifier
from caffe2.python.modeling.parameter_sharing import parameter_sharing_context
from caffe2.python.optimizer import get_param_device
from caffe2.python.regularizer import RegularizationBy, Regularizer

Grads = Mapping[BlobName, Gradient]
Filler = Callable[[core.BlobReference], OperatorDef]
Devices = Mapping[str, DeviceOption]


def _fill(
    blob: core.BlobReference,
    array: ArrayLike | None = None,
    dtype: DTypeLike | None = None,
    initializer: Filler | None = None,
) -> OperatorDef:
    require((array is None) != (initializer is None), "a constant needs either an array or an initializer")
    if initializer is not None:
        return initializer(blob)
    (net := core.Net("constant")).Const(np.array(array, dtype), blob)
    return net.Proto().op[0]


class LayerModelHelper(model_helper.ModelHelper):
    """Has each layer, and each operator, as a method that takes a record and returns one.

    ``trainer_extra_schema`` has what only training needs, such as labels. With ``keep_blobs``, the schemas keep theirs.
    """

    def __init__(
        self,
        name: str,
        input_feature_schema: schema.Struct,
        trainer_extra_schema: schema.Struct,
        keep_blobs: bool = False,
        use_attribution: bool = True,
    ) -> None:
        super().__init__(name)
        self.use_attribution = use_attribution
        self.layers: list[layers.ModelLayer] = []
        self._layer_names, self._known_params = set[str](), dict[str, tuple[object, layers.Optim]]()
        self.param_to_optim = dict[str, layers.Optim]()
        self.param_to_reg = dict[core.BlobReference, Regularizer | None]()
        self.default_optimizer: layers.Optim = None
        self.seed: int | None = None
        self.breakdown_map = self.preproc_output_schema = None
        self._loss: schema.Field | None = None
        self._output_schema: Any = None
        self.sequence_seed, self._initialize_params, self.metrics_schema = True, True, schema.Struct()
        self.prediction, self.ad_hoc_plot_blobs = list[tuple[schema.Field, float]](), list[BlobName]()
        self._post_grad_net_modifiers, self._final_net_modifiers = list[NetModifier](), list[NetModifier]()
        self.input_feature_schema, self.trainer_extra_schema = (
            each.clone() if keep_blobs else schema.NewRecord(self.net, each)
            for each in (input_feature_schema, trainer_extra_schema)
        )
        self.global_constants = dict[str, core.BlobReference]()
        self.global_constant_initializers = dict[core.BlobReference, OperatorDef]()
        for key, value in {"ONE": 1.0, "NAN": np.nan, "ZERO": 0.0}.items():
            self.add_global_constant(key, value)
        self.add_global_constant("ZERO_RANGE", [0, 0], np.int32)
        self.param_init_net = self.create_init_net("param_init_net")

    @staticmethod
    def NoOptim(*args: object, **kwargs: object) -> None:
        """The optimizer that leaves a parameter alone."""

    # Constants and parameters.

    def add_global_constant(
        self,
        name: str,
        array: ArrayLike | None = None,
        dtype: DTypeLike | None = None,
        initializer: Filler | None = None,
    ) -> core.BlobReference:
        """Have every init net fill a blob with an array, or by the operator ``initializer(blob)``."""
        require(name not in self.global_constants, f"there already is a constant {name}")
        blob = self.global_constants[name] = self.net.NextBlob(name)
        self.global_constant_initializers[blob] = _fill(blob, array, dtype, initializer)
        return blob

    def maybe_add_global_constant(
        self,
        name: str,
        array: ArrayLike | None = None,
        dtype: DTypeLike | None = None,
        initializer: Filler | None = None,
    ) -> core.BlobReference:
        """As ``add_global_constant``, unless the constant is there. It must then be equal."""
        if (blob := self.global_constants.get(name)) is None:
            return self.add_global_constant(name, array, dtype, initializer)
        require(
            _fill(blob, array, dtype, initializer) == self.global_constant_initializers[blob],
            f"the constant {name} has another value",
        )
        return blob

    def create_init_net(self, name: str) -> core.Net:
        """Make a net that fills the constants."""
        (net := core.Net(name)).extend_ops(self.global_constant_initializers.values())
        return net

    def set_initialize_params(self, initialize_params: bool) -> None:
        """Say whether the parameters that are made from now on get fills."""
        self._initialize_params = initialize_params

    def create_param(  # type: ignore[override]
        self,
        param_name: BlobName,
        shape: Sequence[int] | None,
        initializer: layers.Init,
        optimizer: layers.Optim = None,
        ps_param: layers.LayerPsParam | None = None,
        regularizer: Regularizer | None = None,
    ) -> layers.LayerParameter:
        """Describe a parameter. One that is shared must have one shape and one optimizer."""
        name = (
            param_name
            if isinstance(param_name, core.BlobReference)
            else parameter_sharing_context.get_parameter_name(str(param_name))
        )
        blob, traits = core.BlobReference(name), (shape and list(shape), optimizer)
        kind, args = initializer[0] if initializer else "", dict[str, Any](*(initializer or ())[1:])
        if self._known_params.setdefault(str(name), traits) != traits:
            raise ValueError(
                f"the shared parameter {name} has the shape and optimizer {self._known_params[str(name)]}, not {traits}"
            )
        op = (
            core.CreateOperator(kind, [], blob, **{"shape": shape, **args})
            if kind and self._initialize_params
            else None
        )
        return layers.LayerParameter(blob, optimizer, op, ps_param, regularizer)

    def get_parameter_blobs(self) -> list[core.BlobReference]:
        """List the layers' parameters."""
        return [param.parameter for layer in self.layers for param in layer.get_parameters()]

    def store_seed(self, seed: int, sequence_seed: bool = True) -> None:
        """Keep the settings for ``apply_seed``."""
        self.seed, self.sequence_seed = seed, sequence_seed

    def apply_seed(self, net: core.Net) -> None:
        """Seed a net's operators, if there is a seed."""
        if self.seed is not None:
            net.set_rand_seed(self.seed, self.sequence_seed)

    # Layers.

    def next_layer_name(self, prefix: str) -> str:
        """Reserve a name that no layer has in the current scope."""
        names = (prefix if number < 0 else f"{prefix}_auto_{number}" for number in count(-1))
        name = next(name for name in names if core.ScopedName(name) not in self._layer_names)
        self._layer_names.add(core.ScopedName(name))
        return name

    def add_layer(self, layer: layers.ModelLayer) -> schema.Field:
        """Append a layer, and return its output."""
        self.layers.append(layer)
        for param in layer.get_parameters():
            self.param_to_optim[str(param.parameter)] = param.optimizer or self.default_optimizer
            self.params.append(param.parameter)
            self.param_to_reg[param.parameter] = param.regularizer
        layer.add_operators(self.net, self.param_init_net)
        return layer.output_schema

    def __getattr__(self, layer: str) -> Callable[..., Any]:
        def add(
            *args: object, output_to_metrics: bool = False, params_to_metrics: bool = False, **kwargs: object
        ) -> schema.Field:
            made = layers.create_layer(layer, self, *args, **kwargs)
            if output_to_metrics:
                made.export_output_for_metrics()
            if params_to_metrics:
                made.export_params_for_metrics()
            return self.add_layer(made)

        def apply(net: core.Net, given: schema.Field, output: schema.Field, **args: object) -> None:
            getattr(net, kind)(given.field_blobs(), output.field_blobs(), **args)

        if layers.layer_exists(layer):
            return as_method(add, layer, layers.get_layer_class(layer))
        check_operator(kind := layer.removeprefix("FunctionalLayer"))
        return lambda *args, **kwargs: self.Functional(*args, function=apply, **{"name": layer, **kwargs})

    # What the nets give.

    @property
    def output_schema(self) -> Any:
        """The record that prediction gives. It can be set once."""
        require(self._output_schema is not None, "the model has no output_schema")
        return self._output_schema

    @output_schema.setter
    def output_schema(self, record: schema.Field) -> None:
        require(self._output_schema is None, "the model already has an output_schema")
        self._output_schema = record

    @property
    def loss(self) -> schema.Field:
        """The record whose blobs training minimizes. It can be set once."""
        if self._loss is None:
            raise AssertionError("the model has no loss")
        return self._loss

    @loss.setter
    def loss(self, loss: schema.Field) -> None:
        require(not self.has_loss(), "the model already has a loss")
        self._loss = loss

    def has_loss(self) -> bool:
        """Tell whether there is a loss."""
        return self._loss is not None

    def clear_output_schema(self) -> None:
        """Forget the output."""
        self._output_schema = None

    def add_loss(self, loss: schema.Field, name: str = "unnamed") -> None:
        """Add a field to the loss, with a number after its name if that is taken."""
        known = (
            self._loss
            if isinstance(self._loss, schema.Struct)
            else schema.Struct(*[("unnamed", self._loss)] * self.has_loss())
        )
        names = (name if number < 0 else f"{name}_auto_{number}" for number in count(-1))
        self._loss = known + schema.Struct((next(x for x in names if x not in known), loss))

    def add_output_schema(self, name: str, value: schema.Field) -> None:
        """Add a field to the output."""
        require(name not in (known := self._output_schema or schema.Struct()), f"the output already has a field {name}")
        self._output_schema = known + schema.Struct((name, value))

    def add_trainer_extra_schema(self, trainer_extra_schema: schema.Struct) -> None:
        """Add to the inputs that only training needs."""
        self.trainer_extra_schema += schema.NewRecord(self.net, trainer_extra_schema)

    def add_metric_field(self, name: str, value: schema.Field) -> None:
        """Add a field to what training and evaluation give beside the output."""
        require(name not in self.metrics_schema.fields, f"there already is a metric {name}")
        self.metrics_schema += schema.Struct((name, value))

    def filter_metrics_schema(self, white_set: Collection[str]) -> None:
        """Keep only these metrics."""
        self.metrics_schema = self.metrics_schema[[x for x in self.metrics_schema.fields if x in white_set]]

    def add_ad_hoc_plot_blob(self, blob: BlobName, dtype: DTypeLike | None = None) -> None:
        """Make a blob a metric that is to be plotted."""
        self.add_metric_field(str(blob), schema.Scalar(dtype or (np.float64, (1,)), core.BlobReference(blob)))
        self.ad_hoc_plot_blobs.append(blob)

    def add_prediction(self, prediction: schema.Field, weight: float = 1.0) -> None:
        """Note a prediction, and its weight among others."""
        self.prediction.append((prediction, weight))

    # Training.

    def add_post_grad_net_modifiers(self, modifier: NetModifier) -> None:
        """Have a NetModifier applied between the gradients and the updates."""
        self._post_grad_net_modifiers.append(modifier)

    def add_final_net_modifiers(self, modifier: NetModifier) -> None:
        """Have a NetModifier applied after the updates."""
        self._final_net_modifiers.append(modifier)

    def apply_post_grad_net_modifiers(
        self,
        trainer_net: core.Net,
        trainer_init_net: core.Net,
        grad_map: Grads,
        blob_to_device: Devices | None = None,
        modify_output_record: bool = False,
    ) -> None:
        """Apply the modifiers from ``add_post_grad_net_modifiers``, to the parameters' gradients."""
        grads: Grads = {x: grad_map[x] for x in self.param_to_optim if x in grad_map}
        for modifier in self._post_grad_net_modifiers:
            modifier(trainer_net, trainer_init_net, grads, blob_to_device, modify_output_record)

    def apply_final_net_modifiers(
        self,
        trainer_net: core.Net,
        trainer_init_net: core.Net,
        grad_map: Grads,
        blob_to_device: Devices | None = None,
        modify_output_record: bool = False,
    ) -> None:
        """Apply the modifiers from ``add_final_net_modifiers``."""
        for modifier in self._final_net_modifiers:
            modifier(trainer_net, trainer_init_net, grad_map, blob_to_device, modify_output_record)

    def _on_each(
        self,
        actions: Mapping[BlobKey, Callable[..., core.BlobReference | None] | None],
        grad_map: Grads,
        blob_to_device: Devices | None,
        *nets: core.Net,
        **args: object,
    ) -> list[core.BlobReference]:
        found, default = [], scope.CurrentDeviceScope() or core.DeviceOption(0)
        for param, action in actions.items():
            with core.DeviceScope(get_param_device(param, grad := grad_map.get(param), blob_to_device, default)):
                found += listed(action and action(*nets, core.BlobReference(param), grad, **args))
        return found

    def apply_regularizers_on_loss(
        self, train_net: core.Net, train_init_net: core.Net, blob_to_device: Devices | None = None
    ) -> None:
        """Add the regularizers' terms to the loss."""
        for term in self._on_each(
            self.param_to_reg, {}, blob_to_device, train_net, train_init_net, by=RegularizationBy.ON_LOSS
        ):
            self.add_loss(schema.Scalar(blob=term), str(term))

    def apply_optimizers(
        self, train_net: core.Net, train_init_net: core.Net, grad_map: Grads, blob_to_device: Devices | None = None
    ) -> None:
        """Add the update of each parameter that has a gradient."""
        optimizers = {x: own or self.default_optimizer for x, own in self.param_to_optim.items() if x in grad_map}
        require(all(optimizers.values()), "a parameter has no optimizer, and the model no default_optimizer")
        self._on_each(optimizers, grad_map, blob_to_device, train_net, train_init_net)

    def apply_regularizers_after_optimizer(
        self, train_net: core.Net, train_init_net: core.Net, grad_map: Grads, blob_to_device: Devices | None = None
    ) -> None:
        """Add the regularizers' constraints."""
        self._on_each(
            self.param_to_reg, grad_map, blob_to_device, train_net, train_init_net, by=RegularizationBy.AFTER_OPTIMIZER
        )

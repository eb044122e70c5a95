"""A model: the net that computes, the net that initializes, and their parameters."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from caffe2._base.protos import text
from caffe2._compose.backward import Gradient, Heads
from caffe2._compose.references import BlobName, Blobs, check_operator, listed
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import core, scope
from caffe2.python.modeling.initializers import ExternalInitializer, Initializer
from caffe2.python.modeling.parameter_info import ParameterInfo, ParameterTags
from caffe2.python.modeling.parameter_sharing import parameter_sharing_context
from caffe2.python.optimizer_context import DEFAULT_OPTIM, OptimizerContext

if TYPE_CHECKING:
    from caffe2._compose.parallel.replicas import Replicas

# Operators that models may add directly even with allow_not_known_ops off, as they make no parameters.
_PLAIN_OPERATORS = frozenset(
    """Accuracy Adagrad Adam Add AveragedLoss Cast Checkpoint ConstantFill Copy CopyCPUToGPU CopyGPUToCPU Flatten
    FlattenToVec LabelCrossEntropy LearningRate MatMul NHWC2NCHW Print PRelu ReduceFrontSum Scale ScatterWeightedSum
    Sigmoid SortedSegmentSum Softmax SoftmaxWithLoss SparseAdagrad SparseAdam SquaredL2Distance Squeeze StopGradient
    Summarize Tanh Transpose WeightedSum""".split()  # noqa: SIM905
)


def _within(blobs: Iterable[core.BlobReference], namescope: str | None) -> list[core.BlobReference]:
    prefix = scope.CurrentNameScope() if namescope is None else namescope and namescope.removesuffix("/") + "/"
    return [blob for blob in blobs if str(blob).startswith(prefix)]


_INIT_MARK = "/param_init_net"


class ModelHelper:
    """Holds ``net``, ``param_init_net`` and the parameters. Operators called on it go to ``net``.

    Without ``init_params``, ``brew`` adds no fills. With a ``param_model``, the parameters are shared with it.
    """

    # What ``data_parallel_model`` keeps here. Programs read some of it.
    _replicas: Replicas
    _devices: list[int]
    _device_prefix: str
    _device_type: int
    _rendezvous: Mapping[str, object] | None
    _losses_by_gpu: dict[int, Sequence[core.BlobReference]]
    _device_grouped_blobs: dict[str, dict[int, Gradient]]
    _param_names: list[str]
    _computed_param_names: list[str]
    _grad_names: list[str]
    _shared_model: bool
    _optimizer: object
    _data_parallel_model_init_nets: list[core.Net]
    _data_parallel_model_nets: list[core.Net | tuple[core.Net, int]]
    _global_model_init_net: core.Net
    _global_model_param_updates_net: core.Net
    _warmup_broadcast: core.Net
    _warmup_iterations: int | None

    def __init__(
        self,
        name: str | None = None,
        init_params: bool = True,
        allow_not_known_ops: bool = True,
        skip_sparse_optim: bool = False,
        param_model: ModelHelper | None = None,
        arg_scope: Mapping[str, object] | None = None,
    ) -> None:
        self.name = name or "model"
        self.net = core.Net(self.name)
        self.param_init_net: core.Net = param_model.param_init_net if param_model else core.Net(f"{self.name}_init")
        self.param_to_grad: dict[BlobName, Gradient] = param_model.param_to_grad if param_model else {}
        self.params: list[core.BlobReference] = param_model.params if param_model else []
        self._computed_params: list[core.BlobReference] = param_model._computed_params if param_model else []
        self._parameters_info: dict[BlobName, ParameterInfo] = param_model._parameters_info if param_model else {}
        self.weights: list[core.BlobReference] = []
        self.biases: list[core.BlobReference] = []
        self.init_params, self.allow_not_known_ops = init_params, allow_not_known_ops
        self.skip_sparse_optim = skip_sparse_optim
        self.gradient_ops_added = False
        self.arg_scope = {"order": "NCHW", "use_cudnn": True, "cudnn_exhaustive_search": False, **(arg_scope or {})}

    def __getattr__(self, op_type: str) -> Callable[..., Any]:
        check_operator(op_type)
        if not self.allow_not_known_ops and op_type not in _PLAIN_OPERATORS:
            raise AttributeError(f"{op_type} must be added through brew or model.net, as allow_not_known_ops is off")
        return self.net.__getattr__(op_type)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_PLAIN_OPERATORS})

    def get_name(self) -> str:
        """Return the model's name."""
        return self.name

    def Proto(self) -> NetDef:
        """Return the net's message."""
        return self.net.Proto()

    def InitProto(self) -> NetDef:
        """Return the init net's message."""
        return self.param_init_net.Proto()

    def RunAllOnGPU(self, gpu_id: int = 0, use_cudnn: bool = False) -> None:
        """Make a GPU both nets' default device."""
        self.param_init_net.RunAllOnGPU(gpu_id, use_cudnn)
        self.net.RunAllOnGPU(gpu_id, use_cudnn)

    def create_param(
        self,
        param_name: BlobName,
        shape: Sequence[int],
        initializer: Initializer | ExternalInitializer,
        tags: str | Iterable[str] | None = None,
    ) -> core.BlobReference:
        """Make a parameter, or return the one that has this name and shape."""
        is_whole = isinstance(param_name, core.BlobReference)
        name = core.BlobReference(
            param_name if is_whole else parameter_sharing_context.get_parameter_name(text(param_name))
        )
        if name in self._parameters_info:
            known = self._parameters_info[name]
            if list(known.shape or ()) != list(shape):
                raise AssertionError(f"parameter {name} exists with shape {known.shape}, not {shape}")
            return known.blob
        info = self._parameters_info[name] = initializer.create_param(name, self.param_init_net, shape)
        optimizers = OptimizerContext.current()
        for key in filter(optimizers.has_optimizer, (DEFAULT_OPTIM, *listed(tags))):
            info.optimizer = optimizers.get_optimizer(key)
        self.AddParameter(info.blob, tags)
        return info.blob

    def get_param_info(self, param: BlobName) -> ParameterInfo | None:
        """Return what ``create_param`` recorded."""
        return self._parameters_info.get(param)

    def AddParameter(self, param: core.BlobReference, tags: str | Iterable[str] | None = None) -> None:
        """List a blob as a parameter, with ParameterTags."""
        tags = listed(tags)
        (self._computed_params if ParameterTags.COMPUTED_PARAM in tags else self.params).append(param)
        for tag, blobs in ((ParameterTags.WEIGHT, self.weights), (ParameterTags.BIAS, self.biases)):
            if tag in tags:
                blobs.append(param)

    def GetParams(self, namescope: str | None = None, top_scope: bool = False) -> list[core.BlobReference]:
        """List the trained parameters in a name scope, the current one by default, whatever ``top_scope`` says."""
        return _within(self.params, namescope)

    def GetComputedParams(self, namescope: str | None = None) -> list[core.BlobReference]:
        """List the parameters that have no gradient, such as running means."""
        return _within(self._computed_params, namescope)

    def GetAllParams(self, namescope: str | None = None) -> list[core.BlobReference]:
        """List the trained and the computed parameters."""
        return self.GetParams(namescope) + self.GetComputedParams(namescope)

    def Validate(self) -> None:
        """Refuse a parameter that is listed twice."""
        if twice := [str(param) for param, count in Counter(self.params).items() if count > 1]:
            raise AssertionError(f"Duplicate params: {twice}")

    def AddGradientOperators(self, ys: Heads, skip: int = 0) -> dict[BlobName, Gradient]:
        """Add the backward pass, once, and fill in ``param_to_grad``."""
        if self.gradient_ops_added:
            raise RuntimeError("the model already has its gradient operators")
        self.Validate()
        self.grad_map = self.net.AddGradientOperators(ys, skip)
        self.gradient_ops_added = True
        self._separate_gradients()
        self.param_to_grad = self.get_param_to_grad(self.params)
        for param, info in self._parameters_info.items():
            info.grad = self.grad_map.get(param)
        return self.grad_map

    def _separate_gradients(self) -> None:
        """Sum hands one gradient blob to all its inputs, but decay, clipping and updates change that in place."""
        owners: dict[Gradient, BlobName] = {}
        for param, grad in self.get_param_to_grad(self.params).items():
            if isinstance(grad, core.BlobReference) and owners.setdefault(grad, param) != param:
                writer = next((op for op in reversed(self.Proto().op) if str(grad) in op.output), OperatorDef())
                own = self.net.NextBlob(f"{param!s}_grad")
                self.grad_map[param] = self.net.Copy(grad, own, device_option=writer.device_option)

    def get_param_to_grad(self, params: Iterable[BlobName]) -> dict[BlobName, Gradient]:
        """Map those parameters that have a gradient to it."""
        if not self.gradient_ops_added:
            raise RuntimeError("call AddGradientOperators first")
        return {param: self.grad_map[param] for param in params if param in self.grad_map}

    def GetOptimizationParamInfo(self, params: Sequence[BlobName] | None = None) -> list[ParameterInfo]:
        """Describe the parameters to be updated, by default those of the current name scope."""
        grads = self.get_param_to_grad(params or self.GetParams())
        infos = []
        for param, grad in grads.items():
            if not (self.skip_sparse_optim and isinstance(grad, core.GradientSlice)):
                infos.append(self._parameters_info.get(param) or ParameterInfo(None, core.BlobReference(param)))
                infos[-1].grad = grad
        return infos

    def CreateDB(self, blob_out: Blobs, db: str, db_type: str, **kwargs: object) -> core.BlobReference:
        """Open a database in the init net."""
        return self.param_init_net.CreateDB([], blob_out, db=db, db_type=db_type, **kwargs)

    def TensorProtosDBInput(
        self, unused_blob_in: Blobs, blob_out: Blobs, batch_size: int, db: str, db_type: str, **kwargs: object
    ) -> core.BlobReference | tuple[core.BlobReference, ...]:
        """Read a batch from a database in each run."""
        reader = self.CreateDB(f"dbreader_{db}", db, db_type, **kwargs)
        return self.net.TensorProtosDBInput(reader, blob_out, batch_size=batch_size)

    def GetDevices(self) -> list[int]:
        """List the devices of a model that ``data_parallel_model`` has built."""
        if "_devices" not in vars(self):
            raise AssertionError("this model has not been parallelized")
        return self._devices

    def GetCompleteNet(self) -> core.Net:
        """Join the init net, whose operators are marked in their ``debug_info``, and the net."""
        complete = self.param_init_net.Clone(f"{self.name}_complete_net")
        for op in complete.Proto().op:
            op.debug_info += _INIT_MARK
        return complete.AppendNet(self.net)

    def ConstructInitTrainNetfromNet(self, net: core.Net) -> None:
        """Take the init net and the net from a ``net`` that ``GetCompleteNet`` has made."""
        marks = [_INIT_MARK in op.debug_info for op in net.Proto().op]
        self.param_init_net, self.net = (
            net.Clone(f"{net.Name()}/generated_{name}", op_id_mask=kept, update_external_list=True)
            for name, kept in (
                ("param_init_net", [at for at, mark in enumerate(marks) if mark]),
                ("net", [at for at, mark in enumerate(marks) if not mark]),
            )
        )


def ExtractPredictorNet(
    net_proto: NetDef,
    input_blobs: Sequence[BlobName],
    output_blobs: Sequence[BlobName],
    device: DeviceOption | None = None,
    renames: Mapping[str, str] | None = None,
    disabled_inputs: Iterable[BlobName] | None = None,
) -> tuple[core.Net, list[str]]:
    """Cut the forward operators from inputs to outputs out of a training net; return it and the parameters it needs."""
    inputs, outputs, disabled = (set(map(str, blobs or ())) for blobs in (input_blobs, output_blobs, disabled_inputs))
    ops = list(net_proto.op)
    starts = [i for i, op in enumerate(ops) if inputs & set(op.input) and op.type != "StopGradient"]
    ends = [i for i, op in enumerate(ops) if outputs & set(op.output)]
    if not (starts and ends):
        raise ValueError(f"no operator {'writes the outputs' if starts else 'reads the inputs'}")
    proto, reached = NetDef(name=f"{net_proto.name}_predict", device_option=device), set(inputs)
    for op in ops[starts[0] : ends[-1] + 1]:
        if reached & set(op.input) and not disabled & set(op.input):
            if any(arg.name == "is_test" and not arg.i for arg in op.arg):
                raise ValueError(f"{op.type}, which writes {op.output[0]}, is in training mode; use the test model")
            reached.update(op.output)
            proto.op.append(copy.deepcopy(op))
            if device is not None:
                proto.op[-1].device_option.CopyFrom(device)
    params = sorted(core.get_undefined_blobs(core.get_ssa(proto)[0]) - inputs)
    proto.external_input[:] = [*map(str, input_blobs), *params]
    proto.external_output[:] = map(str, output_blobs)
    net = core.Net(proto).Clone(proto.name, renames) if renames else core.Net(proto)
    return net, [(renames or {}).get(name, name) for name in params]

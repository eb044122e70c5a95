"""Running an ONNX model as a net. The net is one ``ImportedGraph``, whose inputs are the model's inputs and weights."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import torch

from caffe2._base.protos import make_argument
from caffe2._compose.filling import fills
from caffe2._ops.imported import WEIGHT_NOTE
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef
from caffe2.python import scope
from caffe2.python.onnx.backend_rep import Caffe2Rep, Inputs, Outputs
from caffe2.python.onnx.workspace import Workspace
from mixtape.core.errors import MXValueError
from mixtape.formats import files, symbol_json
from mixtape.formats.onnx import Imported, import_model
from mixtape.system.extras import require

if TYPE_CHECKING:
    from onnx import ModelProto, NodeProto


def _option(device: str) -> DeviceOption:
    kind, _, number = device.partition(":")
    if kind not in ("CPU", "CUDA"):
        raise MXValueError(f"the device must be CPU, CUDA or as in CUDA:1, not {device!r}")
    return DeviceOption(device_type=getattr(caffe2_pb2, kind), device_id=int(number or 0))


def _predict_net(imported: Imported, name: str, device: str) -> NetDef:
    graph = imported.graph
    for node in graph.inputs:
        node.notes = {**node.notes, **({WEIGHT_NOTE: "1"} if node.name in imported.weights else {})}
    draws = any(node.op and node.op.name != "Dropout" and node.has("random") for node in graph.nodes)
    arguments = [make_argument("graph", symbol_json.dumps(graph)), make_argument("draws", draws)]
    net = NetDef(name=f"{name}_predict", device_option=_option(device), external_output=imported.outputs)
    net.external_input.extend([*imported.inputs, *imported.weights])
    net.op.add(type="ImportedGraph", input=[node.name for node in graph.inputs], output=imported.outputs, arg=arguments)
    return net


class Caffe2Backend:
    """ONNX's interface for back ends. A ``device`` is ``"CPU"``, ``"CUDA"`` or as in ``"CUDA:1"``."""

    @classmethod
    def prepare(
        cls,
        model: ModelProto,
        device: str = "CPU",
        raw_values_dict: Mapping[str, bytes] | None = None,
        **kwargs: object,
    ) -> Caffe2Rep:
        """Load a ``ModelProto``. ``raw_values_dict`` has the bytes of the weights that it holds no values for."""
        if raw_values_dict:
            model = type(model).FromString(model.SerializeToString())
            for tensor in (each for each in model.graph.initializer if each.name in raw_values_dict):
                tensor.raw_data = raw_values_dict[tensor.name]
        imported, workspace = import_model(model), Workspace()
        net = _predict_net(imported, model.graph.name, device)
        for name, weight in imported.weights.items():
            workspace.FeedBlob(name, weight.numpy(), net.device_option)
        return Caffe2Rep(NetDef(name=f"{model.graph.name}_init"), net, workspace, list(imported.inputs))

    @classmethod
    def prepare_zip_archive(cls, file: files.PathLike | IO[bytes], device: str = "CPU", **kwargs: object) -> Caffe2Rep:
        """Load the archive that old versions of PyTorch wrote: the model, and a member for each weight's bytes."""
        with zipfile.ZipFile(file) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        return cls.prepare(require("onnx", "onnx").load_from_string(members.pop("__MODEL_PROTO")), device, members)

    @classmethod
    def run_model(cls, model: ModelProto, inputs: Inputs, device: str = "CPU", **kwargs: Any) -> Outputs:
        """Load a model, and run it once."""
        return cls.prepare(model, device, **kwargs).run(inputs)

    @classmethod
    def run_node(
        cls,
        node: NodeProto,
        inputs: Inputs,
        device: str = "CPU",
        opset_version: int = 9,
        outputs_info: object = None,
    ) -> Outputs:
        """Run one ``NodeProto`` as that opset defines it. The outputs' types are inferred, without ``outputs_info``."""
        onnx, names = require("onnx", "onnx"), filter(None, node.input)
        fed = {k: np.asarray(x) for k, x in (inputs.items() if isinstance(inputs, Mapping) else zip(names, inputs))}
        described = onnx.helper.make_tensor_value_info
        given = [described(name, onnx.helper.np_dtype_to_tensor_dtype(x.dtype), x.shape) for name, x in fed.items()]
        graph = onnx.helper.make_graph([node], "node", given, [onnx.ValueInfoProto(name=y) for y in node.output if y])
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", opset_version)])
        return cls.run_model(model, fed, device)

    @classmethod
    def onnx_graph_to_caffe2_net(
        cls, model: ModelProto, device: str = "CPU", opset_version: int = 9
    ) -> tuple[NetDef, NetDef]:
        """Return an init net and a predict net. ``opset_version`` is for a model that names none."""
        if not model.opset_import:
            model = type(model).FromString(model.SerializeToString())
            model.opset_import.add(version=opset_version)
        imported = import_model(model)
        init = NetDef(name=f"{model.graph.name}_init", device_option=_option(device), external_output=imported.weights)
        with scope.EmptyDeviceScope():
            init.op.extend(op for name, weight in imported.weights.items() for op in fills(name, weight.numpy()))
        return init, _predict_net(imported, model.graph.name, device)

    @classmethod
    def supports_device(cls, device_str: str) -> bool:
        """Tell whether there is such a device."""
        option = _option(device_str)
        return option.device_type == caffe2_pb2.CPU or option.device_id < torch.cuda.device_count()

    @classmethod
    def is_compatible(cls, model: ModelProto, device: str = "CPU", **kwargs: object) -> bool:
        """Tell whether the model can be loaded on the device."""
        try:
            import_model(model)
        except NotImplementedError:
            return False
        return cls.supports_device(device)


prepare, prepare_zip_archive = Caffe2Backend.prepare, Caffe2Backend.prepare_zip_archive
run_node, run_model = Caffe2Backend.run_node, Caffe2Backend.run_model
supports_device, is_compatible = Caffe2Backend.supports_device, Caffe2Backend.is_compatible

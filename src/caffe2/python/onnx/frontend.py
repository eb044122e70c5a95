"""Writing a predict net, with the weights that its init net makes, as an ONNX model."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from torch import Tensor

from caffe2._base import protos, tensors
from caffe2._compose import ssa
from caffe2._runtime.exporting import for_onnx
from caffe2._runtime.whole import declare_blobs
from caffe2._runtime.workspace import Workspace
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from mixtape.core.errors import MXValueError
from mixtape.export import onnx as exporter
from mixtape.ops.onnx.calls import TYPES
from mixtape.system.extras import require

if TYPE_CHECKING:
    from onnx import GraphProto, ModelProto, NodeProto, TensorProto

ValueInfo = Mapping[str, tuple[int, Sequence[int]]]  # each input's type, as in ``onnx.TensorProto.FLOAT``, and shape


def _weights(init_net: NetDef | None) -> dict[str, Any]:
    workspace, net = Workspace(), NetDef()
    net.op.extend(protos.parse(NetDef, init_net, "the init net").op if init_net else ())
    for op in net.op:
        op.ClearField("device_option")
    workspace.run(net)
    return {name: blob.value for name, blob in workspace.blobs.items()}


class Caffe2Frontend:
    """The conversions. The opset is ``target_opset_version`` or, if that is None, the lowest that the net needs."""

    target_opset_version: int | None = None

    @classmethod
    def caffe2_net_to_onnx_model(
        cls, predict_net: NetDef, init_net: NetDef | None = None, value_info: ValueInfo | None = None
    ) -> ModelProto:
        """Return a ``ModelProto`` with the net's external outputs. ``value_info`` describes what the init net lacks."""
        net, described = protos.parse(NetDef, predict_net, "the predict net"), value_info or {}
        net, stored = copy.deepcopy(net), _weights(init_net)
        declare_blobs(net, [*stored, *described])
        steps, versions = ssa.get_ssa(net)
        read = ssa.get_undefined_blobs(steps)
        weights = {name: x for name, x in stored.items() if name in read and name not in described}
        if missing := sorted(read - weights.keys() - described.keys()):
            raise MXValueError(f"value_info must give the type and shape of {', '.join(missing)}")
        if not net.external_output:
            raise MXValueError("the predict net declares no external output")
        names = [name for name in dict.fromkeys([*net.external_input, *described]) if name in read - weights.keys()]
        inputs = {name: exporter.Input(tuple(described[name][1]), TYPES[described[name][0]]) for name in names}
        needed = ssa.get_op_ids_in_path(steps, versions, [], versions.keys() & net.external_output)
        graph, fed, constants = for_onnx([net.op[at] for at in needed], inputs, weights, net.external_output)
        model = require("onnx", "onnx").load_from_string(
            exporter.encode(graph, fed, constants, opset=cls.target_opset_version)
        )
        model.graph.name = net.name or model.graph.name
        return model

    @classmethod
    def caffe2_net_to_onnx_graph(
        cls, predict_net: NetDef, init_net: NetDef | None = None, value_info: ValueInfo | None = None
    ) -> GraphProto:
        """Return the ``GraphProto`` of ``caffe2_net_to_onnx_model``."""
        return cls.caffe2_net_to_onnx_model(predict_net, init_net, value_info).graph

    @classmethod
    def caffe2_op_to_onnx_node(
        cls, op_def: OperatorDef, shapes: Mapping[str, Sequence[int]]
    ) -> tuple[list[NodeProto], list[TensorProto]]:
        """Return the nodes for an operator on floats of these shapes, and the constants that they read."""
        described = {name: (require("onnx", "onnx").TensorProto.FLOAT, shapes[name]) for name in op_def.input}
        graph = cls.caffe2_net_to_onnx_graph(NetDef(op=[op_def], external_output=op_def.output), None, described)
        return list(graph.node), list(graph.initializer)

    @classmethod
    def caffe2_init_net_to_initializer(cls, init_net: NetDef) -> list[TensorProto]:
        """Return an ONNX ``TensorProto`` for each tensor that the net makes."""
        convert = require("onnx", "onnx").numpy_helper.from_array
        return [convert(tensors.to_array(x), name) for name, x in _weights(init_net).items() if isinstance(x, Tensor)]


caffe2_net_to_onnx_model = Caffe2Frontend.caffe2_net_to_onnx_model
caffe2_net_to_onnx_graph = Caffe2Frontend.caffe2_net_to_onnx_graph
caffe2_init_net_to_initializer = Caffe2Frontend.caffe2_init_net_to_initializer

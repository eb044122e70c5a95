"""A trained model behind one call."""

from collections.abc import Mapping, Sequence

import numpy as np
from torch import Tensor

from caffe2._base import protos
from caffe2._runtime.executors import create_net
from caffe2._runtime.workspace import Workspace
from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError, MXValueError


class Predictor:
    """Runs ``init_net`` once and ``predict_net`` for each call, in a workspace of its own.

    Blobs that the nets need and do not make are copied from the current workspace, which is never written to.
    """

    def __init__(self, init_net: object, predict_net: object) -> None:
        init = protos.parse(caffe2_pb2.NetDef, init_net, "the init net")
        predict = protos.parse(caffe2_pb2.NetDef, predict_net, "the predict net")
        if not predict.op:
            raise MXNetError("the predict net has no operators")
        self._inputs, self._outputs = list(predict.external_input), list(predict.external_output)
        self._workspace = workspace = Workspace(root_folder=Workspace.current.root_folder)
        for net, what in ((init, "the init net"), (predict, "the predict net")):
            written = {name for op in net.op for name in op.output}
            for name in {*net.external_input, *(name for op in net.op for name in op.input)}:
                if not workspace.has_blob(name) and (name in net.external_input or name not in written):
                    outer = Workspace.current.find(name)
                    if outer or name in net.external_input:
                        value = outer.value if outer else None
                        workspace.create_blob(name).value = value.clone() if isinstance(value, Tensor) else value
            try:
                self._net = create_net(net, workspace)
                if net is init:
                    self._net.run()
            except MXNetError as error:
                raise MXNetError(f"in {what}: {error}") from error

    def run(self, inputs: Sequence[np.ndarray] | Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """Feed the net's first external inputs, or those named, and return its external outputs."""
        if not isinstance(inputs, Mapping):
            if len(inputs) > len(self._inputs):
                raise MXValueError(f"the predict net has {len(self._inputs)} inputs, but {len(inputs)} were given")
            inputs = dict(zip(self._inputs, inputs))
        for name, value in inputs.items():
            self._workspace.blob(name).feed(value)
        self._net.run()
        return [self._workspace.fetch_blob(name) for name in self._outputs]

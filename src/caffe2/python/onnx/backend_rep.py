"""An ONNX model that is ready to run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from caffe2.proto.caffe2_pb2 import NetDef
from caffe2.python.onnx.workspace import Workspace
from mixtape.system.extras import require

Inputs = Sequence[np.ndarray] | Mapping[str, np.ndarray]
Outputs = tuple[np.ndarray, ...]  # which their names index too


class Caffe2Rep:
    """Runs ``init_net`` once and ``predict_net`` at each call, in ``workspace``. ``uninitialized`` names the inputs."""

    def __init__(
        self, init_net: NetDef | None, predict_net: NetDef, workspace: Workspace, uninitialized: Sequence[str]
    ) -> None:
        self.init_net, self.predict_net = init_net, predict_net
        self.workspace, self.uninitialized = workspace, uninitialized
        self.nets_created = False

    def run(self, inputs: np.ndarray | Inputs, **kwargs: object) -> Outputs:
        """Feed one array, one for each input, or those named. Returns the outputs, by position and by name.

        ``kwargs`` are part of ONNX's interface for back ends, and mean nothing to this one.
        """
        if not isinstance(inputs, Mapping):
            given: Sequence[Any] = inputs if isinstance(inputs, list | tuple) else [inputs]
            if len(given) != len(self.uninitialized):
                raise RuntimeError(f"the model's inputs are {list(self.uninitialized)}, but {len(given)} were given")
            inputs = dict(zip(self.uninitialized, given))
        if self.init_net and not self.nets_created:
            self.workspace.RunNetOnce(self.init_net)
        for name, value in inputs.items():
            self.workspace.FeedBlob(name, np.asarray(value), self.predict_net.device_option)
        self.nets_created = self.nets_created or self.workspace.CreateNet(self.predict_net, overwrite=True)
        self.workspace.RunNet(self.predict_net.name)
        return named(self.predict_net.external_output, self.workspace.FetchBlobs(self.predict_net.external_output))


def named(names: Sequence[str], arrays: Sequence[np.ndarray]) -> Outputs:
    """Make a tuple that the names index too."""
    return require("onnx.backend.base", "onnx").namedtupledict("Outputs", list(names))(*arrays)

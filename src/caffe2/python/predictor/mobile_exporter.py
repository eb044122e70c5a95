"""A trained model as the init net and the predict net that ``workspace.Predictor`` takes."""

from collections.abc import Iterable
from types import ModuleType

import numpy as np

from caffe2._base import protos
from caffe2._compose.filling import fills
from caffe2._compose.references import BlobName
from caffe2.proto.caffe2_pb2 import NetDef
from caffe2.python import core


def add_tensor(net: NetDef, name: BlobName, blob: np.ndarray) -> None:
    """Append the operators that fill a blob with this array."""
    net.op.extend(fills(name, blob))


def Export(workspace: ModuleType, net: core.Net | NetDef, params: Iterable[BlobName]) -> tuple[NetDef, NetDef]:
    """Return an init net that holds the values of ``params``, and a predict net whose other inputs come first."""
    init, predict = NetDef(), NetDef()
    predict.CopyFrom(protos.parse(NetDef, net, "the net"))
    names = list(map(str, params))
    for name in names:
        add_tensor(init, name, workspace.FetchBlob(name))
    ssa, latest = core.get_ssa(predict)
    read = dict.fromkeys(version for inputs, _ in ssa for version in inputs)
    inputs = [name for name, version in latest.items() if (name, 0) in read and name not in names]
    for name in inputs:
        add_tensor(init, name, np.zeros((1, 1), np.float32))
    predict.external_input[:] = inputs + names
    predict.external_output[:] = [name for name, version in latest.items() if version and (name, version) not in read]
    return init, predict

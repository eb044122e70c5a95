"""Checking that devices agree."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from caffe2._base import protos
from caffe2._compose import trial
from caffe2._compose.references import BlobKey, BlobName
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import workspace


class DeviceChecker:
    """Runs on each device, and compares with the first."""

    def __init__(self, threshold: float, device_options: Sequence[DeviceOption]) -> None:
        self._threshold, self._device_options = threshold, device_options

    def _agree(
        self,
        ops: Sequence[OperatorDef],
        inputs: Mapping[BlobKey, np.ndarray],
        outputs: Sequence[BlobName],
        options: trial.Options = None,
    ) -> bool:
        results = []
        for option in self._device_options:
            with trial.scratch_workspace("_device_check_"):
                trial.feed(inputs, list(inputs.values()), option, options)
                workspace.RunOperatorsOnce(trial.on_device(op, option) for op in ops)
                results.append([np.asarray(value) for value in workspace.FetchBlobs(outputs)])
        return all(self._close(*pair) for other in results[1:] for pair in zip(other, results[0]))

    def _close(self, a: np.ndarray, b: np.ndarray) -> bool:
        if a.shape != b.shape or a.dtype.kind != "f":
            return np.array_equal(a, b)
        return np.allclose(a, b, self._threshold, self._threshold, equal_nan=True)

    def CheckSimple(
        self,
        op: OperatorDef,
        inputs: Sequence[np.ndarray],
        outputs_to_check: Sequence[int],
        input_device_options: trial.Options = None,
    ) -> bool:
        """Tell whether an operator's outputs at these positions agree."""
        values = dict(zip(op.input, map(np.asarray, inputs)))
        return self._agree([op], values, [op.output[index] for index in outputs_to_check], input_device_options)

    def CheckNet(
        self,
        net: workspace.NetLike,
        inputs: Mapping[BlobKey, np.ndarray] | None = None,
        blobs_to_check: Sequence[BlobName] | None = None,
        ignore: Collection[BlobName] | None = None,
    ) -> bool:
        """Tell whether a net's blobs, by default all that it writes, agree."""
        ops = protos.parse(NetDef, net, "the net").op
        names = [name for op in ops for name in op.output] if blobs_to_check is None else blobs_to_check
        return self._agree(ops, inputs or {}, [name for name in names if name not in (ignore or ())])

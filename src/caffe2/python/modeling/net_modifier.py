"""What adds operators to a finished net."""

from collections.abc import Iterable, Mapping

import numpy as np

from caffe2._compose.backward import Gradient
from caffe2._compose.references import BlobName
from caffe2.proto.caffe2_pb2 import DeviceOption
from caffe2.python import core, schema, scope


class NetModifier:
    """Calling one calls ``modify_net``, which a subclass defines."""

    def modify_net(
        self,
        net: core.Net,
        init_net: core.Net | None = None,
        grad_map: Mapping[BlobName, Gradient] | None = None,
        blob_to_device: Mapping[str, DeviceOption] | None = None,
        modify_output_record: bool = False,
    ) -> None:
        """Add the operators."""
        raise NotImplementedError(f"{type(self).__name__} must define modify_net")

    def __call__(
        self,
        net: core.Net,
        init_net: core.Net | None = None,
        grad_map: Mapping[BlobName, Gradient] | None = None,
        blob_to_device: Mapping[str, DeviceOption] | None = None,
        modify_output_record: bool = False,
    ) -> None:
        self.modify_net(
            net,
            init_net=init_net,
            grad_map=grad_map,
            blob_to_device=blob_to_device,
            modify_output_record=modify_output_record,
        )


class BlobWatcher(NetModifier):
    """Computes something of each of ``blobs``, and prints it every ``logging_frequency`` runs, if that is positive."""

    _suffix = ""
    _dtype: np.dtype = np.dtype((np.float64, (1,)))

    def __init__(self, blobs: Iterable[BlobName], logging_frequency: int) -> None:
        self._blobs, self._logging_frequency = list(blobs), logging_frequency

    def field_name_suffix(self) -> str:
        """Give what follows a blob's name in that of its result."""
        return self._suffix

    def _compute(self, net: core.Net, blob: core.BlobReference, result: core.BlobReference) -> None:
        raise NotImplementedError

    def modify_net(
        self,
        net: core.Net,
        init_net: core.Net | None = None,
        grad_map: Mapping[BlobName, Gradient] | None = None,
        blob_to_device: Mapping[str, DeviceOption] | None = None,
        modify_output_record: bool = False,
    ) -> None:
        for blob in map(core.BlobReference, self._blobs):
            if not net.BlobIsDefined(blob):
                raise AssertionError(f"net {net} has no blob {blob}")
            result, device = net.NextScopedBlob(f"{blob}{self._suffix}"), (blob_to_device or {}).get(str(blob))
            with scope.EmptyDeviceScope() if device is None else core.DeviceScope(device):
                self._compute(net, blob, result)
                if self._logging_frequency >= 1:
                    net.Print(result, [], every_n=self._logging_frequency)
            if modify_output_record:
                if net.output_record() is None:
                    net.set_output_record(schema.Struct())
                net.AppendOutputRecordField(f"{blob}{self._suffix}", schema.Scalar(self._dtype, result))

"""On which devices Caffe2 keeps an operator's blobs, and the copies that it needs between devices.

Operators here fetch their inputs from any device, so these serve programs that ask, and nets for Caffe2 itself.
"""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from caffe2._compose.net import Net
from caffe2._compose.references import BlobName, BlobReference
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, OperatorDef

Devices = dict[str, DeviceOption]
# The positions of the inputs, and of the outputs, that stay on the CPU whatever the operator's device.
_HOST_INPUTS = {"Split": 1, "SplitByLengths": 1, "LearningRate": 0, "Adam": 5, "SparseAdam": 6, "WeightScale": 1}
_HOST_INPUTS |= {"RowWiseSparseAdam": 6, "CopyCPUToGPU": 0, "CopyFromCPUInput": 0}
_HOST_OUTPUTS = {"Concat": 1, "CopyGPUToCPU": 0, "EnsureCPUOutput": 0}


class RemapEntry(NamedTuple):
    """A blob, and a device to which it has been copied."""

    blob: str
    device: DeviceOption

    def __hash__(self) -> int:
        return hash((self.blob, self.device.device_type, self.device.device_id))


def IsGPUDeviceType(device_type: int) -> bool:
    """Tell whether a device type is a GPU."""
    return device_type in (caffe2_pb2.CUDA, caffe2_pb2.HIP)


def device_equal(src: DeviceOption, dst: DeviceOption) -> bool:
    """Tell whether two options have one type and number."""
    return (src.device_type, src.device_id) == (dst.device_type, dst.device_id)


def InferOpDeviceAsBlobDevices(op: OperatorDef) -> tuple[list[DeviceOption], list[DeviceOption]]:
    """Give the operator's own device for each input and output."""
    return [op.device_option] * len(op.input), [op.device_option] * len(op.output)


def InferOpBlobDevices(op: OperatorDef) -> tuple[list[DeviceOption], list[DeviceOption]]:
    """Give the device of each input and of each output."""
    sides = zip(InferOpDeviceAsBlobDevices(op), (_HOST_INPUTS.get(op.type), _HOST_OUTPUTS.get(op.type)))
    inputs, outputs = (
        [DeviceOption() if at == host else copy.copy(x) for at, x in enumerate(side)] for side, host in sides
    )
    return inputs, outputs


def InferOpBlobDevicesAsDict(op: OperatorDef) -> tuple[Devices, Devices]:
    """Give the device of each input and of each output, in two dicts by the blobs' names."""
    inputs, outputs = InferOpBlobDevices(op)
    return dict(zip(op.input, inputs)), dict(zip(op.output, outputs))


def InferBlobDevices(net: Net) -> Devices:
    """Give the device of the last operator that writes each blob."""
    return {name: op.device_option for op in net.Proto().op for name in op.output}


def copy_func_between_devices(src: DeviceOption, dst: DeviceOption) -> Callable[..., BlobReference] | None:
    """Return what adds a copy, given a net, an input and an output; or None if none is needed."""
    from_gpu, to_gpu = IsGPUDeviceType(src.device_type), IsGPUDeviceType(dst.device_type)
    if not (from_gpu or to_gpu) or device_equal(src, dst):
        return None
    kind = "Copy" if from_gpu and to_gpu else "CopyCPUToGPU" if to_gpu else "CopyGPUToCPU"
    return lambda net, *args, **kwargs: getattr(net, kind)(*args, device_option=dst if to_gpu else src, **kwargs)


def remap_input(op: OperatorDef, blob_name_remapping: Mapping[str, str]) -> None:
    """Rename an operator's inputs in place."""
    op.input[:] = [blob_name_remapping.get(name, name) for name in op.input]


def InjectCrossDeviceCopies(
    net: Net,
    blob_to_device: Devices | None = None,
    blob_remap: dict[RemapEntry, str] | None = None,
    placeHolderOps: Collection[str] | None = None,
) -> tuple[Net, Devices]:
    """Copy a net, with a copy of each input that lies on another device. Return it and where each blob ends up.

    ``blob_to_device`` places the external inputs, and ``blob_remap`` names copies that earlier nets made. Operators of
    the types ``placeHolderOps`` have all their blobs on their own device.
    """
    homes = {} if blob_to_device is None else blob_to_device
    copies, proto = {} if blob_remap is None else blob_remap, net.Proto()
    result = net.Clone(f"{proto.name}_cross_device", op_id_mask=[])
    for original in proto.op:
        op, renames = copy.deepcopy(original), {}
        wanted, made = (InferOpDeviceAsBlobDevices if op.type in (placeHolderOps or ()) else InferOpBlobDevices)(op)
        for name, device in zip(original.input, wanted):
            if name not in homes and name not in proto.external_input:
                raise AssertionError(f"the device of {name}, which {op.type} reads, is not known")
            if (add_copy := copy_func_between_devices(homes.setdefault(name, device), device)) is None:
                continue
            if (entry := RemapEntry(name, device)) not in copies:
                suffix = f"_gpu_{device.device_id}" if IsGPUDeviceType(device.device_type) else "_cpu"
                copies[entry] = str(add_copy(result, BlobReference(name), BlobReference(name + suffix)))
                homes[copies[entry]] = device
            renames[name] = copies[entry]
        for name, device in zip(original.output, made):
            if name in homes and name not in op.input and not device_equal(homes[name], device):
                raise RuntimeError(f"{op.type} writes {name} on another device than it was on; give it a new name")
            for entry in [entry for entry in copies if entry.blob == name and name not in renames]:
                del copies[entry]  # which no longer holds the blob's value
            homes[renames.get(name, name)] = device
        remap_input(op, renames)
        op.output[:] = [renames.get(name, name) for name in op.output]
        result.extend_ops([op])
    return result, homes


def InjectDeviceCopiesAmongNets(
    nets: Iterable[Net], blob_to_device_init: Mapping[BlobName, DeviceOption] | None = None
) -> tuple[list[Net], Devices]:
    """Apply ``InjectCrossDeviceCopies`` to nets that run in this order."""
    homes: Devices = {str(name): x for name, x in (blob_to_device_init or {}).items()}
    copies: dict[RemapEntry, str] = {}
    return [InjectCrossDeviceCopies(net, homes, copies)[0] for net in nets], homes


def InjectDeviceCopiesAmongNetsWithoutB2D(
    nets: Iterable[Net], blob_to_device_init: Mapping[BlobName, DeviceOption] | None = None
) -> Sequence[Net]:
    """As ``InjectDeviceCopiesAmongNets``, returning only the nets."""
    return InjectDeviceCopiesAmongNets(nets, blob_to_device_init)[0]

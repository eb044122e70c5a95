"""Adding up blobs that lie on several GPUs."""

from collections.abc import Sequence

from caffe2._compose.references import BlobName, BlobReference
from caffe2.proto import caffe2_pb2
from caffe2.python import core


def OnGPU(gpu_id: int) -> caffe2_pb2.DeviceOption:
    """Make the option for one GPU."""
    return core.DeviceOption(caffe2_pb2.CUDA, gpu_id)


def OnCPU() -> caffe2_pb2.DeviceOption:
    """Make the option for the CPU."""
    return caffe2_pb2.DeviceOption(device_type=caffe2_pb2.CPU)


def Allreduce(
    net: core.Net, blobs: Sequence[BlobName], reduced_affix: str = "_reduced", gpu_indices: Sequence[int] | None = None
) -> list[BlobReference]:
    """Give each GPU the sum of ``blobs``, of which it has one, under that one's name with ``reduced_affix`` added."""
    gpus = range(len(blobs)) if gpu_indices is None else gpu_indices
    if len(gpus) != len(blobs):
        raise RuntimeError(f"there are {len(blobs)} blobs, but {len(gpus)} gpu_indices")
    first, *names = (blob + reduced_affix for blob in blobs)  # type: ignore[operator]
    total = net.Sum(blobs, first, device_option=OnGPU(gpus[0]))
    return [total, *[net.Copy(total, name, device_option=OnGPU(gpu)) for name, gpu in zip(names, gpus[1:])]]


# Caffe2 had one for each way in which GPUs are wired. PyTorch copies between any two.
Allreduce2 = Allreduce4 = Allreduce4Group2 = Allreduce8 = AllreduceFallback = Allreduce

"""For tests that treat AMD's GPUs apart."""

from collections.abc import Iterable

from caffe2.proto import caffe2_pb2


def run_in_hip(gc: caffe2_pb2.DeviceOption, dc: Iterable[caffe2_pb2.DeviceOption]) -> bool:
    """Tell whether the gradient check's device ``gc``, or one of the device check's ``dc``, is HIP."""
    return any(option.device_type == caffe2_pb2.HIP for option in (gc, *dc))

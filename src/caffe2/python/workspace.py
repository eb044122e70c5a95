"""Feeding, running and fetching in the current workspace."""

import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch

from caffe2._base import protos, quantized, tensors
from caffe2._compose import net as compose
from caffe2._compose.references import BlobKey, BlobName, BlobReference, on_new_operator
from caffe2._compose.steps import ExecutionStep, Plan, get_net_name
from caffe2._ops import DEFINITIONS
from caffe2._ops.stats import REGISTRY
from caffe2._runtime.costs import cost_of
from caffe2._runtime.executors import Net
from caffe2._runtime.lowering import infer
from caffe2._runtime.workspace import Workspace, as_plan
from caffe2.proto import caffe2_pb2
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import _import_c_extension as C
from caffe2.python import scope
from mixtape.core.errors import MXNetError
from mixtape.core.rules import ValueType

NetLike: TypeAlias = compose.Net | NetDef | bytes
PlanLike: TypeAlias = Plan | ExecutionStep | caffe2_pb2.PlanDef | bytes
logger = logging.getLogger(__name__)

Predictor = C.Predictor
CurrentWorkspace, SwitchWorkspace, Workspaces = C.current_workspace, C.switch_workspace, C.workspaces
has_gpu_support, has_cuda_support, has_hip_support = C.has_gpu_support, C.has_cuda_support, C.has_hip_support
is_asan = C.is_asan
GpuDeviceType = caffe2_pb2.CUDA
NumCudaDevices = NumGpuDevices = torch.cuda.device_count
GetNameScope = scope.CurrentNameScope
GetNetName = StringifyNetName = get_net_name


def GlobalInit(args: Sequence[str]) -> None:
    """Accept Caffe2's command-line flags. They tuned its logging and memory, and change nothing here."""


def GetCUDAVersion() -> int:
    """Return CUDA's version, such as 12040 for 12.4, or 0 without it."""
    major, minor = map(int, (torch.version.cuda or "0.0").split(".")[:2])
    return 1000 * major + 10 * minor


def GetCuDNNVersion() -> int:
    """Return cuDNN's version, or 0 without it."""
    return torch.backends.cudnn.version() or 0


def GetGpuPeerAccessPattern() -> np.ndarray:
    """Tell, for each pair of GPUs, whether the first can read the second's memory."""
    gpus = range(NumGpuDevices())
    return np.array([[a == b or torch.cuda.can_device_access_peer(a, b) for b in gpus] for a in gpus], bool)


def RegisteredOperators() -> list[str]:
    """List the operators."""
    return sorted(DEFINITIONS)


def StringifyProto(obj: object) -> bytes:
    """Serialize a message or an object with ``Proto()``. Bytes pass through."""
    if isinstance(message := protos.message_of(obj), bytes):
        return message
    if not hasattr(message, "SerializeToString"):
        raise ValueError(f"cannot serialize {type(obj).__name__}")
    return message.SerializeToString()


def StringifyBlobName(name: object) -> str:
    """Read a blob's name from a string or a reference."""
    if type(name) is str:
        return name
    if not isinstance(name, (str, bytes, BlobReference)):
        raise AssertionError(f"a blob is named by a string or a BlobReference, not {type(name).__name__}")
    return protos.text(name)


def RootFolder() -> str:
    """Return the folder to which Save's and Load's paths are relative."""
    return Workspace.current.root_folder


def ResetWorkspace(root_folder: str | None = None) -> bool:
    """Drop all blobs and nets. A new root folder is created if need be."""
    if root_folder is not None:
        os.makedirs(root_folder, exist_ok=True)
    return C.reset_workspace(os.fspath(root_folder or RootFolder()))


@contextmanager
def WorkspaceGuard(workspace_name: str | bytes) -> Iterator[None]:
    """Switch to a workspace, made if need be, for a block."""
    previous = CurrentWorkspace()
    SwitchWorkspace(workspace_name, True)
    try:
        yield
    finally:
        SwitchWorkspace(previous)


# Blobs.


def Blobs() -> list[str]:
    """List the blobs."""
    return Workspace.current.names()


def HasBlob(name: BlobName) -> bool:
    """Tell whether a blob exists."""
    return Workspace.current.has_blob(name)


def CreateBlob(name: BlobName) -> bool:
    """Make an empty blob, unless it exists."""
    Workspace.current.create_blob(name)
    return True


def ResetBlob(name: BlobName) -> None:
    """Empty a blob."""
    Workspace.current.blob(name).value = None


def FeedBlob(name: BlobName, arr: object, device_option: DeviceOption | None = None) -> bool:
    """Copy an array, a TensorProto or a string into a blob, on the given device or that of the device scope."""
    if isinstance(arr, caffe2_pb2.TensorProto):
        arr = tensors.from_protos([arr])
    device_option = scope.CurrentDeviceScope() if device_option is None else device_option
    return Workspace.current.feed_blob(StringifyBlobName(name), arr, device_option)


def FetchBlob(name: BlobName) -> Any:
    """Copy a blob out, as an array or as bytes."""
    return Workspace.current.fetch_blob(StringifyBlobName(name))


def FetchBlobs(names: Iterable[BlobName]) -> list[Any]:
    """Copy several blobs out."""
    return [FetchBlob(name) for name in names]


class Int8Tensor(NamedTuple):
    """A quantized blob, which stands for ``(data - zero_point) * scale``."""

    data: np.ndarray
    scale: float
    zero_point: int


def FetchInt8Blob(name: BlobName) -> Int8Tensor:
    """Copy a quantized blob out."""
    if not isinstance(value := Workspace.current.blob(name).value, quantized.Int8Tensor):
        raise AssertionError(f"blob {name!s} is not quantized; use FetchBlob")
    return Int8Tensor(value.stored(), value.scale, value.zero_point)


def FetchInt8BlobRealVal(name: BlobName) -> np.ndarray:
    """Return the floats that a quantized blob stands for."""
    data, scale, zero_point = FetchInt8Blob(name)
    return (data.astype(np.int32) - zero_point).astype(np.float32) * scale


def FetchTorch(name: BlobName) -> torch.Tensor:
    """Return a blob's torch tensor itself."""
    return Workspace.current.blob(name).to_torch()


def GetBlobSizeBytes(name: BlobName) -> int:
    """Return the size of a tensor's elements."""
    return Workspace.current.blob(name).numbers().nbytes


def SerializeBlob(name: BlobName) -> bytes:
    """Write a blob as a BlobProto."""
    return Workspace.current.blob(name).serialize(name)


def DeserializeBlob(name: BlobName, content: bytes) -> None:
    """Fill a blob from a BlobProto."""
    Workspace.current.create_blob(name).deserialize(content)


class _Blobs:
    """The current workspace as a mapping from names to arrays."""

    __getitem__ = staticmethod(FetchBlob)
    __setitem__ = staticmethod(FeedBlob)
    __contains__ = staticmethod(HasBlob)

    def __iter__(self) -> Iterator[str]:
        return iter(Blobs())

    def __len__(self) -> int:
        return len(Blobs())


blobs = _Blobs()


# Running. Each takes an object, a message or the message's bytes.


def RunOperatorOnce(operator: OperatorDef | bytes) -> bool:
    """Run an operator."""
    return Workspace.current.run(protos.parse(OperatorDef, operator, "the operator"))


def RunOperatorsOnce(operators: Iterable[OperatorDef | bytes]) -> bool:
    """Run operators in turn."""
    return all(map(RunOperatorOnce, operators))


def RunOperatorMultiple(operator: OperatorDef | bytes, num_runs: int) -> bool:
    """Run an operator several times."""
    net = Net(NetDef(op=[protos.parse(OperatorDef, operator, "the operator")]), Workspace.current)
    return all(net.run() for _ in range(num_runs))


def RunNetOnce(net: NetLike) -> bool:
    """Run a net without keeping it."""
    return Workspace.current.run(protos.parse(NetDef, net, "the net"))


def CreateNet(net: NetLike, overwrite: bool = False, input_blobs: Iterable[BlobName] | None = None) -> bool:
    """Prepare a net for RunNet. Its inputs must exist, or be among ``input_blobs``, which are created."""
    for name in input_blobs or ():
        CreateBlob(name)
    Workspace.current.create_net(net, overwrite)
    return True


def _created(name: NetLike | str) -> Net:
    return Workspace.current.created_net(get_net_name(name))


def RunNet(name: NetLike | str, num_iter: int = 1, allow_fail: bool = False) -> bool:
    """Run a created net. With ``allow_fail``, an error is logged and the result is False."""
    net = _created(name)
    try:
        for _ in range(num_iter):
            net.run()
    except MXNetError:
        if not allow_fail:
            raise
        logger.exception("net %s failed", net.name)
        return False
    return True


def RunPlan(plan_or_step: PlanLike) -> bool:
    """Run a plan, or a single step."""
    return Workspace.current.run(as_plan(plan_or_step))


class BackgroundPlan:
    """A plan that runs on a thread of its own, from the moment that this is made. An error in it is logged."""

    def __init__(self, plan_or_step: PlanLike) -> None:
        self._succeeded = False
        self._thread = threading.Thread(target=self._run, args=(Workspace.current, as_plan(plan_or_step)), daemon=True)
        self._thread.start()

    def _run(self, workspace: Workspace, plan: caffe2_pb2.PlanDef) -> None:
        try:
            self._succeeded = workspace.run(plan)
        except MXNetError:
            logger.exception("plan %s failed", plan.name)

    def is_done(self) -> bool:
        """Tell whether the plan has ended."""
        return not self._thread.is_alive()

    def is_succeeded(self) -> bool:
        """Tell whether the plan has ended without an error."""
        return self._succeeded


RunPlanInBackground = BackgroundPlan


def BenchmarkNet(name: NetLike | str, warmup_runs: int, main_runs: int, run_individual: bool) -> list[float]:
    """Return the milliseconds that a created net takes, followed if asked by those of each operator."""
    return C.benchmark_net(get_net_name(name), warmup_runs, main_runs, run_individual)


def BenchmarkNetOnce(name: NetLike | str) -> float:
    """Run the created net ``name``, and return the microseconds that it took."""
    return 1000 * BenchmarkNet(name, 0, 1, False)[0]


def ClearGlobalNetObserver() -> None:
    """Do nothing, as no observer is added to nets unasked."""


def GetStats() -> dict[str, int]:
    """Give the process's named totals, such as those of timers."""
    return REGISTRY.export()


def GetOperatorCost(op_def: OperatorDef | bytes, input_blobs: Iterable[BlobName]) -> tuple[int, int]:
    """Give the operations on floats of the operator ``op_def``, and the bytes that it writes, for ``input_blobs``."""
    op = protos.parse(OperatorDef, op_def, "the operator")
    return cost_of(op, [Workspace.current.blob(name).numbers() for name in input_blobs])


def IsNUMAEnabled() -> bool:
    """Say that blobs are not placed on NUMA nodes."""
    return False


def GetNumNUMANodes() -> int:
    """Give -1, as ``IsNUMAEnabled`` is false."""
    return -1


def InferShapesAndTypes(
    nets: Iterable[NetLike],
    blob_dimensions: Mapping[BlobKey, Sequence[int]] | None = None,
    nets_proto: bool = False,
    blob_types: Mapping[BlobKey, int] | None = None,
) -> tuple[dict[str, list[int]], dict[str, int]]:
    """Find each blob's shape and ``DataType``, from ``blob_dimensions`` or else from the workspace's blobs.

    Nets and their protos are told apart without ``nets_proto``.
    """
    given = {name: Workspace.current.blob(name).value for name in Blobs() if blob_dimensions is None}
    for name, shape in (blob_dimensions or {}).items():
        dtype = tensors.dtype_of((blob_types or {}).get(name, caffe2_pb2.TensorProto.FLOAT))
        given[str(name)] = ValueType(dtype, tuple(shape), tuple(shape))
    return infer([op for net in nets for op in protos.parse(NetDef, net, "the net").op], given)


# Immediate mode, in which each operator also runs as soon as it is made, in a workspace of its own.

_IMMEDIATE = "_CAFFE2_IMMEDIATE"


def _in_immediate(function: Callable[..., Any]) -> Callable[..., Any]:
    return WorkspaceGuard(_IMMEDIATE)(function)


ImmediateBlobs, RunOperatorImmediate = _in_immediate(Blobs), _in_immediate(RunOperatorOnce)
FetchImmediate, FeedImmediate = _in_immediate(FetchBlob), _in_immediate(FeedBlob)


def IsImmediate() -> bool:
    """Tell whether immediate mode is on."""
    return RunOperatorImmediate in on_new_operator


def StartImmediate(i_know: bool = False) -> None:
    """Turn immediate mode on, with an empty workspace. ``i_know`` silenced a notice."""
    StopImmediate()
    on_new_operator.append(RunOperatorImmediate)


def StopImmediate() -> None:
    """Turn immediate mode off, and drop its blobs."""
    if IsImmediate():
        on_new_operator.remove(RunOperatorImmediate)
        _in_immediate(ResetWorkspace)()

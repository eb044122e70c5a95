"""``workspace.C``: the classes and the named workspaces that Caffe2 kept in its extension module."""

# ruff: noqa: F401

import time
from collections.abc import Callable

import torch

from caffe2._base.blob import Blob, DLPackTensor, TensorCPU
from caffe2._base.databases import DB, FORMATS, Cursor, Mode, Transaction
from caffe2._compose.op_schema import OpSchema
from caffe2._ops import functions
from caffe2._runtime.executors import Net
from caffe2._runtime.observers import Observer
from caffe2._runtime.predictor import Predictor
from caffe2._runtime.workspace import Workspace
from caffe2.proto.caffe2_pb2 import DeviceOption
from mixtape.core.errors import MXNetError

has_gpu_support = has_cuda_support = torch.cuda.is_available()
has_hip_support = has_mkldnn = use_mkldnn = is_asan = False

create_db = DB
DLPackTensorCPU = DLPackTensorCUDA = DLPackTensor
num_cuda_devices = torch.cuda.device_count

_workspaces = {"default": Workspace.current}
_current_name = "default"


def workspaces() -> list[str]:
    """List the named workspaces."""
    return sorted(_workspaces)


def current_workspace() -> str:
    """Name the current workspace."""
    return _current_name


def switch_workspace(name: str | bytes, create_if_missing: bool | None = None) -> None:
    """Make a named workspace the current one, for every thread."""
    global _current_name
    name = name.decode() if isinstance(name, bytes) else name
    if name not in _workspaces and not create_if_missing:
        raise MXNetError(f"there is no workspace {name!r}; pass create_if_missing=True to make it")
    Workspace.current, _current_name = _workspaces.setdefault(name, Workspace()), name


def reset_workspace(root_folder: str | None = None) -> bool:
    """Replace the current workspace with an empty one."""
    Workspace.current.nets.clear()  # some operators hold their workspace, which would wait for the garbage collector
    Workspace.current = _workspaces[_current_name] = Workspace(root_folder=root_folder)
    functions.free_unused()
    return True


def create_child_workspace(parent_ws_name: str, child_ws_name: str) -> None:
    """Make a named workspace that sees another's blobs."""
    if parent_ws_name not in _workspaces:
        raise MXNetError(f"there is no workspace {parent_ws_name!r}")
    _workspaces[child_ws_name] = _workspaces[parent_ws_name].child()


def nets() -> list[str]:
    """List the current workspace's nets."""
    return sorted(Workspace.current.nets)


def benchmark_net(name: str, warmup_runs: int, main_runs: int, run_individual: bool) -> list[float]:
    """Return the milliseconds that a created net takes, followed if asked by those of each operator."""
    net = Workspace.current.created_net(name)
    for _ in range(warmup_runs):
        net.run()
    actions = [net.run, *(each.run for each in net.operators if run_individual)]
    totals = [0.0] * len(actions)
    for _ in range(main_runs):
        for position, action in enumerate(actions):
            start = time.perf_counter()
            action()
            if has_gpu_support:
                torch.cuda.synchronize()
            totals[position] += time.perf_counter() - start
    return [1000 * total / main_runs for total in totals]


def delete_net(name: str) -> None:
    """Drop one of the current workspace's nets."""
    Workspace.current.nets.pop(name, None)


def blobs() -> list[str]:
    """List the blobs that the current workspace sees."""
    return Workspace.current.names()


def has_blob(name: str) -> bool:
    """Tell whether the current workspace has the blob ``name``."""
    return Workspace.current.has_blob(name)


def feed_blob(name: str, arg: object, device_option: DeviceOption | bytes | None = None) -> bool:
    """Copy ``arg``, an array or a string, into the blob ``name``, on the device of ``device_option``."""
    option = DeviceOption.FromString(device_option) if isinstance(device_option, bytes) else device_option
    return Workspace.current.feed_blob(name, arg, option)


def fetch_blob(name: str) -> object:
    """Copy the blob ``name`` out."""
    return Workspace.current.fetch_blob(name)


def register_python_op(f: Callable[..., object], pass_workspace: bool, name: str) -> str:
    """Keep the function ``f`` until the process ends, and give a token that starts with ``name``, for an operator.

    With ``pass_workspace``, it also gets the operator's workspace.
    """
    return functions.register_for_good(name or "python", f, pass_workspace)


def register_python_gradient_op(token: str, grad_f: Callable[..., object]) -> None:
    """Make ``grad_f`` the gradient of the function that has this ``token``."""
    if (found := functions.find(token)) is None:
        raise MXNetError(f"this process has no function {token!r}")
    found.functions = found.functions[0], grad_f


def local_blobs() -> list[str]:
    """List the current workspace's own blobs."""
    return list(Workspace.current.blobs)


def registered_dbs() -> list[str]:
    """List the kinds of database."""
    return list(FORMATS)

"""Building operators, nets, gradients and plans."""

# ruff: noqa: F401

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from caffe2._compose import fields, references, subnet_gradients
from caffe2._compose.backward import GradientRegistry
from caffe2._compose.devices import (
    InferBlobDevices,
    InferOpBlobDevices,
    InferOpBlobDevicesAsDict,
    InferOpDeviceAsBlobDevices,
    InjectCrossDeviceCopies,
    InjectDeviceCopiesAmongNets,
    InjectDeviceCopiesAmongNetsWithoutB2D,
    IsGPUDeviceType,
    RemapEntry,
    copy_func_between_devices,
    device_equal,
    remap_input,
)
from caffe2._compose.history import IR, OpSSA
from caffe2._compose.net import Net
from caffe2._compose.references import BlobReference, Blobs, CreateOperator, ScopedBlobReference, ScopedName
from caffe2._compose.ssa import get_op_ids_in_path, get_output_producers, get_ssa, get_undefined_blobs
from caffe2._compose.steps import (
    ExecutionStep,
    Plan,
    execution_step,
    get_net_name,
    scoped_execution_step,
    to_execution_step,
)
from caffe2._ops import DEFINITIONS, python
from caffe2._ops.builders import register_builder as RegisterPythonBuilder
from caffe2._ops.gradients import GradientSlice
from caffe2.proto import caffe2_pb2
from caffe2.python import scope, utils, workspace
from caffe2.python.scope import DeviceScope, NameScope

C = workspace.C
_init_args: list[str] = []


class DataType:
    """The element types, numbered as in TensorProto: ``DataType.FLOAT``, ``DataType.INT32`` and so on."""

    vars().update(caffe2_pb2.TensorProto.DataType.items())


def GlobalInit(args: Sequence[str]) -> None:
    """Take Caffe2's command-line flags; see ``workspace.GlobalInit``."""
    _init_args.extend(args[1:])
    workspace.GlobalInit(args)


def GetGlobalInitArgs() -> list[str]:
    """List the flags that GlobalInit was given."""
    return list(_init_args)


def IsOperator(op_type: str) -> bool:
    """Tell whether there is such an operator."""
    references.import_lazily()
    return op_type in DEFINITIONS


def RefreshRegisteredOperators(trigger_lazy: bool = True) -> None:
    """With ``trigger_lazy``, do what waits in ``lazy``. The list of operators is always up to date."""
    if trigger_lazy:
        references.import_lazily()


def IsOperatorWithEngine(op_type: str, engine: str) -> bool:
    """Tell whether there is such an operator under this engine. There is only the default one."""
    return IsOperator(op_type) and engine in ("", "DEFAULT")


def SetGlobalEnginePref(global_engine_pref: Mapping[int, Sequence[str]]) -> None:
    """Accept ``global_engine_pref``, the engines to try on each type of device. Engines change nothing here."""


def SetPerOpEnginePref(per_op_engine_pref: Mapping[int, Mapping[str, Sequence[str]]]) -> None:
    """Accept ``per_op_engine_pref``, the engines to try for each type of device and of operator."""


def SetOpEnginePref(op_type: str, op_pref: Mapping[int, Sequence[str]]) -> None:
    """Accept ``op_pref``, the engines to try for the operator ``op_type`` on each type of device."""


def SetEnginePref(
    per_op_engine_pref: Mapping[int, Mapping[str, Sequence[str]]], global_engine_pref: Mapping[int, Sequence[str]]
) -> None:
    """Accept both ``per_op_engine_pref`` and ``global_engine_pref``."""


def DeviceOption(
    device_type: int,
    device_id: int = 0,
    random_seed: int | None = None,
    node_name: str | None = None,
    numa_node_id: int | None = None,
    extra_info: Sequence[str] | None = None,
) -> caffe2_pb2.DeviceOption:
    """Make a DeviceOption."""
    return caffe2_pb2.DeviceOption(**locals())


def device_option_equal(
    opt1: caffe2_pb2.DeviceOption | None,
    opt2: caffe2_pb2.DeviceOption | None,
    ignore_node_name: bool = True,
    ignore_random_seed: bool = True,
) -> bool:
    """Tell whether two options name one device."""
    if opt1 is None or opt2 is None:
        return opt1 is opt2
    compared = {"device_type": True, "device_id": opt1.device_type != caffe2_pb2.CPU}
    compared |= {"node_name": not ignore_node_name, "random_seed": not ignore_random_seed}
    return all(getattr(opt1, field) == getattr(opt2, field) for field, counts in compared.items() if counts)


def CreatePythonOperator(
    f: python.Function,
    inputs: Blobs,
    outputs: Blobs,
    grad_f: python.Function | None = None,
    pass_workspace: bool = False,
    python_func_type: Callable[..., object] | None = None,
    *args: Any,
    **kwargs: Any,
) -> caffe2_pb2.OperatorDef:
    """Make an operator that calls ``f(inputs, outputs)``; see ``Net.Python``."""
    kwargs |= python.arguments_for(f, grad_f, python_func_type, pass_workspace)
    return CreateOperator("Python", inputs, outputs, *args, **kwargs)


def clone_and_bind_net(
    net: Net,
    name: str,
    prefix: str,
    blob_remap: dict[str, str] | None = None,
    inputs: fields.Field | None = None,
    keep_schema: bool = True,
) -> tuple[Net, dict[str, str]]:
    """Copy a net, with ``prefix`` before the blobs that it makes, and the record ``inputs`` as its input record.

    Returns the copy and the new names, which ``blob_remap`` may have given for some.
    """
    renames = {str(old): str(new) for old, new in (blob_remap or {}).items()}
    if inputs is not None:
        given, wanted = dict(zip(inputs.field_names(), inputs.field_blobs())), net.input_record()
        if wanted is None or not given.keys() >= set(wanted.field_names()):
            raise AssertionError(f"net {net} needs an input record, all of whose fields are among {list(given)}")
        renames |= {str(blob): str(given[field]) for field, blob in zip(wanted.field_names(), wanted.field_blobs())}
    versions, latest = get_ssa(net)
    outside = get_undefined_blobs(versions)
    renames = {blob: blob if blob in outside else prefix + blob for blob in latest} | renames
    clone = net.Clone(name, renames, keep_schema=keep_schema)
    if inputs is not None and keep_schema:
        clone._input_record = None
        clone.set_input_record(inputs)
    return clone, renames


def output_to_list(op_output: BlobReference | Sequence[BlobReference] | None) -> list[BlobReference]:
    """Read what an operator method returned as a list."""
    return [op_output] if isinstance(op_output, BlobReference) else list(op_output or ())

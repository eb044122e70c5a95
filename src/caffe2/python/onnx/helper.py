"""Running, reading and writing nets, for scripts that compare them with ONNX models."""

from collections.abc import Mapping

from caffe2._base import protos
from caffe2.proto.caffe2_pb2 import NetDef, OperatorDef
from caffe2.python.onnx.backend_rep import Caffe2Rep, Inputs, Outputs, named
from caffe2.python.onnx.workspace import Workspace
from mixtape.formats import files


def c2_native_run_op(op_def: OperatorDef, inputs: Inputs) -> tuple[Workspace, Outputs]:
    """Run an operator in a new workspace, and return that with the outputs."""
    workspace = Workspace()
    for name, value in inputs.items() if isinstance(inputs, Mapping) else zip(op_def.input, inputs, strict=True):
        workspace.FeedBlob(name, value, op_def.device_option)
    workspace.RunOperatorOnce(op_def)
    return workspace, named(op_def.output, workspace.FetchBlobs(op_def.output))


def c2_native_run_net(
    init_net: NetDef | None, predict_net: NetDef, inputs: Inputs, debug_arg: object = None
) -> tuple[Workspace, Outputs]:
    """Run both nets in a new workspace, and return that with the external outputs.

    A list feeds the external inputs that the init net leaves empty, or else the first. ``debug_arg`` changes nothing.
    """
    workspace, net = Workspace(), NetDef(name="predict")
    net.MergeFrom(predict_net)
    if init_net:
        workspace.RunNetOnce(init_net)
    empty = [name for name in net.external_input if not workspace.HasBlob(name)]
    names = empty if len(empty) == len(inputs) else net.external_input[: len(inputs)]
    return workspace, Caffe2Rep(None, net, workspace, names).run(inputs)


def load_caffe2_net(file: files.PathLike) -> NetDef:
    """Read a net in binary form."""
    return protos.parse(NetDef, files.read(file), str(file))


def save_caffe2_net(net: NetDef, file: files.PathLike, output_txt: bool = False) -> None:
    """Write a net in binary form and, with ``output_txt``, as text in a file whose name has ``txt`` appended."""
    files.write(file, net.SerializeToString())
    if output_txt:
        files.write(f"{file}txt", str(net).encode())


def benchmark_caffe2_model(
    init_net: NetDef | None,
    predict_net: NetDef,
    warmup_iters: int = 3,
    main_iters: int = 10,
    layer_details: bool = True,
) -> float:
    """Return the milliseconds of a run, on what the init net fills. ``layer_details`` prints each operator's."""
    workspace = Workspace()
    if init_net:
        workspace.RunNetOnce(init_net)
    workspace.CreateNet(predict_net)
    total, *parts = workspace.BenchmarkNet(predict_net.name, warmup_iters, main_iters, layer_details)
    for op, part in zip(predict_net.op, parts):
        print(f"{part:10.4f} ms  {op.type} -> {', '.join(op.output)}")
    return total

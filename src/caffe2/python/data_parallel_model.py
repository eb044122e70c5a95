"""Training one model on several devices and processes, each of which takes a part of the batch."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from caffe2._compose.backward import Gradient
from caffe2._compose.parallel import batch_norm
from caffe2._compose.parallel.blocks import Parallelize_BMUF
from caffe2._compose.parallel.replicas import Builder, Rendezvous, Replicas, stripBlobName
from caffe2._compose.references import BlobName, BlobReference
from caffe2._help.variants import variant
from caffe2.proto.caffe2_pb2 import DeviceOption, NetDef, OperatorDef
from caffe2.python import core, memonger, model_helper, scope, workspace
from caffe2.python.model_helper import ModelHelper


def _replace_ops(proto: NetDef, ops: Sequence[OperatorDef]) -> None:
    replacement = NetDef(op=ops)
    del proto.op[:]
    proto.op.extend(replacement.op)


def _share_parameters(replicas: Replicas) -> None:
    """Let all devices read the first one's trained parameters, and drop the others."""
    model = replicas.model
    names = replicas.group(model.params)
    firsts = {str(other): str(first) for first, *others in map(replicas.copies, names) for other in others}
    for op in model.net.Proto().op:
        core.remap_input(op, firsts)
    model.net.Proto().external_input[:] = [name for name in model.net.Proto().external_input if name not in firsts]
    init = model.param_init_net.Proto()
    _replace_ops(init, [op for op in init.op if firsts.keys().isdisjoint([*op.input, *op.output])])
    for blobs in (model.params, model.weights, model.biases):
        blobs[:] = [blob for blob in blobs if str(blob) not in firsts]


def _add_up_gradients(replicas: Replicas, spread: bool) -> None:
    model, joined = replicas.model, dict[Gradient, list[core.GradientSlice]]()
    for name in reversed(replicas.group(model.param_to_grad)):  # as the backward pass finishes them
        params = replicas.copies(name)
        grads = [model.param_to_grad[param] for param in params]
        if not (sparse := [grad for grad in grads if isinstance(grad, core.GradientSlice)]):
            replicas.add_up(model.net, list(map(BlobReference, grads)), spread)
        elif replicas.count > 1:
            joined[sparse[0]] = joined.get(sparse[0]) or replicas.join_rows(model.net, sparse)  # two may share one
            grads = [*joined[sparse[0]]]
            model.param_to_grad.update(zip(params, grads))
            model.grad_map.update(zip(params, grads))
        model._device_grouped_blobs[stripBlobName(grads[0])] = dict(zip(replicas.devices, grads))
        model._grad_names.insert(0, stripBlobName(grads[0]))


def _synchronize(replicas: Replicas, net: core.Net, names: Iterable[str]) -> None:
    made = {name for op in replicas.model.param_init_net.Proto().op for name in op.output}
    for first, *others in map(replicas.copies, names):
        is_shared = replicas.model._shared_model and not any(str(blob) in made for blob in others)
        replicas.broadcast(net, [first] if is_shared else [first, *others])


def Parallelize(
    model_helper_obj: ModelHelper,
    input_builder_fun: Builder,
    forward_pass_builder_fun: Builder,
    param_update_builder_fun: Builder | None = None,
    optimizer_builder_fun: Builder | None = None,
    post_sync_builder_fun: Builder | None = None,
    pre_grad_net_transformer_fun: Builder | None = None,
    net_transformer_fun: Builder | None = None,
    devices: Iterable[int] | None = None,
    rendezvous: Rendezvous | None = None,
    net_type: str = "dag",
    broadcast_computed_params: bool = True,
    optimize_gradient_memory: bool = False,
    dynamic_memory_management: bool = False,
    blobs_to_keep: Iterable[BlobName] | None = None,
    use_nccl: bool = False,
    max_concurrent_distributed_ops: int = 16,
    cpu_device: bool = False,
    ideep: bool = False,
    num_threads_per_device: int = 4,
    shared_model: bool = False,
    combine_spatial_bn: bool = False,
    barrier_net_timeout_sec: float = 300,
) -> None:
    """Build a model once for each of ``devices``, under ``gpu_<n>/`` or ``cpu_<n>/``, and add up their gradients.

    Give ``param_update_builder_fun`` or ``optimizer_builder_fun``. Without either, there is only a forward pass.
    """
    model, prefix = model_helper_obj, "ideep" if ideep else "cpu" if cpu_device else "gpu"
    trains = bool(param_update_builder_fun or optimizer_builder_fun)
    for wrong, cause in [
        (param_update_builder_fun and optimizer_builder_fun, "give param_update_builder_fun or optimizer_builder_fun"),
        (optimize_gradient_memory and dynamic_memory_management, "give only one of the two memory options"),
        (shared_model and prefix == "gpu", "only CPUs can have a shared_model"),
    ]:
        if wrong:
            raise AssertionError(cause)
    replicas, proto = Replicas(model, devices, prefix, rendezvous, barrier_net_timeout_sec), model.net.Proto()
    proto.type, proto.num_workers = net_type, num_threads_per_device * len(replicas.devices)
    model._shared_model, model._grad_names = shared_model, []
    model._data_parallel_model_init_nets, model._data_parallel_model_nets = [model.param_init_net], [model.net]
    bounds = replicas.build(input_builder_fun, forward_pass_builder_fun)
    if combine_spatial_bn := combine_spatial_bn and len(replicas.devices) > 1:
        by_device = [proto.op[start:end] for start, end in pairwise(bounds)]
        _replace_ops(proto, [*proto.op[: bounds[0]], *batch_norm.combine_forward(by_device)])
    if pre_grad_net_transformer_fun:
        pre_grad_net_transformer_fun(model)
    if trains:
        replicas.differentiate()
    if net_transformer_fun:
        net_transformer_fun(model, len(replicas.devices), prefix, replicas.type)
    if trains and combine_spatial_bn:
        _replace_ops(model.net.Proto(), batch_norm.combine_backward(list(model.net.Proto().op)))
    if shared_model:
        _share_parameters(replicas)
    if not trains:
        return
    for name in model._computed_param_names if broadcast_computed_params else ():
        replicas.broadcast(model.net, replicas.copies(name), everywhere=False)
    _add_up_gradients(replicas, spread=not shared_model)
    if optimizer_builder_fun:
        model._optimizer = optimizer_builder_fun(model)
    if param_update_builder_fun:
        replicas.on_each(param_update_builder_fun, replicas.devices[: 1 if shared_model else None])
    _synchronize(replicas, model.param_init_net, map(stripBlobName, replicas.initialized()))
    if post_sync_builder_fun:
        replicas.on_each(post_sync_builder_fun, replicas.devices)
    if optimize_gradient_memory:
        replicas.share_gradients(dont_share_blobs=blobs_to_keep)
    if dynamic_memory_management:
        kept: list[Gradient] = [blob for name in blobs_to_keep or () for blob in replicas.copies(name)]
        kept += [*model.param_to_grad.values(), *(loss for each in model._losses_by_gpu.values() for loss in each)]
        model.net.Proto().CopyFrom(memonger.release_blobs_when_used(model.net.Proto(), kept))


Parallelize_GPU = variant(f"{__name__}.Parallelize_GPU", "Train on GPUs.", Parallelize, cpu_device=False)
Parallelize_CPU = variant(f"{__name__}.Parallelize_CPU", "Train on CPUs.", Parallelize, cpu_device=True)
Parallelize_iDeep = variant(
    f"{__name__}.Parallelize_iDeep", "Train on CPUs, as ``ideep_<n>``.", Parallelize, ideep=True
)
Parallelize_GPU_BMUF = variant(f"{__name__}.Parallelize_GPU_BMUF", "Train on GPUs.", Parallelize_BMUF, cpu_device=False)
Parallelize_CPU_BMUF = variant(f"{__name__}.Parallelize_CPU_BMUF", "Train on CPUs.", Parallelize_BMUF, cpu_device=True)


def _nets(model: ModelHelper, runs: int) -> list[tuple[core.Net, int]]:
    return [each if isinstance(each, tuple) else (each, runs) for each in model._data_parallel_model_nets]


def CreateNet(model: ModelHelper, overwrite: bool = False) -> None:
    """Create a parallelized model's nets."""
    for net, _ in _nets(model, 1):
        workspace.CreateNet(net, overwrite)


def RunInitNet(model: ModelHelper) -> None:
    """Run a parallelized model's init nets, and create the others."""
    for net in model._data_parallel_model_init_nets:
        workspace.RunNetOnce(net)
    CreateNet(model)


def RunNet(model: ModelHelper, num_iterations: int) -> None:
    """Take some steps."""
    for net, runs in _nets(model, num_iterations):
        workspace.RunNet(net, runs)


def RunWarmup(model: ModelHelper) -> None:
    """Take the first steps of ``Parallelize_BMUF``, and let all devices go on from the master's model."""
    if model._warmup_iterations is None:
        raise AssertionError("the model was built without warmup_iterations")
    workspace.RunNet(model.net, model._warmup_iterations)
    workspace.RunNetOnce(model._warmup_broadcast)


def Synchronize(model: ModelHelper, timeout_sec: float = 300) -> None:
    """Wait for the other processes."""
    if model._replicas.rendezvous:
        net, world = core.Net("sync_barrier"), BlobReference(f"{model.name}_barrier_world")
        model._replicas.meet(net, world, timeout_sec)
        net.Barrier(world, [])
        workspace.RunNetOnce(net)


def GetCheckpointParams(model: ModelHelper) -> set[BlobName]:
    """Name what a checkpoint needs: the first device's parameters and optimizer states, and the iteration."""
    counters = [op.output[0] for op in model.net.Proto().op if op.type in ("Iter", "AtomicIter")]
    return {*model._replicas.initialized(), *(x for x in counters if not x.startswith(f"{model._device_prefix}_"))}


def FinalizeAfterCheckpoint(
    model: ModelHelper, blobs: Iterable[BlobName] | None = None, cpu_mode: bool = False
) -> None:
    """Copy the first device's loaded blobs, by default a checkpoint's, to the others. They may be on any device."""
    net, replicas = core.Net("checkpoint_sync"), model._replicas
    _synchronize(replicas, net, replicas.group(replicas.initialized() if blobs is None else blobs))
    workspace.RunNetOnce(net)


def GetLearningRateBlobNames(model: ModelHelper) -> list[str]:
    """Name the learning rates: one for all CPUs, or one for each GPU."""
    return [op.output[0] for op in model.net.Proto().op if op.type == "LearningRate"]


def AddBlobSync(model: ModelHelper, blobs: Iterable[BlobName], net: core.Net | None = None) -> None:
    """Copy blobs, named without a device's scope, from the first device to the others, by default in the net."""
    for name in blobs:
        model._replicas.broadcast(net or model.net, model._replicas.copies(name))


def AddDistributedBlobSync(model: ModelHelper, blobs: Iterable[BlobName]) -> None:
    """Add up each of these blobs over the processes, in the model's net."""
    for blob in blobs if model._replicas.rendezvous else ():
        model._replicas.exchange(model.net, "Allreduce", [BlobReference(blob)])


def OptimizeGradientMemory(
    model: ModelHelper,
    input_shapes: Mapping[str, Sequence[int]] | None,
    excluded_blobs: Iterable[BlobName],
    recycle_activations: bool,
) -> None:
    """Let spent gradients, and with ``recycle_activations`` activations, share blobs; see ``memonger``.

    ``input_shapes`` and ``excluded_blobs`` are named without a device's scope.
    """
    replicas, shapes = model._replicas, None
    if input_shapes:
        given = {blob: shape for name, shape in input_shapes.items() for blob in replicas.copies(name)}
        shapes = workspace.InferShapesAndTypes([model.param_init_net, model.net], given)[0]
    kept = [blob for name in excluded_blobs for blob in replicas.copies(name)]
    replicas.share_gradients(dont_share_blobs=kept, share_activations=recycle_activations, blob_shapes=shapes)


def ExtractPredictorNet(
    model: ModelHelper, inputs: Sequence[BlobName], outputs: Sequence[BlobName], device: DeviceOption | None
) -> tuple[core.Net, list[str]]:
    """Cut out the first device's forward pass, between blobs that are named without its scope."""
    ends = [[model._replicas.copies(name)[0] for name in names] for names in (inputs, outputs)]
    renames = {str(blob): stripBlobName(blob) for blobs in ends for blob in blobs}
    return model_helper.ExtractPredictorNet(model.net.Proto(), ends[0], ends[1], device, renames)


def ConvertNetForDevice(net: core.Net, device: DeviceOption | None = None) -> core.Net:
    """Copy a net onto a device, by default that of the scope, with its blobs in that device's name scope."""
    option = device or scope.CurrentDeviceScope() or DeviceOption()
    prefix = f"{'gpu' if core.IsGPUDeviceType(option.device_type) else 'cpu'}_{option.device_id}/"
    converted = net.Clone(net.Name(), {name: prefix + name for name in net.UsedBlobNames()})
    for op in converted.Proto().op:
        op.device_option.CopyFrom(option)
    return converted

"""Blockwise model-update filtering: the devices train apart for a block of steps, and then agree on one model."""

from collections.abc import Iterable, Sequence

from caffe2._compose.parallel.replicas import Builder, Rendezvous, Replicas
from caffe2._compose.references import BlobName, BlobReference
from caffe2.python import core
from caffe2.python.model_helper import ModelHelper


def _filter(
    model: ModelHelper, param: BlobReference, share: float, rate: float, momentum: float, nesterov: bool
) -> None:
    """Move the agreed value ``_g`` by the velocity ``_v``, which follows the mean of the devices' changes."""
    init, net = model._global_model_init_net, model._global_model_param_updates_net
    velocity, agreed = init.ConstantFill(param, param + "_v", value=0.0), init.Copy(param, param + "_g")
    change = net.Sub([net.Scale(param, param, scale=share), agreed], param)
    parts = net.Scale(velocity, velocity, scale=momentum), net.Scale(change, change, scale=rate)
    net.Add([agreed, net.Add(parts, velocity)], agreed)
    if nesterov:
        before = init.ConstantFill(param, param + "_prev", value=0.0)
        net.Sub([agreed, net.Scale(net.Sub([velocity, before], before), before, scale=momentum)], agreed)
        net.Copy(velocity, before)
    net.Copy(agreed, param)


def Parallelize_BMUF(
    model_helper_obj: ModelHelper,
    input_builder_fun: Builder,
    forward_pass_builder_fun: Builder,
    param_update_builder_fun: Builder,
    block_learning_rate: float = 1.0,
    block_momentum: float | None = None,
    devices: Iterable[int] | None = None,
    rendezvous: Rendezvous | None = None,
    net_type: str = "dag",
    master_device: int | None = None,
    use_nccl: bool = False,
    nesterov: bool = False,
    optimize_gradient_memory: bool = False,
    reset_momentum_sgd: bool = False,
    warmup_iterations: int | None = None,
    max_concurrent_distributed_ops: int = 4,
    add_blobs_to_sync: Sequence[BlobName] | None = None,
    num_threads_per_device: int = 4,
    cpu_device: bool = False,
    barrier_net_timeout_sec: float = 300,
) -> None:
    """As ``Parallelize``, but each device updates its own copy. ``RunNet`` takes a block of steps and then averages.

    The average moves the model at ``block_learning_rate``, with ``block_momentum``, by default one less the share of a
    device. ``master_device`` holds that model. After a block, ``reset_momentum_sgd`` clears the devices' own momentum,
    and ``add_blobs_to_sync`` are copied from the master. ``RunWarmup`` takes ``warmup_iterations`` steps first.
    """
    model = model_helper_obj
    devices = devices and sorted(devices, key=lambda device: device != master_device)
    replicas = Replicas(model, devices, "cpu" if cpu_device else "gpu", rendezvous, barrier_net_timeout_sec)
    model._global_model_init_net, model._warmup_broadcast = core.Net("global_model_init"), core.Net("warmup_broadcast")
    updates = model._global_model_param_updates_net = core.Net("global_model")
    model.net.Proto().type, model.net.Proto().num_workers = net_type, num_threads_per_device * len(replicas.devices)
    model._warmup_iterations, model._shared_model = warmup_iterations, False
    replicas.build(input_builder_fun, forward_pass_builder_fun)
    replicas.differentiate()
    replicas.on_each(param_update_builder_fun, replicas.devices)
    momentum = 1 - 1 / replicas.count if block_momentum is None else block_momentum
    for copies in map(replicas.copies, model._param_names):
        for net in (model._global_model_init_net, model._warmup_broadcast):
            replicas.broadcast(net, copies)
        replicas.add_up(updates, copies, spread=False)
        with core.DeviceScope(replicas.option(replicas.devices[0])):
            _filter(model, copies[0], 1 / replicas.count, float(block_learning_rate), float(momentum), nesterov)
            model._warmup_broadcast.Copy(copies[0], copies[0] + "_g")
        replicas.broadcast(updates, copies, everywhere=False)
    for name in add_blobs_to_sync or ():
        replicas.broadcast(updates, replicas.copies(name))
    for op in model.net.Proto().op if reset_momentum_sgd else ():
        if op.type == "MomentumSGDUpdate":
            moment = BlobReference(op.input[1])
            updates.ConstantFill(moment, moment, value=0.0, device_option=op.device_option)
    if optimize_gradient_memory:
        replicas.share_gradients()
    model._data_parallel_model_init_nets = [model.param_init_net, model._global_model_init_net]
    model._data_parallel_model_nets = [model.net, (updates, 1)]

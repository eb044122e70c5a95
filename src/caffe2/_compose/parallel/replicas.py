"""A model that has a copy on each device, under ``<prefix>_<device>/``, and perhaps in each of several processes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Required, TypedDict

from caffe2._compose.references import BlobName, BlobReference
from caffe2._ops import DEFINITIONS
from caffe2.proto import caffe2_pb2
from caffe2.python import core, memonger, scope, workspace
from caffe2.python.model_helper import ModelHelper

Blob = BlobReference
Builder = Callable[..., Any]


class Rendezvous(TypedDict, total=False):
    """How the processes of a job meet, and which of them this is."""

    num_shards: Required[int]
    shard_id: Required[int]
    kv_handler: BlobName | None  # a store
    engine: str
    transport: str
    interface: str
    mpi_rendezvous: bool
    timeout_sec: float


def stripBlobName(param: BlobName | core.GradientSlice) -> str:
    """Name a blob, or both of a sparse gradient, without its device's scope."""
    if isinstance(param, core.GradientSlice):
        return ":".join(map(stripBlobName, param))
    return str(param).partition("/")[2]


class Replicas:
    """The devices of a model."""

    def __init__(
        self,
        model: ModelHelper,
        devices: Iterable[int] | None,
        prefix: str,
        rendezvous: Rendezvous | None,
        timeout: float,
    ) -> None:
        if (outer := scope.CurrentDeviceScope()) is not None and outer.device_type != caffe2_pb2.CPU:
            raise AssertionError("a model cannot be parallelized within a GPU's device scope")
        count = workspace.NumGpuDevices() if prefix == "gpu" else os.cpu_count() or 1
        self.model, self.devices, self.prefix = model, list(range(count) if devices is None else devices), prefix
        if not self.devices:
            raise ValueError("there is no GPU; pass cpu_device=True")
        self.type = {"gpu": caffe2_pb2.CUDA, "cpu": caffe2_pb2.CPU, "ideep": caffe2_pb2.IDEEP}[prefix]
        self.rendezvous = rendezvous if rendezvous and rendezvous["num_shards"] > 1 else None
        self.count = len(self.devices) * (self.rendezvous["num_shards"] if self.rendezvous else 1)
        self._timeout, self._last_exchange = timeout, dict[str, Blob]()
        # Programs read these.
        model._replicas, model._devices = self, self.devices
        model._device_prefix, model._device_type = prefix, self.type
        model._rendezvous, model._losses_by_gpu, model._device_grouped_blobs = rendezvous, {}, {}

    def option(self, device: int) -> caffe2_pb2.DeviceOption:
        """Give a device's option."""
        return core.DeviceOption(self.type, device)

    def name(self, device: int) -> str:
        """Give a device's name scope."""
        return f"{self.prefix}_{device}"

    @contextmanager
    def on(self, device: int) -> Iterator[None]:
        """Enter a device's scopes."""
        with core.DeviceScope(self.option(device)), core.NameScope(self.name(device)):
            yield

    def on_each(self, add: Builder, devices: Iterable[int]) -> None:
        """Call a function with the model, in the scopes of each of some devices."""
        for device in devices:
            with self.on(device):
                add(self.model)

    def copies(self, name: BlobName) -> list[Blob]:
        """Name each device's copy of a blob."""
        return [Blob(f"{self.name(device)}/{name!s}") for device in self.devices]

    def build(self, add_input: Builder, add_forward: Builder) -> list[int]:
        """Add each device's forward pass. Return where the operators of each start, and those of the last end."""
        model, bounds = self.model, [len(self.model.net.Proto().op)]
        for device in self.devices:
            with self.on(device):
                add_input(model)
                model._losses_by_gpu[device] = add_forward(model, 1 / self.count)
            bounds.append(len(model.net.Proto().op))
        model.Validate()
        model._param_names = self.group(model.GetAllParams(""))
        model._computed_param_names = self.group(model.GetComputedParams(""))
        return bounds

    def group(self, blobs: Iterable[BlobName]) -> list[str]:
        """Give the short names of those blobs that the first device has, and note their copies in the model."""
        first = f"{self.name(self.devices[0])}/"
        names = list(dict.fromkeys(stripBlobName(blob) for blob in blobs if str(blob).startswith(first)))
        self.model._device_grouped_blobs |= {name: dict(zip(self.devices, self.copies(name))) for name in names}
        return names

    def differentiate(self) -> None:
        """Add the backward pass of all losses."""
        heads = {}
        for device, losses in self.model._losses_by_gpu.items():
            if not isinstance(losses, list | tuple) or not all(isinstance(loss, Blob) for loss in losses):
                raise AssertionError("forward_pass_builder_fun must return a list of losses, as BlobReferences")
            for loss in losses:
                heads[loss] = self.model.net.ConstantFill(
                    loss, loss + "_grad", value=1.0, device_option=self.option(device)
                )
        self.model.AddGradientOperators(heads)

    def share_gradients(self, **options: Any) -> None:
        """Apply ``memonger.share_grad_blobs``, with these options, for each device."""
        model = self.model
        for device, losses in model._losses_by_gpu.items():
            grads = model.param_to_grad.values()
            model.net.Proto().CopyFrom(
                memonger.share_grad_blobs(model.net, losses, grads, self.name(device), **options)
            )

    def initialized(self) -> list[Blob]:
        """List the tensors that the init net makes for the first device."""
        ops = [op for op in self.model.param_init_net.Proto().op if not DEFINITIONS[op.type].options.get("stateful")]
        return [self.copies(name)[0] for name in self.group(name for op in ops for name in op.output)]

    def meet(self, net: core.Net, world: Blob, seconds: float) -> None:
        """Add what opens a line of talk among the processes, on which each waits up to so many seconds."""
        meeting = self.rendezvous
        assert meeting is not None
        place, store = {"size": meeting["num_shards"], "rank": meeting["shard_id"]}, meeting.get("kv_handler")
        line = {key: meeting.get(key) for key in ("transport", "interface", "mpi_rendezvous")}
        net.CreateCommonWorld(Blob(store) if store else [], world, timeout_ms=int(1000 * seconds), **place, **line)

    def world(self) -> Blob:
        """Return the blob through which the processes talk, which the init net makes."""
        init = self.model.param_init_net
        if not init.BlobIsDefined(world := Blob(f"{self.model.name}_common_world")):
            self.meet(init, world, max(self.rendezvous.get("timeout_sec", 30) if self.rendezvous else 0, self._timeout))
        return world

    def exchange(self, net: core.Net, kind: str, blobs: Sequence[Blob]) -> None:
        """Add an operator across the processes. It waits for the last, as all must make these calls in one order."""
        last = self._last_exchange.get(net.Name())
        getattr(net, kind)([self.world(), *blobs], blobs, control_input=last, engine="GLOO")
        self._last_exchange[net.Name()] = blobs[0]

    def _spread(self, net: core.Net, blobs: Sequence[Blob]) -> None:
        for device, blob in zip(self.devices[1:], blobs[1:]):
            net.Copy(blobs[0], blob, device_option=self.option(device))

    def broadcast(self, net: core.Net, blobs: Sequence[Blob], everywhere: bool = True) -> None:
        """Give each device's blob the value of the first one; ``everywhere``, that of the first process."""
        if self.rendezvous and everywhere:
            self.exchange(net, "Broadcast", blobs[:1])
        self._spread(net, blobs)

    def add_up(self, net: core.Net, blobs: Sequence[Blob], spread: bool = True) -> None:
        """Give the first device's blob the sum of all, and if asked to ``spread`` it, the others too."""
        if len(blobs) > 1:
            net.Sum(blobs, blobs[0], device_option=self.option(self.devices[0]))
        if self.rendezvous:
            self.exchange(net, "Allreduce", blobs[:1])
        self._spread(net, blobs if spread else blobs[:1])

    def join_rows(self, net: core.Net, grads: Sequence[core.GradientSlice]) -> list[core.GradientSlice]:
        """Give each device the rows of all sparse gradients."""
        if self.rendezvous:
            raise ValueError(f"the sparse gradient {grads[0].values} cannot be added up across processes")
        joined = [core.GradientSlice(x.values + "_all_indices", x.values + "_all_values") for x in grads]
        for parts, targets in zip(zip(*grads), zip(*joined)):
            net.Concat(parts, [targets[0], targets[0] + "_sizes"], axis=0, device_option=self.option(self.devices[0]))
            self._spread(net, targets)
        return joined

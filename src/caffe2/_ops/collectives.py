"""Operators across the devices of one process, and across processes, which meet in a store and talk through Gloo."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from functools import reduce
from itertools import count
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor
from torch import distributed as dist

from caffe2._base import protos
from caffe2._base.blob import Blob
from caffe2._ops.registry import MANY, Given, Run, Site, define
from mixtape.system import distributed

Exchange = Callable[..., Sequence[Tensor]]
_DEFAULT_WAIT = timedelta(seconds=30)


def _total(parts: Sequence[Tensor]) -> Tensor:
    return reduce(lambda total, x: total.add_(x.to(total.device)), parts[1:], parts[0].clone())


def _deliver(blobs: Sequence[Blob], results: Sequence[Tensor], homes: Sequence[Tensor]) -> None:
    """Give each blob a buffer of its own, on the device of its input."""
    for blob, result, home in zip(blobs, results, homes):
        blob.value = result.to(home.device, copy=True)


def _define_local(name: str, exchange: Exchange) -> None:
    @define(f"NCCL{name}", binds=True, inputs=(1, MANY), outputs=(1, MANY), grad="")
    def bind(site: Site, *, root: int = 0) -> Run:
        """There is an input for each device. PyTorch's copies take the place of NCCL."""

        def run() -> None:
            parts = [blob.numbers() for blob in site.inputs]
            _deliver(site.outputs, exchange(parts, root), parts[root:] if name == "Reduce" else parts)

        return run


_define_local("Allreduce", lambda parts, root: [_total(parts)] * len(parts))
_define_local("Broadcast", lambda parts, root: [parts[root]] * len(parts))
_define_local("Reduce", lambda parts, root: [_total(parts)])
_define_local("AllGather", lambda parts, root: [torch.stack([x.to(parts[0].device) for x in parts])] * len(parts))
_define_local("ReduceScatter", lambda parts, root: _total(parts).unbind())


@define("FileStoreHandlerCreate", grad="", stateful=True)
def _file_store(*, path: str, prefix: str = "") -> dist.Store:
    """Open a store of keys and values in a folder that all processes see. Each job needs a ``prefix`` of its own."""
    if not os.path.isdir(path):
        raise FileNotFoundError(f"there is no folder {path}")
    store = dist.FileStore(os.path.join(path, f"caffe2_store_{protos.raw(prefix).hex()}"), -1)
    store.set_timeout(_DEFAULT_WAIT)
    return store


@define("StoreSet", binds=True, inputs=(2, 2), outputs=(0, 0), grad="")
def _store_set(site: Site, *, blob_name: str = "") -> Run:
    """Put a blob into a store, under ``blob_name`` or else its own name."""
    store, blob = site.inputs
    return lambda: store.value.set(blob_name or blob.name, blob.serialize(blob_name or blob.name))


@define("StoreGet", binds=True, inputs=(1, 1), grad="")
def _store_get(site: Site, *, blob_name: str = "") -> Run:
    """Wait for a blob in a store, and fetch it."""
    (store,), (blob,) = site.inputs, site.outputs
    return lambda: blob.deserialize(store.value.get(blob_name or blob.name))


@define("StoreAdd", grad="", stateful=True)
def _store_add(store: dist.Store, *, blob_name: str, add_value: int = 1) -> Tensor:
    """Add to a counter in a store, and give its new value."""
    return torch.tensor([store.add(blob_name, add_value)])


@define("StoreWait", outputs=(0, 0), grad="", stateful=True)
def _store_wait(store: dist.Store, names: np.ndarray | None = None, *, blob_names: tuple[str, ...] = ()) -> None:
    """Wait until a store has all these names."""
    store.wait([*blob_names, *map(protos.text, () if names is None else names.flat)])


@dataclass
class _World:
    """The processes of a job, with one line of talk among them. Operators that may run at once need one each."""

    store: dist.Store
    rank: int
    size: int
    interface: str
    timeout: timedelta

    def __post_init__(self) -> None:
        gloo = dist.ProcessGroupGloo
        options = gloo._Options()  # type: ignore[attr-defined]
        interface = self.interface or os.environ.get("GLOO_SOCKET_IFNAME")
        options._devices = [gloo.create_device(interface=interface) if interface else gloo.create_default_device()]
        options._timeout = self.timeout
        self.store.set_timeout(self.timeout)
        self.group: Any = gloo(self.store, self.rank, self.size, options)


_meetings = count()  # of the processes that a launcher started, whose store outlives a world


@define("CreateCommonWorld", binds=True, inputs=(0, 1), grad="")
def _create_world(
    site: Site,
    *,
    size: int = 1,
    rank: int = 0,
    interface: str = "",
    transport: Literal["tcp"] = "tcp",
    timeout_ms: int = 30_000,
    mpi_rendezvous: bool = False,
    sync: bool = False,  # a hint, to poll rather than sleep
    status_blob: Literal[""] = "",
) -> Run:
    """Meet the other processes in a store, or without one, through the variables that ``torchrun`` sets."""

    def run() -> None:
        if site.inputs and not mpi_rendezvous:
            store, place, name = site.inputs[0].value, (rank, size), site.outputs[0].name
            name += f"/{store.add(f'{name}/arrivals of {rank}', 1)}"  # a net may run again, and so may a job
        elif distributed.join():
            store, name = dist.distributed_c10d._get_default_store(), str(next(_meetings))
            place = distributed.rank(), distributed.size()
        else:
            raise ValueError(f"it needs a store as its input; or else, {distributed.HOW_TO_START}")
        timeout = timedelta(milliseconds=timeout_ms) if timeout_ms > 0 else _DEFAULT_WAIT
        site.outputs[0].value = _World(dist.PrefixStore(f"caffe2/{name}", store), *place, interface, timeout)

    return run


@define("CloneCommonWorld", binds=True, inputs=(1, 1), grad="")
def _clone_world(site: Site, *, sync: bool = False, status_blob: Literal[""] = "") -> Run:
    """Open another line of talk among the same processes."""

    def run() -> None:
        world, name = site.inputs[0].value, site.outputs[0].name
        store = dist.PrefixStore(f"{name}/{world.store.add(f'{name}/arrivals of {world.rank}', 1)}", world.store)
        site.outputs[0].value = _World(store, world.rank, world.size, world.interface, world.timeout)

    return run


@define("DestroyCommonWorld", binds=True, inputs=(1, 1), grad="")
def _destroy_world(site: Site) -> Run:
    """Close a line of talk."""
    return lambda: setattr(site.outputs[0], "value", None)


@dataclass
class _Call:
    """``root`` counts the inputs of all processes. ``gpu_direct`` was a hint."""

    _: KW_ONLY
    root: int = 0
    gpu_direct: bool = False
    status_blob: Literal[""] = ""


def _allreduce(world: _World, parts: Sequence[Tensor], root: int) -> list[Tensor]:
    world.group.allreduce([total := _total(parts).cpu().contiguous()]).wait()
    return [total] * len(parts)


def _broadcast(world: _World, parts: Sequence[Tensor], root: int) -> list[Tensor]:
    value = parts[root % len(parts)].cpu().clone(memory_format=torch.contiguous_format)
    world.group.broadcast(value.reshape(-1).view(torch.uint8), root // len(parts)).wait()
    return [value] * len(parts)


def _allgather(world: _World, parts: Sequence[Tensor], root: int) -> list[Tensor]:
    own = torch.cat([x.cpu().flatten() for x in parts])
    everyone = [torch.empty_like(own) for _ in range(world.size)]
    world.group.allgather([everyone], [own]).wait()
    return [torch.cat(everyone)]


def _reduce_scatter(world: _World, parts: Sequence[Tensor], root: int) -> list[Tensor]:
    """The last input says how many elements of the sum each process gets. They come first in its outputs."""
    *parts, shares = parts
    total = _allreduce(world, parts, root)[0]
    share = total.flatten().split(shares.tolist())[world.rank].clone()
    total.view(-1)[: len(share)] = share
    return [total] * len(parts)


def _define_shared(name: str, exchange: Exchange) -> None:
    @define(name, binds=True, inputs=(2, MANY), outputs=(1, MANY), shared=_Call, grad="")
    def bind(site: Site, *, call: Given[_Call]) -> Run:
        """After a world, there is an input for each device of this process."""

        def run() -> None:
            parts = [blob.numbers() for blob in site.inputs[1:]]
            _deliver(site.outputs, exchange(site.inputs[0].value, parts, call.root), parts)

        return run


for _name, _exchange in {"Allreduce": _allreduce, "Reduce": _allreduce, "Broadcast": _broadcast}.items():
    _define_shared(_name, _exchange)
_define_shared("Allgather", _allgather)
_define_shared("ReduceScatter", _reduce_scatter)


@define("Barrier", binds=True, inputs=(1, MANY), outputs=(0, MANY), shared=_Call, grad="")
def _barrier(site: Site, *, call: Given[_Call]) -> Run:
    """Wait until all processes of a world are here."""
    return lambda: site.inputs[0].value.group.barrier().wait()

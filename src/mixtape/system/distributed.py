"""The workers that ``torchrun`` or MXNet's launcher started, and the collective calls between them.

Every worker must make the same calls in the same order.
"""

import atexit
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import reduce
from typing import Any

import torch
from torch import Tensor
from torch import distributed as dist

from mixtape.core import storage
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.gradient import attach
from mixtape.system import launcher

BUCKET_BYTES = 25 << 20
HOW_TO_START = "start the script with `torchrun --nproc-per-node N script.py`"
# Where mpirun, mpiexec and srun say how many processes they have started.
_OTHER_LAUNCHERS = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


def _joined() -> bool:
    return dist.is_available() and dist.is_initialized()


def size() -> int:
    """Count the workers: 1 until they have joined."""
    return dist.get_world_size() if _joined() else 1


def rank() -> int:
    """Return this worker's number."""
    return dist.get_rank() if _joined() else 0


def is_launched() -> bool:
    """Tell whether this process is a worker, whether or not it has joined yet."""
    return _joined() or _is_under_torchrun() or launcher.role() == "worker"


def _is_under_torchrun() -> bool:
    return "RANK" in os.environ and "WORLD_SIZE" in os.environ


def leave_unless_worker() -> None:
    """End a process that MXNet's launcher started as a server or, once the workers have ended, as the scheduler."""
    if launcher.role() == "scheduler":
        launcher.schedule(_timeout())
    if launcher.role() in ("scheduler", "server"):
        sys.exit(0)


def _timeout() -> timedelta:
    text = os.environ.get("MIXTAPE_DIST_TIMEOUT", "600")
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise MXValueError(f"MIXTAPE_DIST_TIMEOUT must be a positive, whole number of seconds, not {text!r}")
    return timedelta(seconds=int(text))


def join() -> bool:
    """Meet the other workers, unless the program has done so itself. Returns False if no launcher started any."""
    if _joined():
        return True
    if not is_launched():
        if os.environ.get("DMLC_NUM_WORKER", "1") != "1" or launcher.role():
            raise MXNetError(
                f"only a process whose DMLC_ROLE is 'worker' can train, and this one's is {launcher.role()!r}"
            )
        for name in _OTHER_LAUNCHERS:
            if (count := os.environ.get(name, "1")) != "1":
                raise MXNetError(f"{name} is {count}, but each of those processes would train alone: {HOW_TO_START}")
        return False
    timeout = _timeout()
    is_mxnets = not _is_under_torchrun() or (launcher.role() == "worker" and "DMLC_PS_ROOT_URI" in os.environ)
    if not is_mxnets and not (os.environ.get("MASTER_ADDR") and os.environ.get("MASTER_PORT")):
        raise MXNetError(f"RANK and WORLD_SIZE are set, but not MASTER_ADDR and MASTER_PORT: {HOW_TO_START}")
    backend = "cpu:gloo,cuda:nccl" if torch.cuda.is_available() and dist.is_nccl_available() else "gloo"
    with _reporting("meeting the other workers"):
        store, number, workers = (
            launcher.meet(timeout) if is_mxnets else next(dist.rendezvous("env://", timeout=timeout))
        )
        # torchrun's store outlives a restart, and still holds the addresses of the dead workers.
        store = dist.PrefixStore(f"mixtape/{os.environ.get('TORCHELASTIC_RESTART_COUNT', 0)}", store)
        dist.init_process_group(backend, store=store, rank=number, world_size=workers, timeout=timeout)
    atexit.register(lambda: dist.destroy_process_group() if _joined() else None)
    return True


@contextmanager
def _reporting(action: str) -> Iterator[None]:
    try:
        yield
    except MXNetError:
        raise
    except RuntimeError as error:
        raise MXNetError(
            f"worker {os.environ.get('RANK', rank())} failed in {action}: another worker has died or finished, or did "
            f"not answer within MIXTAPE_DIST_TIMEOUT ({error})"
        ) from error


def _gather(tensor: Tensor) -> list[Tensor]:
    parts = [torch.empty_like(tensor) for _ in range(size())]
    dist.all_gather(parts, tensor)
    return parts


def _small(values: Sequence[int]) -> Tensor:
    # A group that the program made itself may serve GPUs alone.
    return torch.tensor(values, dtype=torch.int64, device="cuda" if dist.get_backend() == "nccl" else "cpu")


def agree(action: str, tensors: Sequence[Tensor] = ()) -> None:
    """Wait until all workers are here. If they are about to do different things, all raise, and none mixes up data."""
    layouts = [(tuple(x.shape), x.dtype, x.device.type, x.sparse_dim()) for x in tensors]
    with _reporting(f"{action:.200}"):
        marks = _gather(_small([zlib.crc32(repr((action, layouts)).encode())]))
    if others := [number for number, mark in enumerate(marks) if mark != marks[rank()]]:
        raise MXNetError(
            f"the workers are out of step: worker {rank()} is at {action:.200}, and worker {others[0]} is at another "
            "call or has other shapes, types or storage types. All need the same model and number of batches"
        )


def count(action: str, flags: Sequence[bool]) -> list[int]:
    """Count, for each flag, the workers that have it set."""
    return add_up(action, [_small(flags)])[0].tolist()


def firsts_number(action: str, number: int) -> int:
    """Return worker 0's number."""
    return int(from_first(action, [_small([number])])[0])


def _buckets(tensors: Sequence[Tensor]) -> list[list[int]]:
    """Group the positions of the dense tensors into messages of one device and type."""
    buckets: list[list[int]] = []
    filling: dict[tuple[torch.device, torch.dtype], tuple[list[int], int]] = {}
    for position, tensor in enumerate(tensors):
        if not tensor.is_sparse:
            bucket, held = filling.get((tensor.device, tensor.dtype), ([], 0))
            if not bucket or held + tensor.nbytes > BUCKET_BYTES:
                buckets.append(bucket := [])
                held = 0
            bucket.append(position)
            filling[tensor.device, tensor.dtype] = bucket, held + tensor.nbytes
    return buckets


def _sparse_parts(tensor: Tensor) -> list[Tensor]:
    """Fetch every worker's sparse tensor. Only stored entries travel, padded to the longest list of them."""
    lengths = [int(length) for length in _gather(_small([tensor._nnz()]))]
    if not any(lengths):
        return [tensor] * len(lengths)
    coordinates, values = (
        _gather(torch.cat((x, x.new_zeros((max(lengths) - len(x), *x.shape[1:])))).contiguous())
        for x in (tensor._indices().T, tensor._values())
    )
    parts = zip(coordinates, values, lengths)
    return [storage.from_coordinates(at[:n].T.contiguous(), held[:n], tensor.shape) for at, held, n in parts]


def _exchange(
    action: str, tensors: Sequence[Tensor], start: Callable[[Tensor], Any], merge: Callable[[list[Tensor]], Tensor]
) -> list[Tensor]:
    agree(action, tensors)
    results, under_way = list(tensors), []
    with _reporting(f"{action:.200}"):
        for bucket in _buckets(tensors):
            flat = torch.cat([tensors[position].reshape(-1) for position in bucket])
            under_way.append(start(flat))
            for position, piece in zip(bucket, flat.split([tensors[position].numel() for position in bucket])):
                results[position] = piece.view(tensors[position].shape)
        for work in under_way:
            work.wait()
        return [merge(_sparse_parts(tensor)) if tensor.is_sparse else tensor for tensor in results]


def add_up(action: str, tensors: Sequence[Tensor]) -> list[Tensor]:
    """Return each tensor's sum over the workers, the same for all of them. ``action`` names the call in errors."""
    return _exchange(action, tensors, lambda x: dist.all_reduce(x, async_op=True), lambda xs: reduce(storage.add, xs))


def from_first(action: str, tensors: Sequence[Tensor]) -> list[Tensor]:
    """Return worker 0's tensors."""
    return _exchange(action, tensors, lambda x: dist.broadcast(x.view(torch.uint8), 0, async_op=True), lambda xs: xs[0])


def total(action: str, tensor: Tensor) -> Tensor:
    """``add_up`` of one tensor, with a gradient: that of the sum of all workers' losses."""
    result = add_up(action, [tensor.detach()])
    if not tensor.requires_grad:
        return result[0]
    return attach(result, [tensor], lambda backward: [total(f"the gradient of {action}", backward.grads[0])])[0]

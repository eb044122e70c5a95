"""Using a GPU, whether through CUDA or Apple's MPS: copies to it, and the settings that MXNet's variables ask for."""

import gc
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cache

import torch
from torch import Tensor

from mixtape.core.errors import MXNetError

# With the default of each.
_VARIABLES = {
    "MXNET_CUDNN_AUTOTUNE_DEFAULT": "1",
    "MXNET_ENFORCE_DETERMINISM": "0",
    "MXNET_CUDA_ALLOW_TENSOR_CORE": "1",
}
_applied: dict[str, str] = {}
_used_mps = False


def uses_mps() -> bool:
    """Tell whether ``gpu(0)`` is Apple's. Programs hide GPUs with ``CUDA_VISIBLE_DEVICES``, so that hides it too."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return torch.backends.mps.is_available() and not is_hidden and not torch.cuda.device_count()


def num_gpus() -> int:
    """Count the usable GPUs: CUDA's or, where there are none, Apple's.

    Example:
        >>> contexts = [mx.gpu(i) for i in range(mx.context.num_gpus())] or [mx.cpu()]
        >>> mx.nd.ones(2, ctx=contexts[0]).sum().asnumpy().tolist()
        [2.0]
    """
    return torch.cuda.device_count() or int(uses_mps())


def take(index: int) -> torch.device:
    """Return PyTorch's name for a GPU that exists, and is about to be used."""
    global _used_mps
    if torch.cuda._is_in_bad_fork():
        hint = "keep a DataLoader's samples and transforms on the CPU, or give it thread_pool=True"
        raise MXNetError(f"gpu({index}) cannot be used in a process that was forked after CUDA started; {hint}")
    _follow_variables()
    if uses_mps():
        _used_mps = True
        return torch.device("mps", index)
    return torch.device("cuda", index)


def are_in_use() -> bool:
    """Tell whether this process may have given a GPU work."""
    return _used_mps or torch.cuda.is_initialized()


def synchronize(device: torch.device | None = None) -> None:
    """Wait for one GPU, or for all. Work on a CPU is done when its call returns."""
    if _used_mps:
        torch.mps.synchronize()
    elif torch.cuda.is_initialized():
        # Asking a GPU that holds nothing of ours would start it, which takes memory from the worker that it belongs to.
        for each in [device] if device else filter(torch.cuda.memory_reserved, range(num_gpus())):
            torch.cuda.synchronize(each)


@cache
def _copying_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)


def moved(tensor: Tensor, device: torch.device) -> Tensor:
    """``tensor.to(device)``, but a copy from the host overlaps with the work that the GPU has queued.

    The host waits for the copy alone, so the source may be written to as soon as this returns.
    """
    is_upload = device.type == "cuda" and tensor.is_cpu and not (tensor.is_sparse or tensor.requires_grad)
    if not is_upload or torch.cuda.is_current_stream_capturing():
        return tensor.to(device)
    computing, copying = torch.cuda.current_stream(device), _copying_stream(device)
    with torch.cuda.stream(copying):
        copy = tensor.to(device)
    computing.wait_stream(copying)
    copy.record_stream(computing)  # or a later copy could take its memory while kernels still read it
    return copy


def pinned(tensor: Tensor, index: int) -> Tensor:
    """Copy a dense tensor to memory that a GPU reads at full speed, if this process can use CUDA."""
    if torch.cuda._is_in_bad_fork() or not (count := torch.cuda.device_count()):
        return tensor
    with torch.cuda.device(index % count):  # pinning starts the current GPU, which may be another worker's
        return tensor.pin_memory()


def empty_cache(device: torch.device) -> None:
    """Hand a GPU's unused memory back to its driver."""
    if device.type == "mps":
        torch.mps.empty_cache()
    else:
        with torch.cuda.device(device):
            torch.cuda.empty_cache()


def memory(device: torch.device) -> tuple[int, int]:
    """Return a GPU's free and total bytes. Apple's shares the host's memory, so its total is the advised limit."""
    if device.type != "mps":
        return torch.cuda.mem_get_info(device)
    total = torch.mps.recommended_max_memory()
    return max(total - torch.mps.driver_allocated_memory(), 0), total


def seed(index: int, state: int) -> None:
    """Seed one GPU's generator. For CUDA that is put off until it starts, so that the process can still fork."""
    if uses_mps():
        torch.mps.manual_seed(state)
    else:
        torch.cuda._lazy_call(lambda: torch.cuda.default_generators[index].manual_seed(state))


def same_random_states(devices: Iterable[torch.device]) -> AbstractContextManager[None]:
    """Put the generators of the CPU and of these devices back as they were, at the end of a ``with`` block."""
    gpus = [device for device in devices if device.type != "cpu"]
    return torch.random.fork_rng(gpus, device_type=gpus[0].type) if gpus else torch.random.fork_rng([])


def _is_on(name: str, text: str) -> bool:
    text = text.strip().lower() or _VARIABLES[name]
    if not (text.isdecimal() or text in ("true", "false")):
        raise MXNetError(f"{name} must be a number, true or false, not {text!r}")
    return text != "false" and text.strip("0") != ""


def _follow_variables() -> None:
    """Apply the variables if they have changed. In between, what a program sets in ``torch.backends`` stays."""
    found = {name: os.environ.get(name, "") for name in _VARIABLES}
    if found == _applied:
        return
    tunes, repeats, rounds = (_is_on(*item) for item in found.items())
    _, repeated, rounded = (_is_on(name, _applied.get(name, "")) for name in _VARIABLES)
    cudnn = torch.backends.cudnn
    if repeats != repeated:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # without which cuBLAS does not repeat itself
        # The public function imports the compiler. Some kernels have no deterministic form, and those warn.
        torch._C._set_deterministic_algorithms(repeats, warn_only=True)
        cudnn.deterministic = repeats
    cudnn.benchmark = tunes and not cudnn.deterministic  # timings may choose another algorithm in the next run
    if rounds != rounded:
        cudnn.allow_tf32 = rounds
    if rounds != rounded or not _applied:  # PyTorch rounds only convolutions by default, and MXNet products too
        torch.backends.cuda.matmul.allow_tf32 = cudnn.conv.fp32_precision == "tf32"  # type: ignore[attr-defined]
    _applied.update(found)


def refresh_settings() -> None:
    """Notice variables that were set after the first use of ``gpu()``, as MXNet does up to its first convolution."""
    if _applied:
        _follow_variables()


def _after_fork() -> None:
    global _used_mps
    if _used_mps or torch.cuda._is_in_bad_fork():
        gc.freeze()  # freeing a GPU's tensor among the parent's garbage would end the child
    _used_mps = False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)

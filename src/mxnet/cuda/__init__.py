"""Signals to NVIDIA's profilers. Without a GPU they do nothing."""

import torch

from mxnet.cuda import nvtx


def cuda_profiler_start() -> None:
    """Have Nsight start collecting."""
    if torch.cuda.is_available():
        torch.cuda.profiler.start()


def cuda_profiler_stop() -> None:
    """Have Nsight stop collecting."""
    if torch.cuda.is_available():
        torch.cuda.profiler.stop()

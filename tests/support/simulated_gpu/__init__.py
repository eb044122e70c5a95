"""Simulated GPUs: values on the CPU, with a device on each buffer and the rules that a real one enforces.

``pytest --simulate-gpu`` runs the tests of GPUs on them, and ``python tests/support/simulated_gpu SCRIPT`` a script.
They refuse misplaced tensors, kernels and types that the device lacks, reads that race with another stream, and CUDA
after a fork, and they count the waits of the host. They say nothing about a real kernel's results or speed.

    with simulated_gpu.watch() as seen:
        step()
    assert seen.waits.total() <= 1, seen.waits
"""

import os
import threading

from simulated_gpu.machine import machine, watch

__all__ = ["install", "machine", "watch"]


def install(kind="cuda"):
    """Give this process two CUDA devices, or one of ``mps``, for good. Call it before ``mxnet`` is imported."""
    os.environ["CUDA_VISIBLE_DEVICES"] = "none"  # hides real ones
    import torch

    from simulated_gpu import runtime
    from simulated_gpu.placement import Calls, Kernels

    # The backward engine and a mode's imports count the devices, so they start before there seem to be any.
    torch.ones(1, requires_grad=True).sum().backward()
    with Kernels():
        torch.ones(1).add(1)
    machine.kind = kind
    runtime.install(kind)

    def enter():
        Kernels().__enter__()
        Calls().__enter__()

    def seeing_devices(backward):
        def run(*args):
            if torch._C._is_torch_function_mode_enabled():
                return backward(*args)
            with Calls():  # which is off inside `Tensor.backward`, as inside any call
                return backward(*args)

        return run

    node = torch.autograd.function.BackwardCFunction
    for name in {"apply", "apply_boxed"} & vars(node).keys():
        setattr(node, name, seeing_devices(getattr(node, name)))
    start = threading.Thread._bootstrap_inner
    threading.Thread._bootstrap_inner = lambda thread: (enter(), start(thread))
    enter()

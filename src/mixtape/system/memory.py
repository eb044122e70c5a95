"""Keeping a training step's memory in the process for the next step, without changing the allocator's settings.

glibc hands the free end of its heap back to the system, so each step would fault all of its pages in anew. One
untouched buffer above the step's activations prevents that, until the last graph that holds it is freed.
"""

import weakref

import torch
from torch import Tensor

# Larger than the gaps between activations, and just under the size that glibc never takes from its heap.
_BYTES = 30 << 20


class Fence:
    """The buffer, which all graphs share."""

    _shared: "weakref.ref[Fence] | None" = None

    def __init__(self) -> None:
        torch.empty(_BYTES, dtype=torch.uint8)  # the first of this size is mapped apart from the heap
        self._buffer: Tensor = torch.empty(_BYTES, dtype=torch.uint8)

    @classmethod
    def above_all(cls) -> "Fence":
        """Return the fence, moved above all that is allocated now."""
        fence = (cls._shared and cls._shared()) or cls()
        cls._shared = weakref.ref(fence)
        fence._buffer = max(fence._buffer, torch.empty(_BYTES, dtype=torch.uint8), key=Tensor.data_ptr)
        return fence

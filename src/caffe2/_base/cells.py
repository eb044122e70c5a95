"""Values as native code sees them. Making a tensor costs more than a small operator does, so only a reader does it."""

import numpy as np
import torch
from torch import Tensor

from mixtape.core.locks import new_lock

_making = new_lock()


class Cell:
    """Contiguous elements on the CPU. Until it has a ``tensor``, nothing but its blob can have kept them."""

    __slots__ = ("array", "tensor")

    def __init__(self, array: np.ndarray) -> None:
        self.array = array
        self.tensor: Tensor | None = None

    def elements(self) -> np.ndarray:
        """Give the part of the array that is in use."""
        return self.array

    def value(self, blob: object = None) -> Tensor:
        """Make the tensor, once."""
        if self.tensor is None:
            if torch.is_inference_mode_enabled():  # in which it would have no version
                with torch.inference_mode(False):
                    return self.value()
            with _making:
                self.tensor = torch.from_numpy(self.elements()) if self.tensor is None else self.tensor
        return self.tensor

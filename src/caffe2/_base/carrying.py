"""Strings and records through the operators that only move elements about.

Each distinct item stands in as a complex number, which no tensor of Caffe2's can be. Zero is the empty string.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from caffe2._base.tensors import Elements, strings


def carried(kernel: Callable[..., object], values: Sequence[object]) -> list[object]:
    """Apply a kernel of tensors to values among which are arrays of objects."""
    numbers: dict[object, int] = {b"": 0}

    def encoded(x: object) -> object:
        if not isinstance(x, np.ndarray):
            return x.cpu() if isinstance(x, Tensor) else x  # objects live on the host
        codes = [numbers.setdefault(item, len(numbers)) for item in x.flat]
        return torch.tensor(codes, dtype=torch.complex128).reshape(x.shape)

    def decoded(x: object) -> object:
        if not (isinstance(x, Tensor) and x.is_complex()):
            return x
        return items[x.real.long().flatten().numpy()].reshape(x.shape)

    results, items = kernel(*map(encoded, values)), strings(list(numbers))
    return list(map(decoded, results if isinstance(results, tuple | list) else [] if results is None else [results]))


def joined(parts: Sequence[Elements], stack: bool = False) -> Elements:
    """Join tensors, or arrays of strings, along the first axis or along a new one."""
    if isinstance(parts[0], np.ndarray):
        return np.stack(parts) if stack else np.concatenate(parts)
    return (torch.stack if stack else torch.cat)(list(map(torch.as_tensor, parts)))

"""Tensors of strings, which are NumPy arrays of bytes."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from caffe2._base.protos import raw
from caffe2._base.tensors import strings
from caffe2._ops.registry import define


def _items(x: object) -> list[bytes]:
    if not isinstance(x, np.ndarray):
        raise TypeError("the input must be a tensor of strings")
    return x.ravel().tolist()


def _tested(x: np.ndarray, test: Callable[[bytes], bool]) -> Tensor:
    return torch.tensor(list(map(test, _items(x))), dtype=torch.bool).reshape(x.shape)


@define("StringPrefix", grad="")
def _prefix(x: np.ndarray, *, length: int = 3) -> np.ndarray:
    """Keep the first ``length`` bytes."""
    return strings([item[:length] for item in _items(x)]).reshape(x.shape)


@define("StringSuffix", grad="")
def _suffix(x: np.ndarray, *, length: int = 3) -> np.ndarray:
    """Keep the last ``length`` bytes."""
    return strings([item[max(len(item) - length, 0) :] for item in _items(x)]).reshape(x.shape)


@define("StringStartsWith", grad="")
def _starts_with(x: np.ndarray, *, prefix: str = "") -> Tensor:
    """Tell which strings start with ``prefix``."""
    return _tested(x, lambda item: item.startswith(raw(prefix)))


@define("StringEndsWith", grad="")
def _ends_with(x: np.ndarray, *, suffix: str = "") -> Tensor:
    """Tell which strings end with ``suffix``."""
    return _tested(x, lambda item: item.endswith(raw(suffix)))


@define("StringEquals", grad="")
def _equals(x: np.ndarray, *, text: str = "") -> Tensor:
    """Tell which strings are ``text``."""
    return _tested(x, raw(text).__eq__)


def spelled(x: Tensor | np.ndarray, floats: str = "g") -> np.ndarray:
    """Write each number as a string, with this format for ``floats``."""
    if isinstance(x, np.ndarray):
        return x
    form = floats if x.is_floating_point() else "d"
    return strings([format(item, form) for item in x.flatten().tolist()]).reshape(x.shape)


@define("StringJoin", grad="")
def _join(x: Tensor | np.ndarray, *, delimiter: str = ",", axis: int = 0) -> np.ndarray:
    """Write each row, or for axis 1 each column, as one string, with ``delimiter`` after every element."""
    if x.ndim not in (1, 2) or axis not in (0, 1):
        raise ValueError("it takes a vector or a matrix, and the axis 0 or 1")
    rows = spelled(x).reshape(len(x), -1)
    return strings([b"".join(item + raw(delimiter) for item in row) for row in (rows.T if axis else rows)])

# Written by tools/write_stubs.py.
from collections.abc import Sequence
from mixtape.core.dtypes import DTypeLike
from mxnet._types import ShapeLike
from mxnet.numpy import ndarray
def categorical(data: ndarray, shape: ShapeLike | None=(), get_prob: bool | int | None=False, dtype: DTypeLike | None=..., *, out: ndarray | Sequence[ndarray] | None=None, name: str | None=None, **kwargs: object) -> ndarray: """``shape`` indices from each distribution along the last axis, and with ``get_prob`` their log-probabilities."""

"""The casts and overflow checks of mixed precision."""

from collections.abc import Sequence
from functools import partial, reduce

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs
from mixtape.core.registry import operator
from mixtape.core.rules import Types, fixed_type, same_shape
from mixtape.kernels import norms
from mixtape.ops.operands import fixed_shape


def _cast_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [], [inputs[0] and (attrs.dtype if inputs[0].is_floating_point else inputs[0])]


@operator("amp_cast", "_npi_amp_cast", shapes=same_shape, types=_cast_types, view=True)
def amp_cast(data: Tensor, *, dtype: torch.dtype) -> Tensor:
    """Cast floating numbers, and leave others as they are. Saving a graph leaves this out by default."""
    return data.to(dtype) if data.is_floating_point() else data


def _common(dtypes: Sequence[torch.dtype], narrow: bool) -> torch.dtype:
    return min(dtypes, key=lambda dtype: dtype.itemsize) if narrow else reduce(torch.promote_types, dtypes)


def _multicast_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    known = [dtype for dtype in inputs if dtype is not None]
    return [], [_common(known, attrs.cast_narrow)] * len(outputs) if len(known) == len(inputs) else []


@operator(
    "amp_multicast",
    "_npi_amp_multicast",
    shapes=lambda inputs, outputs, attrs: (outputs, inputs),
    types=_multicast_types,
    outputs=lambda attrs: ("output",) if attrs.num_outputs == 1 else attrs.num_outputs,
    count=None,
    mixes_types=True,
    view=True,
)
def amp_multicast(*data: Tensor, num_outputs: int, cast_narrow: bool = False) -> Sequence[Tensor]:
    """Cast all inputs to the widest of their types, or with ``cast_narrow`` to the narrowest.

    Args:
        num_outputs: The number of inputs.
    """
    if num_outputs != len(data):
        raise ValueError(f"num_outputs is {num_outputs}, but there are {len(data)} inputs")
    dtype = _common([array.dtype for array in data], cast_narrow)
    return [array.to(dtype) for array in data]


_check = partial(operator, shapes=fixed_shape((1,)), types=fixed_type(torch.float32))


@_check("multi_all_finite", "_npi_multi_all_finite", count="num_arrays")
def multi_all_finite(*data: Tensor, init_output: bool = True) -> Tensor:
    """1 if no input holds an infinity or NaN, and else 0. Without ``init_output``, a 0 in ``out`` stays."""
    return norms.all_finite(data).float().reshape(1)


@_check("all_finite", "_npi_all_finite")
def all_finite(data: Tensor, *, init_output: bool = True) -> Tensor:
    """``multi_all_finite`` of one array."""
    return multi_all_finite(data)

"""Functions that bend features or predictions, by a table or a formula for each column."""

from collections.abc import Sequence

import torch
from torch import Tensor

from caffe2._ops.operands import matrix
from caffe2._ops.registry import define
from mixtape.core.attributes import Floats, Shape


@define("BatchBoxCox", grad="")
def _box_cox(x: Tensor, powers: Tensor, shifts: Tensor, *, min_block_size: int = 0) -> Tensor:
    """``((x + shift) ** power - 1) / power`` in each column, which for a power of 0 is the logarithm."""
    if not x.numel():
        return x
    rows, powers = matrix(x, 1), powers.flatten()
    if not rows.shape[1] == len(powers) == shifts.numel():
        raise ValueError(f"each of the {rows.shape[1]} columns needs a power and a shift")
    bases = (rows + shifts.flatten()).clamp(min=1e-6)
    return torch.where(powers == 0, bases.log(), (bases**powers - 1) / powers).reshape(x.shape)


@define("Bucketize", grad="")
def _bucketize(x: Tensor, *, boundaries: Floats = ()) -> Tensor:
    """Count the boundaries below each element."""
    if sorted(boundaries) != list(boundaries):
        raise ValueError("the boundaries must be sorted")
    return torch.bucketize(x.contiguous(), torch.tensor(boundaries, device=x.device), out_int32=True)


@define("StumpFunc", grad="")
def _stump(x: Tensor, *, threshold: float = 0.0, low_value: float = 0.0, high_value: float = 0.0) -> Tensor:
    """``low_value`` up to the threshold, and ``high_value`` above it."""
    return torch.where(x <= threshold, low_value, high_value)


@define("StumpFuncIndex", outputs=(2, 2), grad="", sized_by=[0])
def _stump_index(x: Tensor, *, threshold: float = 0.0) -> list[Tensor]:
    """The places of the elements up to the threshold, and those of the others."""
    is_low = x.flatten() <= threshold
    return [is_low.nonzero()[:, 0], (~is_low).nonzero()[:, 0]]


def _percentiles(x: Tensor, lengths: Sequence[int], *tables: Tensor) -> Tensor:
    """Look each column up in its own run of the tables: rising values, and the percentile at, below and above each."""
    if x.ndim != 2 or x.shape[1] != len(lengths) or any(len(table) != sum(lengths) for table in tables):
        raise ValueError("it takes a matrix, with a length for each column, and tables of those lengths' sum")
    columns = []
    for column, knots, at, below, above in zip(x.T.contiguous(), *[table.split(list(lengths)) for table in tables]):
        right = torch.searchsorted(knots.contiguous(), column).clamp(max=len(knots) - 1)
        left = (right - 1).clamp(min=0)
        between = above[left].lerp(below[right], (column - knots[left]) / (knots[right] - knots[left]))
        found = at[right].where(knots[right] == column, between)
        columns.append(found.masked_fill(column < knots[0], 0).masked_fill(column > knots[-1], 1))
    return torch.stack(columns, 1) if columns else x


@define("Percentile", grad="")
def _percentile(x: Tensor, pairs: Tensor, lengths: Tensor) -> Tensor:
    """Interpolate each column in its ``lengths`` of pairs of a value and its percentile."""
    return _percentiles(x, lengths.tolist(), pairs[:, 0], *[pairs[:, 1]] * 3)


@define("BisectPercentile", grad="")
def _bisect_percentile(
    x: Tensor,
    *,
    percentile_raw: Floats,
    percentile_mapping: Floats,
    percentile_lower: Floats,
    percentile_upper: Floats,
    lengths: Shape,
) -> Tensor:
    """``Percentile`` for values that repeat, and so each span the percentiles from a lower to an upper one."""
    tables = percentile_raw, percentile_mapping, percentile_lower, percentile_upper
    return _percentiles(x, lengths, *map(x.new_tensor, tables))


@define("PiecewiseLinearTransform", inputs=(1, 4), grad="")
def _piecewise_linear(
    x: Tensor, *given: Tensor, bounds: Floats = (), slopes: Floats = (), intercepts: Floats = (), binary: bool = False
) -> Tensor:
    """Apply each column's lines between its bounds, and hold the ends' values beyond.

    With ``binary``, two columns are the chances of no and of yes, and the one function is that of the second.
    """
    if len(given) != (0 if bounds else 3):
        raise ValueError("give the bounds, slopes and intercepts either as inputs or as arguments")
    knots, slope, intercept = (each.flatten() for each in given or map(x.new_tensor, (bounds, slopes, intercepts)))
    is_pair = binary and x.shape[1:] == (2,)
    columns = (x[:, 1:] if is_pair else matrix(x, 1)).T
    if len(knots) - len(slope) != len(columns) or len(intercept) != len(slope) or len(slope) % len(columns):
        raise ValueError(f"each of {len(columns)} columns needs as many slopes as intercepts, and one more bound")
    knots, slope, intercept = (each.reshape(len(columns), -1) for each in (knots, slope, intercept))
    columns = columns.clamp(knots[:, :1], knots[:, -1:]).contiguous()
    piece = (torch.searchsorted(knots.contiguous(), columns) - 1).clamp(0, slope.shape[1] - 1)
    y = (slope.gather(1, piece) * columns + intercept.gather(1, piece)).T
    return torch.cat((1 - y, y), 1) if is_pair else y.reshape(x.shape)

"""What regularizers do to parameters and gradients: clipping, shrinking and normalizing them."""

from collections.abc import Callable
from math import inf
from typing import Literal

import torch
from torch import Tensor

from caffe2._ops.operands import as_rows
from caffe2._ops.registry import define
from caffe2._ops.rows import by_rows


def _on_rows(change: Callable[[Tensor], Tensor], param: Tensor, indices: Tensor) -> Tensor:
    return by_rows(lambda rows, _: [change(rows)], [param], indices, None)[0]


@define("SparseNormalize", "Float16SparseNormalize", updates={0: 0}, grad="")
def _normalize_rows(
    param: Tensor, indices: Tensor, grad: Tensor | None = None, *, use_max_norm: bool = True, norm: float = 1.0
) -> Tensor:
    """Scale the rows at ``indices`` to the length ``norm``; with ``use_max_norm``, only those that are longer."""

    def change(rows: Tensor) -> Tensor:
        lengths = rows.float().reshape(len(rows), -1).norm(dim=1)
        return rows * as_rows(torch.where((lengths <= norm) & use_max_norm, 1, norm / (lengths + 1e-12)), rows)

    return _on_rows(change, param, indices)


@define("SparseLpRegularizer", updates={0: 0}, grad="")
def _shrink_rows(
    param: Tensor, indices: Tensor, grad: Tensor | None = None, *, p: Literal[1, 2] = 2, reg_lambda: float = 1e-5
) -> Tensor:
    """Move the rows at ``indices`` toward zero: by ``reg_lambda`` for ``p`` 1, and by that share of them for 2."""
    return _on_rows(lambda x: x - (x * reg_lambda if p == 2 else x.clamp(-reg_lambda, reg_lambda)), param, indices)


@define("EnsureClipped", grad="")
def _ensure_clipped(
    param: Tensor, indices: Tensor | None = None, grad: Tensor | None = None, *, min: float = -inf, max: float = inf
) -> Tensor:
    """Clip a parameter, or only its rows at ``indices``."""
    return param.clamp(min, max) if indices is None else _on_rows(lambda x: x.clamp(min, max), param.clone(), indices)


@define("ClipTensorByScaling", grad="")
def _clip_by_scaling(x: Tensor, size: Tensor, factor: Tensor | None = None, *, threshold: float) -> Tensor:
    """Scale a tensor down by as much as its ``size``, such as a norm, exceeds ``threshold`` times a third input."""
    limit = threshold if factor is None else threshold * factor.reshape(())
    return x * (limit / size.reshape(())).nan_to_num(1).clamp(max=1)


@define("WeightScale", grad="")
def _scale_weight(
    x: Tensor, iteration: Tensor, *, stepsize: int = 2**63 - 1, upper_bound_iter: int = 2**63 - 1, scale: float = 1.0
) -> Tensor:
    """Scale at every ``stepsize``-th iteration before ``upper_bound_iter``."""
    t = int(iteration) + 1
    return x * scale if t % stepsize == 0 and t < upper_bound_iter else x

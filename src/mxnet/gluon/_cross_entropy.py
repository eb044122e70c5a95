"""The usual classifier's loss as one eager call. As four, it is a fifth of a small network's step."""

from typing import Any

import torch
from torch import Tensor

from mixtape.core import dispatch
from mixtape.graph.ir import Entry
from mixtape.graph.recorded import Joined, MakeNode
from mixtape.ops.index import positions
from mxnet.ndarray.ndarray import NDArray

_NO_REDUCTION = 0


def _kernel(scores: Tensor, labels: Tensor) -> Tensor:
    classes = positions(labels, scores.shape[1], "clip")
    losses = torch._C._nn.nll_loss(scores.log_softmax(1), classes, None, _NO_REDUCTION)  # type: ignore[attr-defined]
    losses.data.abs_()  # a sure answer's would be -0
    return losses


def _parts(node: MakeNode, scores: Entry, labels: Entry) -> Entry:
    picked = node("pick", [node("log_softmax", [scores], axis=-1), labels], axis=-1, keepdims=True)
    return node("mean", [node("_mul_scalar", [picked], scalar=-1.0)], axis=(0,), exclude=True)


_call = dispatch.direct(Joined(_kernel, "SoftmaxCrossEntropyLoss", _parts), {}, False, 2, None)


def of_rows(scores: object, labels: object) -> Any:
    """Give the loss of each row of a dense matrix, or None if the operands or the mode ask for the separate calls."""
    if type(scores) is not NDArray or type(labels) is not NDArray or scores._ctx != labels._ctx:
        return None
    x, y = scores._tensor, labels._tensor
    if x.dtype is not torch.float32 or x.ndim != 2 or y.shape != x.shape[:1] or x.is_sparse or y.is_sparse:
        return None
    return _call((scores, labels)) if _call and x.numel() else None

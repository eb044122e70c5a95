"""The commonest runs of operators in Gluon's own blocks, each as one eager call.

Each function gives None if the operands or the mode ask for the separate calls.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from mixtape.core import dispatch
from mixtape.core.array import Array
from mixtape.core.errors import MXNetError
from mixtape.graph.ir import Entry
from mixtape.graph.recorded import Joined, MakeNode
from mixtape.ops.activation import activation
from mixtape.ops.dense import fully_connected
from mixtape.ops.index import positions
from mxnet.ndarray.ndarray import NDArray

_NO_REDUCTION = 0


def _cross_entropy(scores: Tensor, labels: Tensor) -> Tensor:
    classes = positions(labels, scores.shape[1], "clip")
    losses = torch._C._nn.nll_loss(scores.log_softmax(1), classes, None, _NO_REDUCTION)  # type: ignore[attr-defined]
    losses.data.abs_()  # a sure answer's would be -0
    return losses


def _cross_entropy_parts(node: MakeNode, scores: Entry, labels: Entry) -> Entry:
    picked = node("pick", [node("log_softmax", [scores], axis=-1), labels], axis=-1, keepdims=True)
    return node("mean", [node("_mul_scalar", [picked], scalar=-1.0)], axis=(0,), exclude=True)


_LOSS = dispatch.direct(Joined(_cross_entropy, "SoftmaxCrossEntropyLoss", _cross_entropy_parts), {}, False, 2, None)


def cross_entropy(scores: object, labels: object) -> Any:
    """Give the loss of each row of a dense matrix."""
    if type(scores) is not NDArray or type(labels) is not NDArray or scores._ctx != labels._ctx:
        return None
    x, y = scores._tensor, labels._tensor
    if x.dtype is not torch.float32 or x.ndim != 2 or y.shape != x.shape[:1] or x.is_sparse or y.is_sparse:
        return None
    return _LOSS((scores, labels)) if _LOSS and x.numel() else None


@lru_cache(maxsize=256)
def _dense_call(units: int, flatten: bool, act_type: Any) -> Callable[[Sequence[Array]], Any] | None:
    def kernel(data: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        product = fully_connected.dense(data, weight, bias, num_hidden=units, flatten=flatten)
        return activation.dense(product, act_type=act_type)

    def parts(node: MakeNode, *inputs: Entry) -> Entry:
        product = node("FullyConnected", list(inputs), no_bias=False, num_hidden=units, flatten=flatten)
        return node("Activation", [product], act_type=act_type)

    return dispatch.direct(Joined(kernel, "Dense", parts), {}, False, 3, None)


def dense(inputs: tuple[Any, Any, Any], units: int, flatten: bool, act_type: str) -> Any:
    """Give the activation of a dense layer. Its errors are left to the separate calls, which explain them."""
    data, weight, bias = inputs
    if type(data) is type(weight) is type(bias) is NDArray and (call := _dense_call(units, flatten, act_type)):
        try:
            return call(inputs)
        except MXNetError:
            pass
    return None

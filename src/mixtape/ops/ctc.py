"""Connectionist temporal classification."""

from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.gradient import Backward, twice_differentiable
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Types, from_data, like_data
from mixtape.ops.operands import at_least_float32

_IMPOSSIBLE = -1e30  # a finite logarithm of zero keeps the derivatives finite


def _by_recursion(scores: Tensor, targets: Tensor, input_lengths: Tensor, target_lengths: Tensor, blank: int) -> Tensor:
    """The loss in elementary operations, one time step after another."""
    states = targets.new_full((len(targets), 2 * targets.shape[1] + 1), blank)
    states[:, 1::2] = targets
    may_skip = states != functional.pad(states, (2, 0), value=blank)[:, :-2]
    paths = scores.new_full(states.shape, _IMPOSSIBLE)
    paths[:, 0] = 0
    for time, step in enumerate(scores):
        before = functional.pad(paths, (2, 0), value=_IMPOSSIBLE)
        arrivals = torch.stack((paths, before[:, 1:-1], before[:, :-2].where(may_skip, _IMPOSSIBLE))).logsumexp(0)
        paths = (arrivals + step.gather(1, states)).where(time < input_lengths[:, None], paths)
    ends = torch.stack((2 * target_lengths, 2 * target_lengths + 1), 1)
    total = functional.pad(paths, (1, 0), value=_IMPOSSIBLE).gather(1, ends).logsumexp(1)
    return -total.where(total > _IMPOSSIBLE / 2, 0)


@from_data
def _shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    if len(data) != 3:
        raise ValueError("data must have shape (time, batch, classes)")
    return [data, (data[1], -1), data[1:2], data[1:2]], [data[1:2]]


@operator(
    *("CTCLoss", "ctc_loss", "_contrib_CTCLoss", "_contrib_ctc_loss", "_npx_ctc_loss"),
    shapes=_shapes,
    uses={"data_lengths": lambda attrs: attrs.use_data_lengths, "label_lengths": lambda attrs: attrs.use_label_lengths},
    reads_values=True,
    wide=True,
)
def ctc_loss(
    data: Tensor,
    label: Tensor,
    data_lengths: Tensor | None = None,
    label_lengths: Tensor | None = None,
    *,
    use_data_lengths: bool = False,
    use_label_lengths: bool = False,
    blank_label: Literal["first", "last"] = "first",
) -> Tensor:
    """Each label sequence's negative log likelihood, given scores of shape (time, batch, classes) before softmax.

    If the blank is the first class, labels are padded with 0; if the last, with -1. A label that cannot fit costs 0.

    Args:
        data: The scores.
        label: The classes of each sample, of shape (batch, longest label).
        data_lengths, label_lengths: Each sample's number of steps, and of labels.
        use_data_lengths, use_label_lengths: Whether each of those is given.
        blank_label: Which class is the blank.
    """
    if data.ndim != 3 or label.ndim != 2 or len(label) != data.shape[1]:
        raise ValueError("data must have shape (time, batch, classes), and label (batch, length)")
    time, batch, classes = data.shape
    blank, padding = (0, 0) if blank_label == "first" else (classes - 1, -1)
    label = label.long()
    sizes = (label != padding).cumprod(1).sum(1) if label_lengths is None else label_lengths.long()
    label = label.where(torch.arange(label.shape[1], device=label.device) < sizes[:, None], blank)
    if ((label < 0) | (label >= classes)).any():
        raise ValueError(f"labels must lie in [0, {classes})")
    steps = label.new_full((batch,), time) if data_lengths is None else data_lengths.long()

    def fused(scores: Tensor) -> Tensor:
        # PyTorch's gradient is right only together with that of a log_softmax.
        return functional.ctc_loss(scores.log_softmax(2), label, steps, sizes, blank, "none", zero_infinity=True)

    def plain(scores: Tensor) -> Tensor:
        return _by_recursion(scores.log_softmax(2), label, steps, sizes, blank)

    wide = at_least_float32(data)
    return twice_differentiable(fused, plain, wide).to(data.dtype)


@like_data
def _warp_shapes(attrs: Attrs, data: Shape, others: Shapes) -> Inferred:
    if len(data) != 2 or (attrs.input_length > 0 and max(data[0], 0) % attrs.input_length):
        raise ValueError(
            f"data must have shape (input_length * batch, classes), with input_length {attrs.input_length}"
        )
    is_open = others[0] is None and min(data[0], attrs.input_length, attrs.label_length) > 0
    return [(data[0] // attrs.input_length * attrs.label_length,)] * is_open, []


def _warp_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [inputs[0] or outputs[0], inputs[1] or torch.int32], inputs[:1]


@operator("WarpCTC", shapes=_warp_shapes, types=_warp_types, loss=True, reads_values=True, wide=True)
def warp_ctc(data: Tensor, label: Tensor, *, label_length: int = 0, input_length: int = 0) -> Tensor:
    """Softmax, with the gradient of the CTC loss, as MXNet's plug-in for Baidu's warp-ctc has it.

    ``data`` holds the scores of a batch for each of ``input_length`` steps in turn, as rows. ``label`` holds
    ``label_length`` classes for each sample. Class 0 is the blank, and is left out wherever it stands in a label.
    """
    if data.ndim != 2:
        raise ValueError("data must have shape (input_length * batch, classes)")
    return data.softmax(1)


@warp_ctc.gradient
def _warp_gradient(backward: Backward, attrs: Attrs) -> list[Tensor]:
    (data, label), steps = backward.inputs, attrs.input_length
    if steps < 1 or len(data) % steps or label.numel() != len(data) // steps * attrs.label_length:
        raise ValueError("data must have input_length rows for each sample, and label must have label_length classes")
    label = label.detach().reshape(len(data) // steps, attrs.label_length)
    label = label.gather(1, (label == 0).byte().argsort(dim=1, stable=True))
    with torch.enable_grad():
        scores = data.detach().requires_grad_()
        return list(torch.autograd.grad(ctc_loss(scores.unflatten(0, (steps, -1)), label).sum(), scores))

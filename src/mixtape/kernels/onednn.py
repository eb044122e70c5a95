"""oneDNN's products and fused convolutions. PyTorch's entry points for them are private; only this file knows them."""

import math
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Shape

# Our activations by oneDNN's name. ``clip`` and ``leaky`` take their limits or slope as scalars.
ACTIVATIONS = {"none": "none", "relu": "relu", "sigmoid": "sigmoid", "tanh": "tanh"}
ACTIVATIONS |= {"clip": "hardtanh", "leaky": "leaky_relu"}
_PLAIN: dict[str, Callable[..., Tensor]] = {"none": lambda x: x, "relu": torch.relu_, "sigmoid": torch.sigmoid_}
_PLAIN |= {"tanh": torch.tanh_, "clip": torch.clamp_, "leaky": functional.leaky_relu_}


_LARGEST = torch.finfo(torch.float32).max


def _bound(tensor: Tensor, measure: bool) -> float:
    """Return a number that no element's magnitude exceeds: the one noted on the tensor, unless it must be measured."""
    version, bound = getattr(tensor, "bound", (None, math.inf))
    if measure or version != tensor._version:
        flat = tensor.permute(0, 2, 3, 1).reshape(-1)
        bound = float(flat.dot(flat)) ** 0.5  # several times as fast as a maximum
    return bound


def meets_only_padding(width: int, taps: int, stride: int, pad: int, gap: int) -> bool:
    """Tell whether no window touches any column of an image. With the channels last, oneDNN crashes on that."""
    if not pad or type(width) is not int or not 0 < width < max(stride, gap):
        return False
    starts = range(-pad, width + pad - gap * (taps - 1), stride)
    return not any(0 <= start + tap * gap < width for start in starts for tap in range(taps))


class Convolution:
    """A 2-D convolution with its weights, an optional addend of its result's shape, and an activation.

    oneDNN's fused activations turn NaN into a number, so one is fused only where a bound shows the sum to be finite.
    Each result carries its bound to the next layer, which measures its data only when that has grown too loose.
    """

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None,
        geometry: tuple[Shape, Shape, Shape, int],
        activation: str = "none",
        scalars: tuple[float, ...] = (),
    ) -> None:
        self._weight, self._bias = weight, bias
        self._geometry = geometry  # padding, stride, dilation, groups
        self._activation, self._scalars = activation, scalars
        self._packed: Tensor | None = None
        self._gain = float(weight.abs().flatten(1).sum(1).max())
        self._offset = 0.0 if bias is None else float(bias.abs().max())
        self._ceiling = max(map(abs, scalars)) if activation == "clip" else math.inf
        self._slope = max(1.0, abs(scalars[0])) if activation == "leaky" else 1.0

    @property
    def parameters(self) -> list[Tensor]:
        """The weight, and the bias if there is one."""
        return [self._weight] if self._bias is None else [self._weight, self._bias]

    def result_shape(self, data: Tensor) -> Shape | None:
        """Find the shape of the result. Returns None for data that a call does not take."""
        (padding, stride, dilation, groups), (filters, channels, *kernel) = self._geometry, self._weight.shape
        if data.ndim != 4 or data.dtype is not self._weight.dtype or data.shape[1] != channels * groups:
            return None
        if meets_only_padding(data.shape[3], kernel[1], stride[1], padding[1], dilation[1]):
            return None
        spans = zip(data.shape[2:], kernel, padding, stride, dilation)
        shape = data.shape[0], filters, *[(n + 2 * p - d * (k - 1) - 1) // s + 1 for n, k, p, s, d in spans]
        return shape if min(shape) > 0 and data.numel() else None

    def __call__(self, data: Tensor, addend: Tensor | None = None, reuse_addend: bool = False) -> Tensor:
        if not (data.is_cpu and is_live()):
            return self._unfused(data, addend)
        data = data.contiguous(memory_format=torch.channels_last)
        for measure in (False, True):
            bound = (
                self._gain * _bound(data, measure) + self._offset + (0 if addend is None else _bound(addend, measure))
            )
            if bound < _LARGEST / 2:
                result = self._fused(data, addend, reuse_addend)
                result.bound = result._version, min(1 + bound * self._slope, self._ceiling)  # type: ignore[attr-defined]
                return result
        return self._unfused(data, addend)

    def activate(self, result: Tensor) -> Tensor:
        """Run the activation alone, in place."""
        return _PLAIN[self._activation](result, *self._scalars)

    def _unfused(self, data: Tensor, addend: Tensor | None) -> Tensor:
        padding, stride, dilation, groups = self._geometry
        result = functional.conv2d(data, self._weight, self._bias, stride, padding, dilation, groups)
        return self.activate(result if addend is None else result.add_(addend))

    def _fused(self, data: Tensor, addend: Tensor | None, reuse_addend: bool) -> Tensor:
        ops = torch.ops.mkldnn
        if self._packed is None:
            self._packed = ops._reorder_convolution_weight(self._weight, *self._geometry, list(data.shape))
        data = data.contiguous(memory_format=torch.channels_last)
        common = self._packed, self._bias, *self._geometry
        if addend is None:
            return ops._convolution_pointwise.default(data, *common, ACTIVATIONS[self._activation], self._scalars, "")
        if self._activation not in ("none", "relu"):
            return self.activate(ops._convolution_pointwise.default(data, *common, "none", (), "").add_(addend))
        after = "add", 1.0, None if self._activation == "none" else "relu", (), None
        addend = addend.contiguous(memory_format=torch.channels_last)
        if reuse_addend:
            return ops._convolution_pointwise_.binary(addend, data, *common, *after)
        return ops._convolution_pointwise.binary(data, addend, *common, *after)


@cache
def is_live() -> bool:
    """Tell whether the entry points exist here, and give the same numbers as the public convolution."""
    if not torch.backends.mkldnn.is_available():
        return False
    generator = torch.Generator().manual_seed(0)
    shapes = (2, 4, 6, 5), (8, 2, 3, 3), (8,), (2, 8, 3, 5)
    data, weight, bias, addend = (torch.randn(shape, generator=generator) for shape in shapes)
    layer = Convolution(weight, bias, ((1, 1), (2, 1), (1, 1), 2), "relu")
    try:
        return all(
            torch.allclose(layer._unfused(data, extra), layer._fused(data, extra, reuse), atol=1e-4)
            for extra, reuse in ((None, False), (addend, False), (addend, True))
        )
    except (AttributeError, RuntimeError, TypeError):
        return False


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """``rows @ weight.T + bias`` in float32, with no gradient."""
    if not (weight.is_contiguous() or weight.t().is_contiguous()):
        weight = weight.contiguous()
    bias = bias if bias is None else bias.contiguous()
    rows = rows[None].contiguous()[0]  # PyTorch transposes a bare matrix on one thread
    return torch.ops.mkldnn._linear_pointwise.default(rows, weight, bias, "none", (), "")


@cache
def multiplies() -> bool:
    """Tell whether ``linear`` works here, and stands beside MKL, the one library that it is known to beat."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()):
        return False
    rows, weight = torch.arange(24.0).view(2, 3, 4), torch.arange(20.0).view(4, 5).t()
    try:
        return torch.equal(linear(rows, weight, weight[:, 0]), functional.linear(rows, weight, weight[:, 0]))
    except (AttributeError, RuntimeError, TypeError):
        return False

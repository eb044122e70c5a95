"""Histograms, closeness, sketches, Fourier transforms and the likelihood of a point process."""

import torch
from torch import Tensor

from mixtape.core.attributes import Attrs, Floats, Shape
from mixtape.core.registry import operator
from mixtape.core.rules import Inferred, Shapes, Types, fixed_type, from_data
from mixtape.ops.index import positions
from mixtape.ops.operands import at_least_float32, resized


@operator(
    "_histogram",
    types=lambda inputs, outputs, attrs: ([None, (inputs[1:] and inputs[1]) or inputs[0]], [torch.int64, inputs[0]]),
    uses={"bins": lambda attrs: attrs.bin_cnt is None},
    outputs=2,
)
def histogram(
    data: Tensor, bins: Tensor | None = None, *, bin_cnt: int | None = None, range: Floats | None = None
) -> tuple[Tensor, Tensor]:
    """Count the values between the edges ``bins``, or in ``bin_cnt`` equal parts of ``range``; the edges come second.

    A bin includes its lower edge, and the last one also its upper edge.
    """
    if bins is not None:
        if bins.ndim != 1 or len(bins) < 2 or range is not None:
            raise ValueError("bins must be a vector of two or more edges, with no range beside it")
        edges = bins.detach().double()
    elif bin_cnt and bin_cnt > 0 and range is not None and len(range) == 2 and range[0] <= range[1]:
        margin = 0.5 * (range[0] == range[1])
        edges = torch.linspace(range[0] - margin, range[1] + margin, bin_cnt + 1, dtype=torch.float64).to(data.device)
    else:
        raise ValueError("bin_cnt must be positive, and range must be (lowest, highest)")
    # Rounded as the data is, so that a value written like an edge falls on it.
    limits = edges.to(data.dtype).double() if data.is_floating_point() else edges
    values = data.detach().double().reshape(-1)
    inside = values[(values >= limits[0]) & (values <= limits[-1])]
    slots = torch.bucketize(inside, limits[1:-1].contiguous(), right=True)
    return slots.bincount(minlength=len(edges) - 1), edges.to(data.dtype)


@operator("_contrib_allclose", types=fixed_type(torch.uint8))
def allclose(a: Tensor, b: Tensor, *, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = True) -> Tensor:
    """1 if ``abs(a - b) <= atol + rtol * abs(b)`` everywhere, and else 0.

    Args:
        equal_nan: Whether NaN counts as equal to NaN.
    """
    if a.shape != b.shape:
        raise ValueError("the inputs must have one shape")
    return torch.isclose(a, b, rtol, atol, equal_nan).all().byte()


def _sketch_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    row = inputs[0] and (1, inputs[0][-1])
    return [None, inputs[1] or row, inputs[2] or row], [resized(inputs[0], -1, attrs.out_dim)]


@operator("_contrib_count_sketch", shapes=_sketch_shapes)
def count_sketch(data: Tensor, h: Tensor, s: Tensor, *, out_dim: int, processing_batch_size: int = 32) -> Tensor:
    """Add element ``i`` of the last axis, times the sign ``s[i]``, to element ``h[i]`` of ``out_dim``."""
    zeros = data.new_zeros((*data.shape[:-1], out_dim))
    return zeros.index_add(-1, positions(h, out_dim, "raise").reshape(-1), data * s.detach().reshape(-1))


@operator("_contrib_fft", wide=True)
def fft(data: Tensor, *, compute_size: int = 128) -> Tensor:
    """The Fourier transform of the last axis, with real and imaginary parts alternating."""
    return torch.view_as_real(torch.fft.fft(at_least_float32(data)).resolve_conj()).flatten(-2).to(data.dtype)


@operator("_contrib_ifft", wide=True)
def ifft(data: Tensor, *, compute_size: int = 128) -> Tensor:
    """The real part of the inverse of ``fft``, not divided by the length."""
    real, imaginary = at_least_float32(data).unflatten(-1, (-1, 2)).unbind(-1)
    return torch.fft.ifft(torch.complex(real, imaginary), norm="forward").real.to(data.dtype)


@from_data
def _hawkes_shapes(attrs: Attrs, data: Shape, others: Shapes, outputs: Shapes) -> Inferred:
    events = others[3] or others[4]
    return [data, data[1:], data[1:], data, events, events, data[:1], data[:1]], [data[:1], data]


def _hawkes_types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    return [dtype or (torch.int32 if at == 5 else inputs[0]) for at, dtype in enumerate(inputs)], [inputs[0]] * 2


@operator("_contrib_hawkesll", shapes=_hawkes_shapes, types=_hawkes_types, outputs=2, reads_values=True, wide=True)
def hawkes_log_likelihood(
    lda: Tensor,
    alpha: Tensor,
    beta: Tensor,
    state: Tensor,
    lags: Tensor,
    marks: Tensor,
    valid_length: Tensor,
    max_time: Tensor,
) -> tuple[Tensor, Tensor]:
    """The log-likelihood of each row of marked events under Hawkes processes, and the ``state`` at ``max_time``.

    The intensity of a mark is ``lda + alpha * beta * state``. Its state decays at the rate ``beta``, and each of its
    events adds 1. ``lags`` are the times between events, of which the first ``valid_length`` count.

    Args:
        marks: Each event's kind, as an integer.
    """
    batch, kinds_shape = lags.shape[:1], lda.shape[1:]
    if not (
        lda.shape == state.shape == batch + kinds_shape
        and alpha.shape == beta.shape == kinds_shape
        and marks.shape == lags.shape
        and valid_length.shape == max_time.shape == batch
    ):
        raise ValueError(
            "lda and state must have shape (batch, marks), alpha and beta (marks,), lags and marks (batch, time), "
            "and valid_length and max_time (batch,)"
        )
    valid = torch.arange(lags.size(1), device=lags.device) < valid_length[:, None]
    lags = torch.where(valid, lags, 0)
    kinds = positions(marks * valid, lda.size(1), "raise")
    events = (kinds[..., None] == torch.arange(lda.shape[1], device=lda.device)) & valid[..., None]
    total, memory = torch.zeros_like(lda), state
    for lag, event in zip(lags.unbind(1), events.unbind(1)):
        memory = memory * (-beta * lag[:, None]).exp()
        total = total + torch.where(event, lda + alpha * beta * memory, 1).log()
        memory = memory + event
    memory = memory * (-beta * (max_time - lags.sum(1))[:, None]).exp()
    expected = lda * max_time[:, None] + alpha * (state + events.sum(1) - memory)
    return (total - expected).sum(1), memory

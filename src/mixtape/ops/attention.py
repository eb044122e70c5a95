"""The products of multi-head attention: over interleaved projections, and within a sliding window."""

import torch
from torch import Tensor

from mixtape.core.registry import operator
from mixtape.ops.operands import contrib, widened


def _split(projections: Tensor, heads: int, parts: int) -> tuple[Tensor, ...]:
    """Turn (length, batch, heads * parts * width) into ``parts`` tensors of (batch * heads, length, width)."""
    if projections.ndim != 3 or heads < 1 or projections.shape[2] % (heads * parts):
        raise ValueError(f"projections must have shape (length, batch, a multiple of {heads * parts})")
    return projections.unflatten(2, (heads, parts, -1)).flatten(1, 2).transpose(0, 1).unbind(2)


def _scores(queries: Tensor, keys: Tensor) -> Tensor:
    return widened(torch.bmm, queries * queries.shape[2] ** -0.5, keys.mT)


def _attended(attention: Tensor, values: Tensor, heads: int) -> Tensor:
    return widened(torch.bmm, attention, values).transpose(0, 1).unflatten(1, (-1, heads)).flatten(2)


@operator(*contrib("interleaved_matmul_selfatt_qk"))
def self_attention_scores(queries_keys_values: Tensor, *, heads: int) -> Tensor:
    """Scaled query-key products, from (length, batch, heads * 3 * width) to (batch * heads, length, length)."""
    return _scores(*_split(queries_keys_values, heads, 3)[:2])


@operator(*contrib("interleaved_matmul_selfatt_valatt"))
def self_attention_values(queries_keys_values: Tensor, attention: Tensor, *, heads: int) -> Tensor:
    """The values weighted by ``attention``, in shape (length, batch, heads * width)."""
    return _attended(attention, _split(queries_keys_values, heads, 3)[2], heads)


@operator(*contrib("interleaved_matmul_encdec_qk"))
def cross_attention_scores(queries: Tensor, keys_values: Tensor, *, heads: int) -> Tensor:
    """Scaled products of queries with the keys in ``keys_values``, of shape (length, batch, heads * 2 * width)."""
    return _scores(_split(queries, heads, 1)[0], _split(keys_values, heads, 2)[0])


@operator(*contrib("interleaved_matmul_encdec_valatt"))
def cross_attention_values(keys_values: Tensor, attention: Tensor, *, heads: int) -> Tensor:
    """The values in ``keys_values`` weighted by ``attention``, in shape (queries, batch, heads * width)."""
    return _attended(attention, _split(keys_values, heads, 2)[1], heads)


def _window(length: int, dilation: Tensor, w: int, symmetric: bool) -> Tensor:
    """The position that each query, head and place in the window looks at."""
    reach = torch.arange(-w, w * symmetric + 1, device=dilation.device)
    return torch.arange(length, device=dilation.device)[:, None, None] + dilation.long()[:, None] * reach


def _seen(values: Tensor, positions: Tensor) -> Tensor:
    """Read (batch, length, heads, width) at a position for each query and head, with zeros outside."""
    inside = (positions >= 0) & (positions < values.shape[1])
    return values.gather(1, (positions * inside)[..., None].expand_as(values)) * inside[..., None]


@operator(*contrib("sldwin_atten_score"))
def window_scores(query: Tensor, key: Tensor, dilation: Tensor, *, w: int, symmetric: bool) -> Tensor:
    """Each query times the keys up to ``w`` steps of its head's ``dilation`` back, and ahead if symmetric."""
    places = _window(query.shape[1], dilation, w, symmetric).unbind(2)
    return torch.stack([(query * _seen(key, place)).sum(3) for place in places], 3)


@operator(*contrib("sldwin_atten_context"))
def window_context(score: Tensor, value: Tensor, dilation: Tensor, *, w: int, symmetric: bool) -> Tensor:
    """The values in each window, weighted by ``score``."""
    places = _window(value.shape[1], dilation, w, symmetric).unbind(2)
    terms = (weight * _seen(value, place) for weight, place in zip(score.split(1, 3), places, strict=True))
    return sum(terms, torch.zeros_like(value))


@operator(*contrib("sldwin_atten_mask_like"))
def window_mask(score: Tensor, dilation: Tensor, valid_length: Tensor, *, w: int, symmetric: bool) -> Tensor:
    """1 where both a score's query and its key lie within ``valid_length``, and else 0."""
    places, length = _window(score.shape[1], dilation, w, symmetric), valid_length.reshape(-1, 1, 1, 1)
    return ((places >= 0) & (places < length) & (places[..., w, None] < length)).to(score.dtype)

"""Embedding tables whose rows are quantized, each with a scale and a bias of its own, and their bags.

In a "Fused" table, the scale and the bias follow each row's bytes. Narrow values fill a byte from its lowest bit.
"""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from caffe2._ops.operands import as_rows
from caffe2._ops.ragged import counts, places
from caffe2._ops.registry import Generator, define
from mixtape.ops.unlisted import embedding_bag, gather

_HALF, _FLOAT = torch.float16, torch.float32


def _shifts(bits: int, like: Tensor) -> Tensor:
    return torch.arange(0, 8, bits, dtype=torch.uint8, device=like.device)


def _bytes_of(dtype: torch.dtype, *columns: Tensor) -> Tensor:
    return torch.cat(columns, -1).to(dtype).view(torch.uint8)


def _fuse_bytes(x: Tensor, settings: torch.dtype) -> Tensor:
    low, high = x.float().aminmax(dim=-1, keepdim=True)
    low = low.to(settings).float()
    scale = ((high - low) / 255).to(settings).float()
    shifted = x.float() - low
    levels = shifted * (255 / (high - low + 1e-8)) if settings is _FLOAT else (shifted / scale).nan_to_num(0)
    return torch.cat([levels.round().clamp(0, 255).byte(), _bytes_of(settings, scale, low)], -1)


def _fuse_bits(x: Tensor, bits: int, fake: bool) -> Tensor:
    """A ``fake`` table has narrow values in the layout of bytes."""
    x, most = x.float(), 2**bits - 1
    if not fake and x.shape[-1] % (8 // bits):
        raise ValueError(f"the number of columns must be a multiple of {8 // bits}")
    low = x.amin(-1, keepdim=True).half().float()
    scale = ((x.amax(-1, keepdim=True) - low) / most).half().float()
    scale = scale.masked_fill((scale == 0) | scale.reciprocal().isinf(), 1)
    levels = ((x - low) * scale.reciprocal()).round().clamp(0, most).byte()
    packed = levels if fake else (levels.unflatten(-1, (-1, 8 // bits)) << _shifts(bits, x)).sum(-1).byte()
    return torch.cat([packed, _bytes_of(_FLOAT if fake else _HALF, scale, low)], -1)


def _restored(rows: Tensor, bits: int, settings: torch.dtype) -> Tensor:
    end = rows.shape[-1] - 2 * settings.itemsize
    if rows.dtype is not torch.uint8 or end < 0:
        raise ValueError("the table must be rows of bytes, each with its scale and bias")
    scale, bias = rows[..., end:].clone(memory_format=torch.contiguous_format).view(settings).float().chunk(2, -1)
    return ((rows[..., :end, None] >> _shifts(bits, rows)) & (2**bits - 1)).flatten(-2) * scale + bias


def _define_conversions(stored: str, fuse: Callable[[Tensor], Tensor], restore: Callable[[Tensor], Tensor]) -> None:
    half = "HalfFloat" if "8" in stored else "Half"
    define(f"FloatTo{stored}", f"{half}To{stored}", grad="")(lambda x: fuse(x))
    define(f"{stored}ToFloat", grad="")(lambda rows: restore(rows))
    define(f"{stored}To{half}", grad="")(lambda rows: restore(rows).half())


def _bag(rows: Tensor, lengths: Tensor, weights: Tensor | None, mean: bool) -> Tensor:
    sums = embedding_bag(rows, lengths, None, weights)
    return sums / as_rows(lengths.clamp(min=1), sums) if mean else sums


def _define_bags(bits: int, kind: str, restore: Callable[[Tensor], Tensor]) -> None:
    weighted, mean = kind == "WeightedSum", kind == "Mean"

    @define(f"SparseLengths{kind}Fused{bits}BitRowwise", inputs=(3 + weighted,) * 2, grad="")
    def whole(table: Tensor, *rest: Tensor) -> Tensor:
        return _bag(restore(gather(table, rest[-2], wrap=False)), rest[-1], rest[0] if weighted else None, mean)

    @define(f"SparseLengths{kind}{bits}BitRowwiseSparse", inputs=(4 + weighted,) * 2, grad="")
    def pruned(table: Tensor, *rest: Tensor) -> Tensor:
        """The last input maps each id to its row in the table, or to -1. A lone 0 maps each id to itself."""
        *weights, ids, lengths, mapping = rest
        at = ids if mapping.tolist()[:2] == [0] else gather(mapping, ids, wrap=False)
        rows = restore(gather(table, at[at >= 0]))
        rows = rows.new_zeros(len(ids), rows.shape[1]).index_put_((at >= 0,), rows)
        return _bag(rows, lengths, weights[0] if weighted else None, mean)


for _bits, _settings in ((2, _HALF), (4, _HALF), (8, _FLOAT)):
    _restore = partial(_restored, bits=_bits, settings=_settings)
    _fuse = partial(_fuse_bytes, settings=_FLOAT) if _bits == 8 else partial(_fuse_bits, bits=_bits, fake=False)
    _define_conversions(f"Fused{_bits}BitRowwiseQuantized", _fuse, _restore)
    for _kind in ("Sum", "Mean", "WeightedSum"):
        _define_bags(_bits, _kind, _restore)
_fuse, _restore = partial(_fuse_bytes, settings=_HALF), partial(_restored, bits=8, settings=_HALF)
_define_conversions("Fused8BitRowwiseQuantizedHalfScaleBias", _fuse, _restore)
_FAKE = "{}ToFused{}BitFakeRowwiseQuantized"
define(_FAKE.format("Float", 2), _FAKE.format("Half", 2), grad="")(lambda x: _fuse_bits(x, 2, fake=True))
define(_FAKE.format("Float", 4), _FAKE.format("Half", 4), grad="")(lambda x: _fuse_bits(x, 4, fake=True))
define("GatherFused8BitRowwise")(lambda table, ids: _restored(gather(table, ids, wrap=False), 8, _FLOAT))


@define("SparseLengthsSumSparseLookup", outputs=(2, 3), grad="", sized_by=[0, 2])
def _pruned_lookup(ids: Tensor, lengths: Tensor, mapping: Tensor, weights: Tensor | None = None) -> list[Tensor]:
    """Map ids to the rows of a pruned table, leaving out those that map to -1. Give the new lengths and weights."""
    rows = gather(mapping, ids, wrap=False)
    kept = rows >= 0
    lengths = counts(places(lengths, len(ids))[0][kept], len(lengths))
    return [rows[kept].to(ids.dtype), lengths, *([] if weights is None else [weights[kept]])]


@define("FloatToRowwiseQuantized8Bits", outputs=(2, 2), grad="")
def _quantize_apart(x: Tensor) -> list[Tensor]:
    """Give the bytes, and a matrix of each row's scale and bias."""
    low, high = x[..., None].flatten(1).aminmax(dim=1)
    scale = ((high - low) / 255).masked_fill(high - low < 1e-10, 1)
    levels = ((x - as_rows(low, x)) * as_rows(1 / scale, x) + 0.5).floor().byte()
    return [levels, torch.stack([scale, low], 1)]


@define("Rowwise8BitQuantizedToFloat", grad="")
def _restore_apart(levels: Tensor, settings: Tensor) -> Tensor:
    """Undo FloatToRowwiseQuantized8Bits."""
    return levels * as_rows(settings[:, 0], levels) + as_rows(settings[:, 1], levels)


def _define_bags_apart(kind: str) -> None:
    @define(f"SparseLengths{kind}8BitsRowwise", inputs=(4 + ("Weighted" in kind),) * 2, grad="")
    def bags(table: Tensor, *rest: Tensor) -> Tensor:
        *weights, ids, lengths, settings = rest
        rows = _restore_apart(gather(table, ids, wrap=False), gather(settings, ids))
        return _bag(rows, lengths, weights[0] if weights else None, "Mean" in kind)


for _kind in ("Sum", "Mean", "WeightedSum", "WeightedMean"):
    _define_bags_apart(_kind)


@define("FloatToFusedRandRowwiseQuantized", grad="", random=lambda attrs: attrs.random)
def _fuse_at_random(x: Tensor, *, bitwidth: int = 8, random: bool = True, generator: Generator) -> Tensor:
    """Round up or down at ``random``, without bias. A row holds the width, its padding, its limits and its values.

    The values are cut into as many parts as a byte holds, and each part takes its own bits of all bytes.
    """
    if bitwidth not in (1, 2, 4, 8) or x.ndim != 2:
        raise ValueError("it takes a matrix, and a bitwidth of 1, 2, 4 or 8")
    (low, high), most, padding = x.aminmax(dim=1, keepdim=True), 2**bitwidth - 1, -x.shape[1] % (8 // bitwidth)
    levels = (x - low) * (1 / ((high - low) / most + 1e-8))
    levels = (levels + torch.rand(x.shape, generator=generator, device=x.device)).floor() if random else levels.round()
    parts = torch.nn.functional.pad(levels.clamp(0, most).byte(), (0, padding)).unflatten(1, (8 // bitwidth, -1))
    head = parts.new_tensor([bitwidth, padding]).expand(len(x), 2)
    return torch.cat([head, _bytes_of(_FLOAT, low, high), (parts << _shifts(bitwidth, x)[:, None]).sum(1).byte()], 1)


@define("FusedRandRowwiseQuantizedToFloat", grad="", sized_by=[0])
def _restore_random(rows: Tensor) -> Tensor:
    """Undo FloatToFusedRandRowwiseQuantized."""
    bits, padding = rows[0, :2].tolist()
    low, high = rows[:, 2:10].clone(memory_format=torch.contiguous_format).view(_FLOAT).chunk(2, 1)
    levels = ((rows[:, None, 10:] >> _shifts(bits, rows)[:, None]) & (2**bits - 1)).flatten(1)
    return levels[:, : levels.shape[1] - padding] * ((high - low) / (2**bits - 1) + 1e-8) + low

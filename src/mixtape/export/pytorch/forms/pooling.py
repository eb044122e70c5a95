"""Pooling."""

import math

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.forms.layers import compact
from mixtape.export.pytorch.helpers import helper, layers
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, F, attribute, infix, nn, torch
from mixtape.export.pytorch.writer import Site, translates
from mixtape.ops.windows import CHANNELS_LAST, geometry


def _pooled(a: Site, x: Expr, words: str, dims: int, *sizes: object, **settings: object) -> Expr:
    a.starts_line = True
    layer = a.layer(attribute(nn, f"{words.title().replace(' ', '')}Pool{dims}d")(*sizes, **settings))
    return layer(x) if layer else attribute(F, f"{words.replace(' ', '_')}_pool{dims}d")(x, *sizes, **settings)


def _slide(a: Site, x: Expr, kind: str, pad: Shape) -> Expr:
    kernel, dims, rounding = a.kernel, len(a.kernel), a.pooling_convention
    stride, counts_pad = geometry(kernel, a.stride, (), ())[0], a.attrs.get("count_include_pad") is not False
    window, area = (compact(kernel), compact(stride)), math.prod(kernel)
    # PyTorch refuses a wide margin, and drops a last window that starts beyond the data.
    fits = all(2 * p <= k and (rounding == "valid" or s + p <= k) for k, s, p in zip(kernel, stride, pad))
    is_full = rounding == "full" and set(stride) != {1}
    fits &= kind == "max" or dims < 3 or not (is_full or any(pad))  # there, even a small image must hold the kernel
    if fits and rounding != "same" and not (kind == "sum" and dims == 1):
        settings: dict[str, object] = {"stride": window[1], "padding": compact(pad, 0), "ceil_mode": is_full or None}
        if kind == "sum":
            settings["divisor_override"] = 1
        elif kind == "avg" and any(pad) and not counts_pad:
            settings["count_include_pad"] = False
        return _pooled(a, x, "max" if kind == "max" else "avg", dims, window[0], **settings)
    padded, average = helper(layers.pad_for_windows), attribute(F, f"avg_pool{dims}d")
    x = a.let(x)
    if kind == "max":
        return _pooled(a, padded(x, kernel, stride, pad, rounding, torch.finfo(x.dtype).min), kind, dims, *window)
    means = average(a.let(padded(x, kernel, stride, pad, rounding)), *window)
    if kind == "sum":
        return means * area
    ones = torch.ones_like(x[:1, :1])
    if counts_pad and any(pad):
        ones, pad = F.pad(ones, [side for margin in reversed(pad) for side in (margin, margin)], value=1), (0,) * dims
    return a.let(means) / average(a.let(padded(ones, kernel, stride, pad, rounding)), *window).clamp(min=1 / area)


def _adaptive(a: Site, x: Expr, kind: str, dims: int, sizes: Shape | None) -> Expr:
    return _pooled(a, x, f"adaptive {kind}", dims, compact(sizes or (1,)))


def _pool(a: Site, x: Value, data: Expr, kind: str) -> Expr:
    if a.global_pool:
        if kind == "sum":
            return data.sum(tuple(range(2, x.rank)), keepdim=True)
        return _adaptive(a, data, kind, (x.known_rank or len(a.kernel or (1, 1)) + 2) - 2, None)
    if a.attrs.get("output_size") is not None:
        return _adaptive(a, data, kind, x.rank - 2, a.output_size)
    pad = geometry(a.kernel, (), a.pad, ())[1]
    if a.op.name != "Pooling_v1":
        return _slide(a, data, kind, pad)
    data = F.pad(data, [side for margin in reversed(pad) for side in (margin, margin)]) if any(pad) else data
    result = _slide(a, data, "max" if kind == "max" else "sum", (0,) * len(pad))
    return result / math.prod(a.kernel) if kind == "avg" else result


@translates("Pooling", "Pooling_v1")
def _pooling(a: Site, x: Value) -> Expr:
    is_last, power = a.attrs.get("layout") in CHANNELS_LAST, a.p_value if a.pool_type == "lp" else 1
    data = x.movedim(-1, 1) if is_last else x
    result = _pool(a, x, data**power if power > 1 else data, "sum" if a.pool_type == "lp" else a.pool_type)
    if power > 1:
        total = a.let(result)
        result = total.sign() * a.let(total.abs().masked_fill(infix(total, "==", 0), 1)) ** (1 / power)
    return result.movedim(1, -1) if is_last else result


translates("_contrib_AdaptiveAvgPooling2D")(lambda a, x: _adaptive(a, x, "avg", 2, a.output_size))

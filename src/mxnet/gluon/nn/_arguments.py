"""Checking the arguments of layers and losses."""

from collections.abc import Collection, Iterable, Sequence

from mixtape.core.attributes import Shape

Sizes = int | Sequence[int]


class LayerError(ValueError, AssertionError):
    """A layer's arguments make no sense. MXNet raised either of these for that."""


def per_axis(layer: object, name: str, value: Sizes, rank: int) -> Shape:
    """Give a size for each of ``rank`` axes, from one for all or one for each."""
    sizes = tuple(value) if isinstance(value, Iterable) else (value,) * rank
    if len(sizes) != rank:
        raise LayerError(f"{type(layer).__name__}: {name} must be one number or {rank} of them, not {value!r}")
    return tuple(map(int, sizes))


def one_of(layer: object, name: str, value: str, choices: Collection[str]) -> str:
    """Return ``value`` if it is among the choices."""
    if value not in choices:
        raise LayerError(f"{type(layer).__name__}: {name} must be {' or '.join(choices)}, not {value!r}")
    return value


def layout_of(layer: object, layout: str | None, axes: str) -> str:
    """Check a layout over these spatial axes. The default has the channels first."""
    return one_of(layer, "layout", layout or f"NC{axes}", (f"NC{axes}", f"N{axes}C"))

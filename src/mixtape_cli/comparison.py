"""Comparing what a converted model gives with what its source gives."""

import math
from collections.abc import Mapping, Sequence
from typing import TypedDict

import torch
from torch import Tensor

from mixtape_cli.report import by


class Check(TypedDict, total=False):
    """A comparison, of some ``arrays`` or on some ``inputs``."""

    arrays: int
    inputs: dict[str, tuple[int, ...]]
    difference: float | None
    matches: bool
    first_difference: str | None


Result = tuple[Check, str]  # for --json, and for people


def compare(results: Sequence[Tensor], expected: Sequence[Tensor], tolerance: float | None) -> tuple[float, bool]:
    """Return the largest difference, and whether every output is within the tolerance."""
    largest, matches = 0.0, True
    for result, wanted in zip(results, expected, strict=True):
        if result.shape != wanted.shape or result.dtype is not wanted.dtype:
            return math.inf, False
        if torch.equal(result, wanted := wanted.to_dense()):  # weights are too large for the copies below
            continue
        got, want = result.double(), wanted.double()
        unequal = ~torch.isclose(got, want, 0, 0, equal_nan=True)
        if unequal.any():
            difference = float((got - want)[unequal].abs().nan_to_num(math.inf, math.inf).max())
            share = (1e-2 if wanted.dtype is torch.float16 else 1e-3) if tolerance is None else tolerance
            allowed = share * float(want.nan_to_num(0, 0, 0).abs().max())
            # A pixel that is cut to a byte may fall on either side of a whole number.
            matches &= difference <= max(allowed, wanted.dtype is torch.uint8 and tolerance is None)
            largest = max(largest, difference)
    return largest, matches


def result(what: str, outcome: tuple[float, bool], details: Check) -> Result:
    """Report the outcome of ``compare``."""
    difference, matches = outcome
    data: Check = {**details, "difference": difference if math.isfinite(difference) else None, "matches": matches}
    return data, f"{what}: largest difference {difference:.3g}{'' if matches else ', which is too large'}"


def result_on(feed: Mapping[str, Tensor], outcome: tuple[float, bool]) -> Result:
    """Report the outcome for some inputs."""
    shapes = {name: tuple(x.shape) for name, x in feed.items()}
    return result(", ".join(f"{name} {by(shape)}" for name, shape in shapes.items()), outcome, {"inputs": shapes})

"""What watches a float model's values on sample data, and settles a range for each."""

import logging
from collections.abc import Collection, Mapping
from types import ModuleType
from typing import Any

import numpy as np
import torch

from mixtape.core.errors import MXValueError
from mixtape.ops.calibration import SMOOTHING, calibrate_entropy
from mxnet._dialect import dialect
from mxnet.base import py_str
from mxnet.ndarray.ndarray import NDArray

Logger = logging.Logger | ModuleType | None  # scripts pass the module ``logging`` too
Range = tuple[float, float]
# The counts, their edges, the least and the greatest value, and the magnitude that the edges reach.
Histogram = tuple[np.ndarray, np.ndarray, float, float, float]
_MOST_BINS = 200_000


def combine_histogram(old_hist: Histogram, arr: np.ndarray, new_min: float, new_max: float, new_th: float) -> Histogram:
    """Count ``arr`` into a histogram, which gains bins of the same width until it reaches the magnitude ``new_th``.

    ``new_min`` and ``new_max`` are the array's least and greatest values.
    """
    counts, edges, least, most, reach = old_hist
    if new_th > reach and new_th * len(counts) >= reach * _MOST_BINS:  # too narrow to go on with
        centres = (edges[:-1] + edges[1:]) / 2 * (reach > 0)
        counts, reach = np.histogram(centres, len(counts), (-new_th, new_th), weights=counts)[0], new_th
    elif new_th > reach:
        width = 2 * reach / len(counts)
        added = int((new_th - reach) // width) + 1
        counts, reach = np.pad(counts, added), reach + added * width
    new, edges = np.histogram(arr, len(counts), (-reach, reach))
    return counts + new, edges, min(least, new_min), max(most, new_max), reach


def _smooth_distribution(p: np.ndarray, eps: float = SMOOTHING) -> np.ndarray:
    """Give each empty bin the count ``eps``, which the others pay for in equal parts."""
    if not (filled := np.count_nonzero(p)):
        raise ValueError("the distribution has no mass")
    return np.where(p == 0, eps, p - eps * (p.size - filled) / filled).astype("float32")


def _is_unsigned(least: float, quantized_dtype: str) -> bool:
    return least >= 0 and quantized_dtype in ("auto", "uint8")


def _get_optimal_threshold(
    hist_data: Histogram, quantized_dtype: str, num_quantized_bins: int = 255
) -> tuple[float, float, float, float]:
    """Return a histogram's least and greatest values, the magnitude at which to clip, and the divergence there."""
    counts, edges, least, most, reach = hist_data
    if not reach:
        return least, most, 0.0, 0.0
    levels = 2 * num_quantized_bins + 1 if _is_unsigned(least, quantized_dtype) else num_quantized_bins
    threshold, divergence = calibrate_entropy(torch.tensor(counts), torch.tensor(edges), num_quantized_bins=levels)
    return least, most, float(threshold), float(divergence)


def _get_optimal_thresholds(
    hist_dict: Mapping[str, Histogram],
    quantized_dtype: str,
    num_quantized_bins: int = 255,
    logger: Logger = None,
) -> dict[str, Range]:
    """Choose the range of each histogram's values."""
    ranges = {}
    for name, histogram in hist_dict.items():
        least, most, threshold, divergence = _get_optimal_threshold(histogram, quantized_dtype, num_quantized_bins)
        ranges[name] = 0.0 if _is_unsigned(least, quantized_dtype) else -threshold, threshold
        if logger:
            logger.debug(
                "%s: from %g to %g, clipped at %g with divergence %g", name, least, most, threshold, divergence
            )
    return ranges


class CalibrationCollector:
    """The base of a calibration of your own, in MXNet 2.0's form.

    ``include_layers`` comes to name the values that need a range, unless it is set. ``collect`` notes what it sees of
    them, and ``post_collect`` returns each one's least and greatest value.
    """

    def __init__(self) -> None:
        self.include_layers: Collection[str] | None = None
        self.min_max_dict: dict[str, Range] = {}

    def collect(self, name: str, op_name: str, arr: NDArray) -> None:
        """Take in the array ``arr``: the value ``name``, of an operator of the kind ``op_name``, for one batch."""
        raise NotImplementedError(f"{type(self).__name__} must define collect")

    def post_collect(self) -> Mapping[str, Range]:
        """Return the ranges by name, once all batches have run."""
        return self.min_max_dict


class _Collector(CalibrationCollector):
    """A callback for a monitor of either version: ``collect(name, array)`` or ``collect(name, operator, array)``."""

    def __init__(
        self,
        quantized_dtype: str,
        include_layers: Collection[str] | None = None,
        logger: Logger = None,
        *,
        include_layer: Collection[str] | None = None,
    ) -> None:
        super().__init__()
        self.quantized_dtype, self.logger = quantized_dtype, logger
        self.include_layers = include_layer if include_layers is None else include_layers

    @property
    def include_layer(self) -> Collection[str] | None:
        """MXNet 1.9's name for ``include_layers``."""
        return self.include_layers

    def collect(self, name: str | bytes, *seen: Any) -> None:
        """Take in one batch's array for the value ``name``, if that needs a range."""
        name, values = py_str(name), seen[-1]._tensor
        if (self.include_layers is None or name in self.include_layers) and values.numel():
            least, most = map(float, values.aminmax())
            if not np.isfinite([least, most]).all():
                raise MXValueError(f"cannot calibrate {name}: its values range from {least} to {most}")
            self._add(name, values, least, most)

    def _add(self, name: str, values: torch.Tensor, least: float, most: float) -> None:
        raise NotImplementedError


class _LayerOutputMinMaxCollector(_Collector):
    """Naive calibration: each range is from the least value that was seen to the greatest."""

    def _add(self, name: str, values: torch.Tensor, least: float, most: float) -> None:
        low, high = self.min_max_dict.get(name, (least, most))
        self.min_max_dict[name] = min(low, least), max(high, most)


class _LayerHistogramCollector(_Collector):
    """Entropy calibration: each range is clipped where 8 bits keep the most of a histogram of ``num_bins`` bins."""

    combine_histogram = staticmethod(combine_histogram)
    get_optimal_threshold = staticmethod(_get_optimal_threshold)
    get_optimal_thresholds = staticmethod(_get_optimal_thresholds)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        names = ("quantized_dtype",) * dialect.revised_quantization + ("num_bins", "include_layers", "logger")
        given = {"quantized_dtype": "int8", **dict(zip(names, args)), **kwargs}
        self.num_bins = given.pop("num_bins", 8001)
        super().__init__(**given)
        self.hist_dict: dict[str, Histogram] = {}

    def _add(self, name: str, values: torch.Tensor, least: float, most: float) -> None:
        array, reach = values.cpu().numpy().ravel("K"), max(-least, most)
        if name in self.hist_dict:
            self.hist_dict[name] = combine_histogram(self.hist_dict[name], array, least, most, reach)
        else:
            self.hist_dict[name] = *np.histogram(array, self.num_bins, (-reach, reach)), least, most, reach

    def post_collect(self) -> Mapping[str, Range]:
        """Return the ranges by name."""
        self.min_max_dict = _get_optimal_thresholds(self.hist_dict, self.quantized_dtype, logger=self.logger)
        return self.min_max_dict

"""Describing a RecordIO file."""

from collections import Counter
from pathlib import Path

import numpy as np

from mixtape.core.errors import MXNetError
from mixtape.formats import images, recordio
from mixtape_cli.report import Report, by

SAMPLED = 100


def _content(record: bytes) -> tuple[np.ndarray, tuple[int, ...]] | None:
    """Return the label and the image's shape, if the record has them."""
    try:
        _, label, _, _, content = recordio.unpack(record)
        return np.atleast_1d(label), images.decode(content, images.UNCHANGED).shape
    except MXNetError:
        return None


def describe(path: Path) -> Report:
    """Count all records, which also checks their frames, and open some that are spread over the file."""
    reader = recordio.Reader(path)
    offsets = np.fromiter(reader.offsets(), np.int64)
    chosen = offsets[np.linspace(0, len(offsets) - 1, min(len(offsets), SAMPLED)).round().astype(int)]
    found = [pair for offset in chosen.tolist() if (pair := _content(reader.record_at(offset)))]
    shapes = Counter(shape for _, shape in found).most_common()
    widths = sorted({len(label) for label, _ in found})
    labels = [float(value) for label, _ in found for value in label if np.isfinite(value)]
    index, size = path.with_suffix(".idx"), path.stat().st_size
    data = {
        "kind": "records",
        "file": str(path),
        "records": len(offsets),
        "bytes": size,
        "index": str(index) if index.is_file() else None,
        "sampled": len(chosen),
        "images": [{"shape": shape, "count": count} for shape, count in shapes],
        "label_widths": widths,
        "label_range": [min(labels), max(labels)] if labels else None,
    }
    lines = [f"RecordIO file {path}", f"{len(offsets):,} records in {size:,} bytes"]
    lines.append(f"Index: {data['index'] or 'none'}")
    lines.append(f"Of {len(chosen)} records spread over the file, {len(found)} are labelled images.")
    if found:
        common = ", ".join(f"{by(shape)} ({count})" for shape, count in shapes[:5])
        lines.append(f"Shapes: {common}" + f" and {len(shapes) - 5} more" * (len(shapes) > 5))
    if labels:
        width = widths[0] if len(widths) == 1 else f"{widths[0]} to {widths[-1]}"
        lines.append(f"Labels: {width} for each image, from {min(labels):g} to {max(labels):g}")
    return Report(data, lines)

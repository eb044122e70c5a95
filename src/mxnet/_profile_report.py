"""The profiler's summary of events by name, in MXNet's table and JSON forms."""

import json
from collections import defaultdict
from collections.abc import Sequence

from mixtape.core.errors import ArgumentError
from mixtape.system.profiling import Event

_COLUMNS = "Count", "Total", "Min", "Max", "Avg"


def _statistics(
    events: Sequence[Event], phase: str, unit: float, sort_by: str, ascending: bool
) -> dict[str, dict[str, dict[str, float]]]:
    readings: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for event in events:
        if event.phase == phase:
            readings[event.category][event.name].append(event.value / unit)
            if "layer" in event.details:
                readings["layer"][f"{event.details['layer']}: {event.name}"].append(event.value / unit)

    def summary(values: list[float]) -> dict[str, float]:
        total = sum(values) if phase == "X" else values[-1]
        return dict(zip(_COLUMNS, (len(values), total, min(values), max(values), sum(values) / len(values))))

    def ranked(by_name: dict[str, list[float]]) -> dict[str, dict[str, float]]:
        rows = [(name, summary(values)) for name, values in by_name.items()]
        return dict(sorted(rows, key=lambda row: row[1][sort_by], reverse=not ascending))

    return {category: ranked(by_name) for category, by_name in sorted(readings.items())}


def _table(category: str, rows: dict[str, dict[str, float]], headings: list[str]) -> str:
    width = max(24, *map(len, rows))
    lines = [["Name", "Total Count", *headings]]
    lines.append(["-" * len(cell) for cell in lines[0]])
    lines += [[name, str(row["Count"]), *(f"{row[key]:.4f}" for key in _COLUMNS[1:])] for name, row in rows.items()]
    text = "".join(name.ljust(width) + "".join(cell.rjust(17) for cell in cells) + "\n" for name, *cells in lines)
    return f"{category}\n{'=' * 17}\n{text}\n"


def report(events: Sequence[Event], format: str, sort_by: str, ascending: bool) -> str:
    """Summarize times and counters."""
    if format not in ("table", "json") or sort_by.capitalize() not in _COLUMNS:
        raise ArgumentError(f"format must be table or json, and sort_by one of {', '.join(_COLUMNS).lower()}")
    times = _statistics(events, "X", 1000, sort_by.capitalize(), ascending)
    counters = _statistics(events, "C", 1, sort_by.capitalize(), ascending)
    if format == "json":
        return json.dumps({"Time": times, "Memory": counters, "Unit": {"Time": "ms", "Memory": "kB"}}, indent=2)
    tables = []
    for category, rows in counters.items():
        unit = "Use (kB)" if category == "Device Storage" else "Value"
        tables.append(_table(category, rows, [f"{kind} {unit}" for kind in ("Last", *_COLUMNS[2:])]))
    for category, rows in times.items():
        tables.append(_table(category, rows, ["Time (ms)", *(f"{kind} Time (ms)" for kind in _COLUMNS[2:])]))
    return "Profile Statistics:\n" + "".join(tables)

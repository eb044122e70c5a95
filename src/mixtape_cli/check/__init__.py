"""``mixtape check``: the user's files are parsed and never run, and only the front ends and NumPy are imported."""

import argparse
import importlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mixtape.core.errors import MXNetError
from mixtape.formats.files import MissingFileError
from mixtape_cli.check import sources
from mixtape_cli.check.findings import Finding, survey
from mixtape_cli.check.programs import Verdict, unbuilt, uninstalled, verdicts
from mixtape_cli.doctor import file_problems
from mixtape_cli.report import Report

_HEADINGS = {"missing": "Missing names", "arguments": "Bad arguments", "numpy": "Names that this NumPy lacks"}


def _dialect(signs: Sequence[tuple[str, str, sources.Place]]) -> tuple[str | None, list[str]]:
    """Go by the greater number of signs, and show the first of each version."""
    if not signs:
        return None, []
    counts = Counter(version for version, _, _ in signs)
    needed = "2.0" if counts["2.0"] > counts["1.9"] else "1.9"
    first = {version: f"{what} at {place}" for version, what, place in reversed(signs)}
    advice = "Run it with MIXTAPE_API=2.0." if needed == "2.0" else "That is the default."
    line = (
        f"Dialect: {needed}, by {first.pop(needed)}{f' and {counts[needed] - 1} more' * (counts[needed] > 1)}. {advice}"
    )
    return needed, [line, *[f"Signs of {other}: {counts[other]}, such as {sign}." for other, sign in first.items()]]


def _outlook(programs: Sequence[Verdict]) -> list[str]:
    counts = Counter(each.verdict for each in programs)
    lines = [f"{file} stops as it starts, at {cause}" for file, verdict, cause in programs if verdict == "stops"]
    summary = f"{counts['stops']} stop as they start, {counts['may stop']} stop if they reach a line above"
    return [*lines, f"Programs: {len(programs)}, of which {summary}, and {counts['clear']} are clear."]


def _record(finding: Finding) -> dict[str, object]:
    details = {"name": finding.name, "reason": finding.reason, "problem": finding.text, "stops": finding.stops}
    return finding.place._asdict() | details


def run(args: argparse.Namespace) -> Report:
    """Check all code under the paths. What cannot be parsed is listed, and the rest is still checked."""
    files = list(dict.fromkeys(file for path in args.paths for file in sources.code_files(path)))
    if not files:
        raise MissingFileError(f"there is no Python file or notebook in {', '.join(map(str, args.paths))}")
    for problem, cure in file_problems():  # the answers would be about another package
        raise MXNetError(f"{problem}. Cure: {cure}")
    for module in ("mxnet", "caffe2.python.core"):
        importlib.import_module(module)
    surveys = {file: survey(sources.read(file)) for file in files}
    supplied = {path for each in surveys.values() for path in each.supplied}  # as by ``np.float = float``
    for each in surveys.values():
        each.findings[:] = [x for x in each.findings if x.kind == "arguments" or x.name not in supplied]
    found = [finding for each in surveys.values() for finding in each.findings]
    unread = [pair for each in surveys.values() for pair in each.source.unread]
    dialect, about_dialect = _dialect([sign for each in surveys.values() for sign in each.signs])
    programs, problems = verdicts(surveys), [finding for finding in found if finding.stops != "never"]

    counts = {kind: len({(x.name, x.text) for x in problems if x.kind == kind}) for kind in _HEADINGS}
    totals = [f"{heading}: {counts[kind]}." for kind, heading in _HEADINGS.items() if counts[kind] or kind == "missing"]
    lines = [f"{x.place}: {x.name} {x.text}" for x in found]
    lines += [f"{place}: not checked: {cause}" for place, cause in unread]
    if counts["numpy"] and np.lib.NumpyVersion(np.__version__) >= "1.24.0":
        lines.append("mixtape runs on NumPy from 1.23, which has most old names: pip install 'numpy<1.24'")
    absent, to_build = uninstalled(surveys), unbuilt(files)
    for what, listed in (("install", absent), ("build", to_build)):
        lines += [f"The verdicts assume that you {what} {', '.join(listed)}."] * bool(listed)
    lines += [*about_dialect, *(_outlook(programs) if programs and (problems or unread) else ())]
    whole = sum(not each.source.unread for each in surveys.values())
    lines.append(" ".join([f"Files checked: {whole} of {len(files)}.", *totals]))
    data = {
        "files": len(files),
        **{kind: [_record(x) for x in found if x.kind == kind] for kind in _HEADINGS},
        "unreadable": [place._asdict() | {"error": cause} for place, cause in unread],
        "uninstalled": absent,
        "unbuilt": to_build,
        "dialect": dialect,
        "programs": [each._asdict() | {"cause": each.cause and str(each.cause)} for each in programs],
    }
    return Report(data, lines, int(bool(problems or unread)))

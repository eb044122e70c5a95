"""Write docs/coverage.md: which of the originals' names, in ``tools/names``, exist here. Run it by `make coverage`."""

import dis
import functools
import importlib
import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import mxnet

FOLDER = Path(__file__).parent
PAGE = FOLDER.parent / "docs" / "coverage.md"
VERSIONS = "1.9", "2.0"
MISSING = object()
# Why a name is absent. One that exists only to refuse gives its own reason.
REASONS = {
    r"\.backward_\w+$": "a gradient is computed by `autograd`, and is no operator",
    r"(?i)kvstore_?server|set_kvstore_handle": "there are no parameter servers",
    r"(?i)horovod|byteps": "Horovod and BytePS link against MXNet's C API; use the distributed KVStore",
    r"\.(mirr|npv|pmt|ppmt|pv|rate)$": "NumPy removed its financial functions; use `numpy-financial`",
    r"\.same_as$|\.library\.|\.handle$|\.(th|torch)$": "part of MXNet's C interface",
    r"get_rtc_compile_opts|get_max_supported": "describes a build of libmxnet",
    r"\.imdecode$": "deprecated in MXNet; use `mx.image.imdecode`",
    r"sha1$": "the checksums are not kept; a fastText archive is checked by its own CRC",
    r"": "internal to MXNet, or imported by one of its modules, though the name has no underscore",
}
HEADER = """# Coverage

How many of each original's public names exist here: modules, functions, classes and their members. A name that only
raises `NotImplementedError` counts as missing. The table counts names, not behaviour: the tests compare that with the
originals, and [migrating.md](migrating.md) lists the differences.

`make coverage` writes this page from the lists in `tools/names`, which `tools/record_names.py` makes from MXNet 1.9.1
and 2.0.0b1.
"""


def names_of(version: str) -> Iterator[str]:
    """Read one version's list."""
    for line in (FOLDER / "names" / f"mxnet-{version}.txt").read_text().splitlines():
        owner, *members = line.split()
        yield from (f"{owner}.{member}" for member in members)


def is_set_on_instances(kind: type, name: str) -> bool:
    """Tell whether a class declares an attribute, or its constructor assigns it."""
    for base in kind.__mro__:
        constructor = vars(base).get("__init__")
        steps = dis.get_instructions(constructor) if inspect.isfunction(constructor) else ()
        if name in inspect.get_annotations(base) or any((s.opname, s.argval) == ("STORE_ATTR", name) for s in steps):
            return True
    return False


@functools.cache
def find(path: str) -> Any:
    """Follow a dotted name, importing on the way. The first part that is refused stands for the rest."""
    if path == "mxnet":
        return mxnet
    owner_path, _, name = path.rpartition(".")
    owner = find(owner_path)
    if owner is MISSING or hasattr(owner, "unsupported"):
        return owner
    if hasattr(owner, "__path__"):
        with suppress(ImportError):
            return importlib.import_module(path)
    is_declared = inspect.isclass(owner) and not hasattr(owner, name) and is_set_on_instances(owner, name)
    return None if is_declared else getattr(owner, name, MISSING)


@functools.cache
def why_missing(path: str) -> str | None:
    """Return the reason, or None if the name works."""
    found = find(path)
    if found is MISSING:
        return next(reason for pattern, reason in REASONS.items() if re.search(pattern, path))
    return getattr(found, "unsupported", None)


def package_of(path: str) -> str:
    """Name the row that counts a name."""
    parts = path.split(".")
    if len(parts) == 2:
        return "mxnet"
    return ".".join(parts[: 3 if parts[1:3] == ["gluon", "probability"] else 2])


def counts(version: str) -> tuple[Counter[str], Counter[str]]:
    """Count the names that work, and all names, by package."""
    names = list(names_of(version))
    return Counter(package_of(name) for name in names if not why_missing(name)), Counter(map(package_of, names))


def shares() -> Iterator[str]:
    """Write the table by package."""
    tallies = [counts(version) for version in VERSIONS]

    def cell(working: int, total: int) -> str:
        return f"{working} of {total} ({100 * working // total}%)" if total else ""

    yield f"| Package | {' | '.join(f'MXNet {version}' for version in VERSIONS)} |\n| --- | ---: | ---: |"
    yield f"| **All** | {' | '.join(cell(working.total(), total.total()) for working, total in tallies)} |"
    for package in sorted({package for _, total in tallies for package in total}):
        yield f"| `{package}` | {' | '.join(cell(working[package], total[package]) for working, total in tallies)} |"


def missing() -> Iterator[str]:
    """Write the missing names by reason. The members of what is missing as a whole are left out."""
    reasons = {name: reason for version in VERSIONS for name in names_of(version) if (reason := why_missing(name))}
    grouped: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for path in sorted(reasons):
        owner, _, name = path.rpartition(".")
        if not why_missing(owner):
            grouped[reasons[path]][owner].append(f"`{name}`")
    for reason, owners in grouped.items():
        yield f"\n{reason[0].upper()}{reason[1:]}:\n"
        alike = defaultdict(list)
        for owner, names in owners.items():
            alike[", ".join(names)].append(f"`{owner}`")
        yield from (f"- in {', '.join(places)}: {names}" for names, places in alike.items())


def page() -> str:
    """Write the whole page."""
    return "\n".join([HEADER, *shares(), "\n## Missing names", *missing(), ""])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

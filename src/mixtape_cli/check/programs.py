"""What the findings mean for each program, by way of the files that it imports."""

import ast
import importlib.util
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Literal, NamedTuple

from mixtape_cli.check.findings import Survey
from mixtape_cli.check.sources import Place


class Verdict(NamedTuple):
    """Whether a program ``stops`` as it starts, ``may stop`` on a line that it need not reach, or is ``clear``."""

    file: str
    verdict: Literal["stops", "may stop", "clear"]
    cause: Place | None


def _module_of(path: Path) -> Path:
    whole = Path(os.path.abspath(path))
    return whole.parent if whole.name == "__init__.py" else whole.with_suffix("")


class _Project:
    """Programs change ``sys.path``, so a module is taken to be the nearest file whose path ends in its name."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._files = {_module_of(file): file for file in files if file.suffix != ".ipynb"}
        self._by_name = defaultdict(list)
        for module in self._files:
            self._by_name[module.name].append(module)

    def _absolute(self, parts: tuple[str, ...], here: Path) -> Path | None:
        def fits(module: Path) -> bool:
            root = Path(*module.parts[: -len(parts)])
            return module.parts[-len(parts) :] == parts and (root == here or not (root / "__init__.py").exists())

        found = filter(fits, self._by_name[parts[-1]] if parts[0] not in sys.stdlib_module_names else ())
        return max(found, key=lambda x: (len(os.path.commonpath([x, here])), -len(x.parts)), default=None)

    def imported(self, file: Path, node: ast.Import | ast.ImportFrom) -> Iterator[Path]:
        here, level = Path(os.path.abspath(file)).parent, getattr(node, "level", 0)
        for alias in node.names:
            parts = tuple(filter(None, f"{getattr(node, 'module', None) or ''}.{alias.name}".split(".")))
            for start in (parts[:count] for count in range(not level, len(parts) + 1)):
                base = [here, *here.parents][: max(level, 1)][-1]
                if (module := base.joinpath(*start) if level else self._absolute(start, here)) in self._files:
                    yield self._files[module]


def _closure(start: Path, edges: Mapping[Path, Sequence[Path]]) -> list[Path]:
    found, seen = [start], {start}
    for file in found:
        found += [each for each in dict.fromkeys(edges[file]) if each not in seen]
        seen.update(edges[file])
    return found


def _has_main(tree: ast.Module) -> bool:
    tests = (node.test for node in tree.body if isinstance(node, ast.If))
    return any(isinstance(x, ast.Constant) and x.value == "__main__" for test in tests for x in ast.walk(test))


def uninstalled(surveys: Mapping[Path, Survey]) -> list[str]:
    """Name the packages that some file surely imports, and that are neither installed nor among the files."""
    own = {Path(part).stem for file in surveys for part in Path(os.path.abspath(file)).parts}
    sure = [node for survey in surveys.values() for node, is_sure in survey.imports if is_sure]
    paths = [alias.name for node in sure if isinstance(node, ast.Import) for alias in node.names]
    paths += [node.module for node in sure if isinstance(node, ast.ImportFrom) and node.module and not node.level]
    roots = {path.partition(".")[0] for path in paths} - own - sys.modules.keys()
    return sorted(root for root in roots if importlib.util.find_spec(root) is None)


def unbuilt(files: Iterable[Path]) -> list[str]:
    """Name the Cython files that have no extension module beside them."""
    sources = [file for file in files if file.suffix == ".pyx"]
    return [str(x) for x in sources if not any(x.with_name(x.stem + end).exists() for end in EXTENSION_SUFFIXES)]


def verdicts(surveys: Mapping[Path, Survey]) -> list[Verdict]:
    """Judge each program: a file with a test for ``__main__``, or that no other imports."""
    project = _Project(list(surveys))
    read = {
        file: [(each, sure) for node, sure in survey.imports for each in project.imported(file, node) if each != file]
        for file, survey in surveys.items()
    }
    always = {file: [each for each, sure in pairs if sure] for file, pairs in read.items()}
    ever = {file: [each for each, _ in pairs] for file, pairs in read.items()}
    libraries = {each for files in ever.values() for each in files}

    def causes(files: Sequence[Path], *when: str) -> Iterator[Place]:
        for survey in map(surveys.__getitem__, files):
            yield from (place for place, _ in survey.source.unread)
            yield from (finding.place for finding in survey.findings if finding.stops in when)

    found = []
    for file, survey in surveys.items():
        is_part = file in libraries or file.name == "__init__.py" or file.suffix == ".pyx"
        if _has_main(survey.source.tree) or not is_part:
            sure = next(causes(_closure(file, always), "at import"), None)
            cause = sure or next(causes(_closure(file, ever), "at import", "if reached"), None)
            found.append(Verdict(str(file), "stops" if sure else "may stop" if cause else "clear", cause))
    return found

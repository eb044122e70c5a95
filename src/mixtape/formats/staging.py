"""Replacing several files that belong together, which no file system does in one step.

The new files wait in ``.save-TOKEN/new`` beside their targets. All old ones move to ``.save-TOKEN/old`` before the
first new one takes its name. So at any instant the names hold only old files or only new ones, and none is lost.
"""

import filecmp
import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def advice(missing: Path) -> str:
    """Say how to get a file back, if it is missing because a save stopped half way."""
    with suppress(OSError):
        for old in missing.parent.glob(".save-*/old"):
            if (new := old.with_name("new")).joinpath(missing.name).exists():
                return (
                    f". A save was interrupted, or is still running. To finish it, move the files in {new} to "
                    f"{missing.parent}; those that it replaced are in {old}"
                )
    return ""


def _flush_folders(paths: Iterable[Path]) -> None:
    """Keep the renames so far ahead of later ones, should the power fail."""
    for folder in {path.parent for path in paths}:
        with suppress(OSError):  # not every system can
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


class Stage:
    """Whole files that wait to take their names."""

    def __init__(self) -> None:
        self.targets: list[Path] = []
        self._folder = f".save-{secrets.token_hex(4)}"
        self._half_done = False

    def _kept(self, target: Path, age: str) -> Path:
        return target.parent / self._folder / age / target.name

    def add(self, written: Path, target: Path) -> None:
        """Take over a file that is to become ``target``."""
        if target not in self.targets:
            self.targets.append(target)
        self._kept(target, "new").parent.mkdir(parents=True, exist_ok=True)
        os.replace(written, self._kept(target, "new"))

    def _changes(self, target: Path) -> bool:
        try:
            return not filecmp.cmp(self._kept(target, "new"), target, shallow=False)
        except OSError:
            return True

    def commit(self) -> None:
        """Give the files their names, in the order in which they came. A failure puts the old ones back."""
        # A file that stays the same, as the graph does from epoch to epoch, belongs to both sets and is never absent.
        changed = list(filter(self._changes, self.targets))
        for target in self.targets:
            if len(changed) == 1 or target not in changed:
                os.replace(self._kept(target, "new"), target)
        if len(changed) > 1:
            self._swap(changed)

    def _swap(self, targets: list[Path]) -> None:
        self._half_done = True
        try:
            for target in reversed(targets):
                self._kept(target, "old").parent.mkdir(exist_ok=True)
                with suppress(FileNotFoundError):
                    os.replace(target, self._kept(target, "old"))
            _flush_folders(targets)
            for target in targets:
                os.replace(self._kept(target, "new"), target)
            _flush_folders(targets)
        except BaseException:
            self._undo(targets)
            self._half_done = False
            raise
        self._half_done = False

    def _undo(self, targets: list[Path]) -> None:
        for target in reversed(targets):
            if not self._kept(target, "new").exists():
                os.replace(target, self._kept(target, "new"))
        for target in targets:
            if self._kept(target, "old").exists():
                os.replace(self._kept(target, "old"), target)

    def clear(self) -> None:
        """Delete what is left over, unless it is needed to get a whole set back."""
        for folder in () if self._half_done else {target.parent / self._folder for target in self.targets}:
            shutil.rmtree(folder, ignore_errors=True)

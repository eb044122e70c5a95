"""Models that come packed, as ``model.tar.gz`` from a training service or ``.zip`` from a zoo."""

import argparse
import functools
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats import files
from mixtape_cli.report import Report

_TARS, _ZIPS = (".tar", ".tar.gz", ".tgz"), (".zip", ".mar")
_WEIGHTS = (".params", ".safetensors", ".pb")
_WANTED = (*_WEIGHTS, ".json", ".pbtxt", ".prototxt")

Command = Callable[[argparse.Namespace], Report]


class _Member(NamedTuple):
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes] | None]


def _members(archive: Path, stack: ExitStack) -> list[_Member]:
    if archive.name.lower().endswith(_ZIPS):
        zipped = stack.enter_context(zipfile.ZipFile(archive))
        found = [(x.filename, x.file_size, functools.partial(zipped.open, x)) for x in zipped.infolist()]
        return [_Member(PurePosixPath(name), size, opener) for name, size, opener in found]
    tar = stack.enter_context(tarfile.open(archive))  # noqa: SIM115
    return [_Member(PurePosixPath(x.name), x.size, functools.partial(tar.extractfile, x)) for x in tar if x.isfile()]


def _unpack(archive: Path, folder: Path) -> None:
    """Copy out the model files of the topmost folder with weights. Only their names are used, never their paths."""
    with ExitStack() as stack:
        members = _members(archive, stack)
        members = [x for x in members if x.path.suffix.lower() in _WANTED and not x.path.name.startswith(".")]
        homes = {x.path.parent for x in members if x.path.suffix.lower() in _WEIGHTS} or {
            x.path.parent for x in members
        }
        top = sorted(home for home in homes if len(home.parts) == min(len(other.parts) for other in homes))
        if len(top) > 1:
            raise MXValueError(f"{archive} holds models in {' and '.join(map(str, top))}; unpack it, and name one")
        members = [x for x in members if x.path.parent in top]
        if (size := sum(x.size for x in members)) > (limit := files.unpacking_limit(archive.stat().st_size)):
            raise MXValueError(f"{archive} would fill {size:,} bytes, and the limit is {limit:,}; unpack it yourself")
        for member in members:
            if source := member.open():
                with source, open(folder / member.path.name, "wb") as target:
                    shutil.copyfileobj(source, target)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield a temporary folder with an archive's model, or any other path as it is. Errors name the archive."""
    if not (path.name.lower().endswith(_TARS + _ZIPS) and path.is_file()):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            _unpack(path, Path(folder))
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
            with open(path, "rb") as file:
                cause = files.impostor(file.read(256)) or f"it is truncated or not an archive ({error})"
            raise MXNetError(f"cannot read {path}: {cause}") from None
        try:
            yield Path(folder)
        except MXNetError as error:
            error.args = (str(error).replace(folder, str(path)),)
            raise


def reads_archives(command: Command) -> Command:
    """Let a command take an archive for its ``model``. It finds the path that the user gave in ``named``."""

    @functools.wraps(command)
    def run(args: argparse.Namespace) -> Report:
        with unpacked(args.model) as path:
            data, lines, code = command(argparse.Namespace(**vars(args) | {"model": path, "named": args.model}))

        def shown(text: str) -> str:
            return text.replace(str(path), str(args.model))

        return Report({k: shown(v) if isinstance(v, str) else v for k, v in data.items()}, [*map(shown, lines)], code)

    return run

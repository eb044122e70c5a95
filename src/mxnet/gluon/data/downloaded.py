"""Finding a public dataset's files on the disk, or else in Gluon's repository."""

import os
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from typing import IO, Any

from mixtape.core.errors import MXValueError
from mixtape.formats import files
from mxnet.gluon.utils import _get_repo_file_url, download


def obtain(root: str, namespace: str, name: str, sha1: str | None, section: str = "dataset") -> str:
    """Return a file's path. A copy that the user put there is taken as it is, and may be gunzipped."""
    path = os.path.join(root, name)
    present = [candidate for candidate in (path, path.removesuffix(".gz")) if os.path.isfile(candidate)]
    return (
        present[0] if present else download(_get_repo_file_url(f"gluon/{section}/{namespace}", name), path, False, sha1)
    )


def obtain_members(
    root: str, namespace: str, archive: tuple[str, str | None], names: Sequence[str], section: str = "dataset"
) -> list[str]:
    """Return the paths of files that come in an archive, unpacking just those if any is missing."""
    paths = {name: os.path.join(root, name) for name in names}
    missing = {name for name in names if not os.path.isfile(paths[name])}

    def unpack(member: str, content: IO[bytes] | None) -> None:
        if content is not None and (name := os.path.basename(member)) in missing:
            with files.replacing(paths[name]) as file:
                shutil.copyfileobj(content, file)
            missing.remove(name)

    if missing:
        source = obtain(root, namespace, *archive, section)
        opened: Any
        try:
            if source.endswith(".zip"):
                with zipfile.ZipFile(source) as opened:
                    for member in opened.namelist():
                        unpack(member, opened.open(member))
            else:
                with tarfile.open(source) as opened:
                    for member in opened:
                        unpack(member.name, opened.extractfile(member) if member.isfile() else None)
        except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error) as error:
            raise MXValueError(f"cannot unpack {source}; delete it to have it downloaded again: {error}") from None
        if missing:
            raise MXValueError(f"{source} does not hold {', '.join(sorted(missing))}")
    return list(paths.values())

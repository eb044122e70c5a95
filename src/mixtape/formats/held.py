"""Files that a program reads back through a handle of its own, as after ``save(temporary.name)``.

A rename would leave that handle on the earlier content.
"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path


def is_held(path: Path) -> bool:
    """Tell whether this process has a file open to read and write, or it is empty, as one that another has made is."""
    if sys.platform == "win32" or not path.is_file():  # Windows refuses to rename over an open file
        return False
    import fcntl

    if (status := path.stat()).st_size == 0:
        return True
    for descriptor in map(int, os.listdir("/dev/fd") if os.path.isdir("/dev/fd") else ()):
        with suppress(OSError):  # it was closed meanwhile
            if os.path.samestat(os.fstat(descriptor), status) and fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_RDWR:
                return True
    return False


def overwrite(target: Path, source: Path) -> None:
    """Copy a file into another. What lengthens that goes first, so that a full disk leaves its content as it was."""
    size = target.stat().st_size
    with open(source, "rb") as new:
        new.seek(size)
        try:
            with open(target, "ab") as file:
                shutil.copyfileobj(new, file)
        except BaseException:
            os.truncate(target, size)
            raise
        if size:
            new.seek(0)
            with open(target, "r+b") as file:
                shutil.copyfileobj(new, file)
                file.truncate()
    with open(target, "r+b") as file:
        os.fsync(file.fileno())

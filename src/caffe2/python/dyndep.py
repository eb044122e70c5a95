"""Libraries of operators. Those that came with Caffe2 are built in here, and no other can be loaded.

Detectron searches ``sys.path`` for its library's file, so importing this appends a folder with a note of that name.
"""

import logging
import os
import sys
from pathlib import Path

from caffe2._compose.references import import_lazily
from mixtape.core.errors import warn

logger = logging.getLogger(__name__)
_BUILT_IN = "libcaffe2_detectron_ops"
_imported: set[str] = set()

sys.path.append(str(Path(__file__).with_name("_libraries")))


def InitOpsLibrary(name: str | os.PathLike[str], trigger_lazy: bool = True) -> None:
    """Note that a program wants the operators in the file ``name``. A missing file is skipped, as in Caffe2.

    With ``trigger_lazy``, the libraries that wait in ``lazy_dyndep`` come first.
    """
    if trigger_lazy:
        import_lazily()
    if not os.path.exists(name):
        logger.info("skipping the library %s, which is no file", name)
    elif Path(name).name.startswith(_BUILT_IN):
        _imported.add(os.fspath(name))
    else:
        warn(f"{name} is not loaded, as operators in C++ cannot run here; write those that you need with net.Python")


def GetImportedOpsLibraries() -> set[str]:
    """Name the files that were asked for, and whose operators are present."""
    return _imported

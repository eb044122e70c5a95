"""Lets ``import gluoncv`` succeed beside PyTorch 2.

GluonCV looks for MXNet and then for PyTorch. It does without PyTorch, but raises if it finds version 2, on behalf of
the separate models in ``gluoncv.torch``. Here that one look finds nothing. ``torch`` itself is not changed.
"""

import sys
from typing import NoReturn

_CHECK = "_require_pytorch_version"


def _find_no_pytorch(*args: object, **kwargs: object) -> NoReturn:
    raise ImportError("GluonCV's PyTorch models need PyTorch 1")


class GluonCVWatcher:
    """An import hook that loads nothing.

    Whichever of the two is imported first, GluonCV imports its own modules after ``mxnet`` and before the check.
    """

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        """Replace the check when a module of GluonCV is looked for, and leave the finding to the other hooks."""
        if name.startswith("gluoncv.") and hasattr(package := sys.modules.get("gluoncv"), _CHECK):
            setattr(package, _CHECK, _find_no_pytorch)


sys.meta_path.insert(0, GluonCVWatcher)

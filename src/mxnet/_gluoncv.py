"""Lets GluonCV run beside the PyTorch and the NumPy that mixtape needs. Neither of those is changed.

GluonCV looks for MXNet and then for PyTorch. It does without PyTorch, but raises if it finds version 2, on behalf of
the separate models in ``gluoncv.torch``. Here that one look finds nothing. And the few of its modules that use names
which NumPy has removed get a stand-in for ``np`` that still has them.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn

import numpy

_CHECK = "_require_pytorch_version"
_REMOVED_NAMES = {"float": float, "int": int, "Inf": numpy.inf}
_USERS_OF_REMOVED_NAMES = {
    "gluoncv.auto.estimators.utils",
    "gluoncv.data.kitti.kitti_utils",
    "gluoncv.data.transforms.track",
    "gluoncv.model_zoo.hrnet",
    "gluoncv.model_zoo.rcnn.rpn.anchor",
    "gluoncv.utils.data.tracking",
    "gluoncv.utils.metrics.coco_detection",
}


def _find_no_pytorch(*args: object, **kwargs: object) -> NoReturn:
    raise ImportError("GluonCV's PyTorch models need PyTorch 1")


class _OldNumPy(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return _REMOVED_NAMES[name] if name in _REMOVED_NAMES else getattr(numpy, name)


class _OldNumPyLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["np"] = _OldNumPy("numpy")  # in time, as only their functions use those names


class GluonCVWatcher:
    """An import hook for the modules of GluonCV.

    Whichever of the two is imported first, GluonCV imports its own modules after ``mxnet`` and before the check.
    """

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        """Replace the check when a module of GluonCV is looked for, and load those that need the old NumPy."""
        if name.startswith("gluoncv.") and hasattr(package := sys.modules.get("gluoncv"), _CHECK):
            setattr(package, _CHECK, _find_no_pytorch)
        spec = PathFinder.find_spec(name, path) if name in _USERS_OF_REMOVED_NAMES else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _OldNumPyLoader(name, spec.loader.path)
        return spec


sys.meta_path.insert(0, GluonCVWatcher)

"""Lets GluonCV run beside the PyTorch and the NumPy that mixtape needs. Neither of those is changed.

GluonCV looks for MXNet and then for PyTorch. It does without PyTorch, but raises if it finds version 2, on behalf of
the separate models in ``gluoncv.torch``. Here that one look finds nothing. And the few of its modules that rely on what
NumPy has removed get stand-ins among their own globals.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, NoReturn, SupportsInt

import numpy

_CHECK = "_require_pytorch_version"
_REMOVED_NAMES = {"float": float, "int": int, "Inf": numpy.inf}


def _find_no_pytorch(*args: object, **kwargs: object) -> NoReturn:
    raise ImportError("GluonCV's PyTorch models need PyTorch 1")


class _OldNumPy(ModuleType):
    def __getattr__(self, name: str) -> object:
        return _REMOVED_NAMES[name] if name in _REMOVED_NAMES else getattr(numpy, name)

    @staticmethod
    def asarray(values: Any, *args: Any, **kwargs: Any) -> numpy.ndarray:
        """Make a vector of objects from arrays of several shapes, as NumPy did before 1.24."""
        is_list = isinstance(values, list | tuple) and all(isinstance(value, numpy.ndarray) for value in values)
        if is_list and len({value.shape for value in values}) > 1 and not (args or kwargs):
            return numpy.fromiter(values, object, len(values))
        return numpy.asarray(values, *args, **kwargs)


def _old_int(value: SupportsInt) -> int:
    return int(value.item() if isinstance(value, numpy.ndarray) else value)


_OLD_NP = {"np": _OldNumPy("numpy")}
_STAND_INS: dict[str, Mapping[str, object]] = {
    "gluoncv.auto.estimators.utils": _OLD_NP,
    "gluoncv.data.dataloader": _OLD_NP,
    "gluoncv.data.kitti.kitti_utils": _OLD_NP,
    "gluoncv.data.transforms.track": _OLD_NP,
    "gluoncv.model_zoo.center_net.target_generator": {"int": _old_int},  # of a vector with one element
    "gluoncv.model_zoo.hrnet": _OLD_NP,
    "gluoncv.model_zoo.rcnn.rpn.anchor": _OLD_NP,
    "gluoncv.utils.data.tracking": _OLD_NP,
    "gluoncv.utils.metrics.coco_detection": _OLD_NP,
}


class _StandInLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module).update(_STAND_INS[self.name])  # in time, as only their functions need these


class GluonCVWatcher:
    """An import hook for the modules of GluonCV.

    Whichever of the two is imported first, GluonCV imports its own modules after ``mxnet`` and before the check.
    """

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        """Replace the check when a module of GluonCV is looked for, and load those that need the old NumPy."""
        if name.startswith("gluoncv.") and hasattr(package := sys.modules.get("gluoncv"), _CHECK):
            setattr(package, _CHECK, _find_no_pytorch)
        spec = PathFinder.find_spec(name, path) if name in _STAND_INS else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _StandInLoader(name, spec.loader.path)
        return spec


sys.meta_path.insert(0, GluonCVWatcher)

"""Caffe2's operators, one file a family. Importing this package defines them all."""

import importlib
import pkgutil

from caffe2._ops.registry import DEFINITIONS, find

for _module in pkgutil.iter_modules(__path__, f"{__name__}."):
    importlib.import_module(_module.name)

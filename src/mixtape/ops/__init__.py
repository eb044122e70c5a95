"""The operators, one file a family. Importing this package registers them all."""

import importlib
import pkgutil

from mixtape.ops.output_names import name_outputs

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
name_outputs()

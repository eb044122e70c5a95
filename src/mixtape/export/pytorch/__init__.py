"""A graph as the source of a PyTorch module, which is written to a file or run as it is.

``text`` knows Python and nothing of models. ``forms`` has a translator for each operator, which ``writer`` applies.
``helpers`` holds the functions that a source may call, and that a file gets a copy of.
"""

import importlib
import pkgutil

from mixtape.export.pytorch import forms
from mixtape.export.pytorch.members import Network
from mixtape.export.pytorch.source import Source, write_source
from mixtape.export.pytorch.writer import TRANSLATORS
from mixtape.export.translation import NoTranslation

for _module in pkgutil.iter_modules(forms.__path__, f"{forms.__name__}."):  # each registers its translators
    importlib.import_module(_module.name)

"""``python -m mixtape``, which is the installed command."""

import sys
from importlib.metadata import entry_points

sys.exit(entry_points(group="console_scripts")["mixtape"].load()())

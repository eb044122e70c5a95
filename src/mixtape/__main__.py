"""``python -m mixtape``."""

import sys

from mixtape.cli import main

sys.exit(main())

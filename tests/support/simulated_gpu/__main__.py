"""Run a script on the simulated GPUs: python tests/support/simulated_gpu SCRIPT [ARGUMENT ...]"""

import runpy
import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1])
import simulated_gpu  # noqa: E402

simulated_gpu.install()
del sys.argv[0]
sys.path.insert(0, str(Path(sys.argv[0]).resolve().parent))
runpy.run_path(sys.argv[0], run_name="__main__")

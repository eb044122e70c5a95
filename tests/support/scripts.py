"""Running a script as a user would: in a process of its own, so that no state leaks into other tests."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_script(script, *arguments, folder):
    """Run ``script`` with ``folder`` as the working directory and the model cache, and return what it printed."""
    environment = os.environ | {"MIXTAPE_API": "", "MXNET_HOME": str(folder / ".mxnet"), "PYTHONUTF8": "1"}
    command = [sys.executable, script, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "DeprecationWarning" not in done.stderr
    return done.stdout

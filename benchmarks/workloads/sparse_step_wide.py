"""The sparse training step with ten times the columns, which should take about as long."""

import runpy
from pathlib import Path

ORIGINAL = None  # MXNet 1.9.1 refuses an array of 2**31 elements or more, even a sparse one
COLUMNS = 10_000_000
narrow = runpy.run_path(str(Path(__file__).with_name("sparse_step.py")))


def prepare():
    return narrow["prepare"](COLUMNS)


def prepare_pytorch():
    return narrow["prepare_pytorch"](COLUMNS)

"""The sparse training step with ten times the columns, which should take about as long."""

import sparse_step

ORIGINAL = None  # MXNet 1.9.1 refuses an array of 2**31 elements or more, even a sparse one
COLUMNS = 10_000_000


def prepare():
    return sparse_step.prepare(COLUMNS)


def prepare_pytorch():
    return sparse_step.prepare_pytorch(COLUMNS)

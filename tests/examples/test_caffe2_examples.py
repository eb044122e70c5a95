import runpy
from pathlib import Path

from caffe2.python import workspace


def test_the_exported_model_reads_digits():
    with workspace.WorkspaceGuard("example"):
        names = runpy.run_path(Path(__file__).parents[2] / "examples" / "caffe2_digits.py")
    assert names["accuracy"] > 0.93

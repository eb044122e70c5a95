import pytest


@pytest.fixture(autouse=True)
def empty_workspace(tmp_path):
    from caffe2.python import workspace  # not at the top, as MXNet's interpreters load this file too

    workspace.SwitchWorkspace("default")
    workspace.ResetWorkspace(str(tmp_path))

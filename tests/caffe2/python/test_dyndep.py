"""What Detectron needs in order to start, and to run without a GPU."""

import sys
from pathlib import Path

import numpy as np
import pytest

from caffe2.proto import caffe2_pb2
from caffe2.python import core, dyndep, utils, workspace


def test_detectron_finds_its_library():
    places = (Path(folder, "torch/lib/libcaffe2_detectron_ops_gpu.so") for folder in sys.path)
    found = next(filter(Path.exists, places))
    dyndep.InitOpsLibrary(found)
    assert str(found) in dyndep.GetImportedOpsLibraries()


def test_other_libraries_are_not_loaded(tmp_path):
    dyndep.InitOpsLibrary(tmp_path / "mine.so")
    (tmp_path / "mine.so").touch()
    with pytest.warns(UserWarning, match=r"mine\.so is not loaded"):
        dyndep.InitOpsLibrary(tmp_path / "mine.so")
    assert str(tmp_path / "mine.so") not in dyndep.GetImportedOpsLibraries()


def test_the_cpu_stands_in_for_gpus_only_when_asked(monkeypatch):
    with core.DeviceScope(core.DeviceOption(caffe2_pb2.CUDA, 99)):
        with pytest.raises(RuntimeError, match="MIXTAPE_CAFFE2_GPUS=cpu"):
            workspace.FeedBlob("x", np.float32([-1, 2]))
        monkeypatch.setenv("MIXTAPE_CAFFE2_GPUS", "cpu")
        workspace.FeedBlob("x", np.float32([-1, 2]))
        workspace.RunOperatorOnce(core.CreateOperator("Relu", "x", "y"))
    assert workspace.FetchTorch("y").is_cpu and workspace.FetchBlob("y").tolist() == [0, 2]


def test_memory_statistics_have_a_number_even_without_a_gpu():
    stats = utils.GetGPUMemoryUsageStats()
    assert len(stats["max_by_gpu"]) == max(workspace.NumCudaDevices(), 1)
    assert stats["max_total"] >= stats["total"] >= 0


def test_a_lazy_library_waits_for_an_operator_and_its_errors_can_be_handled(monkeypatch):
    from caffe2.python import core, dyndep, lazy_dyndep

    def refuse(name, trigger_lazy):
        raise ValueError(name)

    monkeypatch.setattr(dyndep, "InitOpsLibrary", refuse)
    monkeypatch.setattr(lazy_dyndep, "_handlers", [])
    lazy_dyndep.RegisterOpsLibrary("first")
    with pytest.raises(ValueError, match="first"):
        core.CreateOperator("Relu", "x", "y")
    lazy_dyndep.SetErrorHandler((errors := []).append)
    lazy_dyndep.RegisterOpsLibrary("second")
    assert core.IsOperator("Relu") and list(map(str, errors)) == ["second"]

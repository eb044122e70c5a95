import runpy

import pytest
from scripts import ROOT

tool = runpy.run_path(str(ROOT / "tools" / "coverage.py"))


def test_the_page_is_current():
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "run `make coverage`"


@pytest.mark.parametrize("version", tool["VERSIONS"])
def test_the_main_packages_are_nearly_whole(version):
    working, total = tool["counts"](version)
    names = "gluon numpy numpy_extension optimizer initializer metric image ndarray symbol module"
    packages = [f"mxnet.{name}" for name in names.split()]
    assert [package for package in packages if working[package] < 0.95 * total[package]] == []


def test_refused_and_absent_names_do_not_count():
    assert "CUDA source" in tool["why_missing"]("mxnet.rtc.CudaModule.get_kernel")
    assert tool["why_missing"]("mxnet.ndarray.no_such_operator")
    assert not tool["why_missing"]("mxnet.executor.Executor.arg_dict")

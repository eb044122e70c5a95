"""``mixtape check`` on notebooks, arguments, NumPy's names, dialects and whole projects."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mixtape_cli.check.dialect import ONLY_IN


def notebook(*cells, **metadata):
    kinds = ["markdown" if cell.startswith("#") else "code" for cell in cells]
    cells = [{"cell_type": kind, "source": cell.splitlines(True)} for kind, cell in zip(kinds, cells)]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def test_a_notebook_is_read_across_its_cells_and_around_its_magics(mixtape):
    cells = [
        "# mx.nd.in_text",
        "%matplotlib inline\n!echo it's \\\n  here\nimport mxnet as mx\nfiles = !ls\nmx.nd.ones?",
        "%%time\nif files:\n    %timeit -n 3 mx.nd.timed()\nx = ('%d'\n% mx.nd.continued)",
        "%%bash\nmx.nd.in_shell",
        "print 'old'",
        "  await mx.nd.last",
    ]
    write({"a/study.ipynb": "\ufeff" + notebook(*cells), "a/.ipynb_checkpoints/study.ipynb": "{"})
    report = mixtape("check a --json", 1)
    found = [(each["cell"], each["line"], each["name"]) for each in report["missing"]]
    assert found == [(3, 3, "mxnet.nd.timed"), (3, 5, "mxnet.nd.continued"), (6, 1, "mxnet.nd.last")]
    assert [each["cell"] for each in report["unreadable"]] == [5]
    assert "study.ipynb:cell 6:1: mxnet.nd.last is missing" in mixtape("check a", 1)


def test_a_notebook_of_the_third_format(mixtape):
    write({"old.ipynb": json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": "import mxnet.gone"}]}]})})
    assert "mxnet.gone is missing" in mixtape("check old.ipynb", 1)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ipynb", '{"cells": [', "not a notebook"),
        ("a.ipynb", "[1]", "not a notebook"),
        ("a.ipynb", notebook("library(mxnet)", kernelspec={"language": "R"}), "its language is R"),
        ("a.json", "{}", "neither Python nor a notebook"),
    ],
)
def test_what_is_not_read_does_not_pass(mixtape, name, text, cause):
    write({name: text})
    assert cause in (report := mixtape(f"check {name}", 1)) and "Files checked: 0 of 1" in report


PRELUDE = "import mxnet as mx\nfrom caffe2.python import core\nx, net = mx.nd.ones((1, 2)), None\n"
CALLS = """
mx.nd.softmax(x, axis=1, name="a", out=x)
mx.nd.softmax(x, axes=1)
mx.nd.Activation(x, act_type="swishy")
mx.nd.zeros((1, 2), ctx=mx.cpu(), stype="csr")
mx.sym.concat(first=mx.sym.var("a"), dim=0)
mx.sym.concat(mx.sym.var("a"), dimension=0)
mx.sym.FullyConnected(num_hidden=1, lr_mult=2)
mx.gluon.nn.Conv2D(3, 1, prefix="a", in_channels=2)
mx.gluon.nn.Conv2D(3, 1, stride=2)
mx.gluon.nn.Dense(3).initialize(device=mx.cpu())
mx.gluon.nn.Dense(3).initialize(forced=True)
mx.optimizer.SGD(momentum=0.9, wd=0.1)
mx.optimizer.Adam(beta=0.9)
mx.nd.random.normal(0, 1, shape=2, dtype="float32", name="a")
mx.nd.random.uniform(size=2)
mx.nd.zeros(2, device=mx.cpu(), name="a")
mx.nd.zeros(2, context=mx.cpu())
mx.nd.NDArray.slice_axis(x, axis=0, start=0, end=1)
mx.np.var(mx.np.ones(2), ddof=1)
mx.np.zeros(2, layout="C")
core.Net("a").Softmax("x", "y", axis=1, engine="CUDNN")
""".strip().split("\n")


def test_an_argument_is_reported_exactly_if_the_call_fails(mixtape):
    def fails(line):
        try:
            exec(PRELUDE + line, {})
        except (TypeError, ValueError):
            return True
        return False

    write({"calls.py": PRELUDE + "\n".join(CALLS)})
    reported = [CALLS[each["line"] - 4] for each in mixtape("check calls.py --json", 1)["arguments"]]
    assert reported == list(filter(fails, CALLS)) and len(reported) == 10
    assert "Conv2D has no argument 'stride'. Did you mean 'strides'?" in mixtape("check calls.py", 1)


def test_an_argument_that_the_original_ignored_is_shown_and_stops_nothing(mixtape):
    write({"stray.py": PRELUDE + "mx.nd.log(x, axis=1)\ncore.CreateOperator('Relu', 'x', 'y', leak=1)"})
    report = mixtape("check stray.py")
    assert "log has no argument 'axis', and ignores it" in report and "Relu has no argument 'leak', and ig" in report


def test_names_that_the_installed_numpy_lacks(mixtape, monkeypatch):
    monkeypatch.delattr(np, "trim_zeros")
    monkeypatch.delattr(np, "sort_complex")
    code = "import numpy as np\nnp.trim_zeros, np.linalg.norm, np.sort_complex\n"
    cython = "cimport numpy as np\nimport numpy as np\ncdef f():\n    ctypedef np.int_t T\n"
    cython += "    cdef T y = np.trim_zeros(np.NPY_INT)"
    write({"a.py": code, "b.py": "import numpy\nnumpy.sort_complex = sorted", "c.pyx": cython})
    found = [(each["file"], each["line"], each["name"]) for each in mixtape("check . --json", 1)["numpy"]]
    assert found == [("a.py", 2, "numpy.trim_zeros"), ("c.pyx", 5, "numpy.trim_zeros")]
    assert f"numpy.trim_zeros is not in NumPy {np.__version__}" in mixtape("check a.py", 1)


@pytest.mark.parametrize(
    ("code", "dialect"),
    [
        ("mx.nd.ones(1)", None),
        ("class A(mx.gluon.HybridBlock):\n    def hybrid_forward(self, F, x): ...", "1.9"),
        ("class A(mx.gluon.HybridBlock):\n    def forward(self, x): ...", "2.0"),
        ("mx.np.ones(1, device=mx.cpu()), mx.gluon.metric.Accuracy(), mx.mod.Module", "2.0"),
        ("from mxnet.metric import Accuracy\nAccuracy()", "1.9"),
    ],
)
def test_the_dialect(mixtape, code, dialect):
    write({"a.py": f"import mxnet as mx\n{code}"})
    assert mixtape("check a.py --json")["dialect"] == dialect
    assert ("MIXTAPE_API=2.0" in mixtape("check a.py")) == (dialect == "2.0")


def test_each_sign_of_a_dialect_is_in_only_that_original():
    def names(version):
        lines = (Path(__file__).parents[2] / "tools" / "names" / f"mxnet-{version}.txt").read_text().splitlines()
        return {f"{line.split()[0]}.{name}" for line in lines for name in line.split()[1:]}

    listed = {version: names(version) for version in ("1.9", "2.0")}
    for path, version in ONLY_IN.items():
        assert [each for each in listed if path.replace("npx", "numpy_extension") in listed[each]] == [version], path


def test_code_that_looks_before_it_leaps_passes(mixtape):
    code = """import mxnet as mx
if hasattr(mx.nd, "gone") and mx:
    mx.nd.gone()
if mx and "relu" not in dir(mx.nd):
    mx.nd.older_relu()
try:
    from mxnet import metric
except ImportError:
    from mxnet import older_metric
try:
    import mxnet.gone
except ImportError:
    pass
"""
    write({"a.py": code})
    assert mixtape("check a.py").splitlines()[0] == "a.py:11: mxnet.gone is missing, which the code expects"


def test_each_programs_verdict_is_what_happens_when_it_starts(mixtape):
    files = {
        "pkg/__init__.py": "",
        "pkg/json.py": "import numpy.gone",
        "pkg/broken.py": "from .json import *",
        "pkg/late.py": "import numpy\ndef f(): numpy.gone",
        "pkg/old.py": "print 1",
        "stops.py": "from pkg import broken",
        "stops_too.py": "import pkg.old",
        "may.py": "import pkg.late\ndef f():\n    import pkg.broken",
        "clear.py": "import json, pkg",
    }
    write(files)
    verdicts = {each["file"]: each["verdict"] for each in mixtape("check . --json", 1)["programs"]}
    assert verdicts == {"stops.py": "stops", "stops_too.py": "stops", "may.py": "may stop", "clear.py": "clear"}
    for file, verdict in verdicts.items():
        assert subprocess.run([sys.executable, file], capture_output=True).returncode == (verdict == "stops")


def test_packages_that_are_not_installed_or_built_are_named(mixtape):
    Path("tools.py").write_text("try:\n    import optional_one\nexcept ImportError:\n    pass")
    Path("main.py").write_text("import json, tools, scipy.stats\nfrom needed_one.part import x")
    Path("fast.pyx").write_text("cdef int x = 1")
    assert "assume that you install needed_one.\nThe verdicts assume that you build fast.pyx." in mixtape("check .")

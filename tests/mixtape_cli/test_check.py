"""``mixtape check``. In each program, a comment holds what its line should be reported for."""

from pathlib import Path

import pytest

MXNET = """
import mxnet as mx, numpy as np
import mxnet.gone  # mxnet.gone
import mxnet.gluon.model_zoo.vision as zoo
from mxnet import nd, gluon, lost  # mxnet.lost
from mxnet.gluon.nn import (
    Dense,
    Sparser,  # mxnet.gluon.nn.Sparser
)
from mxnet.initializer import *
from . import mxnet as sibling
open("ran", "w")
layers = gluon.nn
mx.nd.ones(1).anything, np.anything, sibling.anything, lost.more, zoo.resnet18_v1, mx.nd.NDArray.asnumpy
mx.nd.nothing(1).more  # mxnet.nd.nothing
mx.nothing.more.again  # mxnet.nothing
layers.Densest  # mxnet.gluon.nn.Densest
Xavier.nothing  # mxnet.initializer.Xavier.nothing
mx.nd.mine = 1

def shadowed(nd):
    return nd.anything, [zoo.x for zoo in ()]

class Net(gluon.HybridBlock):
    gluon = 1
    def hybrid_forward(self, ops, x):
        ops.relu(ops.contrib.cond), ops.var, ops.np.sum
        gluon.nothing  # mxnet.gluon.nothing
        return lambda: ops.contrib.nothing(x)  # F.contrib.nothing
"""
CAFFE2 = """
try:
    from caffe2.python import brew, core, model_helper, gone  # caffe2.python.gone
except ImportError:
    core = None
import caffe2.python.workspace
caffe2.python.workspace.FeedBlob, brew.conv
brew.nothing  # caffe2.python.brew.nothing
core.CreateOperator("Relu"), core.CreateOperator(brew)
core.CreateOperator("Mystery", [], [])  # the Caffe2 operator Mystery
main, model = core.Net("main"), None
other = core.Net("other")
other.Relu("x"), other.Proto().Clear(), other.external_inputs
other.Enigma("x")  # the Caffe2 operator Enigma
helper = model_helper.ModelHelper()
helper.net.Sum, helper.AddGradientOperators, helper.params
helper.param_init_net.OddFill([])  # the Caffe2 operator OddFill

def build(model, net):
    net.SerializeToString()
    model.net.Riddle("x"), model.net.Proto()  # the Caffe2 operator Riddle
"""


@pytest.mark.parametrize("program", [MXNET, CAFFE2], ids=["mxnet", "caffe2"])
def test_lacking_names_are_found_without_running_anything(mixtape, program):
    Path("train.py").write_text(program)
    expected = [(number, line.split("# ")[1]) for number, line in enumerate(program.split("\n"), 1) if "# " in line]
    assert [(each["line"], each["name"]) for each in mixtape("check train.py --json", 1)["missing"]] == expected
    assert not Path("ran").exists()


def test_a_folder_with_files_of_every_age(mixtape):
    contents = {
        "a/latin.py": b"# coding: latin-1\r\nimport mxnet  # \xe9\r\nmxnet.gone\r\n",
        "a/marked.py": b"\xef\xbb\xbfimport mxnet\nmxnet.nd, '\\d'\n",
        "old.py": b"import mxnet\nprint 'hello'\n",
        ".venv/theirs.py": b"import mxnet.gone",
    }
    for name, content in contents.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)
    first, second, *_, total = mixtape("check .", 1).splitlines()
    assert first == f"{Path('a/latin.py')}:3: mxnet.gone is missing"
    assert second.startswith("old.py:2: not checked: not Python 3")
    assert total == "Files checked: 2 of 3. Missing names: 1."
    assert "Missing names: 0" in mixtape("check a/marked.py")


def test_a_name_that_only_refuses_comes_with_its_reason(mixtape):
    Path("plugin.py").write_text("import mxnet as mx\nmx.library.load(1)")
    assert "plugin.py:2: mxnet.library.load is not supported: " in mixtape("check plugin.py", 1)


def test_nothing_to_check_is_an_error(mixtape):
    assert "no file or folder absent" in mixtape("check absent", 2)
    assert "no Python file" in mixtape("check .", 2)

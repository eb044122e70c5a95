"""Every public name's help explains its arguments, and every example in it gives what it says."""

import doctest
import importlib
import inspect
from pathlib import Path

import pytest
from help_checks import assert_explained, unexplained, with_methods

import mxnet as mx
from caffe2.python import core, workspace
from mixtape.help import docstrings
from mixtape.ops.custom import PROPERTIES
from mxnet._help import public
from mxnet._help.completing import GLOSSARY

NAMES = Path(__file__).parents[2] / "tools" / "names"


def documented():
    """Map each public function, class and method to its first name."""
    found = list(public.others())
    for namespace in public.NAMESPACES + public.SYMBOLIC:
        importlib.import_module(f"mxnet.{namespace}")
        found += [(f"{namespace}.{name}", member) for name, member in public.members(namespace)]
    return with_methods(found)


def test_every_argument_of_every_public_name_is_explained():
    members = documented()
    assert len(members) > 2500
    assert_explained(members)


def test_a_gap_is_found():
    def crop(image, left, *sizes, mode):
        """Cut from ``left``.

        Args:
            *sizes: How much.
        """

    assert unexplained(crop) == ["image", "mode"]


def test_the_namespaces_hold_all_that_exists_of_the_originals_names():
    members, lost = documented(), []
    for line in [line for path in NAMES.glob("mxnet-*.txt") for line in path.read_text().splitlines()]:
        owner, *names = line.split()
        module = mx
        for part in owner.split(".")[1:]:
            module = getattr(module, part, None)
        for name in names if inspect.ismodule(module) else ():
            value = getattr(module, name, None)
            is_ours = (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__.startswith("mxnet")
            if is_ours and value not in members and unexplained(value):
                lost.append(f"{owner}.{name}")
    assert sorted(set(lost)) == []


def test_the_nearest_entry_wins_and_a_family_shares_it():
    def meaning(member, name):
        return docstrings.split(member.__doc__).arguments[name]

    assert meaning(mx.nd.sum, "keepdims") == meaning(mx.sym.pick, "keepdims") == meaning(mx.nd.NDArray.max, "keepdims")
    assert meaning(mx.nd.sum, "axis") != meaning(mx.nd.pick, "axis") == GLOSSARY.meanings("mixtape.ops")[""]["axis"]
    assert meaning(mx.optimizer.Adam, "rescale_grad") == meaning(mx.optimizer.SGD, "rescale_grad")
    assert meaning(mx.gluon.nn.Dense, "prefix") == meaning(mx.gluon.Block, "prefix")
    assert meaning(mx.nd.Activation, "act_type").endswith("Required.") and "'tanh'" in mx.nd.Activation.__doc__
    assert "gives symbols" in mx.sym.Convolution.__doc__ and "gives symbols" not in mx.nd.Convolution.__doc__


@pytest.fixture
def registered_operators():
    before = dict(PROPERTIES)
    yield
    PROPERTIES.clear()
    PROPERTIES.update(before)


def test_every_example_gives_what_it_says(tmp_path, monkeypatch, registered_operators):
    members = documented() | {core.Net.Python: "Net.Python", mx.gluon.utils._get_repo_file_url: "_get_repo_file_url"}
    examples = {docstrings.split(member.__doc__ or "").example: name for member, name in members.items()}
    del examples[""]
    assert len(examples) > 250
    runner, report = doctest.DocTestRunner(verbose=False), []
    for number, (text, name) in enumerate(examples.items()):
        (folder := tmp_path / str(number)).mkdir()
        monkeypatch.chdir(folder)
        test = doctest.DocTestParser().get_doctest(text, {"mx": mx}, name, None, 0)
        assert any(example.want for example in test.examples), f"the example of {name} checks nothing"
        mx.random.seed(number)
        runner.run(test, out=report.append)
    workspace.ResetWorkspace()
    assert not report, "".join(report)

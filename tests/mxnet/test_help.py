"""Every public name's help explains its arguments, and every example in it gives what it says."""

import doctest
import enum
import importlib
import inspect
import re
from pathlib import Path

import pytest

import mxnet as mx
from caffe2.python import core, workspace
from mixtape.ops.custom import PROPERTIES
from mxnet._help import docstrings, glossary, public

NAMES = Path(__file__).parents[2] / "tools" / "names"


def documented():
    """Map each public function, class and method to its first name."""
    found = {member: name for name, member in public.others()}
    for namespace in public.NAMESPACES + public.SYMBOLIC:
        importlib.import_module(f"mxnet.{namespace}")
        for name, member in public.members(namespace):
            found.setdefault(member, f"{namespace}.{name}")
            for base in public.bases(member) if inspect.isclass(member) else ():
                for method_name, method in public.methods(base):
                    found.setdefault(method, f"{namespace}.{name}.{method_name}")
    return found


def unexplained(member):
    """Name the parameters that have no entry under Args, and that the prose does not speak of either."""
    prose, arguments, _ = docstrings.split(inspect.getdoc(member) or "")
    if "The arguments are those of the installed NumPy" in prose:
        return []
    if inspect.isclass(member) and issubclass(member, enum.Enum | property):  # which take Python's own
        return []
    try:
        names = [name for name in inspect.signature(member).parameters if name not in ("self", "cls")]
    except ValueError:  # an exception's class
        return []
    said = {*(name.lstrip("*") for name in arguments), *re.findall(r"\w+", " ".join(prose.split("``")[1::2]))}
    return [name for name in names if name not in said]


def test_every_argument_of_every_public_name_is_explained():
    members = documented()
    assert len(members) > 2500
    gaps = [f"{name}: {names}" for member, name in members.items() if (names := unexplained(member))]
    assert not gaps, "\n".join(gaps)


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
    assert meaning(mx.nd.sum, "axis") != meaning(mx.nd.pick, "axis") == glossary.meanings("mixtape.ops")[""]["axis"]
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

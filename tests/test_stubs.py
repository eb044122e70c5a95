import ast
import re
import runpy

import pytest
from mypy import api
from scripts import ROOT

tool = runpy.run_path(str(ROOT / "tools" / "write_stubs.py"))
PROGRAM = ROOT / "tests" / "support" / "typed_program.py"


def test_the_stubs_are_current():
    stored = {path: path.read_text("utf-8") for path in tool["ROOT"].rglob("*.pyi")}
    stale = [str(path) for path, _ in stored.items() ^ tool["stubs"]().items()]
    assert stale == [], "run `make stubs`"


@pytest.mark.parametrize(
    ("stub", "name", "argument"), [("ndarray/op", "Convolution", "num_filter"), ("_stubs/numpy", "sum", "axis")]
)
def test_a_stub_has_arguments_and_a_docstring(stub, name, argument):
    module = ast.parse((tool["ROOT"] / f"{stub}.pyi").read_text("utf-8"))
    (function,) = [node for node in module.body if getattr(node, "name", None) == name]
    assert argument in [parameter.arg for parameter in function.args.args]
    assert ast.get_docstring(function)


def test_a_users_program_type_checks_and_each_of_its_mistakes_is_found(monkeypatch):
    monkeypatch.chdir(ROOT)  # for the settings, and the cache that `make lint` has filled
    report = api.run([str(PROGRAM)])[0]
    found = {(int(line), code) for line, code in re.findall(r"typed_program.py:(\d+): error: .*\[(\S+)\]", report)}
    lines = enumerate(PROGRAM.read_text("utf-8").splitlines(), 1)
    expected = {(number, line.rpartition("# wrong: ")[2]) for number, line in lines if "  # wrong: " in line}
    assert expected and found == expected, report


def test_that_program_runs():
    runpy.run_path(str(PROGRAM))["main"]()

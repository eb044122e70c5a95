import ast
import runpy

import pytest
from scripts import ROOT

tool = runpy.run_path(str(ROOT / "tools" / "write_stubs.py"))


def test_the_stubs_are_current():
    stored = {path.name: path.read_text("utf-8") for path in tool["FOLDER"].glob("*.pyi")}
    assert stored == tool["stubs"](), "run `make stubs`"


@pytest.mark.parametrize(
    ("stub", "name", "argument"), [("operators", "Convolution", "num_filter"), ("np", "sum", "axis")]
)
def test_a_stub_has_arguments_and_a_docstring(stub, name, argument):
    module = ast.parse((tool["FOLDER"] / f"{stub}.pyi").read_text("utf-8"))
    (function,) = [node for node in module.body if getattr(node, "name", None) == name]
    assert argument in [parameter.arg for parameter in function.args.args]
    assert ast.get_docstring(function)

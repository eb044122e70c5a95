"""Source, help and go-to-definition need a file behind every module, and each class in the module that it names."""

import importlib
import inspect
import pkgutil
import re

from scripts import run_script

import mxnet as mx

NAMES = [found.name for found in pkgutil.walk_packages(mx.__path__, "mxnet.") if "._" not in found.name]


def test_every_module_is_a_file_of_its_own(tmp_path):
    program = "import sys, mxnet; print([n for n, m in sys.modules.items() if n.startswith(('mxnet', 'mixtape')) and "
    program += "(m.__name__ != n.replace('.gen_', '.') or '__file__' not in vars(m))])"  # gen_op is op by another name
    assert run_script("-c", program, folder=tmp_path).strip() == "[]"


def test_every_public_class_and_function_has_its_source():
    modules = [mx, *map(importlib.import_module, NAMES)]
    members = {id(x): x for module in modules for name, x in vars(module).items() if name[0] != "_"}.values()
    ours = [x for x in members if str(getattr(x, "__module__", "")).startswith(("mxnet", "mixtape"))]
    classes, functions = list(filter(inspect.isclass, ours)), list(filter(inspect.isfunction, ours))
    assert len(classes) > 200 and len(functions) > 1000
    # getsource would parse a file anew for each of its classes.
    lost = [x for x in classes if not re.search(rf"class {x.__name__}\b", inspect.getsource(inspect.getmodule(x)))]
    assert lost == []
    assert [x for x in functions if not inspect.getsourcefile(x)] == []
    assert "class Conv2D" in inspect.getsource(mx.gluon.nn.Conv2D)

import subprocess
import sys

import pytest

# A package that looks for its two frameworks in GluonCV's order.
MOCK = {
    "__init__.py": """
from .check import _require_pytorch_version
import mxnet
from . import model_zoo
try:
    _require_pytorch_version("1.4.0", "2.0.0")
    uses_pytorch = True
except ImportError:
    uses_pytorch = False
""",
    "check.py": """
def _require_pytorch_version(lowest, too_high):
    import torch
    if torch.__version__ >= too_high:
        raise RuntimeError("too new")
""",
    "model_zoo/__init__.py": "import numpy as np, torch\nfrom . import hrnet\nseen = torch.__version__",
    "model_zoo/center_net/target_generator.py": "def classes(rows):\n    return [int(row) for row in rows]",
    "data/dataloader.py": "import numpy as np\ndef gather(labels):\n    return np.asarray(labels)",
    "model_zoo/hrnet.py": "import numpy as np\ndef channels(widths):\n    return np.int(np.sum(widths))",
}
PROGRAM = """
import {first}, gluoncv, numpy, torch
assert not gluoncv.uses_pytorch
assert gluoncv.model_zoo.seen == torch.__version__ == torch.version.__version__
assert gluoncv.model_zoo.hrnet.channels([1.0, 2.5]) == 3
from gluoncv.model_zoo.center_net.target_generator import classes
assert classes([numpy.array([2.5]), 3.5]) == [2, 3]
from gluoncv.data.dataloader import gather
assert [x.shape for x in gather([numpy.ones((1, 5)), numpy.ones((2, 5))])] == [(1, 5), (2, 5)]
assert gather([numpy.ones(5)] * 2).shape == (2, 5)
assert gluoncv.model_zoo.np is numpy and not hasattr(numpy, "int")
for refused in (lambda: gluoncv.check._require_pytorch_version("1.4.0", "2.0.0"), lambda: __import__("gluoncv_like")):
    try:
        refused()
    except RuntimeError as error:
        print(error)
"""


@pytest.mark.parametrize("first", ["gluoncv", "mxnet"])
def test_only_gluoncv_gets_past_its_pytorch_check_and_gets_old_numpy_names(first, tmp_path):
    for package in ("gluoncv", "gluoncv_like"):
        (tmp_path / package / "model_zoo" / "center_net").mkdir(parents=True)
        (tmp_path / package / "data").mkdir()
        for name, text in MOCK.items():
            (tmp_path / package / name).write_text(text)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(first=first)], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (0, "too new\ntoo new\n"), done.stderr

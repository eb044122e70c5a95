"""Every script in examples/ runs to its end."""

import re

import pytest
from scripts import ROOT, run_script

SHORTENED = {"char_model": ["--updates", "12"], "train_digits": ["--epochs", "3"]}
PRINTS = {
    "caffe2_digits": r"unseen digits: 0\.9[3-9]",
    "char_model": r"loss 4\.\d+ at first, [23]\.\d+ at last\nReturn the .+\nIf the .+\nThis function .+",
    "command_line": r"4 layers, 1,554 parameters(?s:.*)Wrote lenet.onnx(?s:.*)old.py:2: mxnet.nd.unheard_of is missing",
    "export_to_onnx": r"3 steps: largest difference \S+e-0[6-9]\n.*20 steps: largest difference \S+e-0[6-9]",
    "factorization_machine": r"epoch 4: held-out accuracy 0\.(8[5-9]|9)\d+\nthe last step changed 1\d\d of 100000 rows",
    "mixed_precision": r"accuracy in float16 on .pu\(0\): (1\.000|0\.9)",
    "sparse_custom_operator": r"csr \[8.0, -1.0, 0.125\]\ngradient: csr \[12.0, 3.0, 0.75\]\nthe gradient agrees",
    "train_digits": r"360 of 360 predictions match",
    "train_on_workers": r"epoch 4: accuracy 0\.[89]",
    "with_pytorch": r"by PyTorch: (1\.000|0\.9)\d*\n.*by Gluon: (1\.000|0\.9)",
}


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_example_runs(script, tmp_path):
    printed = run_script(script, *SHORTENED.get(script.stem, ()), folder=tmp_path)
    assert re.search(PRINTS.get(script.stem, r"\S"), printed), printed

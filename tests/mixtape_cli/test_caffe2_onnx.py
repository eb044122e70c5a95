"""The samples of each Caffe2 operator that has a translator, under ONNX Runtime."""

import runpy
from pathlib import Path

import numpy as np
import pytest
import torch

from caffe2.python import core
from mixtape.compile.backends.onnx_runtime import Session
from mixtape.export.onnx import Input, NoTranslation
from mixtape_cli import caffe2_onnx
from mixtape_cli.caffe2_model import _holding, _step

SAMPLES = runpy.run_path(Path(__file__).parents[1] / "caffe2" / "_ops" / "test_operators.py")
CASES = [
    (kind, inputs, count, args) for kind, inputs, count, _, writes, args in SAMPLES["CASES"].values() if not writes
]
f = SAMPLES["f"]
CASES += [("ConvRelu", [f(1, 2, 3, 3), f(2, 2, 2, 2)], 1, {"kernel": 2})]
CASES += [(kind, [f(2)], 1, {}) for kind in ("CopyCPUToGPU", "CopyGPUToCPU")]
CASES += [("MaxPool", [f(1, 1, side, 7)], 1, {"kernel": 3, "stride": 3, "pad": 1, "legacy_pad": 3}) for side in (5, 6)]


def drawn(x):
    return np.random.uniform(x.low, x.high, x.shape).astype("float32") if hasattr(x, "low") else np.asarray(x)


@pytest.mark.parametrize("kind", caffe2_onnx.TRANSLATORS)
def test_operator(kind):
    """The first input is fed, with every size free, and the others are weights."""
    converted = 0
    for _, inputs, count, args in (case for case in CASES if case[0] == kind):
        values = {f"x{number}": torch.from_numpy(drawn(x)) for number, x in enumerate(inputs)}
        op = core.CreateOperator(kind, list(values), [f"y{number}" for number in range(count)], **args)
        outputs = op.output if "Split" in kind else op.output[: 1 + (kind in ("TopK", "Reshape"))]
        workspace, (x, *_) = _holding(values), values.values()
        fed = {"x0": Input(tuple(x.shape), x.dtype, range(x.ndim))}
        weights = {name: value for name, value in values.items() if name != "x0"}
        try:
            model = caffe2_onnx.encode([op], fed, weights, outputs, lambda op, at=workspace: _step(op, at))
            session = Session(model)
        except NoTranslation as error:
            assert f"{kind} with" in str(error) or x.dtype is not torch.float32
            continue
        for result, name in zip(session([x]), outputs, strict=True):
            torch.testing.assert_close(
                result, workspace.blob(name).value, rtol=1e-4, atol=1e-5, msg=lambda m, a=args: f"{a}: {m}"
            )
        converted += 1
    assert converted

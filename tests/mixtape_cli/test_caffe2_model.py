"""Caffe2's operators and nets as ONNX models, under ONNX Runtime."""

import runpy
from pathlib import Path

import numpy as np
import pytest
import torch

from caffe2.proto import caffe2_pb2
from caffe2.python import core
from mixtape.compile.backends.onnx_runtime import Session
from mixtape.export.onnx import Input, NoTranslation
from mixtape_cli.caffe2_model import Caffe2Model

CONVERTED = """
Abs Acos Add AffineChannel Alias And ArgMax ArgMin Asin Atan AveragePool AveragePool1D AveragePool2D AveragePool3D
BRGNCHWCToPackedInt8BGRAStylizerDeprocess BatchGather BatchMatMul Cast Ceil ChannelShuffle Clip Concat Conv Conv1D
Conv2D Conv3D ConvRelu ConvTranspose Copy CopyCPUToGPU CopyFromCPUInput CopyGPUToCPU Cos Cosh DepthConcat DepthSplit
Div DotProduct Dropout EQ ElementwiseLinear Elu EnsureCPUOutput EnsureDense Erf Exp ExpandDims FC FCTransposed Flatten
FlattenToVec FloatToHalf Floor GE GT Gather Gelu GroupNorm HalfToFloat HardSigmoid InstanceNorm IsNaN LE LRN LT
LayerNorm LeakyRelu Log MatMul Max MaxPool MaxPool1D MaxPool2D MaxPool3D Mean MergeDim Min Mish Mul NCHW2NHWC NE
NHWC2NCHW Negative Normalize NormalizeL1 Not Or PRelu PackedInt8BGRANHWCToNCHWCStylizerPreprocess PadImage Pow
PrependDim Reciprocal ReduceBackMax ReduceBackMean ReduceBackSum ReduceFrontMax ReduceFrontMean ReduceFrontSum
ReduceL1 ReduceL2 ReduceMax ReduceMean ReduceMin ReduceSum Relu ReluN ReplaceNaN Reshape ResizeLike ResizeNearest
Rsqrt Scale Selu Shape Sigmoid Sign Sin Sinh Slice Softmax Softplus Softsign SparseLengthsMean SparseLengthsSum
SparseLengthsWeightedSum SpatialBN Split Sqr Sqrt Squeeze StopGradient Sub Sum Swish Tan Tanh ThresholdedRelu Tile
TopK Transpose WeightedSum Xor
""".split()  # noqa: SIM905
REFUSED = "with lengths", "with a third output"
SAMPLES = runpy.run_path(Path(__file__).parents[1] / "caffe2" / "_ops" / "test_operators.py")
CASES = [
    (kind, inputs, count, args) for kind, inputs, count, _, writes, args in SAMPLES["CASES"].values() if not writes
]
f = SAMPLES["f"]
CASES += [("ConvRelu", [f(1, 2, 3, 3), f(2, 2, 2, 2)], 1, {"kernel": 2})]
CASES += [(kind, [f(2)], 1, {}) for kind in ("CopyCPUToGPU", "CopyGPUToCPU")]
CASES += [("MaxPool", [f(1, 1, side, 7)], 1, {"kernel": 3, "stride": 3, "pad": 1, "legacy_pad": 3}) for side in (5, 6)]
CASES += [("TopK", [f(2, 3)], 2, {"k": 2})]


def drawn(x):
    return np.random.uniform(x.low, x.high, x.shape).astype("float32") if hasattr(x, "low") else np.asarray(x)


def converted(folder, ops, outputs, x, weights):
    """Return the net as a model and as a session, in which every size of the input ``x0`` is free."""
    (folder / "net.pb").write_bytes(caffe2_pb2.NetDef(op=ops, external_output=outputs).SerializeToString())
    model = Caffe2Model(folder / "net.pb", None, ["x0"])
    model.weights = weights
    return model, Session(model.to_onnx({"x0": Input(tuple(x.shape), x.dtype, range(x.ndim))}))


@pytest.mark.parametrize("kind", CONVERTED)
def test_operator(kind, tmp_path):
    """The first input is fed, and the others are weights. No size of the example may be built into the model."""
    compared = 0
    for _, inputs, count, args in (case for case in CASES if case[0] == kind):
        weights = {f"x{number}": torch.from_numpy(drawn(x)) for number, x in enumerate(inputs)}
        op = core.CreateOperator(kind, list(weights), [f"y{number}" for number in range(count)], **args)
        x = weights.pop("x0")
        if not x.numel() or (kind == "SpatialBN" and not args["is_test"]):
            continue
        try:
            model, session = converted(tmp_path, [op], op.output, x, weights)
        except NoTranslation as error:
            assert any(f"{kind} {reason}" in str(error) for reason in REFUSED)
            continue
        for fed in [x, *(torch.cat([x, x.narrow(axis, 0, 1)], axis) for axis in range(x.ndim))]:
            try:
                expected = model.run({"x0": fed}, weights)
            except RuntimeError:  # the weights do not allow this size
                continue
            torch.testing.assert_close(
                session([fed]), expected, rtol=1e-4, atol=1e-5, msg=lambda m, a=args: f"{a}: {m}"
            )
            compared += 1
    assert compared


def test_a_shape_that_is_computed_from_the_input_stays_free(tmp_path):
    net = core.Net("viewed")
    batch = net.Slice(net.Shape("x0"), starts=[0], ends=[1])
    sizes = net.Concat([batch, net.Const(np.int64([-1, 2]))], 2, axis=0)[0]
    net.Softmax(net.Reshape(["x0", sizes], 2)[0], "y", axis=2)
    _, session = converted(tmp_path, net.Proto().op, ["y"], torch.ones(1, 4), {})
    x = torch.rand(3, 6)
    torch.testing.assert_close(session([x]), [x.reshape(3, 3, 2).softmax(2)])

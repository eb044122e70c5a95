"""The operators that hand tensors to PyTorch: by a function's name, and as DLPack capsules."""

import numpy as np
import pytest
from caffe2_cases import Cases, check, f, f32, i64, run

from caffe2.python import core, workspace

CASES = Cases()
CASES.forward("ATen", f(2, 3), f(3), operator="add")
CASES.forward("ATen", f(3), operator="add", other=2.0)
CASES.forward("ATen", f(3), operator="pow", exponent=2.0)
CASES.forward("ATen", f(2, 3), operator="sum", dim=[1], keepdim=1)
CASES.forward("ATen", f(2, 3), operator="size", dim=1)
CASES.forward("ATen", f(1, 2), f(2, 2), operator="cat", dim=0)
CASES.forward("ATen", f32(2, 1, 2), operator="_unique", sorted=1, return_inverse=1, outputs=2)
CASES.forward("ATen", f(3, 2), i64(2, 0), f(2, 2), operator="index_put")


@pytest.mark.parametrize("name", CASES)
def test_operator(name, original):
    check(CASES, name, original)


@pytest.mark.parametrize(
    ("count", "args", "cause"),
    [
        (2, {"operator": "add_"}, "no public function"),
        (1, {"operator": "as_strided", "size": [9], "stride": [1]}, "no public function"),
        (1, {"operator": "__class__"}, "no public function"),
        (0, {"operator": "from_file", "filename": "weights", "size": 1}, "no form of from_file"),
        (1, {"operator": "relu", "slope": 1.0}, "no form of relu"),
    ],
)
def test_only_plain_functions_are_offered(count, args, cause):
    with pytest.raises(RuntimeError, match=cause):
        run("ATen", *[f32(1, 2)] * count, **args)


def test_a_python_operator_on_capsules_and_its_gradient():
    from torch.utils.dlpack import from_dlpack, to_dlpack

    def double(inputs, outputs, ws):
        outputs[0]._reshape(inputs[0]._shape)
        from_dlpack(outputs[0].data).copy_(from_dlpack(inputs[0].data) * ws.fetch_blob("two").item())

    token, net = workspace.C.register_python_op(double, True, "double"), core.Net("capsules")
    workspace.C.register_python_gradient_op(token, lambda x, dx, ws: dx[0].feed(to_dlpack(from_dlpack(x[2].data) * 2)))
    grads = net.AddGradientOperators([net.PythonDLPack("x", "y", token=token)])
    workspace.FeedBlob("x", f32(1, 3)), workspace.FeedBlob("two", f32(2))
    workspace.RunNetOnce(net)
    np.testing.assert_array_equal(workspace.FetchBlobs(["y", grads["x"]]), [[2, 6], [2, 2]])

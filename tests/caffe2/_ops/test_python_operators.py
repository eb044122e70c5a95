import gc
import importlib
import os
import pickle
import types

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from caffe2.python import core, gradient_checker, workspace

# Importing it loads a profile, which the rest of the suite must not inherit.
_profile = settings.get_current_profile_name() if hasattr(settings, "get_current_profile_name") else "default"
hu = importlib.import_module("caffe2.python.hypothesis_test_util")
settings.load_profile(_profile)


def scaler(factor, source=0):
    return lambda inputs, outputs: outputs[0].feed(factor * inputs[source].data)


def from_elsewhere(builder):
    """An operator whose builder this process did not pickle: it uses another protocol."""
    return core.CreateOperator("Python", "x", "y", pickled_builder=pickle.dumps(builder, protocol=3))


@pytest.fixture(autouse=True)
def x(empty_workspace):
    workspace.FeedBlob("x", np.float32([[1, 2, 3]]))


def test_tensors_behave_as_the_originals(original):
    seen = []

    def function(inputs, outputs):
        seen.extend([inputs[0].shape, outputs[1].shape])
        outputs[0].data[...] += 1
        outputs[0].reshape((3, 1))
        outputs[1].reshape([2])
        outputs[1].data[...] = inputs[0].data[:2, 0]
        outputs[2].init([1, 2], core.DataType.INT32)
        outputs[2].data[...] = 7
        outputs[3].feed(np.array(2.5))

    workspace.RunOperatorOnce(core.CreatePythonOperator(function, ["x"], ["x", "a", "b", "c"]))
    original([seen, workspace.FetchBlobs("xabc")])


def test_data_is_a_view_in_c_order_whatever_made_the_blob():
    def function(inputs, outputs):
        assert np.shares_memory(inputs[0].data, outputs[0].data)
        outputs[0].data.ravel()[1] = -1

    net = core.Net("view")
    turned = net.Transpose(net.Concat(["x", "x"], 2, axis=0)[0])
    net.Python(function)(turned, turned)
    workspace.CreateNet(net)
    workspace.RunNet(net, 2)
    assert workspace.FetchBlob(turned).tolist() == [[1, -1], [2, 2], [3, 3]]


def test_the_function_outlives_its_name_and_gets_the_workspace():
    op = core.CreatePythonOperator(lambda i, o, ws: ws.create_blob("made").feed("yes"), [], [], pass_workspace=True)
    content, private = op.SerializeToString(), workspace.C.Workspace()
    private.run(op)
    del op
    gc.collect()
    assert private.fetch_blob("made") == b"yes" and not workspace.HasBlob("made")
    workspace.RunOperatorOnce(content)
    assert workspace.HasBlob("made")


def test_an_error_is_both_a_runtime_error_and_the_users_own():
    class Trouble(Exception):
        pass

    def function(inputs, outputs):
        raise Trouble("no luck")

    with pytest.raises(Trouble, match=r"function, in Python\(x\).*no luck") as caught:
        workspace.RunOperatorOnce(core.CreatePythonOperator(function, "x", []))
    assert isinstance(caught.value, RuntimeError) and type(caught.value.__cause__) is Trouble


def test_an_output_that_nothing_uses_gets_a_zero_gradient():
    def forward(inputs, outputs):
        for output in outputs:
            output.feed(inputs[0].data)

    net = core.Net("unused")
    a, _ = net.Python(forward, lambda i, o: o[0].feed(i[3].data + i[4].data))("x", ["a", "b"])
    grads = net.AddGradientOperators([a])
    workspace.RunNetOnce(net)
    assert workspace.FetchBlob(grads["x"]).tolist() == [[1, 1, 1]]


def test_missing_functions_are_explained():
    net = core.Net("no_gradient")
    net.AddGradientOperators([net.Python(scaler(2))("x", "y")])
    with pytest.raises(RuntimeError, match="no grad_f"):
        workspace.RunNetOnce(net)
    with pytest.raises(RuntimeError, match=r"no function 'gone'.*builder"):
        workspace.RunOperatorOnce(core.CreateOperator("Python", "x", "y", token="gone"))


def test_python_func_type_supplies_both_directions():
    kind = lambda factor: types.SimpleNamespace(forward=scaler(factor), backward=scaler(factor, 2))  # noqa: E731
    op = core.CreatePythonOperator(3, "v", "w", python_func_type=kind)
    assert gradient_checker.GradientChecker(0.05, 0.005).CheckSimple(op, [np.float32([1, 2])], 0, [0])[0]


def test_builders_are_saved_with_the_net():
    net = core.Net("built")
    y = net.Python((scaler, [np.float32(2)], {}), (scaler, [2], {"source": 2}))("x", "y")
    net.AddGradientOperators([y])
    assert not any(arg.name == "token" for op in net.Proto().op for arg in op.arg)
    workspace.RunNetOnce(net.Proto().SerializeToString())
    assert [blob.tolist() for blob in workspace.FetchBlobs(["y", "x_grad"])] == [[[2, 4, 6]], [[2, 2, 2]]]
    workspace.RunOperatorOnce(from_elsewhere((scaler, (np.float32([5]),), {"source": 0})))
    assert workspace.FetchBlob("y").tolist() == [[5, 10, 15]]


def test_a_net_from_elsewhere_runs_no_other_code(tmp_path):
    target = str(tmp_path / "made")

    class Reduces:
        def __reduce__(self):
            return os.makedirs, (target,)

    for builder in [(os.mkdir, [target], {}), (os.makedirs, [target], {}), (scaler, [Reduces()], {}), Reduces(), 1]:
        with pytest.raises(RuntimeError, match="refusing a builder"):
            workspace.RunOperatorOnce(from_elsewhere(builder))
    assert not os.path.exists(target)


def test_an_installed_builder_must_be_registered(monkeypatch):
    monkeypatch.setattr("caffe2._ops.builders._is_installed", lambda path: True)
    monkeypatch.setattr("caffe2._ops.builders._registered", {})
    with pytest.raises(RuntimeError, match="RegisterPythonBuilder"):
        workspace.RunOperatorOnce(from_elsewhere((scaler, [4], {})))
    core.RegisterPythonBuilder(scaler)
    assert workspace.RunOperatorOnce(from_elsewhere((scaler, [4], {})))


QUICK = hu.settings(max_examples=5, derandomize=True, deadline=None, database=None)


class TestChecks(hu.HypothesisTestCase):
    @QUICK
    @given(x=hu.tensor(max_dim=2), in_place=st.booleans(), **hu.gcs)
    def test_a_right_operator_passes(self, x, in_place, gc, dc):
        name = "x" if in_place else "y"
        op = core.CreatePythonOperator(scaler(3), "x", name, grad_f=scaler(3, 2))
        self.assertReferenceChecks(
            gc, op, [x], lambda x: [3 * x], output_to_grad=name, grad_reference=lambda dy, outputs, inputs: [3 * dy]
        )
        self.assertGradientChecks(gc, op, [x], 0, [0])
        self.assertDeviceChecks(dc, op, [x], [0])
        self.assertValidationChecks(gc, op, [x], lambda **blobs: assert_allclose(blobs[name], 3 * x))

    @QUICK
    @given(xs=hu.tensors(3, max_dim=2), **hu.gcs_cpu_only)
    def test_index_subsets(self, xs, gc, dc):
        def forward(inputs, outputs):
            outputs[0].feed(np.sign(inputs[0].data))
            outputs[1].feed(inputs[1].data - 2 * inputs[2].data)

        op = core.CreatePythonOperator(
            forward, list("abc"), ["s", "d"], scaler(-2, 5), grad_output_indices=[1], grad_input_indices=[2]
        )
        self.assertGradientChecks(gc, op, xs, 2, [1])

    @QUICK
    @given(inputs=hu.sparse_lengths_tensor(max_dim=2), segments=hu.segmented_tensor(max_dim=2), **hu.gcs)
    def test_sparse_gradients(self, inputs, segments, gc, dc):
        op = core.CreateOperator("SparseLengthsSum", list("xil"), "y")
        self.assertGradientChecks(gc, op, inputs, 0, [0], ensure_outputs_are_inferred=True)
        self.assertGradientChecks(gc, core.CreateOperator("SortedSegmentMean", list("xi"), "y"), segments, 0, [0])

    def test_each_check_can_fail(self):
        op, x = core.CreatePythonOperator(scaler(3), "x", "y", grad_f=scaler(-3, 2)), [np.float32([1, 2])]
        noisy = core.CreateOperator("GaussianFill", "x", "y")
        for check in [
            lambda: self.assertGradientChecks(hu.cpu_do, op, x, 0, [0]),
            lambda: self.assertReferenceChecks(hu.cpu_do, op, x, lambda x: [x]),
            lambda: self.assertReferenceChecks(hu.cpu_do, op, x, lambda x: [3 * x], None, 1e-4, "y", lambda *_: x),
            lambda: self.assertDeviceChecks([hu.cpu_do] * 2, noisy, x, [0]),
            lambda: self.assertRunOpRaises(hu.cpu_do, op, x),
        ]:
            self.assertRaises(AssertionError, check)
        assert workspace.CurrentWorkspace() == "default"

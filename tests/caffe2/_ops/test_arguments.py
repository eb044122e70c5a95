"""What Caffe2 let through, and so programs rely on."""

import warnings

import numpy as np
import pytest
from caffe2_cases import run as results_of

from caffe2.python import core, utils, workspace


def run(*arguments, **args):
    workspace.RunOperatorOnce(core.CreateOperator(*arguments, **args))


def test_a_stray_argument_warns_once_and_changes_nothing():
    workspace.FeedBlob("x", np.float32([1, 2]))
    with pytest.warns(UserWarning, match="Scale has no argument 'scael'.*Did you mean 'scale'"):
        run("Scale", "x", "y", scael=2.0)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        run("Scale", "x", "y", scael=2.0, use_cudnn=True)
    assert workspace.FetchBlob("y").tolist() == [1, 2]


@pytest.mark.parametrize("name", ["device", "generator", "fill", "in_place"])
def test_a_stray_argument_cannot_pass_for_what_a_kernel_is_supplied(name):
    with pytest.warns(UserWarning, match=name):
        run("ConstantFill", [], "y", shape=[1], value=2.0, **{name: 1})
    assert workspace.FetchBlob("y").tolist() == [2]


@pytest.mark.parametrize(("kind", "shape"), [("SparseAdagrad", (2, 1)), ("RowWiseSparseAdagrad", (2,))])
def test_integer_zeros_serve_as_sums(kind, shape):
    blobs = {"w": np.ones((2, 1), "f"), "sums": np.full(shape, 0), "at": np.int32([1])}
    for pair in {**blobs, "grad": np.float32([[0.5]]), "rate": np.float32([-0.1])}.items():
        workspace.FeedBlob(*pair)
    run(kind, [*blobs, "grad", "rate"], ["w", "sums"])
    np.testing.assert_allclose(workspace.FetchBlob("w").ravel(), [1, 0.9], rtol=1e-4)
    assert workspace.FetchBlob("sums").ravel().tolist() == [0, 0.25]


def test_a_numpy_scalar_is_a_tensor():
    tensor = utils.NumpyArrayToCaffe2Tensor(np.int32(7))
    assert (list(tensor.dims), list(tensor.int32_data)) == ([], [7])


@pytest.mark.parametrize("count", [2, 100])
def test_shapes_are_inferred_through_strings(count):
    workspace.FeedBlob("words", np.array([[b"a", b"b"]], object))
    workspace.FeedBlob("at", np.zeros(count, "i"))
    net = core.Net("words")
    net.Gather(["words", "at"], "y")
    shapes, types = workspace.InferShapesAndTypes([net])
    assert (shapes["y"], types["y"]) == ([count, 2], core.DataType.STRING)


@pytest.mark.parametrize("kind", ["Adagrad", "Adam", "MomentumSGDUpdate", "RmsProp", "Adadelta"])
def test_a_gradient_needs_only_its_parameters_size(kind):
    w, rate, step = np.float32([[1], [2]]), np.float32([0.1]), np.int64([0])
    results = []
    for grad in (np.float32([[3], [4]]), np.float32([3, 4])):
        inputs = {"Adagrad": [w, w, grad, rate], "Adam": [w, w, w, grad, rate, step], "RmsProp": [grad, w, w, rate]}
        inputs |= {"MomentumSGDUpdate": [grad, w, rate, w], "Adadelta": [w, w, w, grad, rate]}
        results.append([x.ravel().tolist() for x in results_of(kind, *inputs[kind], outputs=3)])
    assert results[0] == results[1]


def test_a_mean_of_integers_keeps_their_digits():
    assert results_of("ReduceFrontMean", np.int64([2**40 + 1, 2**40 + 5]))[0] == 2**40 + 3


@pytest.mark.parametrize("kind", ["CopyCPUToGPU", "CopyGPUToCPU"])
def test_a_sparse_gradient_stays_sparse_between_devices(kind):
    op = core.CreateOperator(kind, "table", "copy")
    ops, grads = core.GradientRegistry.GetGradientForOp(op, [core.GradientSlice("at", "rows")])
    assert [(*x.input, *x.output) for x in ops] == [("at", "table_grad_indices"), ("rows", "table_grad_values")]
    assert grads == [core.GradientSlice("table_grad_indices", "table_grad_values")]

"""What the layers' samples cannot show: inference from partial shapes, errors, types and special gradients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxnet as mx
from mxnet import nd, sym


@pytest.mark.parametrize(
    ("op", "attrs", "data", "others"),
    [
        ("FullyConnected", {"num_hidden": 4}, (2, 3, 5), [(4, 15), (4,)]),
        ("Convolution", {"kernel": (3, 2), "num_filter": 4, "num_group": 2}, (1, 6, 5, 5), [(4, 3, 3, 2), (4,)]),
        ("Convolution", {"kernel": (3, 2), "num_filter": 4, "layout": "NHWC"}, (1, 5, 5, 6), [(4, 3, 2, 6), (4,)]),
        ("Deconvolution", {"kernel": 3, "num_filter": 4, "num_group": 2}, (1, 6, 5), [(6, 2, 3)]),
        ("Embedding", {"input_dim": 7, "output_dim": 2}, (3,), [(7, 2)]),
        ("BatchNorm", {"axis": -1}, (2, 3, 5), [(5,), (5,)]),
        ("GroupNorm", {"num_groups": 2}, (2, 6, 5), [(2,), (2,)]),
        ("LeakyReLU", {"act_type": "prelu"}, (2, 3, 5), [(3,)]),
        ("UpSampling", {"scale": 2, "sample_type": "bilinear", "num_filter": 3}, (1, 3, 2, 2), [(3, 1, 4, 4)]),
        ("SoftmaxOutput", {}, (2, 3), [(2,)]),
        ("SoftmaxOutput", {"multi_output": True}, (2, 3, 4, 5), [(2, 20)]),
        ("LinearRegressionOutput", {}, (2, 1), [(2,)]),
    ],
)
def test_inputs_follow_from_the_data(op, attrs, data, others):
    assert getattr(sym, op)(sym.var("x"), **attrs).infer_shape(x=data)[0] == [data, *others]


def test_batch_size_flows_back_to_a_state():
    step = sym.FullyConnected(sym.var("x"), num_hidden=4) + sym.FullyConnected(sym.var("h", shape=(0, 6)), num_hidden=4)
    assert dict(zip(step.list_arguments(), step.infer_shape(x=(3, 2))[0]))["h"] == (3, 6)


@pytest.mark.parametrize(
    ("op", "shapes", "attrs", "message"),
    [
        ("FullyConnected", [(2, 3), (4, 5), (4,)], {"num_hidden": 4}, r"weight must have shape \(4, 3\)"),
        ("Convolution", [(1, 2, 4), (3, 2, 1), (3,)], {"kernel": 2, "num_filter": 3}, r"must have shape \(3, 2, 2\)"),
        ("Convolution", [(1, 2, 1), (3, 2, 2), (3,)], {"kernel": 2, "num_filter": 3}, "exceeds the padded size"),
        ("Pooling", [(1,) * 6], {"kernel": (1,) * 4}, "4D, but only 1D, 2D and 3D"),
        ("BatchNorm", [(2, 3), (3,), (3,), (2,), (3,)], {}, r"must each have shape \(3,\)"),
        ("Dropout", [(2,)], {"p": 2}, "p must lie in"),
    ],
)
def test_errors_name_the_cause(op, shapes, attrs, message):
    with pytest.raises(mx.MXNetError, match=f"{op}: .*{message}"):
        getattr(nd, op)(*map(nd.ones, shapes), **attrs)


def gradient(function, x, head=None):
    x.attach_grad()
    with mx.autograd.record():
        y = function(x)
    y.backward(head)
    return x.grad.asnumpy()


def test_batch_norm_keeps_float32_parameters_for_float16_data():
    inputs, outputs, states = sym.BatchNorm(sym.var("x")).infer_type(x="float16")
    assert (inputs, outputs, states) == ([np.float16, np.float32, np.float32], [np.float16], [np.float32] * 2)
    mean, var = nd.zeros(1), nd.ones(1)
    x = nd.array([[1], [5]], dtype="float16")
    assert gradient(lambda x: nd.BatchNorm(x, nd.ones(1), nd.ones(1), mean, var), x).dtype == np.float16
    assert_allclose([mean.asscalar(), var.asscalar()], [0.3, 1.3], rtol=1e-4)


def test_sparse_grad_stores_only_the_rows_read():
    table = nd.ones((9, 2))
    table.attach_grad(stype="row_sparse")
    with mx.autograd.record():
        y = nd.Embedding(nd.array([7, 2, 7]), table, input_dim=9, output_dim=2, sparse_grad=True)
    y.backward()
    assert (table.grad.indices.asnumpy().tolist(), table.grad.data.asnumpy().tolist()) == ([2, 7], [[1, 1], [2, 2]])


def test_out_grad_scales_by_the_head_gradient():
    grad = gradient(lambda x: nd.SoftmaxOutput(x, nd.zeros(1), out_grad=True), nd.zeros((1, 2)), nd.array([[2, 6]]))
    assert_allclose(grad, [[-1, 3]])


def test_sparseness_penalty_follows_the_moving_average():
    grad = gradient(
        lambda x: nd.IdentityAttachKLSparseReg(x, nd.array([0.3]), penalty=1, momentum=0.5), nd.array([[0.7]])
    )
    assert_allclose(grad, [[1 + 0.9 / 0.5 - 0.1 / 0.5]], rtol=1e-5)


@pytest.mark.parametrize("pool", [nd.ROIPooling, nd.contrib.ROIAlign])
def test_padding_regions_are_zero_and_none_is_fine(pool):
    image, rois = nd.ones((1, 1, 4, 4)), nd.array([[-1, 0, 0, 3, 3], [0, 0, 0, 3, 3]])
    assert_allclose(pool(image, rois, pooled_size=(1, 1), spatial_scale=1).asnumpy().ravel(), [0, 1], rtol=1e-6)
    with mx.np_shape():
        assert pool(image, nd.empty((0, 5)), pooled_size=(2, 2), spatial_scale=1).shape == (0, 1, 2, 2)


def test_fix_gamma_overwrites_a_stale_gradient_with_zero():
    gamma = nd.array([3])
    gamma.attach_grad()
    gamma.grad[:] = 7
    gradient(lambda x: nd.BatchNorm(x, gamma, nd.ones(1), nd.zeros(1), nd.ones(1)), nd.array([[1], [5]]))
    assert (gamma.asscalar(), gamma.grad.asscalar()) == (3, 0)


def test_a_label_of_unknown_batch_size_keeps_its_own_layout():
    head = sym.SoftmaxOutput(sym.var("x"), sym.var("y", shape=(0, 4, 5)), multi_output=True)
    assert head.infer_shape(x=(2, 3, 4, 5))[0][1] == (2, 4, 5)


def test_suppression_of_nothing_valid():
    assert (nd.contrib.box_nms(-nd.ones((2, 3, 6))).asnumpy() == -1).all()


@pytest.mark.parametrize("name", ["BatchNorm", "InstanceNorm", "GroupNorm", "LayerNorm"])
def test_an_empty_batch_has_a_zero_gradient(name):
    layer, x = getattr(mx.gluon.nn, name)(), mx.nd.empty((0, 2, 3))
    layer.initialize()
    x.attach_grad()
    with mx.autograd.record():
        y = layer(x)
    y.backward()
    assert y.shape == x.grad.shape == x.shape and not layer.beta.grad().asnumpy().any()


@pytest.mark.parametrize("shape", [(1, 3), (2, 3), (5, 3, 4), (2, 3, 20_000)])
@pytest.mark.parametrize("momentum", [0, 0.9, 1])
def test_running_statistics_move_towards_the_biased_ones_in_a_batch_of_any_size(shape, momentum):
    x, axes = np.random.RandomState(0).randn(*shape) * 3 + 1, (0, *range(2, len(shape)))
    mean, var = nd.full(3, 5), nd.full(3, 7)
    gradient(lambda x: nd.BatchNorm(x, nd.ones(3), nd.ones(3), mean, var, momentum=momentum), nd.array(x))
    for found, old, new in ((mean, 5, x.mean(axes)), (var, 7, x.var(axes))):
        np.testing.assert_allclose(found.asnumpy(), momentum * old + (1 - momentum) * new, rtol=1e-5, atol=1e-6)

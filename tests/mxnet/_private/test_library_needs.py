"""What MXFusion, Xfer, Sockeye, einops and projects with a Module of their own lean on."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import autograd, gluon, nd, sym
from mxnet.gluon.contrib.estimator import EarlyStoppingHandler
from mxnet.gluon.data import _internal
from mxnet.ndarray.numpy import _api_internal

TWO = [mx.cpu(0), mx.cpu(1)]


@pytest.mark.parametrize("hybridize", [False, True])
def test_a_computed_array_can_take_a_weights_place(hybridize):
    net = gluon.nn.Dense(1, in_units=2, use_bias=False)
    net.initialize(ctx=[mx.cpu(2), mx.cpu(0)])
    net.hybridize(hybridize)
    assert net.weight._ctx_map == [[], [1, None, 0]]
    mean = nd.array([[1, 2]])
    mean.attach_grad()
    for factor in (3, 5):
        with autograd.record():
            net.weight._data[net.weight._ctx_map[mx.cpu().device_typeid & 1][0]] = mean * factor
            y = net(nd.array([[1, 10]]))
        y.backward()
        assert y.asscalar() == 21 * factor and mean.grad.asnumpy().tolist() == [[factor, 10 * factor]]


def test_a_symbol_can_take_a_weights_place():
    net = gluon.nn.Dense(1, in_units=2, use_bias=False)
    net.weight._var = sym.var("mean") * 2
    assert net(sym.var("x")).eval(x=nd.array([[1, 10]]), mean=nd.array([[1, 2]]))[0].asscalar() == 42


def test_coordinates_keep_an_integer_type_however_large_the_shape():
    found = nd.unravel_index(nd.array([7, 2**31 - 1], dtype="int32"), shape=(2**63 - 1, 5))
    assert found.dtype == np.int32 and found.asnumpy().tolist() == [[1, (2**31 - 1) // 5], [2, 2]]


def test_a_product_with_a_zero_is_zero_though_a_part_of_it_overflows():
    x = nd.arange(720).reshape(2, 3, 4, 5, 6) / 359.5
    assert x.prod().asscalar() == x.as_np_ndarray().prod().item() == 0 and x.prod().dtype == np.float32


class OwnUpdate(mx.mod.Module):
    def update(self):
        self._params_dirty, group = True, self._exec_group
        mx.model._update_params(
            group.param_arrays, group.grad_arrays, self._updater, len(self._context), self._kvstore, group.param_names
        )


@pytest.mark.parametrize(("contexts", "store"), [(TWO, "local"), (TWO, None), (TWO[:1], "object")])
def test_a_subclass_of_module_can_update_through_the_helper(contexts, store):
    net = sym.LinearRegressionOutput(sym.FullyConnected(sym.var("data"), num_hidden=1, name="fc"), name="softmax")
    results = []
    for kind in (OwnUpdate, mx.mod.Module):
        module, data = kind(net, context=contexts), mx.io.NDArrayIter(np.arange(8).reshape(4, 2) / 8, np.arange(4), 2)
        options = {"learning_rate": 0.1, "momentum": 0.9, "wd": 0.1}
        kvstore = mx.kv.create() if store == "object" else store
        module.fit(data, None, "mse", kvstore=kvstore, optimizer_params=options, initializer=mx.init.One(), num_epoch=2)
        results.append(np.concatenate([x.asnumpy().ravel() for x in module.get_params()[0].values()]))
    np.testing.assert_allclose(*results, rtol=1e-6)


def test_a_blocks_scope():
    scope = gluon.block._BlockScope
    block = gluon.Block(prefix="net_")
    with scope(block):
        assert scope.create(None, None, "dense")[0] == "net_dense0_"
        assert gluon.nn.Dense(1).prefix == "net_dense1_" and scope._current.value._counter["dense"] == 2
    with block._scope:
        assert gluon.nn.Dense(1).prefix == "net_dense2_"
    assert scope._current.value is None


def test_the_confusion_matrices_of_pcc():
    metric = mx.metric.PCC()
    metric.update([nd.array([0, 1])], [nd.array([1, 1])])
    metric.reset_local()
    metric.update([nd.array([0, 2, 1, 1])], [nd.array([0, 1, 1, 1])])
    assert metric.lcm.tolist() == [[1, 0, 0], [0, 2, 1], [0, 0, 0]]
    assert metric.gcm.tolist() == [[1, 0, 0], [1, 3, 1], [0, 0, 0]]


def test_a_handlers_comparison():
    handler = EarlyStoppingHandler(mx.metric.Accuracy())
    assert handler.monitor_op is np.greater
    handler.monitor_op = np.less
    handler.train_begin(None)
    assert handler.best == np.inf


def test_functions_by_their_inner_names():
    x = _api_internal.ones((2,), "int32", "cpu(1)")
    assert (x.dtype, x.ctx, _api_internal.add(x, x, None).tolist()) == (np.int32, mx.cpu(1), [2, 2])
    find = mx.numpy_op_signature._get_builtin_op
    assert (find("_np_sum"), find("_np__linalg_svd"), find("dot")) == (mx.np.sum, mx.np.linalg.svd, None)
    promised = mx.numpy_dispatch_protocol._NUMPY_ARRAY_UFUNC_LIST
    assert "add" in promised and all(hasattr(mx.np, name) for name in promised)


def test_the_inner_datasets(tmp_path):
    rows = _internal.NDArrayDataset(arr=nd.arange(6).reshape(3, 2))
    pairs = _internal.IndexedDataset(base=_internal.GroupDataset(datasets=[rows, rows]), indices=[2, 0])
    doubled = _internal.LazyTransformDataset(nd.CachedOp(sym.var("x") * 2), pairs, (0, 0), transform_indices=(1,))
    join = _internal.GroupBatchify([_internal.StackBatchify(), _internal.PadBatchify(pad_val=9, round_to=3)])
    batch = [x.asnumpy().tolist() for x in join([doubled[0], doubled[1]])]
    assert batch == [[[4, 5], [0, 1]], [[8, 10, 9], [0, 2, 9]]]

    paths, image = (str(tmp_path / "a.rec"), str(tmp_path / "b.idx")), np.full((2, 2, 3), 7, np.uint8)
    writer = mx.recordio.MXIndexedRecordIO(paths[1], paths[0], "w")
    writer.write_idx(5, mx.recordio.pack_img((0, 3.0, 5, 0), image, img_fmt=".png"))
    writer.close()
    pixels, label = _internal.ImageRecordFileDataset(*paths)[0]
    assert label == 3 and (pixels.asnumpy() == image).all()

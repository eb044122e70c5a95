"""Making arrays, their methods, and what shares memory with what."""

import copy
import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd

DTYPES = "float16", "float32", "float64", "uint8", "int8", "int32", "int64"


def block():
    return nd.arange(24).reshape(2, 3, 4)


MAKERS = {
    "list": lambda: nd.array([[1, 2], [3, 4]]),
    "float64 source": lambda: nd.array(np.arange(3.0)),
    "int source": lambda: nd.array(np.arange(3)),
    "bool source": lambda: nd.array(np.array([True, False])),
    "array source": lambda: nd.array(nd.ones(2, dtype="int32")),
    "array source with dtype": lambda: nd.array(nd.array([1.5, -2.5]), dtype="int32"),
    "reversed source": lambda: nd.array(np.arange(6).reshape(2, 3)[::-1, ::-2]),
    "range": lambda: nd.array(range(3), dtype=np.int64),
    "python types": lambda: [nd.zeros(1, dtype=kind) for kind in (int, float, np.dtype("int8"))],
    "zeros": lambda: nd.zeros([2, np.int64(3)]),
    "full": lambda: nd.full((2,), 7.9, dtype="int32"),
    "full out": lambda: nd.full((2,), 3, out=nd.zeros(2)),
    "arange": lambda: nd.arange(2, 6, 1.5, 2, dtype="int32"),
    "linspace": lambda: nd.linspace(0, 1, 3, False),
    "eye": lambda: nd.eye(2, 3, 1),
    "concatenate": lambda: nd.concatenate([block(), block()], axis=1),
    "moveaxis": lambda: nd.moveaxis(block(), [0, 1], [-1, 0]),
    "split_v2": lambda: [nd.split_v2(block(), (1, 3), 2), block().split_v2(2, squeeze_axis=True)],
    "histogram": lambda: [nd.histogram(block(), *rest) for rest in [(4,), (3, (0, 9)), (nd.array([0, 5, 30]),)]],
    "histogram of one value": lambda: nd.histogram(nd.ones(3), 2),
    "onehot_encode": lambda: nd.onehot_encode(nd.array([2, 0]), nd.ones((2, 3))),
    "_set_value": lambda: nd._internal._set_value(2.5, out=nd.ones((2, 3))),
    "all_finite": lambda: [nd.all_finite(block(), init_output=init, out=nd.zeros(1)) for init in (True, False)],
    "number tests": lambda: [
        test(nd.array([np.inf, -np.inf, np.nan, 1]))
        for test in (nd.contrib.isnan, nd.contrib.isinf, nd.contrib.isfinite)
    ],
    "reshape": lambda: [block().reshape(*shape).shape for shape in [(-1,), (0, -1), ((4, 6),), ([-3, 0],), (-2, 1)]],
    "reshape reverse": lambda: block().reshape(shape=(-1, 0), reverse=True).shape,
    "T": lambda: block().T,
    "broadcast_to": lambda: [nd.ones((2, 1)).broadcast_to(shape) for shape in [(2, 3), (2, 2, 2)]],
    "broadcast_axes": lambda: nd.ones((2, 1)).broadcast_axes(1, 3),
    "astype": lambda: [(block() / 5).astype(dtype) for dtype in DTYPES],
    "positional attributes": lambda: [
        block().sum(1, True),
        block().clip(3, 9),
        block().swapaxes(0, 1),
        block().transpose((1, 0, 2)),
        block().slice_axis(2, 1, 3),
        block().split(3, 1, True),
        block().topk(1, 2, "value"),
        block().take(nd.array([1]), 2),
        block().repeat(2, 0),
        block().flip(1),
        block().norm(1, 2),
        nd.array([1, 0]).one_hot(3),
    ],
    "iteration": lambda: [list(block()), list(nd.arange(2))],
    "scalars": lambda: [block().sum().asscalar(), bool(nd.zeros(1)), len(block()), block().size, block().ndim],
    "repr": lambda: [repr(nd.array([[1.5, 2]])), str(nd.zeros(2, mx.cpu(1), "int32"))],
    "defining modules": lambda: [nd.ndarray.ones(1), mx.sym.symbol.zeros(2).eval(mx.cpu())],
    "dtype": lambda: [block().dtype is np.float32, block().dtype == "float32", block().stype],
}


@pytest.mark.parametrize("name", MAKERS)
def test_equals_original(name, original):
    original(MAKERS[name]())


DERIVED = {
    "row": lambda x: x[1],
    "element": lambda x: x[1, 2, 3],
    "rows": lambda x: x[0:1],
    "all": lambda x: x[:],
    "ellipsis": lambda x: x[...],
    "new axis": lambda x: x[None],
    "row of a row": lambda x: x[1, 1:],
    "column": lambda x: x[:, 1],
    "steps": lambda x: x[0, ::2],
    "reversed": lambda x: x[::-1],
    "list": lambda x: x[[0]],
    "reshape method": lambda x: x.reshape(-1),
    "reshape function": lambda x: nd.reshape(x, (-1,)),
    "detach": lambda x: x.detach(),
    "T": lambda x: x.T,
    "expand_dims": lambda x: x.expand_dims(0),
    "expand_dims inplace": lambda x: x.expand_dims(0, inplace=True),
    "flatten": lambda x: x.flatten(),
    "flatten inplace": lambda x: x.flatten(inplace=True),
    "squeeze": lambda x: x.squeeze(),
    "slice_axis": lambda x: x.slice_axis(0, 0, 1),
    "split": lambda x: x.split(2, axis=0)[1],
    "copy": lambda x: x.copy(),
    "copy module": copy.copy,
    "deepcopy": copy.deepcopy,
    "array": nd.array,
    "astype": lambda x: x.astype("float32"),
    "astype without copy": lambda x: x.astype("float32", copy=False),
    "same context": lambda x: x.as_in_context(mx.cpu()),
    "other context": lambda x: x.as_in_context(mx.cpu(1)),
    "tostype": lambda x: x.tostype("default"),
    "asnumpy": lambda x: x.asnumpy(),
    "plus zero": lambda x: x + 0,
    "identity": nd.identity,
}


@pytest.mark.parametrize("name", DERIVED)
def test_shares_memory_as_the_original_does(name, original):
    source = block()
    derived = DERIVED[name](source)
    derived[:] = -1
    original([derived.shape, int((source.asnumpy() < 0).sum())])


def test_a_source_is_copied():
    values = np.ones(3, dtype="float32")
    array = nd.array(values)
    values[:] = 5
    assert array.asnumpy().tolist() == [1, 1, 1]


@pytest.mark.parametrize("dtype", DTYPES)
def test_pickling_keeps_values_type_and_context(dtype):
    array = nd.array([[1, 2, 3]], mx.cpu(2), dtype)
    loaded = pickle.loads(pickle.dumps(array))
    assert (loaded.asnumpy().tolist(), loaded.dtype, loaded.context) == ([[1, 2, 3]], array.dtype, mx.cpu(2))


def test_pickling_a_view_stores_only_the_view():
    assert len(pickle.dumps(nd.zeros((1000, 4))[3])) < 300


def test_contexts(original):
    with mx.cpu(1):
        inner = nd.ones(2)
        made = [inner, nd.array([1]), nd.random.uniform(), nd.zeros(1, mx.cpu(2)), nd.arange(2)]
    made += [inner + 1, inner.sum(), inner[0], nd.zeros_like(inner), inner.copy(), inner.copyto(mx.cpu(3)), nd.ones(1)]
    made += [nd.random.uniform(inner, inner), nd.random.normal(out=inner), nd.contrib.arange_like(inner)]
    original([str(array.context) for array in made])


def test_copyto_converts_and_checks_the_shape():
    target = nd.zeros(2, mx.cpu(1), "int32")
    assert nd.array([1.5, 2.5]).copyto(target) is target
    assert target.asnumpy().tolist() == [1, 2]
    with pytest.raises(mx.MXNetError, match=r"\(3,\).*\(2,\)"):
        nd.ones(3).copyto(target)


FAULTS = [
    (lambda x: x + nd.ones(5), r"broadcast_add.*cannot be broadcast"),
    (lambda x: x * x.astype("int32"), r"broadcast_mul.*float32 and int32"),
    (lambda x: x.sum(axis=3), r"sum.*axis 3"),
    (lambda x: x.sum(axis=(1, -2)), r"sum.*twice"),
    (lambda x: x.sum(axes=1), r"sum.*Did you mean 'axis'"),
    (lambda x: x.reshape(5, -1), r"Reshape.*\(2, 3, 4\)"),
    (lambda x: x.transpose((0, 0, 1)), r"transpose.*twice"),
    (lambda x: x.squeeze(0), r"squeeze.*size 1"),
    (lambda x: x.split(2), r"SliceChannel.*size 3.*2 equal parts"),
    (lambda x: x.slice_axis(1, 2, 9), r"slice_axis.*size 3"),
    (lambda x: x.topk(k=5), r"topk.*k is 5"),
    (lambda x: x.take(nd.array([2]), mode="raise"), r"take.*index 2"),
    (lambda x: x.pick(nd.ones((2, 2))), r"pick.*\(2, 3\)"),
    (lambda x: nd.gather_nd(x, nd.array([[0], [3]])), r"gather_nd.*index 3"),
    (lambda x: nd.scatter_nd(nd.ones(1), nd.array([[-4]]), (3,)), r"scatter_nd.*index -4"),
    (lambda x: nd.contrib.index_copy(x, nd.array([2]), x[:1]), r"index_copy.*index 2"),
    (lambda x: nd.concat(x, x.T), r"Concat.*only along axis 1"),
    (lambda x: nd.concat(), r"Concat.*one or more"),
    (lambda x: nd.concat([x, x]), r"Concat.*not list"),
    (lambda x: nd.dot(x, x), r"dot.*sizes 4 and 2"),
    (lambda x: nd.dot(x[0], x[0]), r"dot.*sizes 4 and 3"),
    (lambda x: nd.batch_dot(x, x), r"batch_dot.*sizes 4 and 3"),
    (lambda x: nd.where(x[0], x, x), r"where.*first dimension"),
    (lambda x: nd.linalg.potrf(-nd.eye(2)), r"potrf.*positive"),
    (lambda x: nd.argsort(nd.zeros(300), dtype="uint8"), r"argsort.*uint8 cannot hold"),
    (lambda x: nd.SequenceMask(x, nd.ones(2), True), r"SequenceMask.*each sequence"),
    (lambda x: nd.exp(x.asnumpy()), r"exp.*not ndarray"),
    (lambda x: nd.exp(x, out=nd.ones(2)), r"exp.*\(2,\)"),
]


@pytest.mark.parametrize(("fault", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_errors_name_the_operator_and_the_cause(fault, message):
    with pytest.raises(mx.MXNetError, match=message):
        fault(block())


@pytest.mark.api("2.0")
def test_operators_under_their_npx_names(original):
    x, at = mx.np.arange(6).reshape(1, 2, 3), mx.np.array([2, 0])
    results = [mx.npx.batch_dot(a=x, b=x, transpose_b=True), mx.npx.one_hot(data=at, depth=3), mx.npx.pick(x[0], at)]
    results += [mx.npx.topk(x, k=2), mx.npx.arange_like(x, axis=-1), mx.npx.batch_flatten(x), mx.npx.shape_array(x)]
    original([results, [type(result).__name__ for result in results]])


def test_item():
    assert [nd.array([2.5]).item(), nd.array([[1, 2]], dtype="int32").item(1)] == [2.5, 2]
    with pytest.raises(ValueError, match="size 1"):
        nd.ones(2).item()


def test_from_numpy_shares_whatever_memory_can_be_written():
    values = np.zeros((2, 2), "float32")
    first, again, row = nd.from_numpy(values), nd.from_numpy(values), nd.from_numpy(values[1])
    again[0] = 1
    row[:] = 2
    assert values.tolist() == first.asnumpy().tolist() == [[1, 1], [2, 2]] and not values.flags.writeable
    content = bytes(8)
    nd.from_numpy(np.frombuffer(content, "float32"))[:] = 1
    assert content == bytes(8)

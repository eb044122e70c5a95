"""Results are stored as MXNet 1.9.1 stores them."""

import operator

import numpy as np
import pytest
from sparse_calls import CALLS as ALL_CALLS
from sparse_calls import STYPES, operands

import mxnet as mx

pytestmark = pytest.mark.filterwarnings("ignore:.*has no sparse kernel")
CALLS = [call for call in ALL_CALLS if "vector" not in call.name]  # the original multiplies by matrices only
# Their gradient is zero, or the original has none.
WITHOUT_GRADIENT = ("floor", "ceil", "trunc", "fix", "round", "rint", "zeros_like", "stop_gradient", "_greater")
WITHOUT_GRADIENT += ("_lesser", "_equal", "_not_equal")
MATRIX = [[0, 1.5, 0], [0, 0, 0], [2, 0, -3]]
PAIRS = [left + right for left in STYPES for right in STYPES]


def arrays_for(call):
    values = operands(call, np.random.RandomState(0), (4, 4, 4), 0.6)
    return [mx.nd.array(value).tostype(STYPES[initial]) for value, initial in zip(values, call.stypes)]


def test_eager_results(original):
    original({call.name: call.function(mx.nd, *arrays_for(call)).stype for call in CALLS})


def test_executors_outputs_and_gradients(original):
    outputs, gradients = {}, {}
    for call in CALLS:
        arrays = dict(zip("abc", arrays_for(call)))
        symbol = call.function(mx.sym, *[mx.sym.var(name, stype=array.stype) for name, array in arrays.items()])
        shapes = {name: array.shape for name, array in arrays.items()}
        executor = symbol.bind(mx.cpu(), arrays)
        outputs[call.name] = executor.outputs[0].stype[0] + executor.forward()[0].stype[0]
        if not call.name.startswith(WITHOUT_GRADIENT):
            executor = symbol.simple_bind(mx.cpu(), **shapes)
            gradients[call.name] = "".join(grad.stype[0] for grad in executor.grad_arrays)
    original(outputs)
    original(gradients)


def test_operators_and_functions_of_two_arrays(original):
    arrays = {initial: mx.nd.array(MATRIX).tostype(stype) for initial, stype in STYPES.items()}
    functions = [operator.add, operator.sub, operator.mul, operator.eq, mx.nd.elemwise_div, mx.nd.add_n]
    functions += [mx.nd.sparse.add, mx.nd.sparse.subtract, mx.nd.sparse.multiply, mx.nd.sparse.divide, mx.nd.dot]
    original(["".join(function(arrays[a], arrays[b]).stype[0] for a, b in PAIRS) for function in functions])


def test_functions_that_do_not_keep_zeros_are_dense(original):
    names = ["exp", "cos", "sigmoid", "ones_like", "sqrt", "cbrt", "transpose"]
    original([getattr(mx.nd, name)(mx.nd.array(MATRIX).abs().tostype(s)) for name in names for s in STYPES.values()])


def test_operators_on_structure(original):
    csr, rows = (mx.nd.array(MATRIX).tostype(stype) for stype in ("csr", "row_sparse"))
    kept = mx.nd.sparse.retain(rows, mx.nd.array([1, 2]))
    original([kept, kept.indices, kept.data])
    original([mx.nd.contrib.getnnz(csr), mx.nd.contrib.getnnz(csr, axis=1)])
    original(mx.nd.contrib.edge_id(csr, mx.nd.array([0, 1, 2]), mx.nd.array([1, 1, 2])))
    original([mx.nd.take(x, mx.nd.array([2, 5, 0, -1]), mode=mode) for x in (csr, rows) for mode in ("clip", "wrap")])


def test_gradients_through_several_operators(original):
    x, w, v = mx.sym.var("x", stype="csr"), mx.sym.var("w"), mx.sym.var("v", stype="row_sparse")
    squares = mx.sym.dot(x.square(), mx.sym._internal._square_sum(v, axis=1, keepdims=True))
    machine = mx.sym.dot(x * 2, w) + mx.sym.dot(x, v).square().sum(1, keepdims=True) - squares
    for symbol in (machine, mx.sym.Group([machine, w.sum()])):
        executor = symbol.simple_bind(mx.cpu(), {"w": "write", "v": "write"}, x=(4, 5), w=(5, 1), v=(5, 2))
        original([executor.grad_dict[name].stype for name in "wv"])

"""What MXNet ignores stops no program, and gets one warning at the user's line."""

import warnings

import numpy as np
import pytest

import mxnet as mx

X = np.array([[1, 2]], "float32")


def test_a_stray_keyword_warns_once_for_each_line():
    with warnings.catch_warnings(record=True, action="always") as caught:
        for _ in range(3):
            result = mx.nd.log(mx.nd.array(X), axis=-1)
        mx.nd.log(mx.nd.array(X), axis=-1)
    np.testing.assert_allclose(result.asnumpy(), np.log(X))
    assert [(w.filename, str(w.message)) for w in caught] == [
        (__file__, "log has no argument 'axis', so it has no effect.")
    ] * 2
    assert caught[1].lineno == caught[0].lineno + 1


@pytest.mark.filterwarnings("ignore:.*has no argument")
def test_stray_keywords_in_graphs_and_files():
    x = mx.sym.var("x")
    nets = mx.sym.broadcast_mul(x, x, axis=1), mx.sym.LinearRegressionOutput(x * x, x, normalization="valid")
    for net in nets:
        as_mxnet_writes = net.tojson().replace('"inputs": [[', '"attr": {"zzz": "1"}, "inputs": [[')
        for graph in (net, mx.sym.load_json(as_mxnet_writes)):
            np.testing.assert_array_equal(graph.eval(x=mx.nd.array(X))[0].asnumpy(), X * X)
    assert mx.nd.gather_nd(mx.nd.array(X), mx.nd.array([[0], [1]]), axis=0).asscalar() == 2


def test_an_operator_with_settings_and_a_misspelt_input_are_still_refused():
    with pytest.raises(mx.MXNetError, match="Did you mean 'axis'"):
        mx.nd.sum(mx.nd.array(X), axes=0)
    with pytest.raises(mx.MXNetError, match="dta"):
        mx.nd.log(dta=mx.nd.array(X))


def test_none_in_a_parameters_shape_is_unknown():
    with pytest.warns(UserWarning, match="None in a shape"):
        weight = mx.gluon.Parameter("w", shape=(None, 3), allow_deferred_init=True)
    weight.initialize()
    weight.shape = (2, 3)
    weight._finish_deferred_init()
    assert weight.data().shape == (2, 3)


def test_an_array_as_a_dtype():
    like = mx.nd.ones(2, dtype="int32")
    with pytest.warns(UserWarning, match="given as a dtype"):
        made = [mx.nd.zeros(2, dtype=like), mx.nd.array(X, dtype=like), mx.nd.array(X).astype(like)]
        made += [mx.nd.cast(mx.nd.array(X), dtype=like), mx.nd.arange(2, dtype=like)]
    assert [each.dtype for each in made] == [np.int32] * 5
    assert np.dtype(like) == np.int32

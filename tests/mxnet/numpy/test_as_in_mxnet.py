"""Where ``mx.np`` is not NumPy: types, text, memory and the signatures of ``npx``, as each original has them."""

import numpy as onp
import pytest

import mxnet as mx
from mxnet import np, npx

BOTH = """
    i + x; l + h; h * x; i + l; i / i; l / 2; i ** 2; b + b; b * x; b * 2; b / b; h * 2.5; b.sum(); i.mean()
    np.floor(i); np.zeros(1, float); np.array([1], float); np.eye(1, dtype=float); x.astype(float)
    i % 0; i * 2.0; b.cumsum(); x.argmax(); x.argsort(); np.array([1, 2]); np.array(onp.arange(2)); np.array([True])
    np.array(onp.ones(2)); np.array(l); np.arange(3); np.full((2,), 1); np.full((2,), True); np.identity(2)
    np.where(b, 1, 0); np.clip(i, 1, 2); np.reciprocal(i + 1); np.array([x.sum(), x.sum()]); np.ldexp(x, x)
    np.linalg.svd(x)[2].shape; repr(x); repr(i); repr(b); repr(x.sum()); str(i); str(x.sum()); f'{x.sum():.2f}'
    repr(np.zeros((0, 2))); x.item(1); npx.nonzero(x[0]); npx.reshape(x, (-5,)); npx.pick(x, i[:, 0]); npx.topk(x)
    npx.fully_connected(x, x, x[:, 1], num_hidden=2); npx.random.normal_n(x[0], 1, 4).shape
    np.linalg.svd(x - 4)[0]; np.linalg.svd(-x)[2]; np.split(x[0], {1, 2}); f'{(x / 7).sum()}'[:6]
    np.random.multinomial(3, [], (2,)); setattr(x, 'note', 1) or x.note; np.array(onp.float64(2))
"""
ONLY_1_9 = """
    npx.pick(x, i[:, 0] * 0, -1, True); npx.pooling(x[None], (2,), 'avg'); x.max(1, keepdims=True); np.max(x, 1, True)
    np.std(x, ddof=1); npx.log_softmax(x, 0, 2.0)
"""
ONLY_2_0 = """
    i * 2.5; b + 1.5; i // 2; np.sqrt(i); u + i.astype('int8'); np.asarray(1); np.asarray([1, 2]); x + onp.ones(3)
    np.std(x, correction=1); np.sort(x, descending=True); npx.activation(x - 2); npx.pick(x, i[:, 0], -1, 'wrap', True)
    npx.pooling(x[None], (2,), (1,), (0,), 'avg'); npx.log_softmax(x, 0, None, 2.0); npx.one_hot(data=i, depth=2)
    npx.batch_dot(a=x[None], b=x.T[None]); npx.group_norm(x[None], x[:, 1], x[:, 2]); np.result_type(l, h).name
    npx.deconvolution(x[None], x[:, None], x[0, 1:2], kernel=(3,)); np.finfo('float32').smallest_normal
    npx.batch_norm(x, x[1] + 0, x[0], running_mean=x[0], running_var=x[1])
    npx.rnn(x[None], x[0].repeat(2) / 9, x[None, :, :1], None, None, 'rnn_tanh', 1, 1)
    x[None].reshape(-5, -2); np.reshape(x, (-2, -6, 1, -1)); x.reshape(-4); np.unique_inverse(i % 2)[1]
    np.linalg.matrix_rank(x, rtol=np.array(2)); str(np._STR_2_DTYPE_['int']); np.array(onp.bool_(1))
    mx.nd.contrib.AdaptiveAvgPooling2D(x[None, None].as_nd_ndarray(), output_size=(1, 2), pool_type='max', pad=(1, 1))
    mx.sym.npx.fully_connected(mx.sym.var('a').as_np_ndarray(), num_hidden=2, name='f').list_arguments()
"""


def cases(api, text):
    expressions = [part.strip() for line in text.splitlines() for part in line.split(";") if part.strip()]
    return [pytest.param(part, id=f"{api}-{part}", marks=pytest.mark.api(api)) for part in expressions]


@pytest.mark.parametrize("expression", cases("1.9", BOTH + ONLY_1_9) + cases("2.0", BOTH + ONLY_2_0))
def test_expression(expression, original):
    npx.set_np()
    x = np.arange(6).reshape(2, 3)
    types = {"i": "int32", "l": "int64", "h": "float16", "u": "uint8"}
    arrays = {"x": x, "b": x > 2, **{name: x.astype(dtype) for name, dtype in types.items()}}
    original(eval(expression, {"mx": mx, "np": np, "npx": npx, "onp": onp, **arrays}), rtol=1e-3)


def test_what_shares_memory(original):
    npx.set_np()
    x = np.zeros((2, 3))
    results = [x[0], x[None], x[:, 0], x.reshape(3, 2), x.reshape_view(3, 2), x.T, x.flatten(), x.astype("float32")]
    results += [np.split(x, 2)[0], np.expand_dims(x, 0), x.detach(), x.as_nd_ndarray(), np.array(x)]
    mx.nd.waitall()
    x[0, 0] = 1
    original([bool(result.asnumpy().any()) for result in results])


@pytest.mark.api("2.0")
@pytest.mark.parametrize("statement", ["i /= 2", "i *= 0.5", "i += 1.0"])
def test_a_number_cannot_write_fractions_to_integers(statement):
    i = np.array([3], dtype="int32")
    with pytest.raises(mx.MXNetError, match="fractions"):
        exec(statement, {"i": i})
    assert i.tolist() == [3]

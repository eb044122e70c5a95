"""Where arrays of ``mx.nd`` and of ``mx.np`` may meet."""

import pytest

import mxnet as mx
from mxnet import gluon, nd, np, npx

APIS = [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")]
REFUSED = """
    nd.sin(new); nd.sum(new, axis=0); nd.add(new, 1); nd.dot(old, new); nd.concat(old, new, dim=0); nd.sin(old, out=new)
    nd.relu(data=new); old.reshape_like(new); old.__iadd__(new); nd.random.shuffle(new); nd.linalg.det(new)
    npx.relu(old); npx.reshape(old, (4,)); npx.gather_nd(new, old); mx.sym.sin(symbol.as_np_ndarray())
    mx.sym.npx.relu(symbol); gluon.loss.SoftmaxCELoss()(new, old[0]); Legacy()(new)
"""


class Legacy(gluon.Block):
    def forward(self, x):
        return x.as_nd_ndarray()


@pytest.mark.parametrize("api", APIS)
def test_what_both_originals_refuse(api, original):
    npx.set_np()
    names = {**globals(), "old": nd.ones((2, 2)), "new": np.ones((2, 2)), "symbol": mx.sym.var("x")}
    for expression in (part.strip() for line in REFUSED.strip().splitlines() for part in line.split(";")):
        with pytest.raises(TypeError):
            eval(expression, names)
    graph = names["symbol"].as_np_ndarray() + 1
    executor = (getattr(graph, "simple_bind", None) or graph._simple_bind)(mx.cpu(), x=(2,))
    given = [graph.get_internals(), graph.get_children(), executor.arg_arrays[0], executor.forward()[0]]
    original([type(each).__name__ for each in given])


def test_a_blocks_code_takes_either_and_leaves_no_licence_behind():
    class Gate(gluon.HybridBlock):
        def hybrid_forward(self, F, x):
            return F.sum(F.relu(x), axis=0)

    x = np.array([[-1, 2], [3, 4]])
    assert [Gate()(x).tolist() for _ in range(2)] == [[3, 6]] * 2
    for call in (lambda: nd.relu(x), mx.util.use_np(lambda: nd.sum(x, axis=0))):
        with pytest.raises(TypeError, match="as_nd_ndarray"):
            call()


def test_what_2_0_takes_passes():
    old = nd.array([[0, 0]])
    assert np.add(old, np.ones(2)).tolist() == (old + np.ones(2)).tolist() == [[1, 1]]
    assert npx.softmax(old).tolist() == [[0.5, 0.5]] and npx.dropout(old).tolist() == [[0, 0]]

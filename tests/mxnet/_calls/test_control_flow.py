import json

import numpy as np
import pytest
from blocks import Of, Traced

import mxnet as mx
from mxnet import gluon, nd


def values_and_gradients(net, values):
    inputs = [nd.array(value) for value in values]
    for array in inputs:
        array.attach_grad()
    for parameter in net.collect_params().values():
        parameter.zero_grad()
    with mx.autograd.record():
        outputs = net(*inputs)
        outputs = list(outputs) if isinstance(outputs, (list, tuple)) else [outputs]
        loss = sum((output * output).sum() for output in outputs)
    loss.backward()
    grads = [p.grad() for _, p in sorted(net.collect_params().items()) if p.grad_req != "null"]
    return [array.asnumpy() for array in (*outputs, *[x.grad for x in inputs], *grads)]


def assert_all_close(got, want):
    assert len(got) == len(want)
    for ours, theirs in zip(got, want):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


class Wave(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.slope = np.cos(in_data[0].asnumpy())
        self.assign(out_data[0], req[0], nd.array(np.sin(in_data[0].asnumpy())))

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], out_grad[0] * nd.array(self.slope))


@mx.operator.register("wave")
class WaveProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Wave()


def random_program(rng, depth):
    """Return a function from (block, F, vectors of 3 that are in scope) to one more such vector."""
    kind = rng.choice(["unary", "binary", "python", "layer", "value"] + ["foreach", "while", "cond"] * 2 * (depth > 0))
    pick, unary = rng.randint(1000), rng.choice(["tanh", "sigmoid", "cos"])
    if kind == "value" or depth < 0:
        return lambda net, F, scope: scope[pick % len(scope)]
    first, second, third = (random_program(rng, depth - 1) for _ in range(3))

    def program(net, F, scope):
        x = first(net, F, scope)
        if kind == "unary":
            return getattr(F, unary)(x)
        if kind == "binary":
            return x * second(net, F, scope) * 0.5 + 0.1
        if kind == "python":
            return F.Custom(x, op_type="wave")
        if kind == "layer":
            return F.reshape(net.dense(F.reshape(x, shape=(1, 3))), shape=(3,))
        if kind == "cond":
            return F.contrib.cond(F.sum(x) > 0.3, lambda: second(net, F, scope), lambda: third(net, F, [*scope, x]))
        if kind == "foreach":
            rows, last = F.contrib.foreach(
                lambda row, state: [F.tanh(part(net, F, [*scope, row, state])) for part in (second, third)],
                F.stack(x, scope[0]),
                scope[-1],
            )
            return F.sum(rows, axis=0) * 0.5 + last
        # At least one step, without which an eager loop has no outputs.
        rows, (_, last) = F.contrib.while_loop(
            lambda n, v: (n == 0) + (F.sum(v) > n - 2),
            lambda n, v: (second(net, F, [*scope, v]), [n + 1, F.tanh(third(net, F, [*scope, v]))]),
            [F.zeros((1,)), x],
            max_iterations=3,
        )
        return F.mean(rows, axis=0) + last

    return program


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [Of, Traced])
@pytest.mark.parametrize("seed", range(14))
def test_random_programs_are_equal_eager_hybridized_and_reloaded(seed, kind, tmp_path):
    rng = np.random.RandomState(seed)
    program = random_program(rng, 3)
    dense = gluon.nn.Dense(3, in_units=3)
    net = kind(lambda net, F, a, b: program(net, F, [a, b]) + a * b * F.mean(net.dense(F.stack(a))), dense=dense)
    net.initialize(mx.init.Normal(0.5))
    batches = rng.standard_normal((3, 2, 3))
    expected = [values_and_gradients(net, batch) for batch in batches]
    net.hybridize()
    for batch, want in zip(batches, expected):
        assert_all_close(values_and_gradients(net, batch), want)
    graph, weights = net.export(tmp_path / "net")
    reloaded = gluon.SymbolBlock.imports(graph, ["data0", "data1"], weights)
    for batch, want in zip(batches, expected):
        assert_all_close(values_and_gradients(reloaded, batch), want)


def graphs():
    x, s, w = (mx.sym.var(name) for name in "xsw")
    F = mx.sym.contrib
    rows, (last,) = F.foreach(lambda row, states: (row * states[0] + w, [(states[0] + row).tanh()]), x, [s])
    trail, (grown,) = F.while_loop(lambda v: v.sum() < 9, lambda v: (v + 1, [v.abs() * 2 + w * w]), [last], 3)
    return mx.sym.Group([rows, trail, F.cond(grown.sum() > 3, lambda: grown * w, lambda: s + 1)])


def evaluated(symbol):
    rng = np.random.RandomState(0)
    inputs = {name: nd.array(rng.uniform(0, 1, shape)) for name, shape in (("x", (4, 2)), ("s", 2), ("w", 2))}
    rows, trail, chosen = symbol.eval(**inputs)
    return [rows, trail[:1], chosen]  # the original pads with whatever its memory holds


def test_a_graph_that_the_original_wrote_runs_here(original):
    text = original.keep(lambda: graphs().tojson())
    original(evaluated(mx.sym.load_json(text)))
    original(evaluated(graphs()))


def test_our_graph_has_the_wiring_of_the_originals(original):
    nodes = json.loads(graphs().tojson())["nodes"]
    original([[node["op"], sorted(node["attrs"]), len(node["subgraphs"])] for node in nodes if "subgraphs" in node])


@pytest.mark.parametrize("kind", [Of, Traced])
def test_zero_iterations(kind):
    def loops(net, F, rows, start):
        scanned, _ = F.contrib.foreach(lambda row, state: (row * 2, state + 1), rows, start)
        trail, last = F.contrib.while_loop(lambda v: F.sum(v) < 0, lambda v: (v * 2, v + 1), start, max_iterations=4)
        return scanned, trail, last

    net = kind(loops)
    with mx.np_shape():
        assert net(nd.empty((0, 3)), nd.ones(3))[0].shape == (0, 3)
        net.hybridize()
        scanned, trail, last = net(nd.empty((0, 3)), nd.ones(3))
    assert scanned.shape == (0, 3) and trail.asnumpy().tolist() == [[0] * 3] * 4 and last.asnumpy().tolist() == [1] * 3


@pytest.mark.parametrize("kind", [Of, Traced])
def test_states_in_a_body_are_updated_once_a_step_and_never_by_the_other_branch(kind):
    def body(net, F, rows):
        scanned, _ = F.contrib.foreach(lambda row, _: (net.inner(row), []), rows, [])
        return F.contrib.cond(F.sum(rows * rows) < 0, lambda: net.unused(scanned), lambda: scanned * 1)

    rows, means = nd.array(np.random.randn(4, 5, 2)), []
    for active in (False, True):
        net = kind(body, inner=gluon.nn.BatchNorm(in_channels=2), unused=gluon.nn.BatchNorm(in_channels=5))
        net.initialize()
        net.hybridize(active)
        for _ in range(2):
            with mx.autograd.record():
                net(rows)
        means.append(net.inner.running_mean.data().asnumpy())
        assert not net.unused.running_mean.data().asnumpy().any()
    assert means[0].any()
    np.testing.assert_allclose(*means, rtol=1e-5)


@pytest.mark.parametrize("kind", [Of, Traced])
def test_layers_first_met_in_branches_get_their_shapes_and_distinct_weights(kind):
    def either(net, F, x):
        return F.contrib.cond(F.sum(x) > 0, lambda: net.left(x), lambda: net.right(x))

    net = kind(either, left=gluon.nn.Dense(2), right=gluon.nn.Dense(2))
    net.initialize()
    net.hybridize()
    net(nd.ones((1, 3)))
    assert net.right.weight.shape == (2, 3) and (net.left.weight.data() != net.right.weight.data()).asnumpy().all()


@pytest.mark.parametrize("kind", [Of, Traced])
def test_a_function_keeps_its_gradient_inside_a_loop(kind):
    class Through(mx.autograd.Function):
        def forward(self, x):
            return x.round()

        def backward(self, dy):
            return dy * 3

    net = kind(lambda net, F, x: F.contrib.foreach(lambda row, _: (Through()(row), []), x, [])[0])
    net.hybridize()
    for _ in range(2):
        assert_all_close(values_and_gradients(net, [[[0.6], [2.2]]]), [[[1], [2]], [[6], [12]]])


def test_eagerly_too_the_branch_not_taken_gets_zero():
    a, b = nd.ones(1), nd.ones(1)
    a.attach_grad()
    b.attach_grad()
    for flag, want in ((1, [2, 0]), (0, [0, 3])):
        with mx.autograd.record():
            y = nd.contrib.cond(nd.array([flag]), lambda: a * 2, lambda: b * 3)
        y.backward()
        assert [a.grad.asscalar(), b.grad.asscalar()] == want


@pytest.mark.parametrize("kind", [Of, Traced])
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda _, F, x: F.contrib.cond(F.sum(x), lambda: x, lambda: F.concat(x, x, dim=0)), r"\(2,\).*\(4,\)"),
        (lambda _, F, x: F.contrib.cond(F.sum(x), lambda: x, lambda: F.cast(x, dtype="int32")), "float32.*int32"),
        (lambda _, F, x: F.contrib.cond(F.sum(x), lambda: [x, x], lambda: x), "2 outputs.* 1"),
        (lambda _, F, x: F.contrib.foreach(lambda r, s: (r, F.concat(s, s, dim=0)), x, x), r"\(2,\).*\(4,\)"),
        (lambda _, F, x: F.contrib.while_loop(lambda v: F.sum(v), lambda v: (v, [v, v]), [x], 2), "1 states.* 2"),
        (lambda _, F, x: F.contrib.while_loop(lambda v: F.sum(v), lambda v: (v, v), x), "max_iterations"),
    ],
)
def test_mismatches_show_both_sides(kind, function, message):
    net = kind(function)
    net.hybridize()
    with pytest.raises(ValueError, match=message):
        net(nd.ones(2))


def test_a_damaged_loop_in_a_file_is_refused_by_node():
    document = json.loads(graphs().tojson())
    next(node for node in document["nodes"] if node["op"] == "_foreach")["attrs"]["in_state_locs"] = "[7]"
    with pytest.raises(mx.MXNetError, match=r"_foreach0.*one place"):
        mx.sym.load_json(json.dumps(document))


def test_eager_states_and_branches_keep_their_tuples():
    x = nd.ones((2, 2))
    outputs, states = nd.contrib.foreach(lambda row, old: ((row, row), old[1:] + (old[0] + 1,)), x, (x, x))
    assert (type(outputs), type(states)) == (list, tuple)
    for pred in (nd.ones(1), True):
        result = nd.contrib.cond(pred, lambda: (x, [x, (x, x)]), lambda: None)
        assert (type(result), type(result[1]), type(result[1][1])) == (tuple, list, tuple)
    data = mx.sym.var("x")
    assert type(mx.sym.contrib.foreach(lambda row, old: (row, (old[0] + 1,)), data, (mx.sym.var("s"),))[1]) is list

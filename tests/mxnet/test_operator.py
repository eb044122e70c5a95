import itertools
import multiprocessing
import pickle
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from blocks import Of, Traced
from numpy.testing import assert_allclose

import mxnet as mx
from mxnet import autograd, nd

STYPES = ("default", "csr", "row_sparse")


def define(name, forward, backward=None, **rules):
    """Register an operator from plain functions, and return a function that calls it."""
    methods = {"forward": forward, **({"backward": backward} if backward else {})}
    op = type("Op", (mx.operator.CustomOp,), methods)
    rules.setdefault("create_operator", lambda self, ctx, shapes, dtypes: op())
    mx.operator.register(name)(type("Prop", (mx.operator.CustomOpProp,), rules))
    return lambda *inputs, F=nd, **kwargs: F.Custom(*inputs, op_type=name, **kwargs)


def cube_forward(self, is_train, req, in_data, out_data, aux):
    self.square = in_data[0] * in_data[0]
    self.assign(out_data[0], req[0], self.square * in_data[0])


def cube_backward(self, req, out_grad, in_data, out_data, in_grad, aux):
    self.assign(in_grad[0], req[0], 3 * self.square * out_grad[0])


cube = define("cube", cube_forward, cube_backward)


def gradient(function, values, req="write", passes=1):
    x = nd.array(values)
    x.attach_grad(req)
    for _ in range(passes):
        with autograd.record():
            y = function(x)
        y.backward()
    return x.grad.asnumpy().tolist()


def test_gradients_are_written_or_added(ctx):
    assert gradient(cube, [1, 2], "write", 2) == [3, 12]
    assert gradient(lambda x: cube(x) + cube(x * 1), [1, 2], "add", 2) == [12, 48]


@pytest.mark.parametrize("kind", [Of, Traced])
def test_each_call_in_a_block_has_its_own_instance(kind):
    net = kind(lambda _, F, x: cube(x, F=F))
    net.hybridize()
    assert gradient(lambda x: net(x) + net(x * 2), [1]) == [27]


def test_an_executor_keeps_its_instance():
    def count(self, is_train, req, in_data, out_data, aux):
        self.calls = getattr(self, "calls", 0) + 1
        self.assign(out_data[0], req[0], self.calls)

    graph = define("counter", count)(mx.sym.var("x"), F=mx.sym)
    first, second = (graph.simple_bind(mx.cpu(), x=(1,)) for _ in range(2))
    assert [exe.forward()[0].asscalar() for exe in (first, first, second, first)] == [1, 2, 1, 3]


def test_second_derivative_through_a_value_kept_on_the_instance():
    assert gradient(lambda x: autograd.grad(cube(x), [x], create_graph=True)[0], [1, 2]) == [6, 12]


def test_no_inputs_no_outputs_and_string_arguments():
    def init(self, size, extra=None):
        seen.append((size, extra))
        self.size = int(size)

    seen = []
    source = define(
        "source",
        lambda self, is_train, req, in_data, out_data, aux: self.assign(out_data[0], req[0], np.arange(3)),
        __init__=init,
        list_arguments=lambda self: [],
        infer_shape=lambda self, shapes: ([], [(self.size,)], []),
    )
    assert source(size=np.int64(3), extra=[np.float32(0.5), (1, "a")]).asnumpy().tolist() == [0, 1, 2]
    assert seen == [("3", "[0.5, (1, 'a')]")]
    assert source(size=3, F=mx.sym).eval()[0].asnumpy().tolist() == [0, 1, 2]
    sink = define("sink", lambda self, *args: seen.append(args[2][0].asscalar()), list_outputs=lambda self: [])
    assert sink(nd.array([7])) == [] and seen[-1] == 7


def test_an_operator_called_for_its_effect_is_not_dropped_from_a_trace():
    seen = []
    sink = define("log", lambda self, *args: seen.append(1), list_outputs=lambda self: [])
    net = Traced(lambda _, F, x: (sink(x), x + 1)[1])
    net.hybridize()
    with pytest.warns(Warning, match="effect of its own"):
        net(nd.ones(1))
    net(nd.ones(1))
    assert len(seen) == 2


def test_undeclared_dependencies_are_not_kept():
    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        assert in_data[0].size == 0
        self.assign(in_grad[0], req[0], out_grad[0] * out_data[0])

    exp = define(
        "exp",
        lambda self, is_train, req, in_data, out_data, aux: self.assign(out_data[0], req[0], in_data[0].exp()),
        backward,
        declare_backward_dependency=lambda self, out_grad, in_data, out_data: out_grad + out_data,
    )
    assert_allclose(gradient(exp, [0, 1]), np.exp([0, 1]), rtol=1e-6)


def test_auxiliary_states_are_updated_and_exported(tmp_path):
    def tally(self, is_train, req, in_data, out_data, aux):
        aux[0] += is_train
        self.assign(out_data[0], req[0], in_data[0] + aux[0])

    op = define(
        "tally",
        tally,
        list_auxiliary_states=lambda self: ["count"],
        infer_shape=lambda self, shapes: (shapes, shapes, shapes),
    )

    class Net(mx.gluon.HybridBlock):
        def __init__(self):
            super().__init__(prefix="")
            self.count = self.params.get("count", init="zeros", grad_req="null", allow_deferred_init=True)

        def hybrid_forward(self, F, x, count):
            return op(x, count, F=F)

    net = Net()
    net.initialize()
    net.hybridize()
    gradient(net, [1, 1], passes=3)
    files = net.export(tmp_path / "net")
    assert list(nd.load(files[1])) == ["aux:count"]
    assert mx.gluon.SymbolBlock.imports(files[0], "data", files[1])(nd.ones(2)).asnumpy().tolist() == [4, 4]


@pytest.mark.parametrize("req", ["null", "write", "inplace", "add"])
@pytest.mark.parametrize(("target", "source"), list(itertools.product(STYPES, STYPES)))
@pytest.mark.filterwarnings("ignore::mixtape.StorageFallbackWarning")
def test_assign_between_any_storage_types(target, source, req):
    old, new = np.float32([[1, 0], [0, 0], [0, 2]]), np.float32([[0, 0], [3, 0], [0, 4]])
    dst = nd.array(old).tostype(target)
    mx.operator.CustomOp().assign(dst, req, nd.array(new).tostype(source))
    assert dst.stype == target
    assert_allclose(dst.asnumpy(), {"null": old, "add": old + new}.get(req, new))


@pytest.mark.parametrize("stype", STYPES[1:])
def test_sparse_operator_in_a_hybridized_block(stype, ctx):
    seen = []

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        seen.append((in_data[0].stype, out_data[0].stype, in_grad[0].stype))
        self.assign(in_grad[0], req[0], in_data[0] * out_grad[0] * 2)

    square = define(
        "sparse_square",
        lambda self, is_train, req, in_data, out_data, aux: self.assign(out_data[0], req[0], in_data[0].square()),
        backward,
        infer_storage_type=lambda self, stypes: (stypes, stypes, []),
        infer_storage_type_backward=lambda self, ograd, ins, outs, igrad, aux: (["default"], ins, outs, ins, aux),
    )
    net = Of(lambda _, F, x: square(x, F=F) * 2)
    net.hybridize()
    x = nd.array([[1, 0], [0, 0], [0, 3]]).tostype(stype)
    x.attach_grad()
    with autograd.record():
        y = net(x)
    y.backward()
    assert (y.stype, x.grad.stype, seen) == (stype, stype, [(stype,) * 3])
    assert x.grad.asnumpy().tolist() == [[4, 0], [0, 0], [0, 12]]


def test_an_error_is_both_ours_and_the_users_with_its_traceback():
    class Refusal(LookupError):
        def __init__(self, code, reason):
            super().__init__(f"{code} {reason}")

    def refuse(self, *args):
        raise Refusal(7, "no")

    inner = define("inner", refuse)
    outer = define("outer", lambda self, is_train, req, in_data, out_data, aux: inner(in_data[0]))
    with pytest.raises(Refusal, match=r"'outer'.*'inner'.*7 no") as caught:
        outer(nd.ones(1))
    assert isinstance(caught.value, mx.MXNetError) and "in refuse" in "".join(traceback.format_exception(caught.value))
    assert "7 no" in str(pickle.loads(pickle.dumps(caught.value)))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"infer_shape": lambda self, shapes: (shapes, shapes * 2, [])}, "2 entries for its 1 outputs"),
        ({"infer_shape": lambda self, shapes: ([(5,)], shapes, [])}, r"data has shape \(2,\).*\(5,\)"),
        ({"infer_type": lambda self, types: (types, ["text"], [])}, "infer_type"),
        ({"infer_storage_type": lambda self, stypes: (stypes, ["coo"], [])}, "'coo' is not one of"),
        ({"create_operator": lambda self, *args: None}, "must return a CustomOp"),
    ],
)
def test_a_wrong_rule_says_what_is_wrong(rules, message):
    with pytest.raises(mx.MXNetError, match=f"'wrong'.*{message}"):
        define("wrong", cube_forward, **rules)(nd.ones(2))


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(mx.MXNetError, match="Did you mean 'cube'"):
        nd.Custom(nd.ones(1), op_type="cubes")


def test_the_operator_sees_its_inputs_context():
    seen = []
    op = define("where", lambda self, is_train, req, in_data, out_data, aux: seen.append(in_data[0].context))
    assert op(nd.ones(1, mx.cpu(1))).context == mx.cpu(1) and seen == [mx.cpu(1)]


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: gradient(cube, [n], passes=20), range(8))) == [[3 * n * n] for n in range(8)]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.skipif(mx.context.num_gpus() > 0, reason="PyTorch's backward engine cannot be forked once it saw a GPU")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child():
    def child():
        assert gradient(cube, np.full(100_000, 2))[0] == 12

    child()
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join(60)
    assert process.exitcode == 0


@pytest.mark.api("2.0")
def test_npx_custom_gives_and_gets_numpy_arrays():
    kinds = []
    define("kinds", lambda self, is_train, req, in_data, out_data, aux: kinds.append(type(in_data[0])))
    assert type(mx.npx.Custom(mx.np.ones(()), op_type="kinds")) is mx.np.ndarray and kinds == [mx.np.ndarray]


def test_the_interface_before_custom_op():
    class Double(mx.operator.NumpyOp):
        def forward(self, in_data, out_data):
            out_data[0][:] = np.multiply(in_data[0], 2)

        def backward(self, out_grad, in_data, out_data, in_grad):
            in_grad[0][:] = np.multiply(out_grad[0], 2)

    graph = Double()(data=mx.sym.var("x"), name="double")
    mx.test_utils.check_numeric_gradient(graph, [np.float32([1, 2])], numeric_eps=1e-2)
    assert graph.eval(x=nd.array([4]))[0].asscalar() == 8


def test_an_operator_without_inputs_runs_in_the_context_given():
    fill = define(
        "fill_there",
        lambda self, is_train, req, in_data, out_data, aux: self.assign(out_data[0], req[0], 3),
        __init__=lambda self, ctx: None,
        list_arguments=lambda self: [],
        infer_shape=lambda self, shapes: ([], [(2,)], []),
    )
    result = fill(ctx=mx.cpu(1))
    assert (result.context, result.asnumpy().tolist()) == (mx.cpu(1), [3, 3])


def test_create_operator_is_told_of_the_auxiliary_states():
    told = []
    stateful = define(
        "told_of_states",
        None,
        list_auxiliary_states=lambda self: ["count"],
        infer_shape=lambda self, shapes: (shapes, shapes, [(1,)]),
        create_operator=lambda self, ctx, *layouts: told.extend(layouts) or mx.operator.CustomOp(),
    )
    stateful(nd.ones((2, 3)), nd.zeros(1))
    assert told == [[[2, 3], [1]], [np.float32, np.float32]]

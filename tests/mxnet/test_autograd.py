import gc
import threading
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mxnet as mx
from mxnet import autograd, nd
from mxnet.contrib import autograd as early


def variable(values, req="write"):
    array = nd.array(values)
    array.attach_grad(req)
    return array


def listed(array):
    return array.asnumpy().tolist()


@pytest.mark.parametrize(("req", "want"), [("write", [4, 6]), ("add", [8, 12])])
def test_grad_req_and_the_buffer_is_stable(req, want, ctx):
    x, other = variable([2, 3], req), variable([1, 1])
    buffer, view = x.grad, x.grad.reshape((2, 1))
    for _ in range(2):
        with autograd.record():
            y = x * x * other
        y.backward()
    assert x.grad is buffer and listed(buffer) == want and listed(view.reshape(-1)) == want


def test_modes_are_independent_and_per_thread():
    seen = []
    with autograd.record(train_mode=False):
        assert autograd.is_recording() and not autograd.is_training()
        with autograd.pause(train_mode=True):
            assert not autograd.is_recording() and autograd.is_training()
        thread = threading.Thread(target=lambda: seen.append(autograd.is_recording()))
        thread.start()
        thread.join()
    assert seen == [False] and not autograd.is_recording()


def test_blocked_and_compared_variables_get_zeros_and_unreached_ones_stay_stale(original):
    x, blocked, compared, unreached = (variable([1, 2]) for _ in range(4))
    for array in (blocked, compared, unreached):
        array.grad[:] = 7
    with autograd.record():
        y = x * nd.BlockGrad(blocked) + (compared > 1)
    y.backward(nd.array([10, 100]))
    original([[array.grad, bool(array._fresh_grad)] for array in (x, blocked, compared, unreached)])


def test_state_carried_past_backward_is_a_constant(original):
    w, state = variable([2]), nd.ones(1)
    for _ in range(3):
        with autograd.record():
            state = state * w
        state.backward()
        original(w.grad)


def test_a_second_backward_needs_retain_graph():
    x = variable([3], "add")
    with autograd.record():
        y = x * x
    y.backward(retain_graph=True)
    y.backward()
    assert listed(x.grad) == [12]
    with pytest.raises(mx.MXNetError, match="retain_graph"):
        y.backward()
    with pytest.raises(mx.MXNetError, match="attach_grad"):
        nd.ones(1).backward()


def test_writes_are_legal_after_recording_and_refused_during_it():
    x, constant = variable([2]), nd.array([5])
    with autograd.record():
        y = x * constant
        with pytest.raises(mx.MXNetError, match="Inplace"):
            y += 1
        with pytest.raises(mx.MXNetError, match="Inplace"):
            x[:] = 0
    constant[:] = 7
    y.backward()
    assert listed(x.grad) == [7]


def test_assigning_a_recorded_value_into_a_plain_array_is_recorded():
    x = variable([2, 3])
    with autograd.record():
        table = nd.zeros((2, 2))
        table[1] = x * x
    table.backward()
    assert listed(table) == [[0, 0], [4, 9]] and listed(x.grad) == [4, 6]


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_attach_grad_on_a_result(api):
    x = variable([2])
    with autograd.record():
        middle = x * 3
        middle.attach_grad()
        y = middle * middle
    y.backward()
    assert listed(middle.grad) == [12] and listed(x.grad) == ([0] if api == "1.9" else [36])


def test_third_derivative_and_an_unreachable_variable():
    x, stranger = variable([0.3, 1.1]), variable([1])
    with autograd.record():
        value = nd.sin(x)
        for _ in range(2):
            (value,) = autograd.grad(value, [x], create_graph=True)
        with pytest.raises(mx.MXNetError, match="unreachable"):
            autograd.grad(value, [stranger], retain_graph=True)
    value.backward()
    assert_allclose(x.grad.asnumpy(), -np.cos([0.3, 1.1]), rtol=1e-5)


def test_get_symbol_goes_through_views_and_hybridized_blocks():
    layer = mx.gluon.nn.Dense(1, use_bias=False, in_units=2)
    layer.initialize()
    layer.hybridize()
    x = variable([1, 2])
    with autograd.record():
        y = layer(x.reshape((1, 2))) * 2
    graph = autograd.get_symbol(y)
    (result,) = graph.eval(**dict(zip(graph.list_arguments(), [nd.array([3, 4]), nd.array([[1, 10]])], strict=True)))
    assert listed(result) == [[86]]


def test_a_long_chain_is_differentiated_and_freed():
    x = variable([1])
    with autograd.record():
        y = x
        for _ in range(20_000):
            y = y + 1
    y.backward(retain_graph=True)
    assert autograd.get_symbol(y).list_arguments() == ["var0"] and listed(x.grad) == [1]


class Sine(autograd.Function):
    """It keeps a value that is neither an input nor an output."""

    def forward(self, x, scale=1):
        self.save_for_backward(nd.cos(x) * scale)
        return nd.sin(x) * scale

    def backward(self, dy):
        return dy * self.saved_tensors[0]


class Exp(autograd.Function):
    def forward(self, x):
        self.y = x.exp()
        return self.y

    def backward(self, dy):
        return dy * self.y


@pytest.mark.parametrize(
    ("apply", "second", "third"),
    [
        (lambda x: Sine()(x, 2), lambda x: -2 * np.sin(x), lambda x: -2 * np.cos(x)),
        (lambda x: Exp()(x), np.exp, np.exp),
    ],
)
def test_higher_derivatives_through_a_function(apply, second, third, ctx):
    x = variable([0.3, 1.1])
    with autograd.record():
        (slope,) = autograd.grad(apply(x), [x], create_graph=True)
        (curvature,) = autograd.grad(slope, [x], create_graph=True)
    curvature.backward()
    assert_allclose(curvature.asnumpy(), second(x.asnumpy()), rtol=1e-5)
    assert_allclose(x.grad.asnumpy(), third(x.asnumpy()), rtol=1e-5)


def test_a_backward_in_numpy_has_no_second_derivative():
    class Opaque(Exp):
        def backward(self, dy):
            return nd.array(dy.asnumpy() * self.y.asnumpy())

    x = variable([1])
    with autograd.record():
        (slope,) = autograd.grad(Opaque()(x), [x], create_graph=True)
    with pytest.raises(mx.MXNetError, match=r"Opaque.*no second derivative"):
        slope.backward()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda dy: (dy, dy), "2 gradients for 1 inputs"),
        (lambda dy: dy[:1], r"shape \(1,\) for input 0, of shape \(2,\)"),
        (lambda dy: dy.astype("float64"), "float64.*float32"),
        (lambda dy: dy.asnumpy(), "value 0 is a ndarray"),
        (lambda dy: {}["key"], "backward raised KeyError"),
    ],
)
def test_a_wrong_gradient_says_what_is_wrong(rule, message):
    class Broken(Exp):
        backward = staticmethod(rule)

    with autograd.record():
        y = Broken()(variable([1, 2]))
    with pytest.raises(mx.MXNetError, match=f"Function Broken.*{message}"):
        y.backward()


def test_a_function_that_keeps_its_output_is_freed_without_the_collector():
    gc.disable()
    try:
        function = Exp()
        with autograd.record():
            y = function(variable([1]))
        y.backward()
        alive = weakref.ref(function)
        del function, y
        assert alive() is None
    finally:
        gc.enable()


def test_the_early_interface():
    a, b = nd.array([2]), nd.array([5])
    grads, loss = early.grad_and_loss(lambda a, b: a * a * b)(a, b)
    assert [listed(x) for x in (*grads, loss)] == [[20], [4], [20]]
    assert listed(early.grad(lambda a, b: a * b, argnum=1)(a, b)[0]) == [2]
    with early.train_section():
        y = a * 3
        with early.test_section():
            assert not autograd.is_recording() and not autograd.is_training()
    early.compute_gradient([y])
    assert listed(a.grad) == [3]


@pytest.mark.api("2.0")
def test_a_result_may_ask_for_its_gradient_after_it_was_used():
    x = mx.np.array([1.0, 2.0])
    x.attach_grad()
    with autograd.record():
        square = x * x
        cube = square * x
    square.attach_grad()
    cube.attach_grad()
    cube.backward(mx.np.array([10.0, 1.0]), retain_graph=True)
    assert [listed(each.grad) for each in (x, square, cube)] == [[30, 12], [10, 2], [10, 1]]
    square.drop_grad()
    cube.backward()
    assert (listed(x.grad), square.grad, listed(cube.grad)) == ([3, 12], None, [1, 1])


@pytest.mark.api("2.0")
def test_a_result_that_asked_for_its_gradient_outlives_its_graph():
    x = variable([3])
    with autograd.record():
        square = x * x
        square.attach_grad()
        (square * x).backward()
        (square * x * 2).backward()
    assert (listed(x.grad), listed(square.grad)) == ([18], [6])


def test_grad_keeps_a_sparse_gradient_sparse(original):
    table = variable(np.ones((4, 2)))
    table.attach_grad(stype="row_sparse")
    with autograd.record():
        rows = nd.Embedding(nd.array([3, 0, 3]), table, input_dim=4, output_dim=2, sparse_grad=True)
    original(autograd.grad(rows, [table]))


@pytest.mark.parametrize("module", ["mxnet.autograd", "mxnet.contrib.autograd"])
def test_importing_everything_brings_the_array_class(module):
    names = {}
    exec(f"from {module} import *", names)
    assert names["NDArray"] is nd.NDArray


def test_a_variable_that_wants_no_gradient_has_none_after_backward(original):
    x, other = variable([2, 3], "null"), variable([1, 1])
    original(x.grad)
    with autograd.record():
        (x * other).backward()
    original([x.grad, other.grad])


@pytest.mark.parametrize("options", [{}, {"dtype": "float64"}, {"ctx": mx.cpu(1)}])
def test_a_gradient_flows_through_the_copy_that_array_makes(options):
    x = mx.nd.array([1, 2])
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.array(x * x, **options)
    y.backward()
    assert x.grad.asnumpy().tolist() == [2, 4]


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
@pytest.mark.parametrize("differentiate", [lambda head, x: head.backward(), autograd.grad])
def test_a_second_head_on_a_spent_trunk_is_refused(differentiate, api):
    x = variable([1], "add")
    with autograd.record():
        trunk = x + 1
        heads = [trunk * 3, trunk * 5, trunk * 7]
    heads[0].backward(retain_graph=True)
    heads[1].backward()
    assert listed(x.grad) == [8]
    with pytest.raises(mx.MXNetError, match="retain_graph=True"):
        differentiate(heads[2], x)
    with autograd.record():
        carried = trunk * x
    carried.backward()
    assert listed(x.grad) == [8 + 2]


class Through(autograd.Function):
    """``keep(x, y)`` gives what forward keeps, and ``slope(kept, x, y)`` the derivative."""

    def __init__(self, value, keep, slope):
        self.value, self.keep, self.slope = value, keep, slope

    def forward(self, x):
        y = self.value(x)
        self.save_for_backward(x, y)
        self.kept = self.keep(x, y)
        return y

    def backward(self, dy):
        return self.slope(self.kept, *self.saved_tensors) * dy


def in_numpy(function):
    return lambda x, *_: nd.array(function(x.asnumpy()))


def nothing(x, y):
    return None


def penalty_gradient(function, values):
    x = variable(values)
    with autograd.record():
        (slope,) = autograd.grad(function(x) * (x + 3), [x], create_graph=True)
    slope.backward()
    return x.grad.asnumpy()


@pytest.mark.parametrize("values", [[-1, 0.5, 2], [0, 0, 0]])
@pytest.mark.parametrize(
    "parts",
    [
        (nd.exp, nothing, lambda _, x, y: in_numpy(np.exp)(x)),
        (in_numpy(np.exp), nothing, lambda _, x, y: nd.array(y.asnumpy())),
        (nd.exp, lambda x, y: np.exp(x.asnumpy()), lambda kept, x, y: nd.array(kept)),
        (nd.exp, in_numpy(np.exp), lambda kept, x, y: kept),
        (lambda x: x * x.sum(), nothing, lambda _, x, y: x + x.sum().asscalar()),
    ],
)
def test_a_factor_from_numpy_has_no_second_derivative(parts, values):
    with pytest.raises(mx.MXNetError, match=r"Through: it has no second derivative: .*NumPy"):
        penalty_gradient(Through(*parts), values)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((in_numpy(np.exp), nothing, lambda _, x, y: y), lambda x: (x + 5) * np.exp(x)),
        ((nd.exp, lambda x, y: {"y": [x.exp()]}, lambda kept, x, y: kept["y"][0]), lambda x: (x + 5) * np.exp(x)),
        ((nd.square, nothing, lambda _, x, y: print(x) or 2 * x), lambda x: 6 * x + 6),
        ((nd.relu, nothing, lambda _, x, y: in_numpy(lambda v: v > 0)(x)), lambda x: 2 * (x > 0)),
        ((nd.relu, lambda x, y: x.asnumpy() > 0, lambda kept, x, y: nd.array(kept)), lambda x: 2 * (x > 0)),
    ],
)
def test_values_that_only_print_or_mask_leave_the_second_derivative_right(parts, expected):
    values = np.float32([-1, 0, 2])
    assert_allclose(penalty_gradient(Through(*parts), values), expected(values), rtol=1e-6)


def test_a_chain_of_python_operators_sums_and_spends_as_the_engine_does():
    class Both(mx.autograd.Function):
        def forward(self, a, b):
            self.save_for_backward(a, b)
            return a * b, a + b

        def backward(self, product, total):
            a, b = self.saved_tensors
            return product * b + total, product * a + total

    (x := mx.nd.array([2.0, 3.0])).attach_grad()
    with mx.autograd.record():
        y = Both()(*Both()(x, x))[0]  # 2 x^3
    y.backward(retain_graph=True)
    y.backward()
    assert x.grad.asnumpy().tolist() == [24, 54]
    with pytest.raises(mx.MXNetError, match="spent"):
        y.backward()


def test_grad_runs_no_backward_that_it_does_not_need():
    class Rounded(mx.autograd.Function):
        def forward(self, a):
            return a.round()

    class Product(mx.autograd.Function):
        def forward(self, a, b):
            self.save_for_backward(a, b)
            return a * b

        def backward(self, grad):
            return [grad * x for x in reversed(self.saved_tensors)]

    x, w = mx.nd.array([1.2]), mx.nd.array([3.0])
    x.attach_grad(), w.attach_grad()
    with mx.autograd.record():
        y = Product()(Rounded()(x), w)
    assert mx.autograd.grad(y, [w])[0].asscalar() == 1


@pytest.mark.parametrize("req", ["write", "add"])
@pytest.mark.parametrize("lender", range(4))
def test_a_head_gradient_may_be_the_buffer_of_a_variable(req, lender):
    variables = [mx.nd.ones(3) for _ in range(4)]
    for x in variables:
        x.attach_grad(req)
    variables[lender].grad[:] = 5
    with mx.autograd.record():
        y = sum(x * 2 if at == lender else x for at, x in enumerate(variables))
    y.backward(variables[lender].grad.reshape(-1))
    assert [x.grad.asnumpy()[0] for at, x in enumerate(variables) if at != lender] == [5, 5, 5]

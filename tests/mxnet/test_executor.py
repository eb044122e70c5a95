"""Binding symbols to arrays, and running them both ways."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd, sym

a, b = sym.var("a"), sym.var("b")


def network():
    hidden = sym.BatchNorm(sym.FullyConnected(a, num_hidden=3, name="fc"), fix_gamma=False, name="norm")
    return sym.tanh(hidden)


def filled(executor):
    rng = np.random.RandomState(0)
    for array in executor.arg_arrays + executor.aux_arrays:
        array[:] = rng.uniform(0.5, 1.5, array.shape)
    return executor


def inputs():
    return {"a": nd.array([1, 2]), "b": nd.array([3, 5])}


@pytest.mark.parametrize("grad_req", ["write", "add", "null", ["add", "null"], {"b": "write"}], ids=str)
def test_grad_req(grad_req, original):
    grads = [nd.ones(2), nd.ones(2)]
    executor = (a * b * a).bind(mx.cpu(), inputs(), grads, grad_req)
    for _ in range(2):
        executor.forward(is_train=True)
        executor.backward(nd.array([1, 10]))
    original([executor.outputs, grads])


@pytest.mark.parametrize("grad_req", ["write", "null", {"fc_weight": "add"}], ids=str)
def test_simple_bind(grad_req, original):
    executor = network().simple_bind(mx.cpu(), grad_req, {"a": "float64"}, a=(4, 2))
    original([executor.arg_dict, executor.grad_dict, executor.aux_dict, [x.shape for x in executor.outputs]])


def test_training_updates_the_states(original):
    executor = filled(network().simple_bind(mx.cpu(), a=(4, 2)))
    original([executor.forward(), executor.aux_dict])
    executor.forward(is_train=True, a=np.arange(8, dtype="float32").reshape(4, 2) ** 2)
    executor.backward([nd.arange(12).reshape(4, 3)])
    original([executor.output_dict, executor.grad_dict, executor.aux_dict], atol=1e-3)


def test_several_outputs(original):
    grads = {"a": nd.ones(2), "b": nd.ones(2)}
    executor = sym.Group([sym.MakeLoss(a * a), sym.BlockGrad(b * a), a + 1]).bind(mx.cpu(), inputs(), grads)
    executor.forward(True)
    executor.backward([nd.ones(2), nd.ones(2), nd.array([2, 3])])
    original([executor.outputs, grads])


def test_a_gradient_that_nothing_reaches_is_zero(original):
    grads = {"a": nd.ones(2), "b": nd.ones(2)}
    executor = sym.Group([sym.argmax(a, 0), sym.zeros_like(b)]).bind(mx.cpu(), inputs(), grads)
    executor.forward(True)
    executor.backward([nd.ones(1), nd.ones(2)])
    original(grads)


def test_a_variable_as_the_output(original):
    executor = a.simple_bind(mx.cpu(), a=(2,))
    executor.forward(True, a=nd.array([1, 2]))
    executor.backward(nd.array([3, 4]))
    original([executor.outputs, executor.grad_arrays])


def test_two_variables_with_one_name_are_one_input():
    executor = (sym.var("a") * sym.var("a")).simple_bind(mx.cpu(), a=(1,))
    executor.forward(True, a=nd.array([3]))
    executor.backward()
    assert (executor.outputs[0].asscalar(), executor.grad_dict["a"].asscalar()) == (9, 6)


def test_the_arrays_stay_bound():
    args = inputs()
    executor = (a + b).bind(mx.cpu(), args)
    output = executor.outputs[0]
    executor.forward()
    args["a"] += 10
    assert executor.forward()[0] is output
    assert output.asnumpy().tolist() == [14, 17]


def test_an_open_constant_takes_its_consumers_shape():
    executor = (sym.ones((0, 2)) + a).simple_bind(mx.cpu(), a=(3, 2))
    assert executor.forward()[0].asnumpy().tolist() == [[1, 1]] * 3
    assert executor.reshape(a=(1, 2)).forward()[0].asnumpy().tolist() == [[1, 1]]


@pytest.mark.parametrize("shape", [None, (0, 2)])
def test_open_samples_take_their_consumers_shape(shape):
    result = (sym.random.normal(shape=shape) + a).eval(a=nd.zeros((3, 2)))[0]
    assert len(np.unique(result.asnumpy())) == 6


def test_reshape_shares_memory(original):
    large = filled(network().simple_bind(mx.cpu(), a=(4, 2)))
    small = large.reshape(a=(2, 2))
    small.arg_dict["fc_bias"][:] = 0
    small.arg_dict["a"][:] = 2
    original([small.forward(), large.forward(), small.grad_dict["a"].shape])
    original(large.reshape(allow_up_sizing=True, a=(5, 2)).outputs[0].shape)
    with pytest.raises(mx.MXNetError, match="allow_up_sizing"):
        large.reshape(a=(5, 2))
    with pytest.raises(mx.MXNetError, match="partial_shaping"):
        large.reshape(a=(4, 1))


def test_a_shared_executor_shares_the_named_arguments():
    first = network().simple_bind(mx.cpu(), a=(4, 2))
    second = network().simple_bind(mx.cpu(), shared_arg_names=["fc_weight"], shared_exec=first, a=(2, 2))
    filled(first)
    assert second.arg_dict["fc_weight"].asnumpy().all() and second.aux_arrays[0].asnumpy().all()
    assert not second.arg_dict["fc_bias"].asnumpy().any()


def test_copy_params_from():
    executor = network().simple_bind(mx.cpu(), a=(4, 2))
    values = {"fc_bias": nd.ones(3, dtype="float64"), "other": nd.ones(1)}
    with pytest.raises(ValueError, match="other"):
        executor.copy_params_from(values)
    executor.copy_params_from(values, {"norm_moving_var": nd.full(3, 2)}, allow_extra_params=True)
    assert (executor.arg_dict["fc_bias"].sum().asscalar(), executor.aux_arrays[1].sum().asscalar()) == (3, 6)


def test_binding_leaves_the_tape_alone():
    args = inputs()
    args["a"].attach_grad()
    executor = (a * b).bind(mx.cpu(), args, {"a": nd.zeros(2)})
    with mx.autograd.record():
        doubled = args["a"] * 2
        executor.forward(True)
        executor.backward()
    doubled.backward()
    assert (args["a"].grad.asnumpy().tolist(), executor.grad_dict["a"].asnumpy().tolist()) == ([2, 2], [3, 5])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: (a + b).bind(mx.cpu(), {"a": nd.ones(1)}), "no array for b"),
        (lambda: (a + b).bind(mx.cpu(), [nd.ones(1), nd.ones(2)]), "do not match"),
        (lambda: (a + b).bind(mx.cpu(), inputs(), grad_req="sum"), "grad_req"),
        (lambda: (a + b).bind(mx.cpu(), inputs(), {"a": nd.ones(3)}), r"a.*\(3,\)"),
        (lambda: (a + b).bind(mx.cpu(), inputs()).forward(c=nd.ones(2)), "'c'"),
        (lambda: (a + b).bind(mx.cpu(), inputs()).forward(a=nd.ones(3)), r"\(2,\), not \(3,\)"),
        (lambda: network().simple_bind(mx.cpu()), "fc_weight"),
        (lambda: sym.take(a, b, mode="raise", name="lookup").eval(**inputs()), r"take \(lookup\).*index"),
    ],
)
def test_misuse_is_refused(fault, message):
    with pytest.raises((mx.MXNetError, TypeError, ValueError), match=message):
        fault()


def test_monitor_all_shows_each_operators_inputs():
    scaled = mx.sym.elemwise_mul(mx.sym.var("a"), mx.sym.var("b"), name="mul")
    executor = mx.sym.Activation(scaled, "relu", name="act").bind(mx.cpu(), [mx.nd.array([2]), mx.nd.array([-3])])
    seen = []
    executor.set_monitor_callback(lambda name, value: seen.append((name.decode(), value.asscalar())), monitor_all=True)
    executor.forward()
    inputs = [("a", 2), ("mul_lhs", 2), ("b", -3), ("mul_rhs", -3)]
    assert seen == [*inputs, ("mul_output", -6), ("act_input0", -6), ("act_output", 0)]


def test_groups_give_arrays_their_contexts(original):
    with mx.AttrScope(ctx_group="a"):
        hidden = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, name="f")
    with mx.AttrScope(ctx_group="b"):
        graph = mx.sym.Group([hidden, mx.sym.BatchNorm(hidden * mx.sym.var("w"), name="bn")])
    bound = graph.simple_bind(mx.cpu(), group2ctx={"a": mx.cpu(1), "b": mx.cpu(2)}, data=(2, 2))
    for executor in (bound, bound.reshape(True, True, data=(3, 2))):
        arrays = executor.arg_arrays, executor.grad_arrays, executor.aux_arrays, executor.forward()
        original([[str(x.context) for x in each] for each in arrays])


def test_a_shared_buffer_holds_neither_shared_arguments_nor_states(original):
    graph, buffer = mx.sym.BatchNorm(mx.sym.var("data"), name="bn"), {}
    graph.simple_bind(mx.cpu(), shared_arg_names=["bn_gamma"], shared_buffer=buffer, data=(2, 2))
    original(sorted(buffer))


@pytest.mark.parametrize("noisy", [lambda x: mx.sym.Dropout(x, mode="always"), lambda x: x * mx.sym.random.uniform()])
def test_a_gradient_in_predict_mode_is_that_of_the_numbers_that_were_drawn(noisy):
    executor = noisy(mx.sym.var("x")).simple_bind(mx.cpu(), x=(64,))
    (output,) = executor.forward(is_train=False, x=mx.nd.ones(64))
    executor.backward(mx.nd.ones(64))
    assert executor.grad_arrays[0].asnumpy().tolist() == output.asnumpy().tolist()


def test_a_backward_pass_in_predict_mode_does_not_repeat_a_python_operator():
    calls = []

    class Counting(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            calls.append(is_train)

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            self.assign(in_grad[0], req[0], len(calls))

    @mx.operator.register("counting_calls")
    class Prop(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Counting()

    executor = mx.sym.Custom(mx.sym.var("x"), op_type="counting_calls").simple_bind(mx.cpu(), x=(1,))
    executor.forward(is_train=False)
    executor.backward(mx.nd.ones(1))
    assert (calls, executor.grad_arrays[0].asscalar()) == ([False], 1)


@pytest.mark.parametrize("monitor_all", [False, True])
def test_a_monitor_sees_gradients(monitor_all, original):
    hidden = sym.FullyConnected(a, num_hidden=3, name="fc")
    normal = sym.tanh(sym.BatchNorm(hidden, fix_gamma=False, name="norm"), name="tanh")
    scaled = sym.broadcast_mul(sym.broadcast_mul(normal, b, name="first"), b, name="second")
    head = sym.SoftmaxOutput(sym.elemwise_mul(scaled, hidden, name="gate"), name="head")
    requests = dict.fromkeys(head.list_arguments()[:-1], "write")
    executor = head.simple_bind(mx.cpu(), requests, a=(4, 2), b=(1, 3))
    filled(executor)
    pattern = "(?!head_backward_output1).*_backward_output|sum_grad_output|(fc|norm|gate)_backward_input0"
    monitor = mx.mon.Monitor(1, pattern=pattern, monitor_all=monitor_all)
    monitor.install(executor)
    monitor.tic()
    executor.forward(is_train=True)
    executor.backward()
    rows = sorted((name, float(value)) for _, name, value in monitor.toc())
    original([name for name, _ in rows])
    original(np.array([value for _, value in rows], "float32"))


def test_diag_indices_of_a_symbol(original):
    indices = sym.np.diag_indices_from(a.as_np_ndarray())
    original(indices.bind(mx.cpu(), {"a": nd.ones((3, 3))}).forward()[0].asnumpy())

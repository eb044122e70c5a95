"""What a program may do around a native call, and when one is compiled."""

import gc
import json
import multiprocessing
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose, assert_array_equal

import mxnet as mx
from mixtape.compile.backends.native import llvm, loop_products
from mixtape.compile.backends.native.executable import Executable
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn, rnn


def network(width=8, features=5):
    net = nn.HybridSequential()
    net.add(nn.Dense(width, "tanh", in_units=features), nn.BatchNorm(in_channels=width), nn.Dropout(0.3))
    net.add(nn.Dense(5, "sigmoid", in_units=width))
    return net


def eager_and_native(make, program, passes):
    """Run a program on a block and on its hybridized twin, from one seed, and compare the arrays that it returns."""
    found = []
    for active in (False, True):
        mx.random.seed(1)
        np.random.seed(1)
        net = make()
        net.initialize(mx.init.Xavier())
        net.hybridize(active)
        found.append([x.asnumpy() for x in program(net)])
    assert passes
    for eager, ours in zip(*found, strict=True):
        assert_allclose(ours, eager, rtol=1e-4, atol=1e-4)  # BatchNorm on four samples magnifies rounding


def data(*shape):
    x = nd.array(np.random.standard_normal(shape))
    x.attach_grad()
    return x


def state_of(net):
    parameters = net.collect_params().values()
    return [p.data() for p in parameters] + [p.grad() for p in parameters if p.grad_req != "null"]


def two_forward_passes(net):
    x, y = data(4, 5), data(4, 5)
    with autograd.record():
        loss = net(x) * net(y)
    loss.backward()
    return [loss, x.grad, y.grad, *state_of(net)]


def retained_and_added(net):
    x = data(4, 5)
    net(x)
    net.collect_params(".*weight").setattr("grad_req", "add")
    net.collect_params(".*bias").setattr("grad_req", "null")
    with autograd.record():
        y = net(x)
    y.backward(retain_graph=True)
    with autograd.record():
        net(x * 2)  # which must not take the first call's memory
    y.backward(y * 3)
    with pytest.raises(mx.MXNetError, match="spent"):
        y.backward()
    return [x.grad, *state_of(net)]


def second_derivative(net):
    x = data(4, 5)
    with autograd.record():
        slope = autograd.grad(net(x), x, create_graph=True)
        loss = (slope[0] if isinstance(slope, list) else slope).square()
    loss.backward()
    return [loss, x.grad, *state_of(net), nd.random.uniform(shape=3)]


def written_before_backward(net):
    x = data(4, 5)
    with autograd.record():
        y = net(x)
    net[0].weight.data()[:] *= 2
    x[:] = 1
    y.backward()
    return [x.grad, *state_of(net)]


def training_and_validation(net):
    x, outputs = data(4, 5), []
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5})
    for _ in range(3):
        with autograd.record():
            y = net(x)
        y.backward()
        trainer.step(4)
        outputs += [y, net(x)]
    return outputs + state_of(net)


@pytest.mark.parametrize(
    "program",
    [two_forward_passes, retained_and_added, second_derivative, written_before_backward, training_and_validation],
)
def test_a_program_gets_what_eager_code_gives(program, native):
    eager_and_native(network, program, native)


def test_new_weights_compile_nothing_anew(native, monkeypatch):
    made, init = [], Executable.__init__
    monkeypatch.setattr(Executable, "__init__", lambda *arguments: made.append(init(*arguments)))
    eager_and_native(network, training_and_validation, native)
    assert len(made) == 2


def test_each_backward_pass_may_start_from_other_outputs(native):
    def program(net):
        found = []
        for head in (0, 0, 1, 1, 0, 1):
            x = data(3, 4)
            with autograd.record():
                outputs = net(x)
            outputs[head].backward()
            found.append(x.grad)
        return found

    # Zeros for the unused output would give NaN.
    eager_and_native(lambda: nn.HybridLambda(lambda F, x: (F.tanh(x) * 2, F.sqrt(F.abs(x) * 0) + x)), program, native)
    assert native[-4:] == [True] * 4


@pytest.mark.parametrize("index", [-1, 5, 10**9, -(10**9), np.nan])
@pytest.mark.parametrize("mode", ["clip", "wrap", "raise"])
def test_an_index_out_of_range_gives_what_eager_code_does(index, mode, native):
    net, table, found = nn.HybridLambda(lambda F, x, i: F.take(x * 2, i, mode=mode) + 1), data(5, 3), []
    for active in (False, True):
        net.hybridize(active)
        net(table, nd.array([0, 1]))
        try:
            found.append(net(table, nd.array([0, index])).asnumpy().tolist())
        except mx.MXNetError as error:
            found.append(type(error))
    assert found[0] == found[1]


def test_a_call_that_fails_natively_draws_and_updates_only_once(native):
    class Checked(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.net = network()

        def hybrid_forward(self, F, x, matrix):
            return self.net(x), F.linalg.potrf(matrix)

    def program(net):
        with autograd.train_mode():
            net(data(4, 5), nd.eye(2))
            with pytest.raises(mx.MXNetError, match="positive"):
                net(data(4, 5), -nd.eye(2))
        return [*state_of(net), nd.random.uniform(shape=3)]

    eager_and_native(Checked, program, native)
    assert native == [True, False]


@pytest.fixture
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_threads_and_forked_children_get_the_same_results(native, two_threads):
    net, batches = network(300, 90), [data(70, 90) for _ in range(8)]
    net.initialize()
    eager = [net(x).asnumpy() for x in batches]
    net.hybridize()
    expected = [net(x).asnumpy() for x in batches]
    assert_allclose(expected, eager, atol=1e-5)
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(lambda x: net(x).asnumpy(), batches * 20)), expected * 20)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(net(batches[0]).asnumpy(), expected[0])
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0 and len(native) > 168


class Scan(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.cell = rnn.GRUCell(4, input_size=3, prefix='evil"\n}@x_')

    def hybrid_forward(self, F, x, h):
        return F.contrib.foreach(self.cell, x, [h])[0]


def scanned(length, calls=3):
    net = Scan()
    net.initialize()
    net.hybridize()
    inputs = data(length, 2, 3), data(2, 4)
    with autograd.record():
        for _ in range(calls):
            net(*inputs).backward()
        return net, inputs, net.debug_str(*inputs)


@pytest.fixture
def sources(monkeypatch):
    texts, init = [], llvm.Library.__init__
    monkeypatch.setattr(llvm.Library, "__init__", lambda *given: texts.append(given[1]) or init(*given))
    return texts


def test_a_loop_is_compiled_by_default_as_a_loop_and_without_users_text(sources):
    short, long = (scanned(length)[2].splitlines()[0] for length in (10, 1000))
    assert "native region" in short and short.split(" of ")[1] == long.split(" of ")[1]
    assert sources and not any("evil" in text for text in sources)


def test_the_switch_turns_it_off(passes_run, monkeypatch):
    monkeypatch.setenv("MIXTAPE_PASSES", "-native")
    assert "native" not in scanned(10)[2] and not passes_run


def test_shapes_that_keep_changing_are_not_compiled(passes_run):
    net, _, _ = scanned(3, calls=0)
    for length in list(range(4, 14)) * 4:
        with autograd.record():
            net(data(length, 2, 3), data(2, 4))
    assert not passes_run


def test_a_few_shapes_that_take_turns_in_prediction_are_compiled(passes_run):
    net, _, _ = scanned(3, calls=0)
    for length in list(range(4, 7)) * 12:
        net(data(length, 2, 3), data(2, 4))
    assert passes_run


def test_code_and_arenas_go_with_their_block():
    others = [each for each in gc.get_objects() if type(each) is Executable]
    net = scanned(10)[0]
    executables = [weakref.ref(each) for each in gc.get_objects() if type(each) is Executable and each not in others]
    del net
    gc.collect()
    assert executables and not any(each() for each in executables)


def test_regions_surround_a_python_operator_and_say_so(native):
    class Doubled(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0] * 2)

        def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
            self.assign(in_grad[0], req[0], out_grad[0] * 2)

    mx.operator.register("doubled")(
        type("Prop", (mx.operator.CustomOpProp,), {"create_operator": lambda *_: Doubled()})
    )

    def make():
        net = nn.HybridSequential()
        net.add(network(), nn.HybridLambda(lambda F, x: F.Custom(x + 1, op_type="doubled")), network())
        return net

    def program(net):
        found = [x.copy() for x in two_forward_passes(net)]
        with autograd.record():
            described.append(net._active and net.debug_str(data(4, 5)))
        return found

    described = []
    eager_and_native(make, program, native)
    assert described[1].count("# native region") == 2 and "not native: Custom: it runs Python code" in described[1]


def test_the_profiler_times_the_operators_of_native_code(tmp_path):
    net, inputs, _ = scanned(10)
    mx.profiler.set_config(filename=str(tmp_path / "trace.json"), profile_all=True)
    mx.profiler.set_state("run")
    with autograd.record():
        net(*inputs).backward()
    mx.profiler.dump()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    times = {event["name"]: event["dur"] for event in events if event.get("args", {}).get("native")}
    assert 0 < times["FullyConnected"] < 1e6 and 0 < times["_backward_FullyConnected"] < 1e6


@pytest.mark.parametrize("kind", [rnn.RNNCell, rnn.GRUCell, rnn.LSTMCell])
def test_a_hot_cell_of_the_library_needs_no_hybridize(kind, native):
    cell, steps = kind(6), data(2, 30, 4)
    cell.initialize()
    with autograd.record():  # under which every step is eager
        expected = cell.unroll(30, steps, merge_outputs=True)[0]
    assert not native
    assert_allclose(cell.unroll(30, steps, merge_outputs=True)[0].asnumpy(), expected.asnumpy(), atol=1e-6)
    assert native
    native.clear()
    subclassed = type("Own", (kind,), {})(6)
    subclassed.initialize()
    subclassed.unroll(30, steps)
    assert not native


def test_a_long_chain_of_one_operand_is_fused_in_pieces(native):
    def chain(F, x):
        for _ in range(1500):
            x = F.sin(x) * 1.01
        return x

    eager_and_native(lambda: nn.HybridLambda(chain), lambda net: [net(data(3))], native)


@pytest.mark.parametrize("limit", [10, 10**9])
def test_a_while_loop_costs_what_it_runs_whatever_its_limit(limit, native):
    def halved(F, x):
        return F.contrib.while_loop(lambda y: F.max(y) > 0.5, lambda y: ([], [F.tanh(y) / 2]), [F.exp(x)], limit)[1][0]

    def program(net):
        x = data(4, 5)
        with autograd.record():
            y = net(x)
        y.backward()
        return [y, x.grad]

    eager_and_native(lambda: nn.HybridLambda(halved), program, native)


@pytest.mark.parametrize(("batch", "reads_all"), [(1, True), (3, False), (3, True)])
def test_a_weights_gradient_is_one_product_over_a_loops_rounds(batch, reads_all, native, monkeypatch):
    class Scan(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.first, self.second = nn.Dense(20, "tanh", in_units=17), nn.Dense(17, in_units=20)

        def hybrid_forward(self, F, x, state):
            def step(row, state):
                return (F.sin(state), self.second(self.first(row + state) * self.first(state)))

            outputs, last = F.contrib.foreach(step, x, state)
            return outputs if reads_all else last

    def program(net):
        with autograd.record():
            y = net(data(7, batch, 17), data(batch, 17))
        y.backward()
        return state_of(net)

    products, take_out = [], loop_products._taken_out
    monkeypatch.setattr(loop_products, "_taken_out", lambda loop: products.extend(found := take_out(loop)) or found)
    eager_and_native(Scan, program, native)
    assert len(products) == 3

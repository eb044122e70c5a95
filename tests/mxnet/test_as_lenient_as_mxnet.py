"""Odd calls that the originals take, with what they give."""

import importlib

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon, nd, sym

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
BOTH = pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])


def test_parameters(original):
    weight = gluon.Parameter("w", shape=(2,), dtype=None)
    weight.initialize("ones")
    original(weight.data())
    weight._init_impl(nd.array([2, 3]), [mx.cpu()])
    original(weight.data())
    shared = gluon.ParameterDict()
    shared.get("w").shape = None
    original([shared.get("w", note=3).note, shared._get_impl("other")])


@pytest.mark.api("2.0")
def test_load_dict_takes_numpy_arrays_and_a_files_description(original):
    values = {"weight": np.ones((2, 3), "float32"), "bias": np.ones(2, "float32")}
    for given in (values, {"params": values, "filename": "f"}):
        dense = gluon.nn.Dense(2)
        dense.load_dict(given)
        original([dense(mx.np.ones((1, 3))), list(dense._collect_params_with_prefix(select="b"))])


@BOTH
def test_a_hook_is_registered_once(api, original):
    calls, block = [], gluon.nn.Activation("relu")
    for hook in [lambda *args: calls.append(1)] * 2:
        block.register_forward_hook(hook)
    block((mx.np if api == "2.0" else nd).ones(1))
    original(calls)


def test_an_imported_block_exports_without_a_call(original, tmp_path):
    dense, first, second = gluon.nn.Dense(2, in_units=3), str(tmp_path / "a"), str(tmp_path / "b")
    dense.initialize(mx.init.One())
    dense.hybridize()
    original(dense._cached_op is None)
    dense(nd.ones((1, 3)))
    original(dense._cached_op is None)
    dense.export(first)
    gluon.SymbolBlock.imports(f"{first}-symbol.json", "data", f"{first}-0000.params").export(second)
    if not original.recording:  # MXNet writes no parameters then
        again = gluon.SymbolBlock.imports(f"{second}-symbol.json", "data", f"{second}-0000.params")
        assert again(nd.ones((2, 3))).asnumpy().tolist() == [[3, 3]] * 2


def test_symbols(original):
    x = sym.var("x", shape=(None, 3))
    layer = sym.FullyConnected(sym.var("data"), num_hidden=2, name="f")
    original([x.name, mx.symbol_doc.SymbolDoc.get_output_shape(layer, data=(4, 3))])
    layer._compose(data=sym.var("other"), name="g")
    original([layer.list_arguments(), layer.name])
    original(layer.simple_bind(mx.cpu(), grad_req=None, other=(1, 3)).grad_arrays)


def test_surplus_head_gradients(original):
    executor = (sym.var("x") * 2).simple_bind(mx.cpu(), x=(2,))
    executor.forward(is_train=True)
    executor.backward([nd.ones(2), nd.zeros(2)])
    original(executor.grad_arrays)


@BOTH
def test_whether_a_forward_pass_overwrites_the_last_outputs(api, original):
    mx.npx.reset_np()
    graph, args = sym.var("x") * 2, {"x": nd.ones(2)}
    executor = graph._bind(mx.cpu(), args, static_alloc=True) if api == "2.0" else graph.bind(mx.cpu(), args)
    first = executor.forward()[0]
    executor.forward(x=nd.zeros(2), **({"stray": nd.ones(1)} if api == "2.0" else {}))
    original([first, executor.outputs])


def test_a_module_that_is_bound_anew_keeps_what_it_learnt(original):
    module = mx.mod.Module(
        sym.LinearRegressionOutput(sym.FullyConnected(sym.var("data"), num_hidden=1), name="softmax")
    )
    batches = mx.io.NDArrayIter(np.ones((4, 3)), np.zeros(4), 2)
    module.fit(batches, num_epoch=1, initializer=mx.init.One(), eval_metric="mse")
    original([module._update_on_kvstore, module._exec_group.num_outputs, module._exec_group._total_exec_bytes])
    module.forward_backward(batches.next())
    module.update()
    module.get_params()
    module._reset_bind()
    module.bind([("data", (1, 3))], for_training=False)
    original(module.predict(nd.ones((1, 3))))
    with pytest.raises(AssertionError):
        module.get_input_grads()
    with pytest.raises(ValueError):
        module.predict([nd.ones((1, 3))])


def test_prelus_slopes_get_their_derivative_in_a_bound_graph():
    x, head = np.random.randn(2, 2, 3, 4).astype("float32")
    executor = sym.LeakyReLU(sym.var("x") * 1, act_type="prelu", name="p").simple_bind(mx.cpu(), x=x.shape)
    executor.forward(is_train=True, x=x, p_gamma=np.full(3, 0.25))
    executor.backward(nd.array(head))
    np.testing.assert_allclose(executor.grad_dict["p_gamma"].asnumpy(), (np.minimum(x, 0) * head).sum((0, 2)), 1e-5)


def test_arguments_by_position(original):
    x, out = sym.var("x"), nd.zeros(2)
    nd.Activation(nd.ones(2), "relu", out)
    original([out, sym.Activation(x, "relu", "named").name, sym.relu(x, out=x).name])
    block = gluon.nn.Activation("relu")
    block.hybridize(True, None, True, True)
    original(block(nd.ones(2)))


@pytest.mark.api("2.0")
def test_a_first_call_by_keyword(original):
    dense = gluon.nn.Dense(2)
    dense.initialize(mx.init.One())
    original(dense(x=mx.np.ones((1, 3))))


def test_private_state_that_projects_edit(original):
    net = gluon.nn.HybridSequential()
    net._prefix = "other_"
    with net.name_scope():
        net.add(gluon.nn.Dense(1), gluon.nn.Flatten())
    net._children.move_to_end("0")
    original([layer.name for layer in net])
    with mx.AttrScope(__key__="1"), mx.name.Prefix("p_"), mx.cpu(1):
        held = mx.AttrScope._current.value.get(None), mx.name.NameManager._current.value.get(None, "x")
        original([*held, str(mx.Context._default_ctx.value)])
    scaler = importlib.import_module("mxnet.contrib.amp.loss_scaler").LossScaler()
    scaler._loss_scale, scaler._next_loss_scale, scaler._unskipped = 8.0, 8.0, 3
    original([scaler.loss_scale, scaler._next_loss_scale])


@pytest.mark.api("2.0")
def test_a_cells_symbols_are_named_after_its_class_in_2_0():
    outputs, _ = gluon.rnn.GRUCell(2).unroll(1, [mx.sym.var("x")], merge_outputs=False)
    assert outputs[0].list_outputs() == ["grucell_t0_out_output"]


def test_none_leaves_a_gap_among_a_symbols_inputs(original):
    original(sym.FullyConnected(sym.var("x"), None, sym.var("b"), num_hidden=1, name="f").list_arguments())


def test_attributes_as_other_programs_read_them(original):
    layer = sym.FullyConnected(sym.sum(sym.var("x"), axis=1, name="s"), num_hidden=2, name="f", lr_mult=2)
    original([layer.attr_dict(), layer.attr("name"), layer.attr("op_name"), sym.var("x").attr("op_name")])
    original(sym.relu(sym.sum(sym.var("x"), axis=1, name="s"), name="r").debug_str())


def test_prelu_with_a_slope_for_each_sample_and_channel(original):
    x, slopes = nd.array(np.arange(-6, 2).reshape(2, 2, 2)), nd.array([[1, 2], [3, 4]])
    original(nd.LeakyReLU(x, slopes, act_type="prelu"))


def test_unknown_words_for_a_store_and_for_the_last_batch(original):
    original(mx.kv.create("none").type)
    batches = mx.io.NDArrayIter(np.arange(5), batch_size=2, last_batch_handle="keep")
    original([batch.data for batch in batches])


def test_small_calls(original):
    with mx.np_shape():
        number = nd.zeros(())
        number[:] = 3
    original([number.asnumpy(), nd.arange(3, infer_range=True)])


@pytest.mark.parametrize("name", ["round_ste", "sign_ste", "gradientmultiplier"])
def test_what_passes_a_gradient_on_keeps_sparse_arrays_sparse(name, original):
    x = nd.array([[0, 0], [1.75, 0]]).tostype("row_sparse")
    x.attach_grad(stype="default")
    with mx.autograd.record():
        y = getattr(nd.contrib, name)(x, **({"scalar": 2} if name == "gradientmultiplier" else {}))
    y.backward(nd.ones((2, 2)))
    original([y, x.grad])


def test_a_stale_gradient_does_not_stop_a_trainer_that_was_given_a_store():
    weight = gluon.Parameter("w", shape=(1,))
    weight.initialize("zeros")
    trainer = gluon.Trainer([weight], "sgd", {"learning_rate": 1}, kvstore=mx.kv.create())
    with mx.autograd.record():
        (weight.data() * 2).backward()
    trainer.step(1)
    with pytest.warns(UserWarning, match="has not been updated"):
        trainer.step(1)
    assert weight.data().asscalar() == -2


def test_one_condition_for_whole_vectors(original):
    graph = sym.where(sym.var("c"), sym.var("x"), sym.var("y"))
    original([graph.eval(c=nd.array([c]), x=nd.array([1, 2]), y=nd.array([3, 4]))[0] for c in (0, 1)])


def test_the_merged_steps_of_a_symbolic_cell_keep_their_name(original):
    with mx.name.NameManager():
        original(mx.rnn.GRUCell(1).unroll(2, sym.var("x"), merge_outputs=True)[0].list_outputs())

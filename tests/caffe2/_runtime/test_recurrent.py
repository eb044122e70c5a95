"""Recurrent cells against the original's, both step by step and as the engine's loop."""

import zlib

import numpy as np
import pytest

from caffe2.python import brew, core, gru_cell, model_helper, recurrent, rnn_cell, workspace

STEPS, BATCH, WIDTH, HIDDEN = 3, 2, 3, 2
SETTINGS = {"forget_bias": 0.3, "memory_optimization": False}


def draw(name, *shape):
    return np.random.RandomState(zlib.crc32(name.encode())).uniform(-1, 1, shape).astype("float32")


def states(count, width=HIDDEN):
    names = [f"first{width}_{number}" for number in range(count)]
    for name in names:
        workspace.FeedBlob(name, draw(name, 1, BATCH, width))
    return list(map(core.BlobReference, names))


def layer(function, count, widths=HIDDEN, lengths="lengths", **args):
    return lambda model: function(model, "x", lengths, states(count) if count else None, WIDTH, widths, "rnn", **args)


def attending(kind):
    def build(model):
        workspace.FeedBlob("encoded", draw("encoded", 4, BATCH, 3))
        workspace.FeedBlob("encoded_lengths", np.int32([4, 2]))
        first, sizes = [*states(2), *states(1, 3)], (3, core.BlobReference("encoded"), "encoded_lengths", WIDTH, HIDDEN)
        return rnn_cell.LSTMWithAttention(model, "x", "lengths", *first, *sizes, "rnn", kind, outputs_with_grads=[4])[
            4:
        ]

    return build


def residual(model):
    cells = [rnn_cell.LSTMCell(width, HIDDEN, name="cell", **SETTINGS) for width in (WIDTH, HIDDEN, HIDDEN)]
    cells[0] = rnn_cell.DropoutCell(cells[0], dropout_ratio=0.5, is_test=True, name="drop")
    stack = rnn_cell.MultiRNNCell(cells, residual_output_layers=[1, 2], name="rnn")
    return stack.apply_over_sequence(model, "x", "lengths", states(6), outputs_with_grads=[0, 4, 8])[:1]


LAYERS = {
    "lstm": layer(rnn_cell.LSTM, 2, forget_bias=0.5, outputs_with_grads=(0, 1, 2, 3)),
    "dropped": layer(rnn_cell.LSTM, 2, drop_states=True, memory_optimization=True),
    "learned-states": layer(rnn_cell.LSTM, 0, [4, HIDDEN], lengths=None),
    "unrolled": layer(rnn_cell.LSTM, 2, lengths=None, static_rnn_unroll_size=STEPS),
    "basic": layer(rnn_cell.BasicRNN, 1, lengths=None, activation="tanh"),
    "mi": layer(rnn_cell.MILSTM, 2),
    "normalized": layer(rnn_cell.LayerNormLSTM, 2),
    "normalized-mi": layer(rnn_cell.LayerNormMILSTM, 2),
    "gru": layer(gru_cell.GRU, 1),
    "gru-linear": layer(gru_cell.GRU, 1, linear_before_reset=True, drop_states=True),
    "residual": residual,
    **{f"attention-{kind}": attending(kind) for kind in range(4)},
}


def trained(build, heads=1):
    """Make a net with gradients, and return it with the blobs to compare."""
    model = model_helper.ModelHelper("recurrent")
    workspace.FeedBlob("x", draw("x", STEPS, BATCH, WIDTH))
    workspace.FeedBlob("lengths", np.int32([3, 2]))
    results = build(model)
    grads = model.AddGradientOperators([model.net.SumElements(model.net.Sqr(x)) for x in results[:heads]])
    workspace.RunNetOnce(model.param_init_net)
    for param in map(str, model.params):
        workspace.FeedBlob(param, draw(param, *workspace.FetchBlob(param).shape))
    workspace.CreateNet(model.net)
    wanted = [str(x) for x in grads if str(x) in ("x", "encoded", *model.params) or str(x).startswith("first")]
    return model.net, {"results": results, **{name: [grads[name]] for name in wanted}}


def fetched(net, blobs):
    workspace.RunNet(net)
    return {name: workspace.FetchBlobs(each) for name, each in blobs.items()}


def assert_same(first, second):
    for name in first:
        for a, b in zip(first[name], second[name]):
            np.testing.assert_allclose(a, b, rtol=1e-3, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("name", LAYERS)
def test_layer(name, original):
    net, blobs = trained(LAYERS[name], heads=4 if name == "lstm" else 1)
    first = fetched(net, blobs)
    original(first["results"] if name == "residual" else first, rtol=1e-3, atol=1e-5)  # whose gradient is wrong there
    assert_same(first, fetched(net, blobs))


def test_a_basic_cell_stops_at_each_length():
    (net, blobs), masked = trained(LAYERS["basic"]), trained(layer(rnn_cell.BasicRNN, 1, activation="tanh"))
    whole, cut = fetched(net, blobs), fetched(*masked)
    whole["results"][0][2, 1] = whole["results"][0][1, 1]
    np.testing.assert_allclose(cut["results"][0], whole["results"][0], rtol=1e-5)
    assert not cut["x"][0][2, 1].any() and cut["x"][0][1, 1].all()


def loops_of(net):
    (operator,) = [
        x for x in workspace.C.Workspace.current.nets[net.Name()].operators if "Network(" in x.operation.label
    ]
    return list(operator.outputs[-1].value.owner._loops.values())


def test_a_hot_cell_becomes_native_code_and_follows_other_lengths():
    net, blobs = trained(LAYERS["lstm"], heads=4)
    first = fetched(net, blobs)
    for _ in range(8):
        assert_same(first, fetched(net, blobs))
    (loop,) = loops_of(net)
    assert any(x.name == "native" for slot in loop.program._training.slots.values() for x in slot.backends)
    workspace.FeedBlob("x", draw("x", STEPS, BATCH, WIDTH)[:2])
    np.testing.assert_allclose(fetched(net, blobs)["results"][0], first["results"][0][:2], rtol=1e-4)


def running_sum(add):
    model, step = model_helper.ModelHelper("outer"), core.Net("step")
    step.AddExternalOutput(add(step, *step.AddExternalInputs("row", "before")))
    workspace.FeedBlob("x", np.float32([1, 2, 3]).reshape(3, 1, 1))
    workspace.FeedBlob("zero", np.float32([0]))
    every, _ = recurrent.recurrent_net(model.net, step, [("row", "x")], [("before", "zero")], {"before": "after"})
    grads = model.net.AddGradientOperators([every])
    workspace.CreateNet(model.net)
    workspace.RunNet(model.net, 3)
    return model.net, *[workspace.FetchBlob(blob).ravel().tolist() for blob in (every, grads["x"], grads["zero"])]


def test_a_step_may_hold_python_and_stop_gradients():
    def add(inputs, outputs):
        outputs[0].feed(inputs[0].data + inputs[1].data)

    def share(inputs, outputs):
        for output in outputs:
            output.feed(inputs[-1].data)

    net, *found = running_sum(lambda step, *blobs: step.Python(add, share)(blobs, "after"))
    assert (found, loops_of(net)) == ([[1, 3, 6], [3, 2, 1], [3]], [False])
    net, *found = running_sum(lambda step, row, before: step.Sum([row, step.StopGradient(before, "held")], "after"))
    assert found == [[1, 3, 6], [1, 1, 1], [0]] and loops_of(net)[0]
    assert b"rnn_after1" in recurrent.retrieve_step_blobs(net)
    assert workspace.FetchBlob("rnn_after1").item() == 3


def test_dropout_in_a_step_keeps_its_mask_for_the_gradient():
    for _ in range(3):
        _, values, grads, _ = running_sum(lambda step, row, before: step.Dropout(row, ["after", "mask"], is_test=0)[0])
        assert values == [x * grad for x, grad in zip([1, 2, 3], grads)]


def test_a_link_may_see_several_rows(original):
    step = core.Net("window")
    step.Copy("row", "newest")
    step.ReduceSum("window", "total", axes=[0])
    links = {"link_internal": ["row", "newest", "window", "total"], "link_external": ["x", "seen", "seen", "sums"]}
    links.update(
        link_offset=[0, 1, 0, 1], link_window=[1, 1, 2, 1], alias_src=["sums"], alias_dst=["y"], alias_offset=[1]
    )
    links.update(recurrent_states=["seen", "sums"], initial_recurrent_state_ids=[1, 1], step_net=step.Proto())
    workspace.FeedBlob("x", draw("x", 4, BATCH, HIDDEN))
    workspace.RunOperatorOnce(core.CreateOperator("RecurrentNetwork", ["x", *states(1)], ["y", "steps"], **links))
    original(workspace.FetchBlob("y"))


def test_a_gradient_that_cannot_flow_is_reported():
    model = model_helper.ModelHelper("late")
    last = LAYERS["dropped"](model)[1]
    with pytest.warns(UserWarning, match="not in outputs_with_grads"):
        model.AddGradientOperators([last])
    model = model_helper.ModelHelper("serving")
    output = brew.relu(model, layer(rnn_cell.LSTM, 2, forward_only=True)(model)[0], "y")
    with pytest.raises(RuntimeError, match="forward_only"):
        model.AddGradientOperators([output])


def test_cudnn_lstm_is_an_lstm_with_its_weights_in_one_vector():
    workspace.FeedBlob("x", draw("x", STEPS, BATCH, WIDTH))
    workspace.FeedBlob("forgetting", np.float32([-1, 2]))
    x, first, given = core.BlobReference("x"), states(2), {"forget_gate_b": core.BlobReference("forgetting")}
    packed, plain = model_helper.ModelHelper("packed"), model_helper.ModelHelper("plain")
    *ours, (extractor, parts) = rnn_cell.cudnn_LSTM(packed, x, first, WIDTH, HIDDEN, "a", given, return_params=True)
    *usual, params = rnn_cell.LSTM(plain, x, None, first, WIDTH, HIDDEN, "b", (0, 3), return_params=True)
    for net in (packed.param_init_net, plain.param_init_net, extractor):
        workspace.RunNetOnce(net)
    values = {source: {name: workspace.FetchBlob(x[0]) for name, x in each.items()} for source, each in parts.items()}
    assert values["recurrent"]["forget_gate_b"].tolist() == [-1, 2]
    rnn_cell.InitFromLSTMParams(params, values)
    found = []
    for model, heads in ((packed, [ours[0], ours[2]]), (plain, [usual[0], usual[3]])):
        grads = model.AddGradientOperators(heads)
        workspace.RunNetOnce(model.net)
        found.append(workspace.FetchBlobs([*heads, *[grads[blob] for blob in (x, *first)]]))
    for pair in zip(*found):
        np.testing.assert_allclose(*pair, atol=1e-5)
    assert workspace.FetchBlob("a/lstm_weight_grad").any()

"""``core.IR``, against the original's."""

from caffe2.python import core


def test_versions_and_gradients(original):
    net = core.Net("history")
    net.Add([net.Relu(net.Scale("x", "h", scale=2.0), "h"), "x"], "y")
    history = core.IR(net.Proto().op)
    original([[entry.op.type, entry.in_versions, entry.out_versions] for entry in history.ssa])
    original([history.frontier, history.input_usages])
    original({name: [version for _, version in uses] for name, uses in history.out_version_history.items()})
    ops, grads = history.GetBackwardPass(["y"])
    original([[op.type for op in ops], {str(name): str(grad) for name, grad in grads.items()}])

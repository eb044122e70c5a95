"""Samples of Caffe2's operators, whose results, gradients and gradient operators are compared with the original's."""

import zlib

import numpy as np

from caffe2.python import core, workspace


class Draw:
    """An input to be drawn when the test runs."""

    def __init__(self, shape, low, high):
        self.shape, self.low, self.high = shape, low, high


def f(*shape):
    return Draw(shape, -2, 2)


def pos(*shape):
    return Draw(shape, 0.1, 0.9)


def i32(*values):
    return np.array(values, np.int32)


def i64(*values):
    return np.array(values, np.int64)


def f32(*values):
    return np.array(values, np.float32)


class Cases(dict):
    """One test module's samples, by name."""

    def case(self, kind, *inputs, outputs=1, grad=(0,), writes=None, **args):
        """``grad`` lists the outputs that get a gradient, and ``writes`` the input that each output overwrites."""
        for name in kind.split():
            count = sum(key.split("-")[0] == name for key in self)
            self[f"{name}-{count}"] = name, inputs, outputs, grad, writes or {}, args

    def forward(self, *arguments, **args):
        self.case(*arguments, grad=(), **args)


def run(kind, *inputs, outputs=1, **args):
    """Run an operator on arrays, and return its results."""
    names = [f"x{index}" for index in range(len(inputs))]
    for pair in zip(names, inputs):
        workspace.FeedBlob(*pair)
    op = core.CreateOperator(kind, names, [f"y{index}" for index in range(outputs)], **args)
    workspace.RunOperatorOnce(op)
    return workspace.FetchBlobs(op.output)


def dense(grad, like):
    if not isinstance(grad, core.GradientSlice):
        return workspace.FetchBlob(grad)
    total = np.zeros_like(like)
    np.add.at(total, *workspace.FetchBlobs(grad))
    return total


def check(cases, name, original):
    kind, inputs, count, with_grads, writes, args = cases[name]
    rng = np.random.RandomState(zlib.crc32(name.encode()))
    values = [rng.uniform(x.low, x.high, x.shape).astype("float32") if isinstance(x, Draw) else x for x in inputs]
    names = [f"x{index}" for index in range(len(inputs))]
    outputs = [names[writes[index]] if index in writes else f"y{index}" for index in range(count)]
    for pair in zip(names, values):
        workspace.FeedBlob(*pair)
    op = core.CreateOperator(kind, names, outputs, **args)
    workspace.RunOperatorOnce(op)
    results = workspace.FetchBlobs(outputs)
    original(results, rtol=2e-4)
    for blob, value in zip(names, values):
        if blob not in outputs:
            np.testing.assert_array_equal(workspace.FetchBlob(blob), value)
    if with_grads:
        for index in with_grads:
            workspace.FeedBlob(f"head{index}", rng.uniform(-1, 1, results[index].shape).astype("float32"))
        heads = {outputs[index]: f"head{index}" for index in with_grads}
        ops, grads = core.GradientRegistry.GetBackwardPass([op], heads)
        workspace.RunOperatorsOnce(ops)
        original({blob: dense(grads[blob], x) for blob, x in zip(names, values) if blob in grads}, rtol=1e-3, atol=1e-4)
        if kind not in ("Sqr", "Pow"):  # the original writes these differently
            original([[step.type, list(step.input), list(step.output)] for step in ops])

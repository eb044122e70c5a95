"""Loading a written PyTorch model, and putting a module through PyTorch's tools."""

import importlib.util
import io
import itertools
import sys

import torch
from torch.utils._pytree import tree_leaves
from torch.utils.checkpoint import checkpoint

_numbers = itertools.count()  # dynamo remembers a module by its name


def load(folder):
    spec = importlib.util.spec_from_file_location(f"ported_{next(_numbers)}", folder / "model.py")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.load()


def run_here(folder, calls):
    """Stands in for the check in another process, which takes seconds to start."""
    model = load(folder)
    return [[y.detach() for y in tree_leaves(model(*arguments))] for arguments in calls]


def _exported(module, inputs):
    """It is made for a larger batch than it gets."""
    larger = tuple(torch.cat([x, x]) for x in inputs)
    program = torch.export.export(module, larger, dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}] * len(inputs))
    torch.export.save(program, file := io.BytesIO())
    return torch.export.load(io.BytesIO(file.getvalue())).module()(*inputs)


def _in_onnx(module, inputs):
    import onnxruntime

    torch.onnx.export(module, tuple(x.flip(0) for x in inputs), file := io.BytesIO(), dynamo=False)
    session = onnxruntime.InferenceSession(file.getvalue())
    feed = {each.name: x.numpy() for each, x in zip(session.get_inputs(), inputs)}
    return [torch.from_numpy(y) for y in session.run(None, feed)]


def _mapped(module, inputs):
    return [y[1] for y in tree_leaves(torch.vmap(module)(*[torch.stack([x.flip(0), x]) for x in inputs]))]


TOOLS = {
    "export": _exported,
    "compile": lambda module, inputs: torch.compile(module, backend="aot_eager")(*inputs),
    "fx": lambda module, inputs: torch.fx.symbolic_trace(module)(*inputs),
    "vmap": _mapped,
    "onnx": _in_onnx,
    "checkpoint": lambda module, inputs: checkpoint(module, *inputs, use_reentrant=False),
}


def gradients(module, results):
    """By name, of the sum of the results' squares."""
    named = {name: weight for name, weight in module.named_parameters() if weight.requires_grad}
    total = sum(y.square().sum() for y in tree_leaves(results))
    return dict(zip(named, torch.autograd.grad(total, list(named.values()), materialize_grads=True)))


def assert_works_under(tool, module, *inputs):
    expected = tree_leaves(module(*inputs))
    if tool == "grad":

        def loss(weights):
            return sum(y.square().sum() for y in tree_leaves(torch.func.functional_call(module, weights, inputs)))

        wanted = gradients(module, expected)
        found = torch.func.grad(loss)({name: module.get_parameter(name) for name in wanted})
        return torch.testing.assert_close(found, wanted, atol=1e-4, rtol=1e-4)
    results = tree_leaves(TOOLS[tool](module, inputs))
    torch.testing.assert_close(results, expected, atol=1e-5, rtol=1e-4)
    if tool == "checkpoint":
        torch.testing.assert_close(gradients(module, results), gradients(module, expected))

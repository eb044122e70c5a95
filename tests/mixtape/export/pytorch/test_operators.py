"""Every sample of every operator that has a translator, as the source of a module."""

import subprocess
import sys

import op_calls
import pytest
import torch
from op_cases import all_cases

from mixtape.core.errors import MXNetError
from mixtape.core.mode import scope
from mixtape.core.registry import OPERATORS, find
from mixtape.export import pytorch
from mixtape.graph.evaluate import evaluate
from mixtape.graph.ir import Graph, Node, variable

CPU = torch.device("cpu")
CASES = [case for case in all_cases() if find(case.op) in pytorch.TRANSLATORS]
# The samples with an argument that is refused, and what the error names.
REFUSED = {
    **dict.fromkeys(["conv-im2col-1", "conv-im2col-2", "conv-col2im-1"], "a kernel of"),
    **dict.fromkeys(["norm-BatchNorm-3", "norm-BatchNorm-8", "norm-BatchNorm_v1-0"], "output_mean_var"),
    **dict.fromkeys(["slicing-_slice_assign-0", "subscript-_subscript_assign-0"], "a negative step"),
    "image_geometry-_image_resize-0": "keep_ratio",
    "image_geometry-_image_resize-2": "interp=0",
    "numpy_arrays-_np_reshape-0": "order='F'",
    "numpy_arrays-_npi_pad-1": "these widths",
    "numpy_arrays-_npi_pad-2": "mode='maximum'",
    "random-_sample_multinomial-1": "trials",
    "roi-_contrib_ROIAlign-2": "position_sensitive",
}
# These send back a gradient of their own, and PyTorch's is the mathematical one.
OWN_GRADIENT = ("IdentityAttachKLSparseReg",)


def network_of(case, fed):
    """The first ``fed`` inputs are arguments, and the others weights."""
    op_calls.semantics(case)
    op, tensors = find(case.op), [torch.from_numpy(array) for array in case.arrays()]
    nodes = [variable(f"x{number}") for number in range(len(tensors))]
    graph = Graph(Node(op, "node", nodes, op.parse(case.attrs() if callable(case.attrs) else case.attrs)).outputs)
    given = [(entry.node, x) for entry, x in zip(nodes, tensors)]
    inputs = {node: (tuple(x.shape), x.dtype) for node, x in given[:fed]}
    return pytorch.Network(graph, inputs, dict(given[fed:])), tensors


def module_of(source):
    names = {}
    exec(source.text, names)
    model = names["Model"]()
    model.load_state_dict({name: x.clone() for name, x in source.weights.items()}, assign=True)
    return model


def leaves(tensors):
    return [x.clone().requires_grad_(x.is_floating_point()) for x in tensors]


def gradients(results, variables):
    generator = torch.Generator().manual_seed(0)
    total = sum((y * (torch.rand(y.shape, generator=generator) + 0.5)).sum() for y in results if y.requires_grad)
    wanted = [x for x in variables if x.requires_grad]
    found = (
        torch.autograd.grad(total, wanted, allow_unused=True)
        if torch.is_tensor(total) and wanted
        else [None] * len(wanted)
    )
    return [torch.zeros_like(x) if grad is None else grad.to_dense() for x, grad in zip(wanted, found)]


def compare(case, network, model, tensors):
    node = network.graph.outputs[0].node
    training = case.train and not node.has("random")  # where PyTorch's layers draw in their own way
    states = [entry.node in network.graph.aux for entry in node.inputs]
    given = [x.clone() if is_state else leaf for x, leaf, is_state in zip(tensors, leaves(tensors), states)]
    torch.manual_seed(0)
    with scope(training=training, recording=True):
        expected = [y.to_dense() for y in evaluate(network.graph, given, CPU)]
    fed = [x.detach().clone().requires_grad_(x.requires_grad) for x in given[: len(network.inputs)]]
    fed = [tensors[at].clone() if states[at] else x for at, x in enumerate(fed)]
    torch.manual_seed(0)
    results = op_calls.as_list(model.train(training)(*fed))
    tolerance = max(case.tolerance, 1e-2 * any(y.dtype is torch.float16 for y in expected))
    torch.testing.assert_close(results, expected, rtol=tolerance, atol=tolerance, equal_nan=True)
    if not node.has("loss") and case.op not in OWN_GRADIENT:
        found, wanted = gradients(results, fed), gradients(expected, given[: len(fed)])
        torch.testing.assert_close(found, wanted, rtol=tolerance, atol=tolerance, equal_nan=True)


def test_every_translator_has_a_sample():
    assert {find(case.op) for case in CASES} == pytorch.TRANSLATORS.keys() & set(OPERATORS.values())


@pytest.mark.parametrize("case", op_calls.params(CASES))
def test_sample(case):
    """It is written with all inputs as arguments, and with all but the first as weights, which layers then hold."""
    for fed in {len(case.inputs), min(1, len(case.inputs))}:
        network, tensors = network_of(case, fed)
        if case.id in REFUSED:
            with pytest.raises(pytorch.NoTranslation, match=f"{find(case.op).name} with .*{REFUSED[case.id]}"):
                pytorch.write_source(network)
            return
        model = module_of(pytorch.write_source(network))
        compare(case, network, model, tensors)
        # No size of the example may be baked in: lengthen each axis in turn, in every input that seems to share it.
        for axis, size in enumerate(tensors[0].shape if fed == len(tensors) > 0 else ()):
            longer = [torch.cat([x, x.flip(axis)], axis) if x.shape[axis : axis + 1] == (size,) else x for x in tensors]
            try:
                with scope(training=case.train):
                    evaluate(network.graph, [x.clone() for x in longer], CPU)
            except MXNetError:
                continue
            compare(case, network, model, longer)


def test_all_sources_pass_ruff(tmp_path):
    firsts = {pytorch.TRANSLATORS[find(case.op)].__code__: case for case in CASES if case.id not in REFUSED}
    for number, case in enumerate(firsts.values()):
        (tmp_path / f"model{number}.py").write_text(pytorch.write_source(network_of(case, 1)[0]).text)
    for command in (["check", "--extend-select", "E501"], ["format", "--diff"]):
        line = [sys.executable, "-m", "ruff", *command, "--isolated", "--no-cache", tmp_path]
        done = subprocess.run(line, capture_output=True, text=True)
        assert not done.returncode, done.stdout[:3000]

"""What operators declare, against what their kernels do on their samples."""

import sys

import pytest
import torch
from op_calls import params, semantics
from op_cases import all_cases
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils import _pytree as pytree

from mixtape.core.mode import scope
from mixtape.core.registry import OPERATORS, find
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import Graph, Node, variable

CPU = torch.device("cpu")
CASES = [case for case in all_cases() if not find(case.op).calls_python]
# These functions read values only to refuse them, or to choose between ways that give the same.
CHECKS = {"check_bounds", "require", "_real", "_valid_steps", "are_safe", "_top_positions"}


def node_of(case):
    semantics(case)
    op, tensors = find(case.op), [torch.from_numpy(array) for array in case.arrays()]
    attrs = op.parse(case.attrs() if callable(case.attrs) else case.attrs)
    return Node(op, "node", [variable(f"x{i}") for i in range(len(tensors))], attrs), tensors


class Reads(TorchFunctionMode):
    """Notes the functions that hand Python a value that comes from the inputs' values."""

    LEAVING = {"item", "tolist", "numpy", "__bool__", "__int__", "__float__", "__index__"}

    def __init__(self, inputs):
        self.derived, self.readers = {id(x): x for x in inputs}, set()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        result, name = function(*args, **kwargs or {}), getattr(function, "__name__", "")
        if any(id(x) in self.derived for x in pytree.tree_leaves((args, kwargs))):
            if name in self.LEAVING:
                self.readers.add(sys._getframe(1).f_code.co_qualname.partition(".<locals>")[0])
            elif not (name.startswith("new_") or name.endswith("_like")):
                self.derived |= {id(x): x for x in pytree.tree_leaves(result) if isinstance(x, Tensor)}
        return result


def draws(node, tensors):
    before = torch.get_rng_state()
    with scope(training=True):
        call_node(node, [x.clone() for x in tensors], CPU)
    return not torch.equal(before, torch.get_rng_state())


def buffer_of(tensor):
    return tensor.untyped_storage().data_ptr() if not tensor.is_sparse and tensor.numel() else object()


@pytest.mark.parametrize("case", params(CASES))
def test_traits(case):
    node, tensors = node_of(case)
    with scope(training=case.train), Reads(tensors) as reads:
        results = call_node(node, tensors, CPU)
    assert node.has("reads_values") or reads.readers <= CHECKS
    if tensors and buffer_of(tensors[0]) in map(buffer_of, results):
        assert node.has("view")
    if node.has("elementwise"):
        flat = [x.reshape(-1) for x in torch.broadcast_tensors(*tensors)]
        order = torch.randperm(len(flat[0]))[: (len(flat[0]) + 1) // 2]
        some = call_node(node, [x[order] for x in flat], CPU)[0]
        torch.testing.assert_close(some, results[0].reshape(-1)[order], equal_nan=True)
    assert node.has("random") or not draws(node, tensors)


def test_each_random_operator_draws():
    drawing = {node.op for node, tensors in map(node_of, CASES) if node.has("random") and draws(node, tensors)}
    leaves = [op for op in OPERATORS.values() if op.attributes.keys().isdisjoint(("subgraphs", "body"))]
    assert drawing == {op for op in leaves if op.options.get("random")}


@pytest.mark.parametrize("case", params(case for case in CASES if find(case.op).has("loss")))
def test_a_loss_ignores_its_head_gradient_and_predicts_without_its_label(case):
    node, (data, *labels) = node_of(case)
    (result,) = call_node(node, [data.requires_grad_(), *labels])
    assert torch.equal(result, call_node(node, [data, *map(torch.zeros_like, labels)])[0])
    grads = [torch.autograd.grad(result, data, torch.full_like(result, n), retain_graph=True)[0] for n in (1, 3)]
    assert torch.equal(*grads) != bool(node.attrs.get("out_grad"))


def test_a_misspelt_trait_is_refused():
    with pytest.raises(KeyError, match="Did you mean 'elementwise'"):
        find("relu").has("elemwise")


@pytest.mark.parametrize(("name", "may_swap"), [("Dropout", False), ("make_loss", True), ("relu", True)])
def test_only_draws_keep_their_order(name, may_swap):
    first, second = (Node(find(name), label, [variable("x")]) for label in "ab")
    graph = Graph([*second.outputs, *first.outputs])
    assert graph.runs_alike_in(graph.nodes) == may_swap

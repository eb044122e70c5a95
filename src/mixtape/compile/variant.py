"""The ways to run one graph on inputs of given storage types, from the plainest to the fastest."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial

from mixtape.compile import passes, promotion
from mixtape.compile.backends.python import Runner, Tuned
from mixtape.compile.codegen import Code
from mixtape.graph.ir import Graph, Node


class Variant:
    """Each way is made when it is first asked for.

    ``general()`` has been through the passes that hold in every mode. ``predicting()`` is for predict mode with no
    recording, where work on the weights can be done once.
    """

    def __init__(self, graph: Graph, inputs: Sequence[Node], weights: Collection[Node], sparse: Sequence[Node]) -> None:
        is_dense = not sparse and not any(node.op and node.op.makes_sparse(node.attrs) for node in graph.nodes)
        names = passes.enabled() if is_dense else set()  # the passes know only dense values
        plain = cache(partial(Code, graph, inputs, sparse))
        self.general = self.predicting = cache(partial(_tuned, graph, inputs, (), names, plain))
        if weights and "hoist_weights" in names:
            self.predicting = cache(partial(_tuned, graph, inputs, weights, names, self.general))


def _tuned(
    graph: Graph, inputs: Sequence[Node], weights: Collection[Node], names: set[str], plainer: Callable[[], Runner]
) -> Runner:
    split = passes.optimize(graph, names, weights)
    if split.rest is graph:
        return plainer()
    tuned: Runner = Tuned(split, inputs, plainer, repeatable=not graph.calls_python)
    if not weights or not graph.calls("Convolution"):
        return tuned
    if "onnxruntime" in names and promotion.is_candidate(graph):
        tuned = promotion.Promoting(graph, inputs, weights, tuned)
    return tuned

"""The graph for a file that holds only the weights of a model in Gluon's zoo."""

import os
import re
from collections.abc import Iterator, Mapping

from torch import Tensor

from mixtape.graph.ir import Graph, variable
from mxnet import symbol
from mxnet.gluon import HybridBlock, Parameter
from mxnet.gluon.model_zoo.vision._parts import MODELS


def _candidates(stem: str, weights: Mapping[str, Tensor]) -> Iterator[tuple[str, HybridBlock]]:
    """Yield each model, with as many classes as a last layer may have. One that the file is named after is first."""
    scores = [name for name in weights if re.search(r"(^|_)(output|pred|dense\d|conv25)[._].*weight$", name)]
    counts = [len(weights[name]) for name in sorted(scores) if weights[name].ndim]
    prefix = "".join(os.path.commonprefix(list(weights)).rpartition("_")[:2]) or "zoo_"  # noqa: RUF071
    for name in sorted(MODELS, key=lambda name: name != stem.lower().partition("-")[0]):
        for classes in counts[-1:]:
            yield name, MODELS[name](classes=classes, prefix=prefix)
            if name.startswith("resnet"):
                yield name, MODELS[name](classes=classes, prefix=prefix, thumbnail=True)


def _fits(parameters: Mapping[str, Parameter], weights: Mapping[str, Tensor]) -> bool:
    return parameters.keys() == weights.keys() and all(
        len(shape := parameters[name].shape or ()) == x.ndim and all(n <= 0 or n == m for n, m in zip(shape, x.shape))
        for name, x in weights.items()
    )


def recognize(stem: str, weights: Mapping[str, Tensor]) -> tuple[str, Graph] | None:
    """Find the model whose parameters have just these names and shapes. Its graph reads them under those names."""
    for name, net in _candidates(stem, weights):
        full = dict(net.collect_params().items())
        short = {key.removeprefix(net.prefix): parameter for key, parameter in full.items()}
        for parameters in (net._collect_params_with_prefix(), short, full):
            if _fits(parameters, weights):
                graph = net(symbol.var("data"))._graph
                renamed = {parameter.var()._entries[0].node: variable(key) for key, parameter in parameters.items()}
                return name, graph.substitute(renamed)
    return None

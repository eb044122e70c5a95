"""The passes, in their order, and the one driver that applies them.

``MIXTAPE_PASSES=none`` turns them off, and a list such as ``MIXTAPE_PASSES=-peel_loops,-native`` only those.
``+cuda_graphs`` turns on the one back end that is off by default.
"""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial

from mixtape.compile.canonicalize import canonicalize
from mixtape.compile.passes.batch_products import batch_products
from mixtape.compile.passes.choose_layout import choose_layout
from mixtape.compile.passes.drop_identities import drop_identities
from mixtape.compile.passes.fold_batch_norm import fold_batch_norm
from mixtape.compile.passes.fuse_convolution import fuse_convolution
from mixtape.compile.passes.fuse_cross_entropy import fuse_cross_entropy
from mixtape.compile.passes.fuse_unrolled_cells import fuse_unrolled_cells
from mixtape.compile.passes.hoist_weights import Split, hoist_weights
from mixtape.compile.passes.mixed_precision import mixed_precision
from mixtape.compile.passes.pack_int8 import pack_int8
from mixtape.compile.passes.peel_loops import peel_loops
from mixtape.compile.passes.reuse_buffers import reuse_buffers
from mixtape.compile.passes.share_subexpressions import share_subexpressions
from mixtape.compile.passes.split_deconvolution import split_deconvolution
from mixtape.core.errors import MXValueError
from mixtape.core.rules import ValueType
from mixtape.graph.infer import typed
from mixtape.graph.ir import Graph, Node
from mixtape.graph.lint import lint

Pass = Callable[[Graph], Graph]
linting = False  # after every pass, as the tests have it


def _in_order(predicting: bool, weights: Collection[Node]) -> dict[str, Pass]:
    return {
        "drop_identities": partial(drop_identities, predicting=predicting),
        "share_subexpressions": share_subexpressions,
        "fuse_unrolled_cells": fuse_unrolled_cells,
        "batch_products": batch_products,
        "peel_loops": partial(peel_loops, prepare=prepare),
        "fold_batch_norm": partial(fold_batch_norm, weights=weights),
        "split_deconvolution": partial(split_deconvolution, weights=weights),
        "fuse_convolution": partial(fuse_convolution, weights=weights),
        "pack_int8": partial(pack_int8, weights=weights),
        "fuse_cross_entropy": fuse_cross_entropy,
        "choose_layout": choose_layout,
    }


def enabled() -> frozenset[str]:
    """Name the passes and back ends that are on."""
    return _enabled_by(os.environ.get("MIXTAPE_PASSES", ""))


@cache
def _enabled_by(setting: str) -> frozenset[str]:
    names = (*_in_order(False, ()), "hoist_weights", "reuse_buffers", "keep_freed_buffers", "native", "onnxruntime")
    if setting == "none":
        return frozenset()
    words = set(setting.replace(",", " ").split()) - {"all"}
    if unknown := words - {"+cuda_graphs", *[f"-{name}" for name in names]}:
        raise MXValueError(
            f"MIXTAPE_PASSES is all, none, or a list of +cuda_graphs, -{', -'.join(names)}; not {min(unknown)!r}"
        )
    return frozenset(name for name in names if f"-{name}" not in words) | {x[1:] for x in words if x[0] == "+"}


def _applied(graph: Graph, passes: dict[str, Pass]) -> Graph:
    for name, apply in passes.items():
        before, graph = graph, apply(graph)
        if linting and graph is not before:
            lint(graph, name)
    return graph


def prepare(graph: Graph, inputs: Sequence[ValueType | None]) -> Graph:
    """Make the typed, canonical graph that passes and back ends start from."""
    steps: dict[str, Pass] = {"typed": partial(typed, inputs=inputs), "mixed_precision": mixed_precision}
    return _applied(graph, steps | {"canonicalize": canonicalize})


def optimize(
    graph: Graph, names: Collection[str], predicting: bool, weights: Collection[Node] = (), last: Pass | None = None
) -> Split:
    """Apply these passes to a prepared graph. In predict mode with no recording, ``weights`` may be worked on ahead."""
    weights = weights if "hoist_weights" in names else ()
    graph = _applied(graph, {name: each for name, each in _in_order(predicting, weights).items() if name in names})
    graph = graph if last is None else _applied(graph, {"last": last})
    split = hoist_weights(graph, weights) if "hoist_weights" in names else Split(Graph([], graph.inputs), graph)
    for part in split if linting else ():
        lint(part, "hoist_weights")
    # Last, so that nothing is written over a prepared value.
    return Split(
        split.ahead, _applied(split.rest, {"reuse_buffers": reuse_buffers} if "reuse_buffers" in names else {})
    )

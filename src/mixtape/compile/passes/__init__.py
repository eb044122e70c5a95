"""Rewrites that keep a graph's values and gradients, and make it faster.

``MIXTAPE_PASSES=none`` turns them off, and a list such as ``MIXTAPE_PASSES=-peel_loops,-onnxruntime`` only those.
"""

import os
from collections.abc import Callable, Collection
from functools import partial

from mixtape.compile.passes.batch_products import batch_products
from mixtape.compile.passes.choose_layout import choose_layout
from mixtape.compile.passes.drop_identities import drop_identities
from mixtape.compile.passes.fold_batch_norm import fold_batch_norm
from mixtape.compile.passes.fuse_convolution import fuse_convolution
from mixtape.compile.passes.fuse_cross_entropy import fuse_cross_entropy
from mixtape.compile.passes.fuse_unrolled_cells import fuse_unrolled_cells
from mixtape.compile.passes.hoist_weights import Split, hoist_weights
from mixtape.compile.passes.peel_loops import peel_loops
from mixtape.compile.passes.reuse_buffers import reuse_buffers
from mixtape.compile.passes.share_subexpressions import share_subexpressions
from mixtape.core import amp
from mixtape.core.errors import MXValueError
from mixtape.graph.ir import Graph, Node


def _in_order(weights: Collection[Node]) -> dict[str, Callable[[Graph], Graph]]:
    return {
        "drop_identities": partial(drop_identities, predicting=bool(weights)),
        "share_subexpressions": share_subexpressions,
        "fuse_unrolled_cells": fuse_unrolled_cells,
        "batch_products": batch_products,
        "peel_loops": peel_loops,
        "fold_batch_norm": partial(fold_batch_norm, weights=weights),
        "fuse_convolution": partial(fuse_convolution, weights=weights),
        "fuse_cross_entropy": fuse_cross_entropy,
        "choose_layout": choose_layout,
    }


NAMES = (*_in_order(()), "hoist_weights", "reuse_buffers", "keep_freed_buffers", "onnxruntime")


def enabled() -> set[str]:
    """Name the passes that are on. Under mixed precision none is, as they would move the roundings."""
    setting = os.environ.get("MIXTAPE_PASSES", "")
    if amp.active is not None or setting == "none":
        return set()
    words = set(setting.replace(",", " ").split()) - {"all"}
    if unknown := words - {f"-{name}" for name in NAMES}:
        raise MXValueError(f"MIXTAPE_PASSES is all, none, or a list of -{', -'.join(NAMES)}; not {min(unknown)!r}")
    return {name for name in NAMES if f"-{name}" not in words}


def optimize(graph: Graph, names: Collection[str], weights: Collection[Node] = ()) -> Split:
    """Apply these passes. With ``weights``, the result is for predict mode with no recording, while they stay."""
    for name, apply in _in_order(weights).items():
        graph = apply(graph) if name in names else graph
    split = hoist_weights(graph, weights) if "hoist_weights" in names else Split(Graph([]), [], graph)
    # Last, so that nothing is written over a prepared value.
    return split._replace(rest=reuse_buffers(split.rest)) if "reuse_buffers" in names else split

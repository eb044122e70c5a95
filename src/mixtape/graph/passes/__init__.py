"""Rewrites that keep a graph's values and make it faster. ``MIXTAPE_PASSES=none`` turns them off."""

import os
from collections.abc import Collection

from mixtape import casting
from mixtape.graph.ir import Graph, Node
from mixtape.graph.passes.fold_batch_norm import fold_batch_norm
from mixtape.graph.passes.fuse_convolution import fuse_convolution
from mixtape.graph.passes.hoist_weights import Split, hoist_weights


def enabled() -> bool:
    """Tell whether the passes are on. Under mixed precision they are not, as they would move the roundings."""
    return casting.active is None and os.environ.get("MIXTAPE_PASSES") != "none"


def for_inference(graph: Graph, weights: Collection[Node]) -> Split | None:
    """Tune a graph for predict mode with no recording. Returns None if there is nothing to gain."""
    if not enabled():
        return None
    return hoist_weights(fuse_convolution(fold_batch_norm(graph, weights), weights), weights)

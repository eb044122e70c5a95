"""Functions of ``contrib`` that are more than one operator."""

import math
from typing import Any

from mixtape.core.context import Context
from mxnet._calls import random
from mxnet._calls.control_flow import cond, foreach, while_loop
from mxnet._calls.operators import call
from mxnet._types import Operand, OperandT

__all__ = [
    "cond", "dgl_csr_neighbor_non_uniform_sample", "dgl_csr_neighbor_uniform_sample", "dgl_subgraph", "foreach",
    "isfinite", "isinf", "isnan", "rand_zipfian", "while_loop",
]  # fmt: skip


def isnan(data: OperandT) -> OperandT:
    """1 where the input is NaN, and 0 elsewhere."""
    return data != data


def isinf(data: OperandT) -> OperandT:
    """1 where the input is infinite, and 0 elsewhere."""
    return isnan(data - data) - isnan(data)


def isfinite(data: OperandT) -> OperandT:
    """1 where the input is neither infinite nor NaN, and 0 elsewhere."""
    return data - data == 0


def rand_zipfian(
    true_classes: Any, num_sampled: int, range_max: int, ctx: Context | None = None, *, device: Context | None = None
) -> tuple[Operand, Operand, Operand]:
    """Draw classes below ``range_max``, with replacement, each about as often as the inverse of its rank.

    Returns them, and how often each of ``true_classes`` and each drawn class is expected in such a draw.
    """
    span, ctx = math.log(range_max + 1), ctx or device

    def expected(classes: Operand) -> Operand:
        return (1 / (classes.astype("float64") + 1)).log1p() * (num_sampled / span)

    exponents = random.uniform(0, span, shape=num_sampled, dtype="float64", ctx=ctx)
    drawn = call("clip", exponents.expm1(), 0, range_max - 1).astype("int64")
    return drawn, expected(true_classes.as_in_context(ctx) if ctx else true_classes), expected(drawn)


def dgl_subgraph(graph: Operand, *data: Operand, return_mapping: bool, **kwargs: object) -> Any:
    """For each ascending list of vertices, the edges among them with new ids; then, if asked, each with the old ids."""
    return _counted("dgl_subgraph", graph, *data, return_mapping=return_mapping, **kwargs)


def dgl_csr_neighbor_uniform_sample(csr_matrix: Operand, *seed_arrays: Operand, **kwargs: object) -> Any:
    """From each list of seeds, follow up to ``num_neighbor`` random edges of each vertex, for ``num_hops`` hops.

    It gives each sample's vertices, at most ``max_num_vertices``; then each one's edges; then each one's hops.
    """
    return _counted("dgl_csr_neighbor_uniform_sample", csr_matrix, *seed_arrays, **kwargs)


def dgl_csr_neighbor_non_uniform_sample(
    csr_matrix: Operand, probability: Operand, *seed_arrays: Operand, **kwargs: object
) -> Any:
    """The same as the uniform sampler, by each neighbour's ``probability``. The vertices' own come before the hops."""
    return _counted("dgl_csr_neighbor_non_uniform_sample", csr_matrix, probability, *seed_arrays, **kwargs)


def _counted(name: str, *inputs: Operand, **kwargs: object) -> Any:
    return call(f"_contrib_{name}", *inputs, **{"num_args": len(inputs), **kwargs})

"""The back end for hot graphs on a CPU: a graph's forward and backward passes as machine code.

``recorder``, ``forms`` and ``templates`` learn each operator's instructions from its one definition. ``lowering`` and
``gradients`` join those into passes, ``optimizer`` improves them with ``packing``, ``loop_products`` and
``concatenations``, ``arenas`` places their buffers, and ``bands`` interleaves neighbouring calls. ``kernels``,
``products`` and ``formulas`` write the code of each distinct call, and ``tables`` the rows that ``driver.ll`` walks.
``convolutions``, ``winograd``, ``volumes`` and ``windows`` do the same for images, and ``triangles`` for small systems
of equations. ``regions`` decides which nodes go, and leaves the others to the Python back end.

``int8``, ``pixels``, ``rows``, ``small_tensors``, ``row_copies``, ``uniform`` and ``updates`` are kernels that stand by
themselves, for quantized layers, image operators, Caffe2's lookups, eager code, random numbers and optimizers.
"""

import importlib.util
from collections.abc import Sequence
from dataclasses import replace
from math import prod

from torch import Tensor

from mixtape.compile.backends import Backend, Job
from mixtape.compile.backends.native import tables
from mixtape.compile.backends.native.llvm import processor
from mixtape.compile.backends.native.regions import (
    Partition,
    repeats_a_large_product,
    runs_of,
    weight_of,
)
from mixtape.compile.backends.native.row_copies import copy_rows
from mixtape.compile.backends.native.small_tensors import compiled
from mixtape.compile.passes.fold_batch_norm import fold_batch_norm
from mixtape.compile.passes.split_deconvolution import split_deconvolution
from mixtape.compile.pipeline import enabled, optimize
from mixtape.core import amp, copies, small
from mixtape.graph.evaluate import Runner

# Compiling waits until Python has made this many calls of operators. A pass over some elements counts as one more.
_HOT_OPERATORS, _ELEMENTS_A_CALL = 600, 4096
_HAS_COMPILER = importlib.util.find_spec("llvmlite") is not None


def is_on() -> bool:
    """Tell whether native code is wanted, and can be made."""
    return _HAS_COMPILER and "native" in enabled()


small.compiler = lambda: compiled() if is_on() else {}
copies.compiler = lambda: copy_rows if is_on() else None


def status() -> str:
    """Say what code is written for, or why none is."""
    if "native" not in enabled():
        return "off: MIXTAPE_PASSES says so"
    try:
        tables.driver()
    except (ImportError, OSError, RuntimeError) as error:
        return f"off: {error}"
    return f"for {processor().name}, with vectors of {8 * processor().vector_bytes} bits"


class Native(Backend):
    """Runs each region of a hot graph as native code."""

    name, earliest, most_loaded = "native", 2, 16
    calls_for_each_shape = 48

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._partition: Partition | None = None

    @classmethod
    def suits(cls, job: Job) -> bool:
        is_possible = (
            job.device.type == "cpu" and amp.active is None and is_on() and not repeats_a_large_product(job.graph)
        )
        return is_possible and any(not reasons for _, reasons in runs_of(job.graph, {}))

    def calls_needed(self) -> int:
        nodes = self.job.graph.nodes
        elements = sum(
            prod(node.types[0].example) for node in nodes if node.op and not node.has("view") and node.types[0]
        )
        operators = weight_of(nodes) + elements // _ELEMENTS_A_CALL
        # A backward pass makes two calls for each.
        return max(_HOT_OPERATORS // operators, 3) if self.job.predicting else _HOT_OPERATORS // (3 * operators)

    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        if self._partition is None:
            early = {"drop_identities", "share_subexpressions", "fuse_cross_entropy"}.intersection(self.job.passes)
            graph = optimize(self.job.graph, early, self.job.predicting).rest
            for rewrite in (fold_batch_norm, split_deconvolution):
                graph = rewrite(graph, self.job.weights) if rewrite.__name__ in self.job.passes else graph
            self._partition = Partition(replace(self.job, graph=graph))
        return self._partition.load(tensors, fallback)

    def describe(self, source: str) -> str:
        assert self._partition is not None
        return "".join(f"# {line}\n" for line in self._partition.describe()) + (self._partition.source or source)

"""A graph's forward pass on bare addresses, for a caller that keeps its own buffers and has checked their types."""

import ctypes
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

from torch import Tensor

from mixtape.compile import pipeline
from mixtape.compile.backends.native import tables
from mixtape.compile.backends.native.executable import Executable
from mixtape.compile.backends.native.instructions import Layout, Unlowerable
from mixtape.compile.backends.native.lowering import Obstacle
from mixtape.compile.backends.native.regions import why_not
from mixtape.graph.ir import Graph


class Bare(Executable):
    """Compiles a typed graph for one call at a time, with contiguous inputs and results.

    ``weights`` are the positions of the inputs to work on ahead. Raises ``Obstacle`` or ``Unlowerable``.
    """

    def __init__(self, graph: Graph, weights: Collection[int], inputs: Sequence[Tensor]) -> None:
        graph = pipeline.prepare(graph, [node.types[0] for node in graph.inputs])
        graph = pipeline.optimize(graph, pipeline.enabled() & {"drop_identities", "share_subexpressions"}, True).rest
        for node in graph.nodes:
            if node.op and (reason := why_not(graph, node)):
                raise Obstacle(node, reason)
        super().__init__(graph, [graph.inputs[at] for at in weights], inputs, ())
        self.results, self.is_used = list(filter(None, self._forward.results)), self._forward.is_used
        is_dense = all(x == Layout.dense(x.dtype, x.shape) for x in self.results)
        if self.images or self.draws or self.written or not is_dense:
            raise Unlowerable("it has images, draws or states")
        self._leases = self._scratch(), self._saved()
        self._table = self._forward.tables[False]
        self._own = self._bases(self._table, ())
        # Where the caller writes the addresses of the inputs that are used, and then of the results.
        self.place = ctypes.addressof(self._own) + 8 * (tables.FIRST_EXTERNAL + len(self._leases))

    def prepare(self, inputs: Sequence[int]) -> bool:
        """Do the work on a new version of the weights, given each input's address. Tell whether that succeeded."""
        if self._ahead is None:
            return True
        table = self._ahead.tables[False]
        return table.run(self._bases(table, compress(inputs, self._ahead.is_used)))

    def _bases(self, table: tables.Table, addresses: Iterable[int]) -> "ctypes.Array[ctypes.c_int64]":
        return tables.bases(table.size, table.constants_address, [*[x.address for x in self._leases], *addresses])

    def run(self) -> bool:
        """Run on the addresses at ``place``, and tell whether every check held."""
        self._own[tables.STATE], self._own[tables.TEAM] = 1, tables.threads()
        return self._table.run(self._own)

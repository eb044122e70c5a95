"""``CachedOp``."""

from collections.abc import Sequence
from typing import Any

from mixtape.compile.program import Program
from mixtape.core.context import Context, current_context
from mixtape.core.errors import MXNetError
from mxnet._calls.compose import SymbolBase
from mxnet.ndarray.ndarray import NDArray


class CachedOp:
    """A symbol as a function of arrays, in the order of its ``list_inputs()``, which autograd can record.

    ``flags`` and ``thread_safe`` are tuning hints, of which the generated code needs none.
    """

    def __init__(self, sym: Any, flags: Sequence[tuple[str, object]] = (), thread_safe: bool = False) -> None:
        self._symbol, self._program = sym, Program(sym._graph)
        self.is_np_sym: bool = sym._is_numpy

    def __setstate__(self, state: dict[str, SymbolBase]) -> None:
        CachedOp.__init__(self, state["_symbol"])

    def __call__(
        self,
        *args: NDArray,
        out: NDArray | Sequence[NDArray] | None = None,
        default_ctx: Context | None = None,
        default_device: Context | None = None,
    ) -> Any:
        graph = self._program.graph
        args = () if len(args) == 1 and args[0] is None else args  # how MXNet 2.0 calls a graph without inputs
        if len(args) != len(graph.inputs) or not all(isinstance(array, NDArray) for array in args):
            raise MXNetError(f"CachedOp: it takes an array for each of {self._symbol.list_inputs()}")
        ctx = args[0].context.plain if args else default_ctx or default_device or current_context()
        results = self._program(args, ctx, [self.is_np_sym] * len(graph.outputs))
        if out is None:
            return results[0] if len(results) == 1 else results
        for result, target in zip(results, [out] if isinstance(out, NDArray) else out, strict=True):
            result.copyto(target)
        return out

    def get_optimized_symbol(self) -> Any:
        """Return the symbol, as the tuned form of a graph has none of its own."""
        return self._symbol

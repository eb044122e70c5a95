"""The steps of quantizing a model, which both versions' functions are made of."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.passes.matching import Opaque
from mixtape.compile.quantization import conversion
from mixtape.compile.quantization.conversion import STORED_SUFFIX, Settings
from mixtape.core.array import Array, wrap
from mixtape.core.context import Context
from mixtape.core.errors import MXValueError, suggestion
from mixtape.core.mode import mode, scope
from mixtape.core.registry import Operator
from mixtape.graph.evaluate import evaluate
from mixtape.graph.infer import close_shapes
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.kernels.int8 import over_own_range
from mxnet import ndarray
from mxnet._dialect import dialect
from mxnet.base import _as_list
from mxnet.contrib.quantization._collectors import (
    Logger,
    Range,
    _Collector,
    _LayerHistogramCollector,
    _LayerOutputMinMaxCollector,
)
from mxnet.io import DataBatch
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import Symbol, load

Params = dict[str, NDArray]
Model = tuple[Symbol, Params, Params]
Names = Sequence[str] | None
_CUSTOM_MODES = "customize", "custom"


def _names(names: Names, what: str) -> list[str]:
    if not isinstance(names, list | tuple | None):
        raise ValueError(f"{what} must be a list of strings, not a {type(names).__name__}")
    return list(names or ())


def _quantize_symbol(
    sym: Symbol,
    ctx: Context,
    excluded_symbols: Names = None,
    excluded_operators: Names = None,
    offline_params: Collection[str] | None = None,
    quantized_dtype: str = "int8",
    quantize_mode: str = "smart",
    quantize_granularity: str = "tensor-wise",
) -> tuple[Symbol, list[str]]:
    """Convert a graph, which is the same for any ``ctx``. Returns it with the names of the values that need a range."""
    if not isinstance(ctx, Context):
        raise ValueError(f"a model is quantized for one context, not for {ctx!r}")
    excluded = _names(excluded_symbols, "the excluded layers"), _names(excluded_operators, "the excluded operators")
    settings = Settings(quantized_dtype, quantize_mode, quantize_granularity, *excluded, set(offline_params or ()))
    graph = conversion.quantized(sym._graph, settings)
    return sym._like(graph.outputs), conversion.wanted_ranges(graph)


def _calibrate_quantized_sym(qsym: Symbol, th_dict: Mapping[str, Range] | None) -> Symbol:
    """Write ranges into a quantized graph, by the names of the float graph's values."""
    return qsym._like(conversion.calibrated(qsym._graph, th_dict or {}).outputs)


def _quantize_params(qsym: Symbol, params: Mapping[str, NDArray], th_dict: object = None) -> Params:
    """Give a quantized graph its arguments: some as they are, and some as ``int8``, each over its own range."""
    found: Params = {}
    for name in qsym.list_arguments():
        if name in params:
            found[name] = params[name]
        elif name.endswith(STORED_SUFFIX) and (weight := params.get(name.removesuffix(STORED_SUFFIX))) is not None:
            parts = over_own_range(weight._tensor.to_dense(), torch.int8)
            found |= {name + end: wrap(x, weight._ctx, weight._is_numpy) for end, x in zip(("", "_min", "_max"), parts)}
    return found


def _watch(value: Tensor, *, callback: Opaque[Callable[[Tensor], object]]) -> Tensor:
    callback(value)
    return value.new_zeros(0)


_WATCH = Operator(_watch, ["calibration"], pure=False)


def _watching(graph: Graph, names: Collection[str], see: Callable[[Entry, Tensor], object]) -> Graph:
    """Make a graph that shows these values as it makes them, so that they need not all be held at once."""
    watchers = []

    def watch(node: Node, inputs: list[Entry]) -> list[Entry]:
        outputs = node.with_inputs(inputs).outputs
        for entry in (entry for entry in outputs if entry.name in names):
            watchers.append(Entry(Node(_WATCH, entry.name, [entry], {"callback": lambda x, at=entry: see(at, x)})))
        return outputs

    graph.rewrite(watch)
    return Graph(watchers)


def _with_distinct_names(sym: Symbol) -> tuple[Symbol, dict[str, str]]:
    """Rename the operators that repeat a name, as those of a block that runs twice do. Returns the old names too."""
    graph, seen, old = sym._graph.copy(), Counter[str](), {}
    for node in (node for node in graph.nodes if node.op):
        seen[name := node.name] += 1
        node.name = name if seen[name] == 1 else f"{name}_call{seen[name]}"
        old[node.name] = name
    return sym._like(graph.outputs), old


def batches_of(data: Iterable[object]) -> Iterator[list[NDArray]]:
    """Yield the arrays of each batch of a DataIter, a DataLoader, or any other iterable."""
    if isinstance(data, Array) or not isinstance(data, Iterable):
        raise ValueError(f"calib_data must be a DataIter or a DataLoader, not {type(data).__name__}")
    if hasattr(data, "reset"):
        data.reset()
    for batch in data:
        arrays = [*batch.data, *(batch.label or ())] if isinstance(batch, DataBatch) else _as_list(batch)
        yield [x if isinstance(x, NDArray) else ndarray.array(x) for x in arrays]


def library() -> str:
    """Name the backend that this version of MXNet quantizes for."""
    return "ONEDNN_QUANTIZE" if dialect.revised_quantization else "MKLDNN_QUANTIZE"


@dataclass
class Job:
    """All the arguments of a conversion. At most one of ``examples`` and ``batches`` limits the calibration."""

    ctx: Context | None
    excluded_names: Names
    excluded_operators: Names
    calib_mode: str | None
    quantized_dtype: str
    quantize_mode: str
    quantize_granularity: str
    logger: Logger = None
    collector: Any = None
    calib_data: Iterable[object] | None = None
    examples: int | None = None
    batches: int | None = None

    def __post_init__(self) -> None:
        modes = "none", "naive", "entropy", *_CUSTOM_MODES
        if (self.calib_mode or "none") not in modes:
            raise ValueError(f"there is no calib_mode {self.calib_mode!r}.{suggestion(str(self.calib_mode), modes)}")
        if self.calib_mode in _CUSTOM_MODES and self.collector is None:
            raise ValueError(f"calib_mode {self.calib_mode!r} needs a LayerOutputCollector")

    @property
    def context(self) -> Context:
        """Where calibration runs."""
        return Context("cpu") if self.ctx is None else self.ctx

    def _log(self, *message: object) -> None:
        (self.logger or logging.getLogger(__package__)).info(*message)

    def converted(self, sym: Symbol, arg_params: Params) -> tuple[Symbol, Any]:
        """Convert the graph, and make what collects its ranges."""
        settings = self.quantized_dtype, self.quantize_mode, self.quantize_granularity
        exclusions = self.excluded_names, self.excluded_operators
        qsym, wanted = _quantize_symbol(sym, self.context, *exclusions, arg_params, *settings)
        self._log("Quantized the graph; %d of its values need a range", len(wanted))
        if self.calib_mode in _CUSTOM_MODES:
            if dialect.revised_quantization and getattr(self.collector, "include_layers", None) is None:
                self.collector.include_layers = wanted
            return qsym, self.collector
        kind = {"naive": _LayerOutputMinMaxCollector, "entropy": _LayerHistogramCollector}.get(self.calib_mode or "")
        return qsym, kind and kind(quantized_dtype=self.quantized_dtype, include_layers=wanted, logger=self.logger)

    def _collect(
        self, sym: Symbol, wanted: Collection[str], params: Params, fed: Sequence[str], collector: Any
    ) -> None:
        if self.calib_data is None:
            raise ValueError(f"calib_mode {self.calib_mode!r} needs calib_data")
        ctx, examples, batches = self.context, 0, 0

        def see(entry: Entry, value: Tensor) -> None:
            array: NDArray = wrap(value.contiguous(), ctx, mode.np_array)
            if dialect.revised_quantization or isinstance(collector, _Collector):
                collector.collect(entry.name, entry.node.op.name if entry.node.op else "null", array)
            else:
                collector.collect(entry.name.encode(), array)

        graph = _watching(sym._graph, wanted, see)
        held = {name: array._tensor.to(ctx.torch_device) for name, array in params.items()}
        for arrays in batches_of(self.calib_data):
            given = held | {name: array._tensor.to(ctx.torch_device) for name, array in zip(fed, arrays)}
            if missing := [node.name for node in graph.inputs if node.name not in given]:
                raise MXValueError(f"cannot calibrate: neither the parameters nor calib_data give {', '.join(missing)}")
            tensors = [given[node.name] for node in graph.inputs]
            with scope(recording=False, training=False):
                evaluate(close_shapes(graph, tensors), tensors, ctx.torch_device)
            examples, batches = examples + len(arrays[0]), batches + 1
            if any(
                limit is not None and n >= limit for n, limit in ((examples, self.examples), (batches, self.batches))
            ):
                break
        if not batches:
            raise ValueError("calib_data has no batch")
        self._log("Calibrated on %d examples in %d batches", examples, batches)

    def model(self, sym: Symbol | str, arg_params: Params, aux_params: Params, fed: Sequence[str]) -> Model:
        """Convert a model, and calibrate it. ``fed`` names the arrays of a batch."""
        sym, old = _with_distinct_names(load(sym) if isinstance(sym, str) else sym)
        excluded = _names(self.excluded_names, "the excluded layers")
        excluded += [new for new, name in old.items() if name in excluded]
        qsym, collector = replace(self, excluded_names=excluded).converted(sym, arg_params)
        if collector is not None:
            wanted = set(conversion.wanted_ranges(qsym._graph))
            self._collect(sym, wanted, {**arg_params, **(aux_params or {})}, fed, collector)
            qsym = _calibrate_quantized_sym(qsym, ranges_of(collector))
        return qsym, _quantize_params(qsym, arg_params), aux_params

    def fused_model(self, sym: Symbol, arg_params: Params, aux_params: Params, fed: Sequence[str]) -> Model:
        """``model``, with each layer and what follows it as one operator."""
        qsym, *params = self.model(sym.get_backend_symbol(library()), arg_params, aux_params, fed)
        return qsym.get_backend_symbol(library()), params[0], params[1]


def ranges_of(collector: Any) -> Mapping[str, Range]:
    """Ask a collector of either version for its result."""
    return collector.post_collect() if hasattr(collector, "post_collect") else collector.min_max_dict

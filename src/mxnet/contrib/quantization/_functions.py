"""The public functions. Each takes MXNet 1.9's arguments by position in that dialect, and 2.0's in the other."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from mixtape.compile.quantization.conversion import wanted_ranges
from mixtape.core.context import Context
from mxnet._dialect import dialect
from mxnet.base import _as_list
from mxnet.contrib.quantization._blocks import Shapes, quantized_block
from mxnet.contrib.quantization._collectors import Logger, Range, _get_optimal_thresholds
from mxnet.contrib.quantization._steps import (
    Job,
    Model,
    Names,
    Params,
    _calibrate_quantized_sym,
    _quantize_params,
    ranges_of,
)
from mxnet.gluon.block import HybridBlock, SymbolBlock
from mxnet.symbol.symbol import Symbol

R = TypeVar("R")


def _in_2_0(*without: str, like: Callable[..., object] | None = None) -> Callable[[Callable[..., R]], Callable[..., R]]:
    """In 2.0 a function has its own positions, or those of ``like``, less some, and counts batches and not examples."""

    def decorate(function: Callable[..., R]) -> Callable[..., R]:
        parameters = inspect.signature(like or function).parameters.values()
        names = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD and p.name not in without]
        names = [name.replace("num_calib_examples", "num_calib_batches") for name in names]

        @functools.wraps(function)
        def call(*args: object, **kwargs: object) -> R:
            if "device" in kwargs:
                kwargs["ctx"] = kwargs.pop("device")
            if not dialect.revised_quantization or len(args) > len(names):
                return function(*args, **kwargs)
            return (like or function)(**dict(zip(names, args)), **kwargs)  # type: ignore[return-value]

        return call

    return decorate


def _model_function(name: str, convert: Callable[..., Model], doc: str) -> Callable[..., Model]:
    def function(
        sym: Symbol,
        arg_params: Params,
        aux_params: Params,
        data_names: Sequence[str] = ("data",),
        label_names: Names = ("softmax_label",),
        ctx: Context | None = None,
        excluded_sym_names: Names = None,
        excluded_op_names: Names = None,
        calib_mode: str | None = "entropy",
        calib_data: Iterable[object] | None = None,
        num_calib_examples: int | None = None,
        quantized_dtype: str = "int8",
        quantize_mode: str = "smart",
        quantize_granularity: str = "tensor-wise",
        logger: Logger = None,
        *,
        num_calib_batches: int | None = None,
    ) -> Model:
        settings = calib_mode, quantized_dtype, quantize_mode, quantize_granularity, logger
        calibration = calib_data, num_calib_examples, num_calib_batches
        job = Job(ctx, excluded_sym_names, excluded_op_names, *settings, None, *calibration)
        # An iterator that knows these names gives its arrays in its own order.
        own = [each[0] for each in getattr(calib_data, "provide_data", None) or ()]
        fed = own if set(own) >= set(_as_list(data_names)) else _as_list(data_names)
        return convert(job, sym, arg_params, aux_params, [*fed, *_as_list(label_names or ())])

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"""{doc} Returns the graph, its arguments and its auxiliary states.

    ``calib_mode`` "naive" or "entropy" takes each value's range from ``calib_data``, whose arrays are ``data_names``
    and then ``label_names``, up to ``num_calib_examples`` or ``num_calib_batches``; with "none" each call measures it.
    ``quantized_dtype`` is "int8", "uint8", or "auto" for ``uint8`` where no value is negative. ``quantize_mode``
    "smart" converts what lies between layers, and "full" also what is next to one. ``quantize_granularity``
    "channel-wise" gives each row of a fused dense layer its own range. Excluded layers and operators stay in floats.
    """
    return _in_2_0("label_names")(function)


quantize_model = _model_function("quantize_model", Job.model, "Convert a model to int8, operator by operator.")
_FUSING = "Convert a model to int8, with each layer and what follows it as one operator."
quantize_model_mkldnn = _model_function("quantize_model_mkldnn", Job.fused_model, _FUSING)
quantize_model_onednn = _model_function("quantize_model_onednn", Job.fused_model, _FUSING)


@_in_2_0()
def quantize_graph(
    sym: Symbol,
    arg_params: Params,
    aux_params: Params,
    ctx: Context | None = None,
    excluded_sym_names: Names = None,
    excluded_op_names: Names = None,
    calib_mode: str | None = "entropy",
    quantized_dtype: str = "int8",
    quantize_mode: str = "full",
    quantize_granularity: str = "tensor-wise",
    LayerOutputCollector: object = None,
    logger: Logger = None,
) -> tuple[Any, ...]:
    """The first half of ``quantize_model``, with its arguments. Returns the model and a collector for ``calib_mode``.

    Run the float model with the collector's ``collect`` as its monitor, and then call ``calib_graph``. In 2.0 the names
    of the values that need a range come last. The mode "customize", or "custom", takes ``LayerOutputCollector``.
    """
    settings = calib_mode, quantized_dtype, quantize_mode, quantize_granularity, logger, LayerOutputCollector
    qsym, collector = Job(ctx, excluded_sym_names, excluded_op_names, *settings).converted(sym, arg_params)
    wanted = [wanted_ranges(qsym._graph)] * dialect.revised_quantization
    return qsym, _quantize_params(qsym, arg_params), aux_params, collector, *wanted


@_in_2_0("quantized_dtype")
def calib_graph(
    qsym: Symbol,
    arg_params: Params,
    aux_params: Params,
    collector: Any,
    calib_mode: str | None = "entropy",
    quantized_dtype: str = "int8",
    logger: Logger = None,
) -> Model:
    """Write what ``collector`` has seen into the graph from ``quantize_graph``, and return the model.

    ``calib_mode`` is the one that it was made for. In 1.9, entropy calibration chooses for ``quantized_dtype``.
    """
    if calib_mode not in ("naive", "entropy", "customize", "custom") or collector is None:
        raise ValueError(f"calib_graph needs a collector and a calib_mode that has one, not {calib_mode!r}")
    if calib_mode == "entropy" and not dialect.revised_quantization:
        ranges: Mapping[str, Range] = _get_optimal_thresholds(collector.hist_dict, quantized_dtype, logger=logger)
    else:
        ranges = ranges_of(collector)
    qsym = _calibrate_quantized_sym(qsym, ranges)
    return qsym, _quantize_params(qsym, arg_params), aux_params


def quantize_net_v2(
    network: HybridBlock,
    quantized_dtype: str = "auto",
    quantize_mode: str = "full",
    quantize_granularity: str = "tensor-wise",
    exclude_layers: Names = None,
    exclude_layers_match: Names = None,
    exclude_operators: Names = None,
    calib_data: Iterable[object] | None = None,
    data_shapes: Shapes | None = None,
    calib_mode: str | None = "none",
    num_calib_examples: int | None = None,
    ctx: Context | None = None,
    LayerOutputCollector: object = None,
    logger: Logger = None,
    *,
    num_calib_batches: int | None = None,
) -> SymbolBlock:
    """Convert a Gluon network as ``quantize_model_mkldnn`` does a model, and return a block. It hybridizes ``network``.

    ``exclude_layers_match`` keeps in floats the layers whose names contain one of these strings. ``data_shapes``
    describes the inputs, which are otherwise like the first batch of ``calib_data``, less any labels. The mode
    "customize", or "custom", has ``LayerOutputCollector`` choose the ranges.
    """
    settings = calib_mode, quantized_dtype, quantize_mode, quantize_granularity, logger, LayerOutputCollector
    job = Job(ctx, exclude_layers, exclude_operators, *settings, calib_data, num_calib_examples, num_calib_batches)
    return quantized_block(network, job, data_shapes, exclude_layers_match)


@_in_2_0(like=quantize_net_v2)
def quantize_net(
    network: HybridBlock,
    quantized_dtype: str = "auto",
    quantize_mode: str = "full",
    exclude_layers: Names = None,
    exclude_layers_match: Names = None,
    exclude_operators: Names = None,
    calib_data: Iterable[object] | None = None,
    data_shapes: Shapes | None = None,
    calib_mode: str | None = "none",
    num_calib_examples: int | None = None,
    ctx: Context | None = None,
    logger: Logger = None,
    *,
    quantize_granularity: str = "tensor-wise",
    LayerOutputCollector: object = None,
    num_calib_batches: int | None = None,
) -> SymbolBlock:
    """``quantize_net_v2``, with ``quantize_granularity`` and ``LayerOutputCollector`` by name only, except in 2.0."""
    settings = calib_mode, quantized_dtype, quantize_mode, quantize_granularity, logger, LayerOutputCollector
    job = Job(ctx, exclude_layers, exclude_operators, *settings, calib_data, num_calib_examples, num_calib_batches)
    return quantized_block(network, job, data_shapes, exclude_layers_match)

"""Quantizing a Gluon network."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode, scope
from mxnet import ndarray
from mxnet.contrib.quantization._steps import Job, Names, _names, batches_of
from mxnet.gluon.block import HybridBlock, SymbolBlock
from mxnet.io import DataDesc
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol.symbol import var

Shapes = Sequence[Sequence[int] | tuple[str, Sequence[int]]]  # with or without names, as in a DataDesc


def _zeros(described: Any) -> NDArray:
    """Make an input from a DataDesc, a name with a shape, or a shape."""
    if isinstance(described, DataDesc):
        return ndarray.zeros(described.shape, dtype=described.dtype)
    return ndarray.zeros(described[1] if isinstance(described[0], str) else described)


def _run_once(network: HybridBlock, arrays: Sequence[NDArray], job: Job) -> None:
    """Make the network's graph, on as many of a batch's arrays as it takes. The last ones may be labels."""
    arrays = [x.as_in_context(job.context) for x in arrays]
    arrays = [x.as_np_ndarray() for x in arrays] if mode.np_array else arrays
    network.hybridize()
    for count in range(len(arrays), 0, -1):
        try:
            with scope(recording=False, training=False):
                network(*arrays[:count])
            return
        except (TypeError, ValueError) as error:
            if count == 1 or isinstance(error, MXNetError):
                raise


def quantized_block(network: HybridBlock, job: Job, data_shapes: Shapes | None, patterns: Names) -> SymbolBlock:
    """Convert a network, but for the layers whose names contain one of the ``patterns``."""
    if not isinstance(network, HybridBlock):
        raise ValueError(f"only a HybridBlock can be quantized, and {type(network).__name__} is not one")
    if data_shapes is not None:
        first = list(map(_zeros, data_shapes))
    elif job.calib_data is not None:
        batches: Iterator[list[NDArray]] = batches_of(job.calib_data)
        if not (first := next(batches, [])):
            raise ValueError("calib_data has no batch")
        count = len(getattr(job.calib_data, "provide_data", first))
        job, first = replace(job, calib_data=chain([first], batches)), first[:count]
    else:
        raise ValueError("the shapes of the inputs are needed: give data_shapes or calib_data")
    _run_once(network, first, job)

    sym, saved = network.export(None)
    sym = sym.__copy__()
    for node in sym._graph.nodes:  # a trace calls each layer "fwd", and its weight says which one it is
        if node.name == "fwd" and len(node.inputs) > 1:
            node.name = re.sub(r"[a-z]*$", "fwd", node.inputs[1].node.name, count=1)
    fed = [entry.name for entry in network._latest_graph().arguments]
    arg_params, aux_params = ({k[4:]: x for k, x in saved.items() if k.startswith(role)} for role in ("arg:", "aux:"))
    patterns = _names(patterns, "exclude_layers_match")
    matches = [node.name for node in sym._graph.nodes if any(pattern in node.name for pattern in patterns)]
    job = replace(job, excluded_names=_names(job.excluded_names, "exclude_layers") + matches)
    qsym, arg_params, aux_params = job.fused_model(sym, arg_params, aux_params, fed)

    block = SymbolBlock([qsym._like([entry]) for entry in qsym._entries], [var(name) for name in fed])
    values = arg_params | aux_params
    for name, parameter in block.params.items():
        parameter.grad_req = "null"
        parameter._load_init(values[name], job.context, cast_dtype=True, dtype_source="saved")
    block.hybridize()
    return block

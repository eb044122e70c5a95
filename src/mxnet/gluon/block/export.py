"""A block's graph and parameters as files."""

from collections.abc import Iterator
from typing import Any

import torch

from mixtape import casting
from mixtape.array import Array, wrap
from mixtape.context import CPU
from mixtape.dialect import dialect
from mixtape.errors import warn
from mixtape.formats import symbol_json
from mixtape.formats.files import PathLike, together
from mixtape.graph import portable
from mixtape.graph.casts import with_casts
from mixtape.graph.ir import Entry, Graph, Node, variable
from mixtape.graph.trace import Abandoned, Tracer
from mixtape.mode import scope
from mxnet._api.compose import symbol
from mxnet.gluon.block import capture
from mxnet.gluon.block.base import Block
from mxnet.gluon.block.capture import Call, Captured
from mxnet.gluon.parameter import Parameter, saving


def _sample(captured: Captured, call: Call) -> portable.Sample:
    tensors = [array._tensor for array in captured.inputs(call)]
    return portable.Sample(captured.program.graph, [tuple(x.shape) for x in tensors], [x.dtype for x in tensors])


def _resized_calls(example: Call, axis: int) -> Iterator[Call]:
    """Guess how the arguments would look if one dimension of the first were larger."""
    size = example.arrays[0].shape[axis]
    for anywhere in (False, True):
        arrays = []
        for position, array in enumerate(example.arrays):
            free = [n == size and (i == axis or (anywhere and position > 0)) for i, n in enumerate(array.shape)]
            shape = [n + (is_free and free.index(True) == i) for i, (n, is_free) in enumerate(zip(array.shape, free))]
            ones = torch.ones(shape, dtype=array._tensor.dtype, device=example.ctx.torch_device)
            arrays.append(wrap(ones, example.ctx, array._is_numpy))
        yield Call(arrays, example.structure, example.ctx)


def _retraced(body: capture.Body, example: Call, axis: int) -> portable.Sample | None:
    """Trace at another size of one dimension, if the code runs at all then."""
    for call in _resized_calls(example, axis):
        try:
            with scope(recording=False, training=False):
                tracer = Tracer(call.ctx)
                with tracer.rehearsal():
                    captured = capture.from_arrays(body, call, tracer)[1]
        except (Exception, Abandoned):
            continue
        if captured is not None:
            return _sample(captured, call)
    return None


def _free_of_shapes(block: Block, captured: Captured, example: Call, body: capture.Body) -> Graph:
    """A graph from arrays holds their sizes as numbers. Free the first two dimensions, where batch and time are."""
    others = [_retraced(body, example, axis) for axis in range(min(2, example.arrays[0].ndim))]
    graph, fixed = portable.generalize(_sample(captured, example), [other for other in others if other])
    if fixed:
        shapes = ", ".join(str(array.shape) for array in example.arrays)
        warn(f"the exported {type(block).__name__} may hold only for inputs of shape {shapes}: {fixed}")
    return graph


def export(
    block: Block, captured: Captured, body: capture.Body, path: PathLike | None, epoch: int, remove_amp_cast: bool
) -> tuple[Any, Any]:
    """Answer ``HybridBlock.export``."""
    graph = original = captured.program.graph
    if path is not None:
        symbol_json.dumps(graph)  # refuses what no file can hold, before any warning about it
    if captured.example is not None:
        graph = _free_of_shapes(block, captured, captured.example, body)
    names = {parameter: name for name, parameter in reversed(list(block.collect_params().items()))}
    variables: dict[Node, Entry] = {}
    exported: dict[Any, Entry] = {}
    values: dict[str, Any] = {}
    for node, source in zip(original.inputs, captured.sources):
        if isinstance(source, int):
            continue
        key = source if isinstance(source, Parameter) else id(source)
        if key not in exported:
            name = names.get(key) or (node.name if not dialect.structural_names else f"constant{len(values)}")
            exported[key] = variable(name, source.var()._entries[0].node.notes if isinstance(source, Parameter) else {})
            value = wrap(source._tensor.cpu(), CPU, source._is_numpy) if isinstance(source, Array) else source._reduce()
            values[f"{'aux' if node in original.aux else 'arg'}:{name}"] = value
        variables[node] = exported[key]
    graph = graph.substitute(variables)
    if casting.active and not remove_amp_cast:
        graph = with_casts(graph, casting.active)
    outputs = symbol(graph.outputs, any(captured.numpy))
    if path is None:
        return outputs, values
    files = f"{path}-symbol.json", f"{path}-{epoch:04d}.params"
    with together():
        saving.save(files[1], values)
        outputs.save(files[0], remove_amp_cast)
    return files

"""A block's graph and parameters as files."""

from typing import Any

from mixtape.core import amp
from mixtape.core.array import Array, wrap
from mixtape.core.context import CPU
from mixtape.export.casts import with_casts
from mixtape.formats import symbol_json
from mixtape.formats.files import PathLike, together
from mixtape.graph.ir import Entry, Node, variable
from mxnet._calls.compose import symbol
from mxnet._dialect import dialect
from mxnet.gluon.block import capture
from mxnet.gluon.block.base import Block
from mxnet.gluon.block.capture import Captured
from mxnet.gluon.block.sizes import for_any_size
from mxnet.gluon.parameter import Parameter, saving
from mxnet.ndarray.ndarray import NDArray


def export(
    block: Block, captured: Captured, body: capture.Body, path: PathLike | None, epoch: int, remove_amp_cast: bool
) -> tuple[Any, Any]:
    """Answer ``HybridBlock.export``."""
    original = captured.program.graph
    if path is not None:
        symbol_json.dumps(original)  # refuses what no file can hold, before any warning about it
    graph = for_any_size(type(block).__name__, captured, body)
    names = {parameter: name for name, parameter in reversed(list(block.collect_params().items()))}
    variables: dict[Node, Entry] = {}
    exported: dict[Parameter | int, Entry] = {}
    values: dict[str, NDArray] = {}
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
    if amp.active and not remove_amp_cast:
        graph = with_casts(graph, amp.active)
    outputs = symbol(graph.outputs, any(captured.numpy))
    if path is None:
        return outputs, values
    files = f"{path}-symbol.json", f"{path}-{epoch:04d}.params"
    with together():
        saving.save(files[1], values)
        outputs.save(files[0], remove_amp_cast)
    return files

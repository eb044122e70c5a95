"""Checkpoints of ``mx.rnn.save_rnn_checkpoint``, with an array for each gate where the graph reads one for all."""

from collections.abc import Iterator, Mapping

import torch
from torch import Tensor

from mixtape.graph.ir import Graph
from mxnet._gates import GATE_NAMES, layout_by_gate


def _splits(graph: Graph) -> Iterator[tuple[str, list[str], bool]]:
    """Yield each variable that a cell may have split, with the names of its parts, and whether it is flat."""
    for node in graph.nodes:
        stem, _, kind = node.name.rpartition("_")
        if node.op is None and stem.endswith(("i2h", "h2h")):
            for gates in (gates for gates in GATE_NAMES.values() if len(gates) > 1):
                yield node.name, [f"{stem}{gate}_{kind}" for gate in gates], False
        elif node.op and node.op.name == "RNN":
            name, settings = node.inputs[1].node.name, node.settings
            parts = layout_by_gate(settings.mode, settings.num_layers, 1, settings.state_size, settings.bidirectional)
            yield name, [name.removesuffix("parameters") + part for part in parts], True


def joined(graph: Graph, arrays: dict[str, Tensor]) -> Mapping[str, Tensor]:
    """Put the gates' arrays together in ``arrays``, as ``load_rnn_checkpoint`` would. Returns the new ones."""
    found = {}
    for name, parts, is_flat in _splits(graph):
        if name not in arrays and arrays.keys() >= set(parts):
            pieces = [arrays[part].flatten() if is_flat else arrays[part] for part in parts]
            if len({piece.shape[1:] for piece in pieces}) == 1:
                arrays[name] = found[name] = torch.cat(pieces)
                for part in parts:
                    del arrays[part]
    return found

"""Keep images channels-last from a convolution on, as oneDNN would otherwise convert them there and back each time.

PyTorch's kernels give their results the layout of their inputs, so one conversion settles a whole region.
"""

import torch
from torch import Tensor

from mixtape.compile.passes.matching import is_channels_first_convolution
from mixtape.core import tape
from mixtape.core.registry import Operator
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.conv import convolution

# With fewer, the kernels that work across channels have too little to fill their vectors.
MIN_FILTERS = 16


def _channels_last(data: Tensor) -> Tensor:
    if data.ndim != 4 or not data.is_cpu or data.dtype is not torch.float32:
        return data
    # Unlike contiguous(), this also settles the strides of a single channel, by which a convolution chooses.
    converted = data.to(memory_format=torch.channels_last)
    if converted is not data:
        tape.stands_for(converted, data)
    return converted


CHANNELS_LAST = Operator(_channels_last, ["channels_last"])


def choose_layout(graph: Graph) -> Graph:
    """Convert the inputs of each wide 2-D convolution, which costs nothing if it is converted already."""
    converted: dict[Entry, Entry] = {}

    def convert(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if not is_channels_first_convolution(node) or len(node.attrs["kernel"]) != 2:
            return None
        if node.attrs["num_filter"] < MIN_FILTERS or graph.meets_writes(node):
            return None
        # The kernels would convert a weight themselves, but once forwards and again backwards.
        for entry in inputs[: 1 if node.attrs["kernel"] == (1, 1) else 2]:
            if entry not in converted:
                converted[entry] = Entry(Node(CHANNELS_LAST, node.name, [entry]))
                converted[entry].node.types = [entry.type]
        return node.with_inputs([converted.get(entry, entry) for entry in inputs]).outputs

    return graph.rewrite(convert) if graph.calls(convolution) else graph

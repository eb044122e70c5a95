"""The table that ``Block.summary`` prints."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from mixtape.core.mode import scope
from mixtape.graph.trace import Capture
from mxnet._calls import trees
from mxnet._calls.operators import is_symbolic

_ROW = "{:>20}  {:>42} {:>15}"


def _shapes(value: object) -> str:
    return ", ".join(str(array.shape) for array in trees.flatten(value)[0])


def table(root: Any, inputs: Sequence[object]) -> str:
    """Run a block eagerly, and describe each layer that ran."""
    rows = [_ROW.format("Input", _shapes(inputs), 0)]
    seen: set[object] = set()
    totals = {"all": 0, "trainable": 0, "shared": 0}

    def describe(block: Any, _: object, output: object) -> None:
        if is_symbolic(*trees.flatten(output)[0]):  # its parent is only inferring shapes
            return
        sizes = {parameter: math.prod(parameter.shape) for parameter in block.params.values()}
        totals["all"] += sum(sizes.values())
        totals["trainable"] += sum(size for parameter, size in sizes.items() if parameter.grad_req != "null")
        totals["shared"] += sum(size for parameter, size in sizes.items() if parameter in seen)
        seen.update(sizes)
        rows.append(_ROW.format(f"{type(block).__name__}-{len(rows)}", _shapes(output), sum(sizes.values())))

    # While a capture is under way, no block runs as a graph.
    with ExitStack() as stack, scope(capture=Capture()):
        for block in dict.fromkeys(block for _, block in root._walk_blocks()):
            if not any(kind.__name__ in ("Sequential", "HybridSequential") for kind in type(block).__mro__):
                stack.enter_context(block.register_forward_hook(describe))
        root(*inputs)
    return "\n".join(
        [
            "-" * 80,
            _ROW.format("Layer (type)", "Output Shape", "Param #"),
            "=" * 80,
            *rows,
            "=" * 80,
            "Parameters in forward computation graph, duplicate included",
            f"   Total params: {totals['all']}",
            f"   Trainable params: {totals['trainable']}",
            f"   Non-trainable params: {totals['all'] - totals['trainable']}",
            f"Shared params in forward computation graph: {totals['shared']}",
            f"Unique parameters in model: {totals['all'] - totals['shared']}",
            "-" * 80,
        ]
    )

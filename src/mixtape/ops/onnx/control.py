"""If, Loop and Scan, whose bodies are followed anew at each step."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.ops.onnx.calls import Body, Described
from mixtape.ops.onnx.table import MANY, Ints, Site, imports
from mixtape.ops.onnx.values import Refused, Value


def _stacked(steps: Sequence[Sequence[Value]], body: Body, first: int, site: Site) -> list[Tensor]:
    """Stack the outputs from ``first`` on. After no step at all, their shapes are what the body declares."""
    if steps:
        return [torch.stack([x.data for x in column]) for column in zip(*steps)]
    declared = [body.described.get(name, Described()) for name in body.outputs[first:]]
    shapes = [[max(size, 0) for size in each.shape or ()] for each in declared]
    return [torch.zeros(0, *shape, dtype=each.dtype) for each, shape in zip(declared, shapes)]


@imports("If", outputs=MANY, sized_by_values=True)
def _if(condition: Value, *, then_branch: Body, else_branch: Body, site: Site) -> list[Value]:
    return site.run(then_branch if condition.data.item() else else_branch, [])


@imports("Loop", outputs=MANY, sized_by_values=True)
def _loop(
    most: Value | None = None, condition: Value | None = None, *given: Value, body: Body, site: Site
) -> list[Value | Tensor]:
    """Without a first condition, the one that the body gives is not heeded."""
    site.defer()
    states, limit = list(given), most.data.item() if most else math.inf
    running = condition or site.scope.constant(True)
    steps: list[list[Value]] = []
    while len(steps) < limit and (condition is None or running.data.item()):
        running, *results = site.run(body, [site.scope.constant(len(steps)), running, *states])
        states = results[: len(states)]
        steps.append(results[len(states) :])
    return [*states, *_stacked(steps, body, 1 + len(states), site)]


@imports("Scan", outputs=MANY, sized_by_values=True)
def _scan(
    *given: Value,
    body: Body,
    num_scan_inputs: int,
    scan_input_axes: Ints = (),
    scan_input_directions: Ints = (),
    scan_output_axes: Ints = (),
    scan_output_directions: Ints = (),
    site: Site,
) -> list[Value | Tensor]:
    if site.opset < 9:
        raise Refused("the batches of opset 8")
    site.defer()
    states, zeros = list(given[:-num_scan_inputs]), [0] * (len(given) + len(body.outputs))
    scanned = zip(given[-num_scan_inputs:], scan_input_axes or zeros, scan_input_directions or zeros)
    steps = []
    for rows in zip(*[x.data.unbind(axis)[:: -1 if back else 1] for x, axis, back in scanned], strict=True):
        results = site.run(body, [*states, *map(site.scope.constant, rows)])
        states = results[: len(states)]
        steps.append(results[len(states) :])
    stacked = zip(_stacked(steps, body, len(states), site), scan_output_axes or zeros, scan_output_directions or zeros)
    return [*states, *[(x.flip(0) if back else x).movedim(0, axis) for x, axis, back in stacked]]

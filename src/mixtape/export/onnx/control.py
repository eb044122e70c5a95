"""``foreach``, ``while_loop`` and ``cond`` as Scan, Loop and If."""

from collections.abc import Sequence
from contextlib import suppress

import torch

from mixtape.core.attributes import Shape
from mixtape.core.mode import mode
from mixtape.core.rules import ValueType
from mixtape.export.onnx.builder import Value, op
from mixtape.export.onnx.writer import Site, translates
from mixtape.export.translation import Unsupported
from mixtape.graph.ir import Graph


def _run(a: Site, graph: Graph, places: Shape, values: Sequence[Value]) -> list[Value]:
    return a.inline(graph, [values[place] for place in places])


def _truth(a: Site, values: Sequence[Value]) -> Value:
    return _run(a, a.subgraphs[0], a.cond_input_locs, values)[0].to(torch.bool).reshape()


@translates("_foreach")
def _foreach(a: Site, *inputs: Value) -> list[Value]:
    count, carried = len(a.in_data_locs), len(a.in_state_locs)
    data, states, rest = inputs[:count], inputs[count : count + carried], inputs[count + carried :]
    # In ``mx.nd``, the row of a vector has one element.
    lifted = [x.ndim == 1 and not mode.np_shape for x in data]
    rows = [
        ValueType(x.dtype, (1,), (1,)) if lift else ValueType(x.dtype, (x.shape or ())[1:], x.example[1:])
        for x, lift in zip(data, lifted)
    ]

    def step(*values: Value) -> list[Value]:
        frame = dict(zip((*a.in_state_locs, *a.in_data_locs, *a.remain_locs), (*values, *rest)))
        results = a.inline(a.subgraphs[0], [frame[place] for place in range(len(frame))])
        return [*results[a.num_out_data :], *results[: a.num_out_data]]

    body = a.builder.nested([*[x.type for x in states], *rows], step)
    given = [*states, *[x.unsqueeze(1) if lift else x for x, lift in zip(data, lifted)]]
    results = a.builder.many("Scan", given, [x.dtype for x in body.outputs], body=body, num_scan_inputs=count)
    return [*results[carried:], *results[:carried]]


@translates("_while_loop")
def _while_loop(a: Site, *inputs: Value) -> list[Value]:
    places = [a.func_input_locs[place] for place in a.func_var_locs]

    def holding(variables: Sequence[Value]) -> list[Value]:
        return list((dict(enumerate(inputs)) | dict(zip(places, variables))).values())

    def step(number: Value, running: Value, *variables: Value) -> list[Value]:
        results = _run(a, a.subgraphs[1], a.func_input_locs, holding(variables))
        return [_truth(a, holding(results[a.num_out_data :])), *results[a.num_out_data :], *results[: a.num_out_data]]

    first = [inputs[place] for place in places]
    counters = ValueType(torch.int64, (), ()), ValueType(torch.bool, (), ())
    body = a.builder.nested([*counters, *[x.type for x in first]], step)
    given = [a.builder.number(a.max_iterations, torch.int64), _truth(a, inputs), *first]
    results = a.builder.many("Loop", given, [x.dtype for x in body.outputs[1:]], body=body)
    padded = []
    for entry, steps in zip(a.node.outputs, results[len(places) :]):
        taken = steps.size(0)
        with suppress(Unsupported):  # after no step at all, the free dimensions would be 0
            steps = steps.reshape(taken, *a.scope.sizes_of(entry)[1:])
        zeros = a.builder.full([a.max_iterations - taken, op("Shape", steps, start=1)], 0, steps.dtype)
        padded.append(op("Concat", steps, zeros, axis=0))
    return [*padded, *results[: len(places)]]


@translates("_cond")
def _cond(a: Site, *inputs: Value) -> list[Value]:
    then = a.builder.nested([], lambda: _run(a, a.subgraphs[1], a.then_input_locs, inputs))
    otherwise = a.builder.nested([], lambda: _run(a, a.subgraphs[2], a.else_input_locs, inputs))
    types = [x.dtype for x in then.outputs]
    return a.builder.many("If", [_truth(a, inputs)], types, then_branch=then, else_branch=otherwise)

"""``_foreach``, ``_while_loop`` and ``_cond``, with the attributes that MXNet's files give them.

Each is described by its wiring: for every subgraph, which of the node's inputs feeds each of the subgraph's inputs.
"""

import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Unpack

import torch
from torch import Tensor

from mixtape.core import amp, dtypes, integers, tape
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.gradient import densify
from mixtape.core.mode import mode, scope
from mixtape.core.registry import NO_VALUES, Operator, Options, T, Values, register
from mixtape.core.rules import Shapes, Types, is_known, merge
from mixtape.graph.ir import Graph, Node
from mixtape.graph.subgraph import Subgraph

Wiring = Sequence[Sequence[int]]
Described = tuple[Shape | None, torch.dtype | None]


def _subgraphs(graphs: Sequence[Graph] | str) -> tuple[Subgraph, ...]:
    if isinstance(graphs, str):
        raise TypeError
    return tuple(graph if isinstance(graph, Subgraph) else Subgraph(graph.outputs) for graph in graphs)


Subgraphs = Annotated[tuple[Subgraph, ...], _subgraphs]


def _within(trait: str) -> Callable[[Attrs], bool]:
    return lambda attrs: any(node.has(trait) for subgraph in attrs.subgraphs for node in subgraph.nodes)


class _ControlOperator(Operator[..., list[Tensor]]):
    """An operator whose rules come from its subgraphs. ``wiring`` raises ValueError if the attributes do not fit."""

    def __init__(
        self, kernel: Callable[..., list[Tensor]], wiring: Callable[[Attrs], Wiring], **options: Unpack[Options]
    ) -> None:
        self._wiring = wiring
        options["outputs"] = lambda attrs: attrs.num_outputs if attrs.num_outputs != 1 else ("output",)
        options["variadic_names"] = lambda attrs: [f"arg{i}" for i in range(_input_count(wiring(attrs)))]
        options["pure"] = lambda attrs: all(subgraph.is_pure for subgraph in attrs.subgraphs)
        options["makes_sparse"], options["random"] = _within("makes_sparse"), _within("random")
        options["aux"], options["any_storage"] = (), True
        super().__init__(kernel, [kernel.__name__], **options)
        register(self)

    def parse(self, given: Values, choices: Values = NO_VALUES) -> dict[str, Any]:
        attrs = super().parse(given)
        try:
            wiring = self._wiring(self.view(attrs))
            used = {position for row in wiring for position in row}
            fits = [len(row) for row in wiring] == [len(graph.inputs) for graph in attrs["subgraphs"]]
            if not fits or used != set(range(len(used))):
                raise ValueError("its subgraphs have other inputs than its attributes say")
        except (ValueError, IndexError) as error:
            raise MXValueError(f"{self.name}: {error}") from None
        return attrs

    def unparse(self, attrs: Values, input_count: int) -> dict[str, str]:
        numbers = {name: value for name, value in attrs.items() if name != "subgraphs"}
        text = {name: str(list(value) if isinstance(value, tuple) else value) for name, value in numbers.items()}
        return {"num_args": str(input_count + len(attrs["subgraphs"])), **text}

    def infer_types(self, inputs: Types, outputs: Types, attrs: Values) -> tuple[Types, Types]:
        inner, parts = list(inputs), list(zip(attrs["subgraphs"], self._wiring(self.view(attrs))))
        conditions = parts[: len(parts) > 1]  # of several subgraphs, the first decides and the rest give the outputs
        for graph, row in parts[len(conditions) :]:
            outputs = _through(graph.types, row, inner, outputs)
        for graph, row in conditions:
            _through(graph.types, row, inner, ())
        return inner, outputs

    def aux_positions(self, attrs: Values, given: int) -> Sequence[int]:
        pairs = zip(attrs["subgraphs"], self._wiring(self.view(attrs)))
        return sorted({at for graph, row in pairs for node, at in zip(graph.inputs, row) if node in graph.aux})


def _input_count(wiring: Wiring) -> int:
    return max((position + 1 for row in wiring for position in row), default=0)


def _describe(layouts: Sequence[Described]) -> str:
    shown = [f"{dtypes.NAMES[dtype] if dtype else ''}{tuple(shape or ())}" for shape, dtype in layouts]
    return ", ".join(shown) or "nothing"


def check_same_layouts(problem: str, sides: tuple[str, str], first: Sequence[Tensor], second: Sequence[Tensor]) -> None:
    """Refuse two lists of tensors that differ in length, shapes or types, and show both."""
    alike = [a.shape == b.shape and amp.are_alike(a.dtype, b.dtype) for a, b in zip(first, second)]
    if len(first) != len(second) or not all(alike):
        shown = [_describe([(x.shape, x.dtype) for x in side]) for side in (first, second)]
        raise MXValueError(f"{problem}: {sides[0]} {shown[0]}, but {sides[1]} {shown[1]}")


def check_states(before: Sequence[Tensor], after: Sequence[Tensor]) -> None:
    """Refuse a step that changes the number, shapes or types of a loop's states."""
    check_same_layouts("the states of a loop must stay alike", ("the body got", "returned"), before, after)


def _step_outputs(
    steps: list[list[Tensor]], body: Subgraph, inputs: Sequence[Tensor], count: int, length: int, device: torch.device
) -> list[Tensor]:
    """Stack each output over the steps, and pad it with zeros to ``length``."""
    if not steps:
        shapes = body.shapes([tuple(x.shape) for x in inputs])[1][:count]
        types = body.types([x.dtype for x in inputs])[1]
        sizes = [[max(size, 0) for size in shape or ()] for shape in shapes]
        return [torch.zeros((length, *size), dtype=dtype, device=device) for size, dtype in zip(sizes, types)]

    def stack(column: Sequence[Tensor]) -> list[Tensor]:
        x = torch.stack([densify(x) for x in column])
        return [torch.cat((x, x.new_zeros((length - len(x), *x.shape[1:])))) if len(x) < length else x]

    return [integers.moved(stack, column)[0] for column in zip(*steps)]


def _through(
    solve: Callable[..., tuple[list[T], list[T]]], row: Sequence[int], inputs: list[T], outputs: Sequence[T]
) -> list[T]:
    """Infer through a subgraph: update the node's ``inputs``, and return the subgraph's outputs."""
    found_inputs, found_outputs = solve([inputs[position] for position in row], outputs)
    for position, value in zip(row, found_inputs):
        inputs[position] = value
    return found_outputs


def _loop_shapes(
    body: Subgraph, row: Sequence[int], inputs: list[Shape | None], outputs: Shapes, states: Sequence[int], length: int
) -> list[Shape | None]:
    count = len(outputs) - len(states)
    for position, final in zip(states, outputs[count:]):
        inputs[position] = merge(inputs[position], final)
    found = _through(body.shapes, row, inputs, [shape and shape[1:] for shape in outputs[:count]])
    for position, after in zip(states, found[count:]):
        try:
            inputs[position] = merge(inputs[position], after)
        except ValueError:
            got = f"the body got {inputs[position]}, but returned {after}"
            raise ValueError(f"the states of a loop must stay alike: {got}") from None
    return [None if shape is None else (length, *shape) for shape in found[:count]] + [inputs[i] for i in states]


# foreach. Its inputs are the data, the states, and what the body closed over.


def _foreach_wiring(attrs: Attrs) -> Wiring:
    (body,) = attrs.subgraphs
    places = (*attrs.in_data_locs, *attrs.in_state_locs, *attrs.remain_locs)
    if sorted(places) != list(range(len(places))) or not attrs.in_data_locs:
        raise ValueError("it needs data, and one place in the body for each input")
    stacked = attrs.num_outputs - len(attrs.in_state_locs)
    if not 0 <= attrs.num_out_data == stacked or len(body.outputs) != attrs.num_outputs:
        raise ValueError("its body has other outputs than its attributes say")
    return [sorted(range(len(places)), key=places.__getitem__)]


def _row_shape(shape: Shape) -> Shape:
    return shape[1:] or (() if mode.np_shape else (1,))


def _foreach_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    count = len(attrs.in_data_locs)
    length = max((shape[0] for shape in (*inputs[:count], *outputs[: attrs.num_out_data]) if shape), default=-1)
    inner = [*[_row_shape(shape) if shape else None for shape in inputs[:count]], *inputs[count:]]
    states = range(count, count + len(attrs.in_state_locs))
    results = _loop_shapes(attrs.subgraphs[0], _foreach_wiring(attrs)[0], inner, outputs, states, length)
    data = [(length,) if old and len(old) == 1 else new and (length, *new) for old, new in zip(inputs, inner[:count])]
    return [*[shape or None for shape in data], *inner[count:]], results


def rows_of(data: Sequence[Tensor]) -> int:
    """Return the number of steps that a loop over these arrays takes."""
    if len({tuple(x.shape[:1]) for x in data}) != 1 or not data[0].ndim:
        raise MXValueError(f"the data of foreach must agree in the first dimension: {[tuple(x.shape) for x in data]}")
    return len(data[0])


def _rows(data: Sequence[Tensor]) -> Sequence[Tensor]:
    (x,) = data
    x = x.clone() if tape.may_change(x) else x  # as an eager loop copies its rows
    # unbind, whose gradient is one stack; that of x[t] would be as large as x at every step.
    return x.reshape(len(x), *_row_shape(tuple(x.shape))).unbind()


def _foreach(
    *inputs: Tensor,
    subgraphs: Subgraphs,
    num_outputs: int,
    num_out_data: int,
    in_data_locs: Shape,
    in_state_locs: Shape = (),
    remain_locs: Shape = (),
    device: torch.device,
) -> list[Tensor]:
    """Run a subgraph on each row of the data, carrying states. Use ``contrib.foreach``."""
    (body,) = subgraphs
    count = len(in_data_locs)
    data, states = [densify(x) for x in inputs[:count]], inputs[count : count + len(in_state_locs)]
    length = rows_of(data)
    columns = [integers.moved(_rows, [x]) for x in data]
    frame = [inputs[0]] * len(inputs)
    firsts = [rows[0] if length else x.new_zeros(_row_shape(tuple(x.shape))) for x, rows in zip(data, columns)]
    for place, value in zip((*in_data_locs, *in_state_locs, *remain_locs), (*firsts, *inputs[count:])):
        frame[place] = value
    code, steps = body.runner(frame, device), []
    with scope(instances=None):
        for rows in zip(*columns):
            for place, value in zip((*in_data_locs, *in_state_locs), (*rows, *states)):
                frame[place] = value
            results = (body.runner(frame, device) if amp.active else code)(frame, device)  # a state's type may change
            check_states(states, results[num_out_data:])
            steps.append(results[:num_out_data])
            states = tuple(results[num_out_data:])
    return [*_step_outputs(steps, body, frame, num_out_data, length, device), *states]


FOREACH = _ControlOperator(_foreach, _foreach_wiring, shapes=_foreach_shapes, recurrent=True)


# while_loop. Its subgraphs are the condition and the body.


def _while_wiring(attrs: Attrs) -> Wiring:
    test, body = attrs.subgraphs
    if len(test.outputs) != 1 or len(body.outputs) != attrs.num_outputs or attrs.max_iterations < 0:
        raise ValueError("its subgraphs have other outputs than its attributes say")
    if not 0 <= attrs.num_out_data == attrs.num_outputs - len(set(_loop_variables(attrs))):
        raise ValueError("it needs one place in the body for each loop variable")
    return attrs.cond_input_locs, attrs.func_input_locs


def _loop_variables(attrs: Attrs) -> list[int]:
    return [attrs.func_input_locs[place] for place in attrs.func_var_locs]


def _while_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    (test, body), inner = attrs.subgraphs, list(inputs)
    results = _loop_shapes(body, attrs.func_input_locs, inner, outputs, _loop_variables(attrs), attrs.max_iterations)
    _through(test.shapes, attrs.cond_input_locs, inner, ())
    return inner, results


def truth(condition: Tensor) -> bool:
    """Read a condition, which must be a single number."""
    if condition.numel() != 1:
        raise MXValueError(f"a condition must have one element, not shape {tuple(condition.shape)}")
    return bool(densify(condition))


def _run(graph: Subgraph, places: Shape, inputs: Sequence[Tensor], device: torch.device) -> list[Tensor]:
    frame = [inputs[place] for place in places]
    return graph.runner(frame, device)(frame, device)


def _while_loop(
    *inputs: Tensor,
    subgraphs: Subgraphs,
    num_outputs: int,
    num_out_data: int,
    max_iterations: int,
    cond_input_locs: Shape,
    func_input_locs: Shape,
    func_var_locs: Shape,
    device: torch.device,
) -> list[Tensor]:
    """Run a subgraph for as long as another gives true. Use ``contrib.while_loop``."""
    (test, body), values = subgraphs, list(inputs)
    variables = [func_input_locs[place] for place in func_var_locs]
    steps: list[list[Tensor]] = []
    with scope(instances=None):
        while len(steps) < max_iterations and truth(_run(test, cond_input_locs, values, device)[0]):
            results = _run(body, func_input_locs, values, device)
            check_states([values[position] for position in variables], results[num_out_data:])
            steps.append(results[:num_out_data])
            for position, value in zip(variables, results[num_out_data:]):
                values[position] = value
    frame = [values[place] for place in func_input_locs]
    outputs = _step_outputs(steps, body, frame, num_out_data, max_iterations, device)
    return outputs + [values[position] for position in variables]


WHILE_LOOP = _ControlOperator(_while_loop, _while_wiring, shapes=_while_shapes, reads_values=True)


# cond. Its subgraphs are the condition and the two branches.


def _cond_wiring(attrs: Attrs) -> Wiring:
    if [len(graph.outputs) for graph in attrs.subgraphs] != [1, attrs.num_outputs, attrs.num_outputs]:
        raise ValueError("its subgraphs have other outputs than its attributes say")
    return attrs.cond_input_locs, attrs.then_input_locs, attrs.else_input_locs


def _branch_mismatch(then: Sequence[Described], otherwise: Sequence[Described]) -> ValueError:
    sides = f"then_func returns {_describe(then)}, but else_func returns {_describe(otherwise)}"
    return ValueError(f"the branches of cond must be alike: {sides}")


def _cond_shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    inner = list(inputs)
    _, *sides = (
        _through(graph.shapes, row, inner, outputs if number else ())
        for number, (graph, row) in enumerate(zip(attrs.subgraphs, _cond_wiring(attrs)))
    )
    try:
        return inner, list(map(merge, *sides))
    except ValueError:
        raise _branch_mismatch(*[[(shape, None) for shape in side] for side in sides]) from None


@lru_cache(maxsize=256)
def _inferred_layouts(
    graph: weakref.ref[Subgraph], layouts: tuple[tuple[Shape, torch.dtype], ...], np_shape: bool
) -> list[Described]:
    """Find what a branch would give, unless it could not run on such inputs, as a guarded one need not."""
    branch = graph()
    assert branch is not None
    with suppress(MXNetError):
        shapes = branch.shapes([tuple(shape) for shape, _ in layouts])[1]
        return list(zip(shapes, branch.types([dtype for _, dtype in layouts])[1]))
    return []


def _cond(
    *inputs: Tensor,
    subgraphs: Subgraphs,
    num_outputs: int,
    cond_input_locs: Shape,
    then_input_locs: Shape = (),
    else_input_locs: Shape = (),
    device: torch.device,
) -> list[Tensor]:
    """Run one of two subgraphs, as a third decides. Use ``contrib.cond``."""
    chosen = truth(_run(subgraphs[0], cond_input_locs, inputs, device)[0])
    branches = [(subgraphs[1], then_input_locs), (subgraphs[2], else_input_locs)]
    taken, (other, places) = branches if chosen else branches[::-1]
    results = _run(*taken, inputs, device)
    given = tuple([(inputs[place].shape, inputs[place].dtype) for place in places])
    expected = _inferred_layouts(weakref.ref(other), given, mode.np_shape)
    pairs = zip(expected, results)
    if any(is_known(shape) and (shape, dtype or x.dtype) != (x.shape, x.dtype) for (shape, dtype), x in pairs):
        actual = [(result.shape, result.dtype) for result in results]
        raise _branch_mismatch(*((actual, expected) if chosen else (expected, actual)))
    return results


COND = _ControlOperator(_cond, _cond_wiring, shapes=_cond_shapes, reads_values=True)


def feeds_of(node: Node) -> tuple[list[tuple[Subgraph, Sequence[int]]], Sequence[int]]:
    """Return the subgraphs that give a node's outputs, each with its row of the wiring, and the loop's states.

    Those are the positions of the inputs that take the values of the last outputs at each step.
    """
    assert isinstance(node.op, _ControlOperator)
    attrs = node.op.view(node.attrs)
    parts = list(zip(attrs.subgraphs, node.op._wiring(attrs)))
    if node.op is FOREACH:
        return parts, range(len(attrs.in_data_locs), len(attrs.in_data_locs) + len(attrs.in_state_locs))
    return parts[1:], _loop_variables(attrs) if node.op is WHILE_LOOP else ()

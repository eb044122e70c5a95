"""Loops and branches: Python's own ``for``, and local functions where values decide."""

from collections.abc import Callable, Sequence

from mixtape.core.attributes import Shape
from mixtape.export.pytorch.helpers import control, helper
from mixtape.export.pytorch.members import Value
from mixtape.export.pytorch.text.expressions import Expr, literal, torch
from mixtape.export.pytorch.text.statements import Statement
from mixtape.export.pytorch.writer import Site, translates
from mixtape.graph.ir import Entry
from mixtape.ops.operands import scalar_shape


def _pinned(hint: str, like: Value | None = None) -> Value:
    value = Value(hint, like.kind, like.known_rank) if like else Value(hint)
    value.pinned = True
    return value


def _assign(a: Site, targets: Sequence[Value], values: Sequence[Expr]) -> None:
    """Assign all at once, since a value may be one of the targets."""
    pairs = [(target, value) for target, value in zip(targets, values) if target is not value]
    if len(pairs) > 1 and any(value in targets for _, value in pairs):
        a.writer.body.append(Statement(literal(tuple(x for _, x in pairs)), literal(tuple(x for x, _ in pairs))))
    else:
        a.writer.body += [Statement(value, target) for target, value in pairs]


def _variables(a: Site, hint: str, values: Sequence[Expr]) -> list[Value]:
    variables = [_pinned(hint, x if isinstance(x, Value) else None) for x in values]
    _assign(a, variables, values)
    return variables


def _shapes(a: Site) -> list[Shape | None]:
    return [a.scope.shapes.get(entry) for entry in a.node.inputs]


def _run(
    a: Site, part: int, places: Sequence[int], inputs: Sequence[Value], shapes: Sequence[Shape | None]
) -> list[Value]:
    return a.inline(a.subgraphs[part], [inputs[at] for at in places], [shapes[at] for at in places])


def _condition(a: Site, inputs: Sequence[Value], shapes: Sequence[Shape | None]) -> Value:
    (holds,) = _run(a, 0, a.cond_input_locs, inputs, shapes)
    return holds.exact or holds


@translates("_foreach")
def _foreach(a: Site, *inputs: Value) -> Sequence[Expr]:
    count, shapes = len(a.in_data_locs), _shapes(a)
    rows, data = [_pinned("row", x) for x in inputs[:count]], list[Expr](inputs[:count])
    for at, row in enumerate(rows):
        shape = shapes[at]
        shapes[at] = None if shape is None else shape[1:] or scalar_shape()
        row.known_rank = None if shape is None else len(shapes[at] or ())
        data[at] = data[at][:, None] if shape and row.known_rank == len(shape) else data[at]
    states = _variables(a, "state", inputs[count : count + len(a.in_state_locs)])
    steps = _variables(a, "steps", [literal([]) for _ in range(a.num_out_data)])
    places, frame = (
        (*a.in_data_locs, *a.in_state_locs, *a.remain_locs),
        [*rows, *states, *inputs[count + len(states) :]],
    )
    over, each = (Expr("zip")(*data), literal(tuple(rows))) if count > 1 else (data[0], rows[0])
    with a.block(Statement(over, each, "for")):
        results = _run(a, 0, sorted(range(len(places)), key=places.__getitem__), frame, shapes)
        a.writer.body += [Statement(column.append(result)) for column, result in zip(steps, results)]
        _assign(a, states, results[len(steps) :])
    return [*map(torch.stack, steps), *states]


def _together(values: Sequence[Expr]) -> Expr:
    return literal(tuple(values) if len(values) > 1 else list(values))


def _function(a: Site, hint: str, parameters: Sequence[Value], write: Callable[[], Expr]) -> Value:
    """Define a local function, which returns what ``write`` gives."""
    function = _pinned(hint)
    with a.block(Statement(Expr(), function(*parameters), "def")):
        result = write()
        a.writer.body.append(Statement(result, keyword="return"))
    return function


def _results_of(a: Site, call: Expr) -> Sequence[Expr]:
    a.writer.body.append(Statement(call, _together(a.results)))
    return a.results


@translates("_while_loop")
def _while_loop(a: Site, *inputs: Value) -> Sequence[Expr]:
    shapes, positions = _shapes(a), [a.func_input_locs[place] for place in a.func_var_locs]
    tables = [
        torch.zeros(tuple(a.scope.sizes_of(Entry(a.node, slot))), **a.placed(a.results[slot].kind))
        for slot in range(a.num_out_data)
    ]
    frame, states = list(inputs), [_pinned("state", inputs[at]) for at in positions]
    for at, state in zip(positions, states):
        frame[at] = state
    goes_on = _function(a, "goes_on", states, lambda: _condition(a, frame, shapes))
    advance = _function(a, "advance", states, lambda: _together(_run(a, 1, a.func_input_locs, frame, shapes)))
    first = [inputs[at] for at in positions]
    return _results_of(a, helper(control.while_loop)(goes_on, advance, first, a.max_iterations, tables=tables or None))


@translates("_cond")
def _cond(a: Site, *inputs: Value) -> Sequence[Expr]:
    shapes = _shapes(a)
    then = _function(a, "then", (), lambda: _together(_run(a, 1, a.then_input_locs, inputs, shapes)))
    otherwise = _function(a, "otherwise", (), lambda: _together(_run(a, 2, a.else_input_locs, inputs, shapes)))
    return _results_of(a, helper(control.cond)(_condition(a, inputs, shapes), then, otherwise))

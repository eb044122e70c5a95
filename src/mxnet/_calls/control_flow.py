"""``foreach``, ``while_loop`` and ``cond``: Python loops and branches on arrays, and subgraphs in a graph."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from torch import Tensor
from torch.utils._pytree import tree_map

from mixtape.core import dispatch, tape
from mixtape.core.array import Array, wrap
from mixtape.core.errors import ArgumentError
from mixtape.core.mode import mode, scope
from mixtape.core.registry import Operator
from mixtape.graph.trace import Abandoned, current_tracer
from mixtape.ops.control import COND, FOREACH, WHILE_LOOP, check_same_layouts, check_states, rows_of, truth
from mxnet._calls import trees
from mxnet._calls.bodies import SymbolBodies, TracedBodies, first_row
from mxnet._calls.operators import call, is_symbolic
from mxnet._types import Operand
from mxnet.base import _as_list

R = TypeVar("R")
Pair = tuple[object, object]  # the outputs and the last states, each nested as the body's are


def _listed(value: object, keep_tuples: bool = False) -> object:
    value = tree_map(lambda leaf: [] if leaf is None else leaf, value)
    return value if keep_tuples else trees.as_lists(value)


def _keeps_tuples(value: object) -> bool:
    """MXNet hands on tuples of ``mx.nd``'s arrays as they are, and makes lists of symbols and of ``mx.np``'s arrays."""
    return all(isinstance(leaf, Array) and not leaf._is_numpy for leaf in trees.flatten(value)[0])


def _flatten(value: object, what: str, keep_tuples: bool = False) -> tuple[list[Any], trees.Structure]:
    is_flat = all(isinstance(member, Array) for member in (value if type(value) is list else [value]))
    leaves, structure = trees.flatten(value if is_flat else _listed(value, keep_tuples and _keeps_tuples(value)))
    if others := trees.constants(structure):
        raise ArgumentError(f"{what} must be arrays, symbols or nested lists of them, not a {type(others[0]).__name__}")
    return leaves, structure


def _tensors(arrays: Sequence[Any]) -> list[Tensor]:
    return [array._tensor for array in arrays]


def _like(values: Sequence[Operand], models: Sequence[Operand]) -> list[Operand]:
    """Give each value the class, NumPy's or MXNet's own, of its model."""
    return [x.as_np_ndarray() if model._is_numpy else x.as_nd_ndarray() for x, model in zip(values, models)]


def _run(
    name: str | None, operands: Sequence[Operand], as_node: Callable[[SymbolBodies], R], eagerly: Callable[[], R]
) -> R:
    if is_symbolic(*operands):
        return as_node(SymbolBodies(name))
    tracer = current_tracer()
    if tracer is not None and tracer.failure is None:
        try:
            return as_node(TracedBodies(name, tracer))
        except Abandoned:
            if tracer.rehearsing:
                raise
    return eagerly()


class _Step:
    """A loop's body on flat lists. It remembers how the outputs nest, and checks that every step is like the first."""

    def __init__(self, loop: str, body: Callable[[list[Operand]], object], states: list[Operand]) -> None:
        self._loop, self._body, self._states = loop, body, states
        self.outputs: list[Any] = []
        self.output_structure: trees.Structure | None = None
        self.state_structure: trees.Structure = trees.LEAF

    def __call__(self, arguments: list[Operand]) -> list[Operand]:
        result = self._body(arguments)
        if not isinstance(result, list | tuple) or len(result) != 2:
            raise ValueError(f"the body of {self._loop} must return a pair: the step's outputs, and the new states")
        outputs, structure = _flatten(result[0], f"the outputs of {self._loop}")
        states, self.state_structure = _flatten(result[1], f"the states of {self._loop}", keep_tuples=True)
        if len(states) != len(self._states):
            raise ArgumentError(f"the body of {self._loop} got {len(self._states)} states, but returned {len(states)}")
        if states and isinstance(states[0], Array):
            check_states(_tensors(self._states), _tensors(states))
        if self.output_structure is None:
            self.outputs, self.output_structure = outputs, structure
        elif not is_symbolic(*outputs):
            sides = "the first step gave", "a later one"
            check_same_layouts(
                f"the steps of {self._loop} must be alike", sides, _tensors(self.outputs), _tensors(outputs)
            )
        return outputs + states

    def nested_outputs(self, outputs: Sequence[Operand]) -> object:
        """Nest the loop's outputs as the body nests a step's."""
        return (
            [] if self.output_structure is None else trees.rebuild(self.output_structure, _like(outputs, self.outputs))
        )


def _stacked(steps: Sequence[Sequence[Operand]], length: int) -> list[Operand]:
    """Stack each output over the steps, and pad it with zeros to ``length``."""
    outputs = [call("stack", *column) for column in zip(*steps)]
    if outputs and length > len(steps):
        pads = [x._wrap(x._tensor.new_zeros((length - len(steps), *x.shape[1:])), x._ctx) for x in outputs]
        return [call("Concat", x, pad, dim=0) for x, pad in zip(outputs, pads)]
    return outputs


def _rows(data: Array) -> list[Operand]:
    """Split in one operator, whose gradient is one stack; that of ``data[t]`` would be as large as ``data``."""
    with scope(np_shape=mode.np_shape or data._is_numpy):
        squeeze = data._tensor.ndim > 1 or mode.np_shape
        return _as_list(call("SliceChannel", data, num_outputs=len(data._tensor), axis=0, squeeze_axis=squeeze))


def foreach(body: Callable[..., object], data: object, init_states: object, name: str | None = None) -> tuple[Any, Any]:
    """Run ``outputs, states = body(row, states)`` for each row of ``data``; return the stacked outputs and last states.

    Data, states and outputs are arrays or nested lists of them. The states keep their shapes and types.

    On arrays it is a Python loop. In a graph it stays one loop, whatever the number of rows. The body may call blocks
    and use arrays from outside, which get their gradients.

    Args:
        body: The function of one step.
        data: What to go through along axis 0: an array, or several of one length.
        init_states: The states for the first step; ``[]`` for none.

    Example:
        >>> def step(row, total):
        ...     return total + row, total + row
        >>> sums, total = mx.nd.contrib.foreach(step, mx.nd.array([[1], [2], [3]]), mx.nd.zeros(1))
        >>> sums.asnumpy().tolist(), total.asnumpy().tolist()
        ([[1.0], [3.0], [6.0]], [6.0])
    """
    sequences, data_structure = _flatten(data, "the data of foreach")
    states, state_structure = _flatten(init_states, "the states of foreach", keep_tuples=True)
    if not sequences:
        raise ValueError("foreach needs at least one array of data")
    count = len(sequences)
    length = 0 if is_symbolic(*sequences) else rows_of(_tensors(sequences))

    def on_lists(arguments: list[Operand]) -> object:
        return body(trees.rebuild(data_structure, arguments), trees.rebuild(state_structure, arguments[count:]))

    step = _Step("foreach", on_lists, states)

    def finish(outputs: Sequence[Operand], final: Sequence[Operand]) -> Pair:
        return step.nested_outputs(outputs), trees.rebuild(step.state_structure, _like(final, states))

    def as_node(bodies: SymbolBodies) -> Pair:
        graph, wiring, _ = bodies.subgraph(step, sequences, states, returns_states=True)
        places = sorted(range(len(wiring)), key=wiring.__getitem__)
        stacked = len(graph.outputs) - len(states)
        results = bodies.apply(
            FOREACH,
            [*sequences, *states],
            subgraphs=[graph],
            num_outputs=len(graph.outputs),
            num_out_data=stacked,
            in_data_locs=places[:count],
            in_state_locs=places[count : count + len(states)],
            remain_locs=places[count + len(states) :],
        )
        return finish(results[:stacked], results[stacked:])

    def eagerly() -> Pair:
        if not length:  # the body runs once, off the record, for its outputs' shapes
            with scope(recording=False, training=False):
                step([*[wrap(first_row(x), x._ctx, x._is_numpy) for x in sequences], *states])
            return finish([x._wrap(x._tensor.new_zeros((0, *x.shape)), x._ctx) for x in step.outputs], states)
        steps, carried = [], states
        for rows in zip(*map(_rows, sequences)):
            results = step([*rows, *carried])
            steps.append(results[: len(step.outputs)])
            carried = results[len(step.outputs) :]
        return finish(_stacked(steps, length), carried)

    return _run(name, [*sequences, *states], as_node, eagerly)


def _condition(value: object, like: Operand) -> Operand:
    """Take a condition that may be a Python value as an array or symbol."""
    if isinstance(value, Operand):
        return value
    with scope(symbolic=is_symbolic(like)):
        return call("_full", shape=(1,), value=bool(value), ctx=getattr(like, "_ctx", None))


def _holds(condition: object) -> bool:
    return truth(condition._read()) if isinstance(condition, Array) else bool(condition)


def while_loop(
    cond: Callable[..., object],
    func: Callable[..., object],
    loop_vars: object,
    max_iterations: int | None = None,
    name: str | None = None,
) -> tuple[Any, Any]:
    """Run ``outputs, loop_vars = func(*loop_vars)`` while ``cond(*loop_vars)``, at most ``max_iterations`` times.

    Returns the outputs, stacked and padded with zeros to ``max_iterations`` rows, and the last ``loop_vars``, which
    keep their shapes and types. If no step runs outside a graph, nothing is known of the outputs, and they are ``[]``.

    Args:
        cond: A function of the variables that gives an array of one element, which is not 0 to go on.
        func: The function of one step.
        loop_vars: The variables' first values: an array, or a list of them.
        max_iterations: The most steps to take, which is the length of the outputs.

    Example:
        >>> halves, (rest,) = mx.nd.contrib.while_loop(
        ...     lambda x: x > 1, lambda x: (x / 2, [x / 2]), [mx.nd.array([4])], max_iterations=3
        ... )
        >>> halves.asnumpy().tolist(), rest.asnumpy().tolist()
        ([[2.0], [1.0], [0.0]], [1.0])
    """
    try:
        limit = -1 if max_iterations is None else int(max_iterations)
    except (TypeError, ValueError):
        limit = -1
    if limit < 0:
        raise ValueError(f"while_loop needs max_iterations, the number of rows of its outputs, not {max_iterations!r}")
    variables, structure = _flatten(loop_vars, "the loop_vars of while_loop")
    if not variables:
        raise ValueError("while_loop needs at least one array in loop_vars")

    def test(values: list[Operand]) -> object:
        return cond(*_as_list(trees.rebuild(structure, values)))

    step = _Step("while_loop", lambda values: func(*_as_list(trees.rebuild(structure, values))), variables)

    def as_node(bodies: SymbolBodies) -> Pair:
        condition, test_wiring, _ = bodies.subgraph(lambda values: [_condition(test(values), values[0])], (), variables)
        graph, wiring, _ = bodies.subgraph(step, (), variables, returns_states=True)
        results = bodies.apply(
            WHILE_LOOP,
            variables,
            subgraphs=[condition, graph],
            num_outputs=len(graph.outputs),
            num_out_data=len(step.outputs),
            max_iterations=limit,
            cond_input_locs=test_wiring,
            func_input_locs=wiring,
            func_var_locs=[wiring.index(position) for position in range(len(variables))],
        )
        return step.nested_outputs(results), trees.rebuild(structure, _like(results[len(step.outputs) :], variables))

    def eagerly() -> Pair:
        steps: list[list[Operand]] = []
        carried = variables
        while len(steps) < limit and _holds(test(carried)):
            results = step(carried)
            steps.append(results[: len(step.outputs)])
            carried = results[len(step.outputs) :]
        if not steps:
            return [], trees.rebuild(structure, _also_from(carried, _closed_over(func)))
        return step.nested_outputs(_stacked(steps, limit)), trees.rebuild(structure, carried)

    return _run(name, variables, as_node, eagerly)


def _first(value: Tensor, *others: Tensor) -> Tensor:
    return value


_FIRST = Operator(_first, ["cond"])
_FIRST.sparse(_first)
_FIRST.sparse_gradient(lambda backward, attrs: backward.grads)


def _closed_over(function: Callable[..., object]) -> list[Array]:
    """Find the arrays that a function holds directly, without running it."""
    values = list(getattr(function, "__defaults__", None) or ())
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # a variable that is not set yet
            values.append(cell.cell_contents)
    return [value for value in values if isinstance(value, Array)]


def _also_from(results: list[Any], arrays: Sequence[Array]) -> list[Operand]:
    """Have a backward pass write zeros for what only code that did not run would have read, as it does in a graph."""
    unused = [array for array in arrays if tape.is_taped(array)] if mode.recording else []
    return [dispatch.invoke(_FIRST, [x, *unused], {}, x._is_numpy)[0] for x in results] if unused else results


def cond(
    pred: object,
    then_func: Callable[..., object],
    else_func: Callable[..., object],
    inputs: object = None,
    name: str | None = None,
) -> Any:
    """Return ``then_func()`` if ``pred``, an array with one element, is true, and otherwise ``else_func()``.

    With ``inputs``, ``pred`` is a function too, and all three get the inputs as their arguments. The two branches
    return arrays of the same number, shapes and types.

    Only the chosen branch is computed, and only it gets gradients. Unlike Python's ``if``, the choice stays in a graph.

    Args:
        pred: The condition.
        then_func, else_func: The branches.
        inputs: An array or a list of them, for the form in which the three are functions of it.

    Example:
        >>> x = mx.nd.array([-3])
        >>> mx.nd.contrib.cond(x > 0, lambda: x, lambda: -x).asnumpy().tolist()
        [3.0]
    """
    if isinstance(inputs, str):  # mx.sym.contrib.cond has the name in that place
        inputs, name = None, inputs
    arguments = [] if inputs is None else _as_list(inputs)
    if callable(pred) and not isinstance(pred, Operand):
        pred = pred(*arguments)
    if not isinstance(pred, Operand):
        result = (then_func if pred else else_func)(*arguments)
        return _listed(result, _keeps_tuples(result))
    structures = []

    def branch(function: Callable[..., object]) -> Callable[[list[Operand]], list[Operand]]:
        def run(_: list[Operand]) -> list[Operand]:
            outputs, structure = _flatten(function(*arguments), "the outputs of cond", keep_tuples=True)
            structures.append(structure)
            return outputs

        return run

    def as_node(bodies: SymbolBodies) -> object:
        test, test_wiring, _ = bodies.subgraph(lambda _: [pred])
        then, then_wiring, first = bodies.subgraph(branch(then_func))
        otherwise, else_wiring, second = bodies.subgraph(branch(else_func))
        problem, sides = "the branches of cond must be alike", ("then_func returns", "else_func returns")
        if len(first) != len(second):
            raise ValueError(f"{problem}: {sides[0]} {len(first)} outputs, but {sides[1]} {len(second)}")
        if not first:
            return eagerly() if isinstance(pred, Array) else []
        if isinstance(pred, Array):
            check_same_layouts(problem, sides, _tensors(first), _tensors(second))
        results = bodies.apply(
            COND,
            [],
            subgraphs=[test, then, otherwise],
            num_outputs=len(first),
            cond_input_locs=test_wiring,
            then_input_locs=then_wiring,
            else_input_locs=else_wiring,
        )
        return trees.rebuild(structures[0], _like(results, first))

    def eagerly() -> object:
        taken, other = (then_func, else_func) if _holds(pred) else (else_func, then_func)
        outputs = _also_from(branch(taken)([]), [*trees.flatten(arguments)[0], *_closed_over(other)])
        return trees.rebuild(structures[-1], outputs)

    return _run(name, [pred], as_node, eagerly)

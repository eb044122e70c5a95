"""Shape and type inference, by each operator's rules or else by its kernel on zeros.

``infer_shapes`` and ``infer_types`` apply the rules forwards and backwards until nothing changes, for graphs of which
only a part is given. ``typed`` goes forwards once, from a call's inputs, and concludes only what is certain.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any, TypeVar

import torch
from torch import Tensor

from mixtape.core import dtypes, rules
from mixtape.core.attributes import Shape, parser_for
from mixtape.core.context import CPU
from mixtape.core.errors import MXNetError, error_like
from mixtape.core.mode import mode, scope
from mixtape.core.registry import Operator
from mixtape.core.rules import ValueType
from mixtape.graph.evaluate import call_node
from mixtape.graph.ir import Entry, Graph, Node, variable

T = TypeVar("T")
Rule = Callable[
    [Node, Operator[..., Any], list[T | None], list[T | None]], tuple[Sequence[T | None], Sequence[T | None]]
]

# Stand-ins for an unknown dimension: what comes out the same for both does not depend on it.
_TRIAL_SIZES = (12, 24)


# On a variable that was declared under NumPy's shapes, where 0 is a size and () a scalar's shape.
NUMPY_SHAPE_NOTE = "__np_shape__"


def from_user(shape: Sequence[int] | None) -> Shape | None:
    """Read a shape in which, unless NumPy's shapes are on, 0 and ``()`` mean unknown."""
    if shape is None:
        return None
    sizes: Shape = parser_for(Shape)(shape)
    return tuple(max(size, -1) for size in sizes) if mode.np_shape else tuple(size or -1 for size in sizes) or None


def to_user(shape: Shape | None) -> Shape | None:
    """Undo ``from_user``."""
    return shape if mode.np_shape else tuple(max(size, 0) for size in shape or ())


def _noted(node: Node, note: str, parse: Callable[[Any], T]) -> T | None:
    text = node.notes.get(note, "None")
    try:
        return None if text in ("None", "-1") else parse(text)
    except (ValueError, TypeError, KeyError):
        raise MXNetError(f"variable {node.name}: cannot read {note} = {text!r:.200}") from None


def declared_type(node: Node) -> torch.dtype | None:
    """Return the type that a variable was declared with."""
    return _noted(node, "__dtype__", lambda text: dtypes.BY_CODE[int(text)])


def declared_shape(node: Node) -> Shape | None:
    """Return the shape that a variable was declared with. As in files, 0 and ``()`` are unknown, unless noted."""
    shape: Shape | None = _noted(node, "__shape__", parser_for(Shape))
    if shape is not None and NUMPY_SHAPE_NOTE in node.notes:
        return tuple(max(size, -1) for size in shape)
    return tuple(size if size > 0 else -1 for size in shape) if shape else None


def _solve(
    graph: Graph,
    known: dict[Entry, T],
    rule: Rule[T],
    merge: Callable[[T | None, T | None], T | None],
    complete: Callable[[T | None], bool],
) -> bool:
    """Add all that ``rule`` implies to ``known``, and tell whether that was anything."""
    pending = [(node, node.op, node.outputs) for node in graph.nodes if node.op]
    tried: dict[Node, list[T | None]] = {}
    progress, changed = False, True
    while changed:
        changed, unsettled = False, []
        for task in pending:
            node, op, outputs = task
            entries = (*node.inputs, *outputs)
            before = [known.get(entry) for entry in entries]
            if tried.get(node) != before:
                tried[node] = before
                try:
                    found = rule(node, op, before[: len(node.inputs)], before[len(node.inputs) :])
                    for entry, value in (*zip(node.inputs, found[0]), *zip(outputs, found[1])):
                        merged = _merged(entry, known.get(entry), value, merge)
                        if merged is not None and merged != known.get(entry):
                            known[entry] = merged
                            progress = changed = True
                except Exception as error:
                    raise error_like(error, f"{op.name} ({node.name}): {error}") from error
            if not all(complete(known.get(entry)) for entry in entries):
                unsettled.append(task)
        pending = unsettled[::-1]
    return progress


def _merged(entry: Entry, old: T | None, new: T | None, merge: Callable[[T | None, T | None], T | None]) -> T | None:
    try:
        return merge(old, new)
    except ValueError:
        raise ValueError(f"{entry.name} is {old}, but must be {new}") from None


def _merge_types(old: torch.dtype | None, new: torch.dtype | None) -> torch.dtype | None:
    if old and new and old != new:
        raise ValueError
    return old or new


def infer_types(
    graph: Graph, given: Mapping[Entry, torch.dtype], default: torch.dtype | None = None
) -> dict[Entry, torch.dtype]:
    """Find the types that follow from the given ones. Inputs that stay open take ``default``, first ones first."""
    known = {Entry(node): dtype for node in graph.inputs if (dtype := declared_type(node))} | dict(given)

    def solve() -> None:
        _solve(graph, known, lambda node, op, ins, outs: op.infer_types(ins, outs, node.attrs), _merge_types, bool)

    solve()
    for batch in (graph.inputs[:1], graph.inputs) if default else ():
        if any(Entry(node) not in known for node in batch):
            known.update({Entry(node): default for node in batch if default and Entry(node) not in known})
            solve()
    return known


def run_on_zeros(node: Node, shapes: Sequence[Shape], types: Sequence[torch.dtype]) -> Sequence[Tensor]:
    """Run a node for its results' shapes and types alone, leaving the random generator as it was."""
    assert node.op is not None
    inputs = [torch.zeros(shape, dtype=dtype) for shape, dtype in zip(shapes, types)]
    with nullcontext() if node.op.is_pure(node.attrs) else CPU.same_random_state(), scope(training=False):
        return call_node(node, inputs, CPU.torch_device)


def infer_shapes(
    graph: Graph,
    given: Mapping[Entry, Shape],
    types: Mapping[Entry, torch.dtype] | None = None,
    guess: bool = False,
) -> dict[Entry, Shape]:
    """Find the shapes that follow from the given ones.

    With ``guess``, an operand of unknown shape is in the end taken not to broadcast.
    """
    known = {Entry(node): shape for node in graph.inputs if (shape := declared_shape(node)) is not None} | dict(given)
    all_types: dict[Entry, torch.dtype] = {}

    def measured(node: Node, shapes: Sequence[Shape]) -> list[Shape]:
        if not all_types:
            with suppress(MXNetError):
                all_types.update(infer_types(graph, types or {}, torch.float32))
        input_types = [all_types.get(entry, torch.float32) for entry in node.inputs]
        return [tuple(result.shape) for result in run_on_zeros(node, shapes, input_types)]

    def exact(node: Node, op: Operator[..., Any], ins: Any, outs: rules.Shapes) -> tuple[rules.Shapes, rules.Shapes]:
        found_ins, found_outs = op.infer_shapes(ins, outs, node.attrs)
        if len(found_outs) < len(outs) or None in found_outs:
            shapes: Any = [*map(rules.merge, ins, found_ins), *ins[len(found_ins) :]]
            if all(map(rules.is_known, shapes)) and (shapes or not op.shape_rule):
                found_outs = measured(node, shapes)
        return found_ins, found_outs

    def partial(node: Node, op: Operator[..., Any], ins: Any, outs: rules.Shapes) -> tuple[rules.Shapes, rules.Shapes]:
        if op.shape_rule or None in ins or all(map(rules.is_known, ins)):
            return [], []
        try:
            trials = [[tuple(size if n < 0 else n for n in shape) for shape in ins] for size in _TRIAL_SIZES]
            first, second = (measured(node, shapes) for shapes in trials)
        except (RuntimeError, ValueError, IndexError):
            return [], []
        return [], [tuple(m if m == n > 0 else -1 for m, n in zip(a, b)) for a, b in zip(first, second)]

    def equal(node: Node, op: Operator[..., Any], ins: Any, outs: rules.Shapes) -> tuple[rules.Shapes, rules.Shapes]:
        if op.shape_rule is rules.broadcast_shape and any(map(rules.is_known, ins)):
            with suppress(ValueError):
                return rules.same_shape(ins, outs, op.view(node.attrs))
        return [], []

    def solve(rule: Rule[Shape]) -> bool:
        return _solve(graph, known, rule, rules.merge, rules.is_known)

    solve(exact)
    while not all(rules.is_known(known.get(Entry(node))) for node in graph.nodes):
        if not (solve(partial) or (guess and solve(equal))):
            break
        solve(exact)
    return known


def close_shapes(graph: Graph, tensors: Sequence[Tensor]) -> Graph:
    """Fill in the dimensions that nodes such as ``zeros((0, 4))`` leave to their consumers."""
    if not any(node.has_open_shape for node in graph.nodes):
        return graph
    given = {Entry(node): tuple(tensor.shape) for node, tensor in zip(graph.inputs, tensors)}
    types = {Entry(node): tensor.dtype for node, tensor in zip(graph.inputs, tensors)}
    shapes = infer_shapes(graph, given, types, guess=True)

    def close(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if not node.has_open_shape:
            return None
        shape = shapes.get(Entry(node))
        if not rules.is_known(shape):
            raise MXNetError(f"{node.name}: nothing in the graph settles its shape {node.attrs.get('shape', ())}")
        return node.with_inputs(inputs, shape=shape).outputs

    return graph.rewrite(close)


def result_types(node: Node, inputs: Sequence[ValueType | None]) -> Sequence[ValueType | None]:
    """Find the types of a node's results, or None where values or Python code decide. It raises if the call would."""
    op, unknown = node.op, [None] * len(node.outputs)
    given = [each for each in inputs if each is not None]
    if op is None or len(given) < len(inputs) or node.calls_python or node.has("makes_sparse"):
        return unknown
    examples, shapes, types = [x.example for x in given], [x.shape for x in given], [x.dtype for x in given]
    sized = op.options.get("sized_by_values", False)
    if sized([torch.empty(0, dtype=dtype) for dtype in types]) if callable(sized) else sized:
        return unknown
    is_fixed = shapes == examples
    if node.has("ranked_by_sizes") and not is_fixed:
        return unknown
    wanted, found = op.infer_shapes(examples, unknown, node.attrs)
    for entry, example, shape in zip(node.inputs, examples, wanted):
        _merged(entry, example, shape, rules.merge)
    found_types = op.infer_types(types, unknown, node.attrs)[1]
    results = [(t, shape) for t, shape in zip(found_types, found) if t is not None and rules.is_known(shape)]
    if len(results) < len(unknown):
        results = [(x.dtype, tuple(x.shape)) for x in run_on_zeros(node, examples, types)]
    always = [shape for _, shape in results] if is_fixed else op.infer_shapes(shapes, unknown, node.attrs)[1]
    return [ValueType.of(dtype, example, fixed) for (dtype, example), fixed in zip(results, [*always, *unknown])]


def with_types(node: Node) -> Node:
    """Note the types of a new node's results on it. What is wrong with the call is left for a run to explain."""
    node.types = [None] * len(node.outputs)
    with suppress(Exception):
        node.types = result_types(node, [entry.type for entry in node.inputs])
    return node


def typed(graph: Graph, inputs: Sequence[ValueType | None]) -> Graph:
    """Copy a graph, with the type of each value that follows from those of its inputs."""
    variables = [variable(node.name).node for node in graph.inputs]
    copies = dict(zip(graph.inputs, variables))
    for copy, given in zip(variables, inputs):
        copy.types = [given]
    known: dict[object, Sequence[ValueType | None]] = {}  # an unrolled network asks the same again and again
    for node in graph.schedule:
        if node.op is not None:
            copy = copies[node] = node.with_inputs([Entry(copies[source], slot) for source, slot in node.inputs])
            question = node.op, repr(node.attrs) if node.has_plain_attrs else node, *[x.type for x in copy.inputs]
            copy.types = known[question] = known.get(question) or with_types(copy).types
    return Graph([Entry(copies[source], slot) for source, slot in graph.outputs], variables)

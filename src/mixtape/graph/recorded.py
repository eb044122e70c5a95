"""A recorded computation as a graph."""

from collections import Counter
from collections.abc import Callable, Sequence

from torch import Tensor

from mixtape.core import tape
from mixtape.core.array import Array
from mixtape.core.errors import MXNetError
from mixtape.core.registry import AnyOperator, Operator, Values, find
from mixtape.graph.ir import Entry, Graph, Node, variable

MakeNode = Callable[..., Entry]  # from an operator's name, its inputs, and attributes as keywords


class Joined(Operator[..., Tensor]):
    """One kernel for several operators in eager code, whose result is in a new buffer.

    ``parts`` makes their nodes, from a maker and the inputs.
    """

    def __init__(self, kernel: Callable[..., Tensor], name: str, parts: Callable[..., Entry]) -> None:
        super().__init__(kernel, [name], product=True)
        self.parts = parts


def recorded_graph(head: Array) -> Graph:
    """Rebuild the steps behind an array. Variables, constants and spent results become inputs."""
    if not tape.is_taped(head):
        raise MXNetError("get_symbol: the array was not recorded from one that called attach_grad(), or is spent")
    values: dict[tape.Step, Sequence[Entry]] = {}
    inputs: dict[object, Entry] = {}
    counts: Counter[str] = Counter()

    def is_computed(source: tape.Origin | Array) -> bool:
        return isinstance(source, tuple) and bool(source[0].sources)

    def entry(source: tape.Origin | Array) -> Entry:
        if isinstance(source, tuple) and is_computed(source):
            return values[source[0]][source[1]]
        key = source if isinstance(source, tuple) else id(source)
        return inputs.setdefault(key, variable(f"var{len(inputs)}"))

    def rebuilt(step: tape.Step, arguments: list[Entry]) -> Sequence[Entry]:
        if isinstance(step, tape.Variable):
            return arguments
        if isinstance(step.op, Graph):
            return step.op.substitute(dict(zip(step.op.inputs, arguments))).outputs
        if step.op is None:
            raise MXNetError("get_symbol: a gradient from autograd.grad() has no symbol")
        if isinstance(step.op, Joined):
            return [step.op.parts(lambda name, given, **attrs: numbered(find(name), given, attrs)[0], *arguments)]
        return numbered(step.op, arguments, step.attrs)

    def numbered(op: AnyOperator, arguments: list[Entry], attrs: Values) -> Sequence[Entry]:
        counts[op.name] += 1
        return Node(op, f"{op.name.lower()}{counts[op.name] - 1}", arguments, attrs).outputs

    pending = [head._origin[0]] if is_computed(head._origin) else []
    while pending:
        step = pending[-1]
        sources = step.sources or []
        waiting = [s[0] for s in sources if isinstance(s, tuple) and is_computed(s) and s[0] not in values]
        if waiting:
            pending += reversed(waiting)
        elif pending.pop() not in values:
            values[step] = rebuilt(step, list(map(entry, sources)))
    return Graph([entry(head._origin)])

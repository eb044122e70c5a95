"""One spelling for each computation, whichever front end wrote it. Operators say how, by their ``canonical`` rule."""

from collections.abc import Sequence

from mixtape.core.registry import AnyOperator, Values, find
from mixtape.core.rules import ValueType
from mixtape.graph.infer import with_types
from mixtape.graph.ir import Entry, Graph, Node

_TUNING_HINTS = ("workspace", "cudnn_tune", "cudnn_off")


def _spelling(op: AnyOperator, attrs: Values, inputs: Sequence[ValueType]) -> tuple[AnyOperator, Values]:
    rule = op.options.get("canonical")
    if rule and (spelling := rule(op.view(attrs), inputs)):
        target, attrs = find(spelling[0]), spelling[1]
        if target is not op:
            return _spelling(target, attrs, inputs)
    if all(-1 not in each.shape for each in inputs):
        op = op.kind  # inference has made its check
    said = {name: value for name, value in attrs.items() if repr(value) != repr(op.defaults.get(name, op))}
    return op, {name: said[name] for name in op.attributes if name in said and name not in _TUNING_HINTS}


def canonicalize(graph: Graph) -> Graph:
    """Respell each node whose types are known, and leave out the attributes that say nothing."""

    def respell(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        types = [entry.type for entry in inputs if entry.type]
        if node.op is None or not all(node.types) or len(types) < len(inputs) or not node.has_plain_attrs:
            return None
        op, attrs = _spelling(node.op, node.attrs, types)
        respelled = node.stand_in(op, inputs, **attrs)
        respelled.notes = node.notes
        # The common spelling may have the rule that knows more of the shapes, as may those of its inputs.
        is_vague = any(each and -1 in each.shape for each in node.types)
        learns = op is not node.op or [entry.type for entry in node.inputs] != types
        return (with_types(respelled) if is_vague and learns and op.shape_rule else respelled).outputs

    return graph.rewrite(respell)

"""Finding what a checkpoint predicts, when training left labels and losses in its graph."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from mixtape.core.errors import MXValueError, suggestion
from mixtape.formats.symbol_json import Record
from mixtape.graph.ir import Entry, Node

_MARKS = ("MakeLoss", "make_loss", "BlockGrad", "stop_gradient")
_GUARDS = ("_plus_scalar", "_rminus_scalar", "_maximum_scalar", "clip")


class Prediction(NamedTuple):
    """The outputs of a prediction, and the layers that it needs. ``labels`` took part in outputs that are left out."""

    outputs: list[Entry]
    layers: list[Record]
    labels: list[Node]


def _read_by(record: Record) -> Sequence[Entry]:
    """An output layer needs its label only for its gradient."""
    return record.inputs[:1] if record.outputs[0].node.has("loss") else record.inputs


def _labels_of(record: Record) -> list[Entry]:
    node = record.outputs[0].node
    roles = node.op.input_names(node.attrs, len(node.inputs)) if node.op else ()
    return [entry for role, entry in zip(roles, node.inputs) if role == "label"]


class Flow:
    """What depends on what among the nodes of a file, including those that cannot run here."""

    def __init__(self, records: Iterable[Record], weights: Collection[Node]) -> None:
        self._layers = [record for record in records if record.op != "null" and record.outputs]
        self._makers = {entry.node: record for record in self._layers for entry in record.outputs}
        self._weights = frozenset(weights)
        self._sources: dict[Node, frozenset[Node]] = {}
        for record in self._layers:
            self._sources |= dict.fromkeys([e.node for e in record.outputs], self.variables(_read_by(record)))

    def variables(self, entries: Iterable[Entry]) -> frozenset[Node]:
        """Return the variables that some values depend on."""
        return frozenset().union(*[self._sources.get(entry.node, [entry.node]) for entry in entries])

    def layers(self, entries: Iterable[Entry]) -> list[Record]:
        """List the layers that some values depend on."""
        needed, found = {entry.node for entry in entries}, []
        for record in reversed(self._layers):
            if any(entry.node in needed for entry in record.outputs):
                needed.update(entry.node for entry in _read_by(record))
                found.append(record)
        return found[::-1]

    def named(self, name: str) -> list[Entry]:
        """Find the results of a layer by its name, or one of them by its own."""
        for spelling in (name, f"{name}_fwd", name.removesuffix("_output") + "_fwd"):
            found = [record.outputs for record in self._layers if record.name == spelling]
            found = found or [[entry] for record in self._layers for entry in record.outputs if entry.name == spelling]
            if len(found) > 1:
                raise MXValueError(f"the output {name!r} is ambiguous: {len(found)} layers have that name")
            if found:
                return found[0]
        raise no_such_output(name, [record.name for record in self._layers])

    def _is_loss(self, entry: Entry) -> bool:
        record = self._makers.get(entry.node)
        if record is None or record.op not in _MARKS:
            return record is not None and bool(_labels_of(record)) and not entry.node.has("loss")
        return entry.node.has("loss") and entry.node.attrs.get("grad_scale") != 0

    def _applies_weights(self, record: Record) -> bool:
        return any((found := self.variables([entry])) and found <= self._weights for entry in record.inputs)

    def _labels(self, outputs: Sequence[Entry]) -> set[Node]:
        """Find the variables that serve training alone. One that passes through a layer with weights does not."""
        plain = [entry for entry in outputs if not self._is_loss(entry)]
        weighted = [record for record in self.layers(plain or outputs) if self._applies_weights(record)]
        candidates = self.variables(outputs) - self._weights - self.variables(e for r in weighted for e in r.inputs)
        labels = {node for node in candidates if node.name.lower().rstrip("s0123456789_").endswith("label")}
        if weighted:
            labels |= candidates & self.variables(entry for record in self._layers for entry in _labels_of(record))
            labels |= candidates - self.variables(plain)
        return labels if self.variables(outputs) - self._weights - labels else set()

    def _unmarked(self, entry: Entry) -> Entry:
        """Pass the marks with which a training graph shows a value without learning from it."""
        while (record := self._makers.get(entry.node)) and record.op in _MARKS:
            entry = record.inputs[0]
        return entry

    def _before_logarithm(self, entry: Entry) -> Entry:
        """Pass the start of a loss that was written by hand, as ``label * log(chances + 1e-8)``."""
        if (record := self._makers.get(entry.node)) and record.op == "log":
            entry = record.inputs[0]
            while (record := self._makers.get(entry.node)) and record.op in _GUARDS:
                entry = record.inputs[0]
        return entry

    def prediction(self, outputs: Sequence[Entry], inputs: Collection[str]) -> Prediction:
        """Keep the outputs that need no label. For each other one, take the last values before a label comes in.

        Those count only if they bring weights into use that no other output does. The ``inputs`` are no labels.
        """
        labels = {node for node in self._labels(outputs) if node.name not in inputs}
        if not labels:
            return Prediction(list(outputs), self.layers(outputs), [])

        def is_clean(entry: Entry) -> bool:
            return labels.isdisjoint(self.variables([entry]))

        def is_news(entry: Entry, others: Iterable[Entry]) -> bool:
            found = self.variables([entry])
            return bool(found - self._weights) and bool(found & self._weights - self.variables(others))

        chosen = [[self._unmarked(entry)] if is_clean(entry) and not self._is_loss(entry) else [] for entry in outputs]
        unknown: list[Record] = []
        for output, own in zip(outputs, chosen):
            tainted = [] if own else [record for record in self.layers([output]) if not is_clean(record.outputs[0])]
            for entry in (entry for record in tainted for entry in _read_by(record) if is_clean(entry)):
                if is_news(entry, [other for others in chosen for other in others]):
                    own.append(self._before_logarithm(entry))
                    unknown += [record for record in tainted if record.problem]  # it may be the prediction itself
        if not (found := list(dict.fromkeys(entry for own in chosen for entry in own))):
            return Prediction(list(outputs), self.layers(outputs), [])
        return Prediction(found, [*self.layers(found), *unknown], sorted(labels, key=lambda node: node.serial))


def no_such_output(name: str, known: Iterable[str]) -> MXValueError:
    """Make the error for an ``--output`` that names no layer."""
    hint = " For the path of the result, use -o." if "." in name or "/" in name else suggestion(name, known)
    return MXValueError(f"the model has no layer or output {name!r}; `mixtape inspect` lists them.{hint}")

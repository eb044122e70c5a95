"""Applying an operator to symbols."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from mixtape.core.errors import MXNetError, MXTypeError
from mixtape.core.mode import mode
from mixtape.core.registry import AnyOperator, Values
from mixtape.core.sites import current_site
from mixtape.formats.symbol_json import as_note, op_variable
from mixtape.graph.ir import VIEW_NOTE, Entry, Graph, Node
from mxnet._types import Operand
from mxnet.attribute import AttrScope
from mxnet.name import NameManager


class SymbolBase(Operand):
    """Some outputs of a graph."""

    # The public classes, by whether they have NumPy's semantics.
    _kinds: ClassVar[dict[bool, type["SymbolBase"]]] = {}
    _is_numpy: ClassVar[bool] = False

    def __init_subclass__(cls, numpy: bool | None = None) -> None:
        if numpy is not None:
            cls._is_numpy = numpy
            SymbolBase._kinds[numpy] = cls

    def __init__(self, handle: Iterable[Entry] | None) -> None:
        self._entries = tuple(handle or ())

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._entries)


S = TypeVar("S", bound=SymbolBase)


def symbol(entries: Iterable[Entry], numpy: bool = False) -> Any:
    """Make the public symbol for some outputs."""
    return SymbolBase._kinds[numpy](entries)


def as_view(result: S) -> S:
    """Mark a symbol that a block's code has just made, where on arrays that code would get a view."""
    if mode.capture is not None:
        result._entries[0].node.notes[VIEW_NOTE] = "True"
    return result


def single_entry(value: object, user: str) -> Entry:
    """Return the one output of a symbol that ``user`` takes as an input."""
    if not isinstance(value, SymbolBase):
        raise MXTypeError(f"{user}: expected a Symbol, got {type(value).__name__}; symbols and arrays do not mix")
    if len(value._entries) != 1:
        raise MXNetError(f"{user}: an input has {len(value._entries)} outputs; choose one by indexing")
    return value._entries[0]


def scoped_notes(given: Mapping[str, str] | None) -> dict[str, str]:
    """Join a new symbol's own attributes with those of the current ``AttrScope``."""
    return {as_note(key) or key: str(value) for key, value in AttrScope.current.get(given).items()}


def compose(
    op: AnyOperator,
    inputs: Sequence[object],
    attrs: Values,
    numpy: bool,
    name: str | None,
    hint: str,
    notes: Mapping[str, str] | None = None,
) -> Any:
    """Add a node. An input that is None becomes a variable with the node's name and attributes."""
    name = NameManager.current.get(name, hint)
    notes = scoped_notes(notes)
    if op.attributes and (bare := [key for key in notes if not as_note(key)]):
        # In a file it could not be told from the operator's own.
        raise MXTypeError(f"{op.name}: attribute {bare[0]!r} must start and end with two underscores")
    inherited = op.unparse(attrs, len(inputs)) | notes if any(value is None for value in inputs) else notes
    entries = [
        op_variable(op, name, input_name, inherited) if value is None else single_entry(value, op.name)
        for value, input_name in zip(inputs, op.input_names(attrs, len(inputs)))
    ]
    if mode.capture is not None:
        notes |= mode.capture.notes(op, attrs)
    site = current_site(None if mode.capture is None else mode.capture.caller)
    return symbol(Node(op, name, entries, attrs, notes, site).outputs, numpy)

"""The fields that describe a record: scalars, lists and structs, each of which is stored as flat columns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe2._compose.references import BlobReference

if TYPE_CHECKING:
    from caffe2._compose.net import Net

FIELD_SEPARATOR = ":"
F = TypeVar("F", bound="Field")
Column: TypeAlias = BlobReference | ArrayLike | None  # what a scalar holds
FieldLike: TypeAlias = "Field | type | np.dtype | Column"  # a field, or a scalar's type or value


class FeatureSpec(NamedTuple):
    """Which features a column holds."""

    feature_type: str | None = None
    feature_names: Sequence[str] | None = None
    feature_ids: Sequence[int] | None = None
    feature_is_request_only: bool | None = None
    desired_hash_size: int | None = None
    feature_to_index: Mapping[str, Sequence[int]] | None = None


class Metadata(NamedTuple):
    """What is known of a column: a bound on its ids, its mean or for lengths the usual one, and its features."""

    categorical_limit: int | None = None
    expected_value: float | None = None
    feature_specs: FeatureSpec | None = None


def _joined(prefix: str, name: str) -> str:
    return FIELD_SEPARATOR.join(filter(None, (prefix, name)))


def as_field(given: FieldLike, keep_blobs: bool = True) -> Field:
    """Copy a field, or make a scalar of a type or of a value."""
    if isinstance(given, Field):
        return given.clone(keep_blobs)
    return Scalar(given) if isinstance(given, type | np.dtype) else Scalar(blob=given)


class Field:
    """A part of a record. Two are equal if their columns have the same names, types and metadata."""

    def __init__(self, children: dict[str, Field]) -> None:
        self._children = children
        self._parent: Field | None = None
        for child in children.values():
            child._parent = self

    def _columns(self) -> Iterator[tuple[str, Scalar]]:
        for prefix, child in self._children.items():
            yield from ((_joined(prefix, name), scalar) for name, scalar in child._columns())

    def field_names(self) -> list[str]:
        """Name the columns."""
        return [name for name, _ in self._columns()]

    def all_scalars(self) -> list[Scalar]:
        """List the columns' fields."""
        return [scalar for _, scalar in self._columns()]

    def field_types(self) -> list[np.dtype]:
        """List the columns' types."""
        return [scalar.dtype for scalar in self.all_scalars()]

    def field_metadata(self) -> list[Metadata | None]:
        """List the columns' metadata."""
        return [scalar.metadata for scalar in self.all_scalars()]

    def field_blobs(self) -> list[Any]:
        """List the columns' blobs or arrays, which all must have."""
        return [scalar.get() for scalar in self.all_scalars()]

    def has_blobs(self) -> bool:
        """Tell whether every column has a blob or an array."""
        return all(scalar._blob is not None for scalar in self.all_scalars())

    def clone(self, keep_blobs: bool = True) -> Self:
        """Copy the field, with or without its blobs."""
        return type(self)._of({name: child.clone(keep_blobs) for name, child in self._children.items()})

    @classmethod
    def _of(cls, children: dict[str, Field]) -> Self:
        field = cls.__new__(cls)
        Field.__init__(field, children)
        return field

    def clone_schema(self) -> Self:
        """Copy the field without its blobs."""
        return self.clone(keep_blobs=False)

    def slice(self) -> slice:
        """Give the positions of this field's columns among those of its whole record."""
        start, field = 0, self
        while (parent := field._parent) is not None:
            siblings = list(parent._children.values())
            before = siblings[: next(at for at, each in enumerate(siblings) if each is field)]
            start, field = start + sum(len(each.all_scalars()) for each in before), parent
        return slice(start, start + len(self.all_scalars()))

    def __eq__(self, other: object) -> bool:
        views = Field.field_names, Field.field_types, Field.field_metadata
        return isinstance(other, Field) and all(view(self) == view(other) for view in views)

    def __repr__(self) -> str:
        parts = "".join(f"\n{name}={child!r}," for name, child in self._children.items()).replace("\n", "\n  ")
        return f"{type(self).__name__}({parts}\n)"

    def _nested(self, path: str) -> Field | None:
        field = self
        for name in path.split(FIELD_SEPARATOR):
            if name not in field._children:
                return None
            field = field._children[name]
        return field


class Scalar(Field):
    """One column, of a NumPy ``dtype`` that may have a shape. Its ``blob`` is a reference, an array or None."""

    def __init__(self, dtype: DTypeLike | None = None, blob: Column = None, metadata: Metadata | None = None) -> None:
        super().__init__({})
        self._metadata: Metadata | None = None
        self.set(dtype, blob, metadata, unsafe=True)

    def _columns(self) -> Iterator[tuple[str, Scalar]]:
        yield "", self

    def clone(self, keep_blobs: bool = True) -> Scalar:
        return Scalar(self._declared, self._blob if keep_blobs else None, self._metadata)

    def field_type(self) -> np.dtype:
        """Give the column's type."""
        return self.dtype

    def get(self) -> Any:
        """Give the blob or array."""
        if self._blob is None:
            raise AssertionError("this field has no value")
        return self._blob

    __call__ = get

    @property
    def metadata(self) -> Metadata | None:
        """What is known of the column."""
        return self._metadata

    def set_metadata(self, value: Metadata) -> None:
        """Replace the metadata."""
        if not isinstance(value, Metadata):
            raise AssertionError(f"metadata must be a Metadata, not {type(value).__name__}")
        if value.categorical_limit is not None and self.dtype.base.kind not in "iuV":
            raise AssertionError(f"a column of {self.dtype} cannot have a categorical_limit")
        self._metadata = value

    def set_value(self, blob: Column, throw_on_type_mismatch: bool = False, unsafe: bool = False) -> None:
        """Replace the blob. With ``throw_on_type_mismatch``, an array must already be of the column's type."""
        if throw_on_type_mismatch and self.dtype.base.kind != "V" and getattr(blob, "dtype", None) != self.dtype.base:
            raise AssertionError(f"the column is of {self.dtype.base}, but the value of {getattr(blob, 'dtype', blob)}")
        self.set(self._declared, blob, unsafe=unsafe)

    def set(
        self,
        dtype: DTypeLike | None = None,
        blob: Column = None,
        metadata: Metadata | None = None,
        unsafe: bool = False,
    ) -> None:
        """Replace the type and the blob. An array gives the type its shape. ``unsafe`` only silenced a warning."""
        if isinstance(blob, str):
            raise ValueError(f"the string {blob!r} could be a name or a value: give a BlobReference or an array")
        self._declared, self.dtype = dtype, np.dtype(np.void if dtype is None else dtype)
        if isinstance(dtype, tuple) and dtype[1] == 1:
            self.dtype = np.dtype(dtype[0])  # as NumPy used to read it
        if blob is not None and not isinstance(blob, BlobReference):
            is_typed, is_array = self.dtype.base.kind != "V", isinstance(blob, np.ndarray)
            blob = np.array(blob, self.dtype.base if is_typed else None)
            if not is_array and not (blob.size and blob.ndim):
                blob = blob.reshape(1) if blob.size else blob.reshape(0, *self.dtype.shape)
            if is_typed and blob.ndim > 1:
                self.dtype = np.dtype((self.dtype.base, blob.shape[1:]))
        self._blob = blob
        if metadata is not None:
            self.set_metadata(metadata)

    def set_type(self, dtype: DTypeLike | None) -> None:
        """Replace the type alone."""
        self._declared, self.dtype = dtype, Scalar(dtype).dtype

    def id(self) -> int:
        """Give the column's position in its whole record."""
        return self.slice().start

    def __repr__(self) -> str:
        return f"Scalar({self.dtype!r}, {self._blob!r}, {self._metadata!r})"


class List(Field):
    """A list of ``values`` in each row, whose lengths are a column too. A struct's members are attributes of this."""

    def __init__(self, values: FieldLike, lengths_blob: Field | Column = None) -> None:
        lengths = as_field(lengths_blob) if isinstance(lengths_blob, Field) else Scalar(np.int32, lengths_blob)
        super().__init__({"lengths": lengths, "values": as_field(values)})

    def __getattr__(self, item: str) -> Any:
        if item.startswith("__") or item == "_children":
            raise AttributeError(item)
        values = self._children["values"]
        if item in ("lengths", "_evicted_values") and item in self._children:
            return self._children[item]
        if isinstance(values, Struct) and item != "_items":
            return getattr(values, item)
        if item in ("value", "items", "_items"):
            return values
        raise AttributeError(f"the list has no field {item!r}")

    def __getitem__(self, item: str) -> Any:
        if (found := self._nested(item)) is None:
            raise KeyError(f"the list has no field {item!r}")
        return found


class ListWithEvicted(List):
    """A list with a further column, of the ids that a hash table has dropped."""

    def __init__(
        self, values: FieldLike, lengths_blob: Field | Column = None, evicted_values: Field | Column = None
    ) -> None:
        super().__init__(values, lengths_blob)
        evicted = as_field(evicted_values) if isinstance(evicted_values, Field) else Scalar(np.int64, evicted_values)
        Field.__init__(self, self._children | {"_evicted_values": evicted})


class Struct(Field):
    """Named fields, given as pairs, which are its attributes and items. The name ``a:b`` makes a struct within."""

    def __init__(self, *fields: tuple[str, FieldLike]) -> None:
        children: dict[str, Field] = {}
        for path, given in fields:
            if not path or path == "lengths":
                raise AssertionError(f"a struct's field cannot be named {path!r}")
            name, _, rest = path.partition(FIELD_SEPARATOR)
            field = Struct((rest, given)) if rest else as_field(given)
            if isinstance(field, Struct) and isinstance(known := children.get(name), Struct):
                field = known + field
            elif name in children:
                raise ValueError(f"Duplicate field name: {name}")
            children[name] = field
        super().__init__(children)

    @property
    def fields(self) -> dict[str, Field]:
        """The fields by their names."""
        return self._children

    def get_children(self) -> list[tuple[str, Field]]:
        """List the names and the fields."""
        return list(self._children.items())

    def get(self, item: str, default_value: object) -> Any:
        """Give a field, or the default if there is none of this name."""
        return getattr(self, item, default_value)

    def __len__(self) -> int:
        return len(self._children)

    def __contains__(self, item: str) -> bool:
        return self._nested(item) is not None

    def __getitem__(self, item: int | str | Sequence[int | str]) -> Any:
        """Take a field by its position or its path, or several as a struct."""
        if not isinstance(item, int | str):
            return Struct(*[(list(self._children)[x] if isinstance(x, int) else x, self[x]) for x in item])
        if isinstance(item, int):
            return list(self._children.values())[item]
        if (found := self._nested(item)) is None:
            raise KeyError(f"the struct has no field {item!r}")
        return found

    def __getattr__(self, item: str) -> Any:
        if item not in vars(self).get("_children", ()):
            raise AttributeError(f"the struct has no field {item!r}")
        return self._children[item]

    def __setattr__(self, key: str, value: object) -> None:
        if not key.startswith("_"):
            raise TypeError("a struct cannot be changed; add another to it instead")
        super().__setattr__(key, value)

    def __add__(self, other: Struct) -> Struct:
        """Join two structs. Those within that have one name are joined too, as are such lists' values."""
        if not isinstance(other, Struct):
            return NotImplemented
        children = dict(self._children)
        for name, right in other.get_children():
            if (left := children.get(name)) is None:
                children[name] = right
            elif isinstance(left, Struct) and isinstance(right, Struct):
                children[name] = left + right
            elif isinstance(left, List) and isinstance(right, List):
                children[name] = List(left._items + right._items, left.lengths)
            else:
                raise TypeError(f"both structs have a field {name!r}, which cannot be joined")
        return Struct(*children.items())

    def __sub__(self, other: Struct) -> Struct:
        """Leave out the fields that another struct has, and the structs that this empties."""
        if not isinstance(other, Struct):
            return NotImplemented
        children = dict(self._children)
        for name, right in (pair for pair in other.get_children() if pair[0] in children):
            if type(left := children[name]) is not type(right):
                raise TypeError(f"the field {name!r} is of different kinds in the two structs")
            if isinstance(left, Struct) and isinstance(right, Struct) and (rest := left - right):
                children[name] = rest
            else:
                del children[name]
        return Struct(*children.items())


def numbered(name_prefix: str, *fields: FieldLike) -> Struct:
    """Make a struct whose fields are ``<name_prefix>_0`` and so on."""
    return Struct(*zip((f"{name_prefix}_{number}" for number in count()), fields))


def as_record(value: Any) -> Field:
    """Make a field of a field, a dict, a list of named or unnamed things, a type or a value."""
    if isinstance(value, Field):
        return value
    if isinstance(value, dict):
        return Struct(*[(name, as_record(each)) for name, each in value.items()])
    if not isinstance(value, list | tuple):
        return as_field(value)
    if all(isinstance(each, tuple) and len(each) == 2 and isinstance(each[0], str) for each in value):
        return Struct(*[(name, as_record(each)) for name, each in value])
    return numbered("field", *map(as_record, value))


def from_blob_list(schema: F, values: Sequence[Column] | BlobReference, throw_on_type_mismatch: bool = False) -> F:
    """Copy a schema, and give its columns these blobs or arrays."""
    record, values = schema.clone_schema(), [values] if isinstance(values, BlobReference) else values
    if len(scalars := record.all_scalars()) != len(values):
        raise AssertionError(f"the schema has {len(scalars)} columns, but there are {len(values)} values")
    for scalar, value in zip(scalars, values):
        scalar.set_value(value, throw_on_type_mismatch)
    return record


def NewRecord(net: Net, schema: F) -> F:
    """Copy a schema, and give each column a name that is new in a net."""
    return from_blob_list(schema, [net.NextScopedBlob(name or "unnamed_scalar") for name in schema.field_names()])


def _from_tree(tree: dict[str, Any] | Scalar) -> Field:
    if isinstance(tree, Scalar):
        return tree
    parts = {name: _from_tree(branch) for name, branch in tree.items()}
    if "lengths" not in parts or "values" not in parts:
        return Struct(*parts.items())
    values = Struct(("keys", parts["keys"]), ("values", parts["values"])) if "keys" in parts else parts["values"]
    if "_evicted_values" in parts:
        return ListWithEvicted(values, parts["lengths"], parts["_evicted_values"])
    return List(values, parts["lengths"])


def from_column_list(
    col_names: Sequence[str],
    col_types: Sequence[DTypeLike | None] | None = None,
    col_blobs: Sequence[Column] | None = None,
    col_metadata: Sequence[Metadata | None] | None = None,
) -> Field:
    """Rebuild a record from its columns' names and, as far as they are given, their types, blobs and metadata."""
    root: dict[str, Any] = {}
    details = [[None] * len(col_names) if each is None else each for each in (col_types, col_blobs, col_metadata)]
    if any(len(each) != len(col_names) for each in details):
        raise AssertionError("the lists must have an entry for each column")
    for name, *detail in zip(col_names, *details):
        *path, last = name.split(FIELD_SEPARATOR)
        branch = root
        for part in path:
            branch = branch.setdefault(part, {})
        branch[last] = Scalar(*detail)
    return root[""] if list(root) == [""] else _from_tree(root)

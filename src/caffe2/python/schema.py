"""Records: nested fields that say what flat columns of blobs or arrays mean."""

# ruff: noqa: F401
from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from caffe2._base import tensors
from caffe2._compose.fields import (
    FIELD_SEPARATOR,
    Column,
    F,
    FeatureSpec,
    Field,
    FieldLike,
    List,
    ListWithEvicted,
    Metadata,
    NewRecord,
    Scalar,
    Struct,
    as_record,
    from_blob_list,
    from_column_list,
)
from caffe2._compose.fields import numbered as NamedTuple
from caffe2.proto.caffe2_pb2 import TensorProto
from caffe2.python import core, workspace
from caffe2.python.core import BlobReference
from mixtape.core import dtypes


def Map(
    keys: FieldLike,
    values: FieldLike,
    keys_name: str = "keys",
    values_name: str = "values",
    lengths_blob: Field | Column = None,
) -> List:
    """Make a list of pairs."""
    return List(Struct((keys_name, keys), (values_name, values)), lengths_blob)


def MapWithEvicted(
    keys: FieldLike,
    values: FieldLike,
    keys_name: str = "keys",
    values_name: str = "values",
    lengths_blob: Field | Column = None,
    evicted_values: Field | Column = None,
) -> ListWithEvicted:
    """Make a list of pairs, with a column of evicted ids."""
    return ListWithEvicted(Struct((keys_name, keys), (values_name, values)), lengths_blob, evicted_values)


def Tuple(*fields: FieldLike) -> Struct:
    """Make a struct whose fields are ``field_0`` and so on."""
    return NamedTuple("field", *fields)


def RawTuple(num_fields: int, name_prefix: str = "field") -> Struct:
    """Make a struct of untyped columns, which are ``field_0`` and so on."""
    return NamedTuple(name_prefix, *[np.void] * num_fields)


def from_dtype(dtype: DTypeLike, _outer_shape: Sequence[int] = ()) -> Field:
    """Make a scalar of a NumPy type, or a struct of a structured one."""
    dtype = np.dtype(dtype)
    shape = (*_outer_shape, *dtype.shape)
    if dtype.base.names is None:
        return Scalar(np.dtype((dtype.base, shape)))
    return Struct(*[(name, from_dtype(dtype.base[name], shape)) for name in dtype.base.names])


def FetchRecord(blob_record: F, ws: workspace.C.Workspace | None = None, throw_on_type_mismatch: bool = False) -> F:
    """Copy a record of blobs out of a workspace, by default the current one."""
    arrays = list(map((ws or workspace.C.Workspace.current).fetch_blob, blob_record.field_blobs()))
    return from_blob_list(blob_record, arrays, throw_on_type_mismatch)


def FeedRecord(
    blob_record: Field, arrays: Field | Sequence[np.ndarray], ws: workspace.C.Workspace | None = None
) -> None:
    """Feed a record of blobs with a record of arrays, or a list of them."""
    blobs, arrays = blob_record.field_blobs(), arrays.field_blobs() if isinstance(arrays, Field) else arrays
    if len(blobs) != len(arrays):
        raise AssertionError(f"the record has {len(blobs)} columns, but there are {len(arrays)} arrays")
    for pair in zip(blobs, arrays):
        workspace.FeedBlob(*pair) if ws is None else ws.feed_blob(*pair)


def ConstRecord(net: core.Net, array_record: F) -> F:
    """Add operators that give a record's arrays, and return the record of their blobs."""
    record = NewRecord(net, array_record)
    for array, blob in zip(array_record.field_blobs(), record.field_blobs()):
        net.Const(array, blob)
    return record


def data_type_for_dtype(dtype: DTypeLike) -> int:
    """Give the ``core.DataType`` of a NumPy type."""
    if (base := np.dtype(dtype).base).kind in "USO":
        return TensorProto.STRING
    if base not in tensors.NATIVE:
        raise TypeError(f"Caffe2 has no tensors of type {base}")
    return tensors.code_of(dtypes.to_torch(base))


def dtype_for_core_type(core_type: int) -> type:
    """Undo ``data_type_for_dtype``."""
    return str if core_type == data_type_for_dtype(str) else dtypes.TO_NUMPY[tensors.dtype_of(core_type)].type


def InitEmptyRecord(net: core.Net, schema_or_record: F, enforce_types: bool = False) -> F:
    """Add operators that give each column no rows. One without a type is float32, or with ``enforce_types`` refused."""
    record = schema_or_record if schema_or_record.has_blobs() else NewRecord(net, schema_or_record)
    for dtype, blob in zip(record.field_types(), record.field_blobs()):
        code = None if dtype.base.kind == "V" and not enforce_types else data_type_for_dtype(dtype)
        net.ConstantFill([], blob, shape=[0, *dtype.shape], dtype=code)
    return record


def is_schema_subset(schema: Field, original_schema: Field) -> bool:
    """Tell whether the second has all of the first one's columns, by name."""
    return set(schema.field_names()) <= set(original_schema.field_names())


def equal_schemas(
    schema: Field,
    original_schema: Field,
    check_field_names: bool = True,
    check_field_types: bool = True,
    check_field_metas: bool = False,
) -> bool:
    """Compare two schemas in the chosen respects."""
    views = Field.field_names, Field.field_types, Field.field_metadata
    checks = zip(views, (check_field_names, check_field_types, check_field_metas))
    return all(view(schema) == view(original_schema) for view, is_checked in checks if is_checked)


def schema_check(schema: object, previous: Field | None = None) -> Field:
    """Make a record of something, and refuse it if it differs from an earlier one."""
    record = as_record(schema)
    if previous is not None and not equal_schemas(record, previous):
        raise AssertionError(f"the schema {record} differs from the earlier {previous}")
    return record


def attach_metadata_to_scalars(field: Field, metadata: Metadata) -> None:
    """Give every column this metadata."""
    for scalar in field.all_scalars():
        scalar.set_metadata(metadata)

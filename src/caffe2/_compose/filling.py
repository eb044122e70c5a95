"""Writing an array into a net, as the operators that fill a blob with it."""

import numpy as np

from caffe2._base import tensors
from caffe2._compose.references import BlobName, BlobReference, CreateOperator
from caffe2.proto.caffe2_pb2 import OperatorDef
from mixtape.core import dtypes

_FILLS = {"float32": "", "float64": "Double", "int32": "Int", "int64": "Int64", "bool": "Bool", "object": "String"}


def _given(blob: BlobReference, array: np.ndarray) -> OperatorDef:
    kind = f"GivenTensor{_FILLS.get(array.dtype.name, 'ByteStringToUInt8')}Fill"
    values = [array.tobytes()] if array.dtype == np.uint8 else array
    return CreateOperator(kind, [], blob, shape=array.shape, values=values)


def _doubles(blob: BlobReference, array: np.ndarray) -> list[OperatorDef]:
    """An argument holds float32, so what that rounds off is added by up to two further fills."""
    ops, rest, part = [_given(blob, array)], np.where(np.isfinite(array), array, 0), blob + "_remainder"
    if (abs(rest) > np.finfo(np.float32).max).any():
        raise ValueError(f"{blob} has values beyond the range of float32, which a net cannot hold")
    while (rest := np.asarray(rest - rest.astype(np.float32))).astype(np.float32).any():
        ops += [_given(part, rest), CreateOperator("Add", [blob, part], blob)]
    return ops


def fills(name: BlobName, array: np.ndarray) -> list[OperatorDef]:
    """Make the operators that give a blob, named in full, this array's values and type."""
    blob = BlobReference(name)
    if array.dtype == np.float64:
        return _doubles(blob, array)
    if array.dtype.name in (*_FILLS, "uint8"):
        return [_given(blob, array)]
    wide, code = blob + "_widened", tensors.code_of(dtypes.to_torch(array.dtype))
    held = array.astype(np.float32 if array.dtype.kind == "f" else np.int32)
    return [_given(wide, held), CreateOperator("Cast", wide, blob, to=code)]

"""NumPy's ``.npy`` and ``.npz`` files, without pickle. MXNet 2.0 keeps its parameters in them."""

import io
import math
import tokenize
import zipfile
import zlib
from collections.abc import Mapping

import numpy as np
from torch import Tensor

from mixtape import dtypes
from mixtape.formats import files

_NPY = b"\x93NUMPY"
MAGICS = (b"PK\x03\x04", b"PK\x05\x06", _NPY)


def _decode_one(content: bytes) -> Tensor:
    stream = io.BytesIO(content)
    old = np.lib.format.read_magic(stream) == (1, 0)
    shape, _, dtype = (np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0)(stream)
    if math.prod(shape) * dtype.itemsize > len(content) - stream.tell():
        raise ValueError(f"it is truncated: an array of shape {shape} has only {len(content) - stream.tell()} bytes")
    return dtypes.tensor_from(np.load(io.BytesIO(content), allow_pickle=False))


def decode(content: bytes) -> tuple[list[Tensor], list[str]]:
    """Read the arrays and their names; a ``.npy`` file has one array and no name. Raises ValueError with the cause."""
    try:
        if content.startswith(_NPY):
            return [_decode_one(content)], []
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.namelist()
            if others := [member for member in members if not member.endswith(".npy")]:
                raise ValueError(f"it is a ZIP archive of other things than NumPy's arrays, such as {others[0]!r:.200}")
            tensors = [_decode_one(archive.read(member)) for member in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise ValueError(f"the archive is damaged or truncated ({error})") from None
    except (RuntimeError, TypeError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        raise ValueError(str(error)) from None
    return tensors, [member.removesuffix(".npy") for member in members]


def save_one(path: files.PathLike, tensor: Tensor) -> None:
    """Save a dense array as ``.npy``."""
    with files.replacing(path) as file:
        np.save(file, dtypes.numpy_view(tensor), allow_pickle=False)


def save(path: files.PathLike, tensors: Mapping[str, Tensor]) -> None:
    """Save named dense arrays as ``.npz``."""
    # Not np.savez, which takes some names for its own arguments.
    with files.replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, tensor in tensors.items():
            content = io.BytesIO()
            np.save(content, dtypes.numpy_view(tensor), allow_pickle=False)
            archive.writestr(f"{name}.npy", content.getvalue())

"""Files in the safetensors format, which need the package of that name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from torch import Tensor

from mixtape.core.errors import MXNetError
from mixtape.formats import files
from mixtape.system.extras import require


def is_one(path: Path) -> bool:
    """Tell such a file by its name."""
    return path.suffix.lower() == ".safetensors"


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    safetensors = require("safetensors", "onnx")
    try:
        with safetensors.safe_open(path, "pt") as file:
            yield file
    except safetensors.SafetensorError as error:
        with open(path, "rb") as start:
            raise MXNetError(f"cannot load {path}: {files.impostor(start.read(256)) or error}") from None


def metadata(path: Path) -> Mapping[str, str]:
    """Read what a file says beside its arrays."""
    with _opened(path) as file:
        return file.metadata() or {}


def load(path: Path) -> dict[str, Tensor]:
    """Read the arrays."""
    with _opened(path) as file:
        return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118


def save(path: Path, tensors: Mapping[str, Tensor], about: Mapping[str, str] | None = None) -> None:
    """Write arrays densely, in place. Only those that share memory or are not contiguous are copied."""
    apart, seen = {}, set()
    for name, tensor in tensors.items():
        tensor = tensor.detach().to_dense().cpu().contiguous()
        memory = tensor.untyped_storage().data_ptr()
        apart[name] = tensor.clone() if memory in seen else tensor
        seen.add(memory)
    require("safetensors.torch", "onnx").save_file(apart, path, about)

"""Running a written model in a process that cannot import what wrote it."""

import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import torch
from torch import Tensor

from mixtape.core.context import CPU
from mixtape.core.errors import MXNetError
from mixtape.export.pytorch.source import MODULE_FILE, WEIGHTS_FILE, Source
from mixtape.formats import safetensors

_SEED = 0
_PROGRAM = f"""
import runpy, sys
sys.modules.update(dict.fromkeys(["mixtape", "mixtape_cli", "mxnet", "caffe2"]))
import torch

source, exchange = sys.argv[1:]
model, results = runpy.run_path(source)["load"](), []
for arguments in torch.load(exchange):
    torch.manual_seed({_SEED})
    try:
        with torch.no_grad():
            results.append([x for x in torch.utils._pytree.tree_leaves(model(*arguments)) if torch.is_tensor(x)])
    except Exception as error:
        results.append(f"{{type(error).__name__}}: {{error}}")
torch.save(results, exchange)
"""


@contextmanager
def seeded() -> Iterator[None]:
    """Draw the random numbers that each call in the other process draws."""
    with CPU.same_random_state():
        torch.default_generator.manual_seed(_SEED)
        yield


def save(source: Source, folder: Path) -> None:
    """Write a model's two files into a new folder."""
    folder.mkdir()
    (folder / MODULE_FILE).write_text(source.text, "utf-8")
    safetensors.save(folder / WEIGHTS_FILE, source.weights, {"source": _digest(folder)})


def _digest(folder: Path) -> str:
    return hashlib.sha256((folder / MODULE_FILE).read_bytes()).hexdigest()


def is_as_saved(folder: Path) -> bool:
    """Tell whether a folder has both of a model's files, and nobody has edited the one or saved over the other."""
    with suppress(OSError, MXNetError):
        return safetensors.metadata(folder / WEIGHTS_FILE).get("source") == _digest(folder)
    return False


def run(folder: Path, calls: Sequence[Sequence[object]]) -> list[list[Tensor] | str]:
    """Load the model in a folder, and call it on each list of arguments. A call that fails gives its error's text."""
    with tempfile.TemporaryDirectory() as scratch:
        torch.save(list(calls), exchange := Path(scratch, "tensors"))
        command = [sys.executable, "-B", "-c", _PROGRAM, str(folder.resolve() / MODULE_FILE), str(exchange)]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or f"exit code {done.returncode}"
            raise MXNetError(f"the written model could not be loaded: {cause}")
        return torch.load(exchange)

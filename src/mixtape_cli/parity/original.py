"""Running the worker under the user's old interpreter."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.errors import MXNetError
from mixtape.formats.files import MissingFileError
from mixtape_cli.parity.plan import Job, Plan

_LAST_LINES = 12
_OF_A_STACK = "frame #", "<omitting", "Stack trace:"


def find_interpreter(name: str) -> str:
    """Find a program, or the Python of an environment's folder."""
    inside = [os.path.join(name, *parts) for parts in (("bin", "python"), ("Scripts", "python"), ("python",))]
    if found := next(filter(None, map(shutil.which, inside if os.path.isdir(name) else [name])), None):
        return found
    raise MissingFileError(f"--python {name}: there is no such interpreter")


def _environment() -> dict[str, str]:
    """Keep mixtape off the path, and whatever else is on it: Caffe2 was often built in place."""
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    others = [folder for folder in folders if folder and not Path(folder, "mixtape_cli").is_dir()]
    # MXNet's fusion of layers gives wrong results once their inner values are outputs too.
    return {"MXNET_SUBGRAPH_BACKEND": "NONE", **os.environ, "PYTHONPATH": os.pathsep.join(others)}


def _cause(output: str, code: int) -> str:
    """Take the last error from a log, without its stacks."""
    error = output.rpartition("Traceback (most recent call last):")[2]
    lines = [line for line in error.splitlines() if line[:1].strip() and not line.startswith(_OF_A_STACK)]
    return "\n".join(lines[-_LAST_LINES:]) or f"it ended with the status {code}"


def run_original(python: str, plan: Plan, folder: Path, job: Job) -> str:
    """Have the original save each step's results in a folder. Returns the framework's name."""
    for number, x in enumerate(plan.fed.values()):
        np.save(folder / f"input{number}.npy", dtypes.numpy_view(x))
    for name, content in (
        plan.files | {"job.json": json.dumps(plan.job | job | {"inputs": [*plan.fed]}).encode()}
    ).items():
        (folder / name).write_bytes(content)
    # A script's folder is on its path, where our modules' names would hide the library's.
    script = shutil.copy(Path(__file__).with_name("worker.py"), folder)
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run([python, script, folder], env=_environment(), text=True, errors="replace", **streams)  # type: ignore[call-overload]
    if not (folder / "done").exists():  # and not by its status, since MXNet may crash as it shuts down
        raise MXNetError(f"{python} could not run the model: {_cause(done.stdout, done.returncode)}")
    return (folder / "done").read_text("utf-8")


def saved(folder: Path, key: str) -> Tensor | None:
    """Read one of the original's results, if it is an array of numbers."""
    path = folder / f"{key}.npy"
    return dtypes.tensor_from(np.load(path)) if path.exists() else None

"""``mixtape doctor``. It imports neither front end, since another package may have taken their place."""

import argparse
import base64
import hashlib
import importlib.util
import json
import platform
import re
import runpy
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple, TypedDict

import mixtape
from mixtape_cli.report import Report, table

_OURS, _UNKNOWN_ORIGIN = "mixtape-dl", "path/to/mixtape"
_FRONT_ENDS = "mxnet", "caffe2"
_DIALECT_FILE = Path(mixtape.__file__).parents[1] / "mxnet" / "_dialect.py"
_NEEDED = "torch", "llvmlite", "numpy", "scipy", "pillow", "protobuf", "tqdm", "requests"
_EXTRAS = {"onnx": "onnx", "onnxruntime": "onnx", "safetensors": "onnx", "graphviz": "draw"}


class Problem(NamedTuple):
    """Something wrong, and what to do about it."""

    problem: str
    cure: str


class _State(TypedDict, total=False):
    dialect: str | None
    devices: list[str]
    cuda: str | None
    onednn: bool
    native: str
    dot: str | None


def _pip(*words: str) -> str:
    return shlex.join([sys.executable, "-m", "pip", *words])


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _record(distribution: metadata.Distribution) -> dict[str, str]:
    """Read the hashes of the front ends' sources. ``Distribution.files`` leaves out those that are gone."""
    pattern = rf"^((?:{'|'.join(_FRONT_ENDS)})/[^,]*\.py),sha256=([^,]*),"
    return dict(re.findall(pattern, distribution.read_text("RECORD") or "", re.MULTILINE))


def _digest(path: Path) -> str | None:
    """Hash a file as a RECORD does, if it is there."""
    if not path.is_file():
        return None
    return base64.urlsafe_b64encode(hashlib.sha256(path.read_bytes()).digest()).decode().rstrip("=")


def _origin(distribution: metadata.Distribution) -> str:
    """Say what pip installed mixtape from. Its name alone would have pip fetch whatever an index has under it."""
    noted = json.loads(distribution.read_text("direct_url.json") or "{}")
    if vcs := noted.get("vcs_info"):
        return f"{vcs['vcs']}+{noted['url']}@{vcs['commit_id']}"
    return noted.get("url", _UNKNOWN_ORIGIN)


def file_problems() -> Iterator[Problem]:
    """Check the front ends. pip lets two distributions write the same files, and removing either breaks the other."""
    home = Path(mixtape.__file__).resolve().parents[1]
    owners = {each: record for each in metadata.distributions() if (record := _record(each))}
    ours = [each for each in owners if re.sub(r"[-_.]+", "-", each.name) == _OURS]
    rivals = sorted({(each.name, each.version) for each in owners if each not in ours})
    recorded = [(name, Path(str(x.locate_file(name))), digest) for x in ours for name, digest in owners[x].items()]
    changed = [name for name, path, digest in recorded if _digest(path) != digest]
    reinstall = _pip("install", "--force-reinstall", "--no-deps", _origin(ours[-1]) if ours else _UNKNOWN_ORIGIN)
    damage = f"{len(changed)} of mixtape's files are changed or gone, such as {changed[0]}" if changed else ""
    if rivals:
        listed = ", ".join(f"{name} {version}" for name, version in rivals)
        cure = f"{_pip('uninstall', '-y', *[name for name, _ in rivals])} && {reinstall}"
        yield Problem(f"{listed} is installed under the same import name{damage and f': {damage}'}", cure)
    elif changed:
        yield Problem(damage, reinstall)
    for package in () if rivals or changed else _FRONT_ENDS:
        spec = importlib.util.find_spec(package)
        if spec is None or spec.origin is None:
            yield Problem(f"the package {package} is missing", reinstall)
        elif Path(spec.origin).resolve() != home / package / "__init__.py":
            yield Problem(f"import {package} finds {spec.origin}, which is not mixtape's", "rename or remove it")


def _engine() -> _State:
    import torch

    from mixtape.compile.backends import native
    from mixtape.core.gpus import uses_mps
    from mixtape.kernels import onednn

    gpus = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
    capability = torch.backends.cpu.get_cpu_capability()
    devices = [f"cpu ({platform.machine()}, {capability}, threads: {torch.get_num_threads()})"]
    devices += [f"gpu({number}) ({gpu.name}, {gpu.total_memory / 2**30:.0f} GiB)" for number, gpu in enumerate(gpus)]
    devices += ["gpu(0) (Apple's, through MPS)"] * uses_mps()
    return {"devices": devices, "cuda": torch.version.cuda, "onednn": onednn.is_live(), "native": native.status()}


def run(args: argparse.Namespace) -> Report:
    """Describe the installation, and find what is wrong with it."""
    problems = list(file_problems())
    versions = {"mixtape": mixtape.__version__, "python": platform.python_version()}
    versions |= {name: _version(name) or "" for name in (*_NEEDED, *_EXTRAS)}
    problems += [Problem(f"{name} is not installed", _pip("install", name)) for name in _NEEDED if not versions[name]]
    state: _State = {"dialect": None, "devices": [], "cuda": None, "onednn": False, "dot": shutil.which("dot")}
    try:
        with suppress(FileNotFoundError):  # which is among the problems already
            state["dialect"] = runpy.run_path(str(_DIALECT_FILE))["dialect"].version
    except ValueError as error:
        problems.append(Problem(str(error), "unset MIXTAPE_API"))
    else:
        try:
            state |= _engine()
        except Exception as error:  # a broken PyTorch can raise anything
            problems.append(Problem(f"PyTorch does not work: {error}", _pip("install", "--force-reinstall", "torch")))

    def absent(name: str) -> str:
        return f"not installed (pip install '{_OURS}[{_EXTRAS[name]}]')" if name in _EXTRAS else "not installed"

    rows = [(name, version or absent(name)) for name, version in versions.items()]
    rows += [
        ("dot", state["dot"] or "not found (only drawings need it)"),
        ("dialect", f"MXNet {state['dialect']} (MIXTAPE_API is 1.9 or 2.0)" if state["dialect"] else "unknown"),
        ("devices", ", ".join(state["devices"]) or "unknown"),
        ("CUDA", state["cuda"] or "not in this PyTorch"),
        ("native code", state.get("native", "unknown")),
        ("oneDNN path", "live" if state["onednn"] else "off: convolutions take PyTorch's ordinary path"),
    ]
    findings = [line for problem, cure in problems for line in (f"Problem: {problem}", f"Cure: {cure}")]
    data = {"versions": {name: version or None for name, version in versions.items()}, **state}
    lines = [*table(rows), "", *(findings or ["The installation is whole."])]
    return Report(data | {"problems": [problem._asdict() for problem in problems]}, lines, int(bool(problems)))

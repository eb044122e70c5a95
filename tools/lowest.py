"""Run a quick suite with the lowest declared version of every dependency but torch. Run it by `make lowest`.

Those versions go into a folder of the environment that stands before its own packages, which supply all the rest.
Arguments go to pytest in the place of the quick suite: `python tools/lowest.py tests` runs everything.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

# Something that leans on each dependency.
QUICK = {
    "numpy": "test_kept_files.py mxnet/ndarray/test_ndarray.py mxnet/numpy/test_ndarray.py mxnet/metric "
    "mixtape/formats/test_npz.py mixtape/ops/test_against_originals.py mxnet/io/test_io.py mxnet/test_utils",
    "scipy": "mxnet/ndarray/test_sparse.py",
    "pillow, simplejpeg": "mxnet/image mxnet/test_recordio.py",
    "protobuf": "caffe2/proto caffe2/python/test_workspace.py",
    "requests, urllib3, tqdm": "mxnet/gluon/utils",
    "graphviz": "mxnet/test_visualization.py",
    "onnx, onnxruntime, safetensors": "mixtape/export/onnx/test_operators.py mixtape_cli/test_models.py",
    "scikit-learn, llvmlite": "test_examples.py::test_example_runs[train_digits]",
}


def pins() -> list[str]:
    """Turn each floor into an exact version. A requirement without one is an error."""
    extras = [group for name, group in PROJECT["optional-dependencies"].items() if name != "dev"]
    floors = dict(requirement.split(">=") for group in (PROJECT["dependencies"], *extras) for requirement in group)
    return [f"{name}=={version}" for name, version in floors.items() if name != "torch"]


def installed(wanted: list[str]) -> Path:
    """Return the folder that holds these versions, which appears only once it is whole."""
    folder = Path(sys.prefix) / f"lowest-{hashlib.sha256(' '.join(wanted).encode()).hexdigest()[:8]}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=sys.prefix) as staging:
            options = "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", f"--target={staging}/packages"
            subprocess.run([sys.executable, "-m", "pip", "install", *options, *wanted], check=True)
            Path(staging, "packages").rename(folder)
    return folder


def main(arguments: list[str]) -> int:
    """Install and test, and return pytest's status."""
    oldest = PROJECT["requires-python"].removeprefix(">=")
    if not sys.version.startswith(f"{oldest}."):
        print(f"The lowest versions are not tested: they have wheels for Python {oldest}, and not for this one.")
        return 0
    path = [installed(pins()), ROOT / "tests" / "support", *filter(None, [os.environ.get("PYTHONPATH")])]
    quick = ["-n", "auto", *[f"tests/{name}" for names in QUICK.values() for name in names.split()]]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "old_numpy", *(arguments or quick)]
    return subprocess.call(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, path))})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

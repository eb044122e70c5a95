"""Runs a model under the original MXNet or Caffe2, and saves each layer's results.

It is a script for the user's old interpreter: it keeps to Python 3.6, and imports nothing of mixtape. Its argument is a
folder that holds ``job.json``, the model and the inputs, and gets the results.
"""

import importlib
import json
import os
import runpy
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from mixtape_cli.parity.plan import Job


def _original(module: str) -> ModuleType:
    imported = importlib.import_module(module)
    if "mixtape" in sys.modules:
        sys.exit(f"its {module.split('.')[0]} is mixtape's, and not the original")
    return imported


def _run_mxnet(job: "Job", feed: "dict[str, np.ndarray]", path: "Callable[[str], str]") -> str:
    mx = _original("mxnet")
    sys.path.insert(0, os.getcwd())
    for name in job["imports"]:
        sys.path.insert(0, os.path.dirname(os.path.abspath(name)))
        runpy.run_path(name) if name.endswith(".py") else importlib.import_module(name)
    if hasattr(mx, "set_np_shape"):
        mx.npx.reset_np()
        mx.set_np_shape(job["numpy"])
    symbol = mx.sym.load(path("graph.json"))
    stored = mx.nd.load(job["weights"]) if job["weights"] else {}
    arrays = {name[4:] if name[:4] in ("arg:", "aux:") else name: x for name, x in dict(stored).items()}
    arrays.update({name: mx.nd.array(x, dtype=x.dtype) for name, x in feed.items()})
    names = symbol.list_arguments()
    if not set(names) <= set(arrays):  # the labels
        shapes = symbol.infer_shape(**{name: arrays[name].shape for name in names if name in arrays})[0]
        types = symbol.infer_type(**{name: arrays[name].dtype for name in names if name in arrays})[0]
        arrays.update(
            {x: mx.nd.zeros(size, dtype=kind) for x, size, kind in zip(names, shapes, types) if x not in arrays}
        )
    bind = getattr(symbol, "_bind", None) or symbol.bind
    states = [arrays[name] for name in symbol.list_auxiliary_states()]
    executor = bind(mx.cpu(), [arrays[name] for name in names], grad_req="null", aux_states=states)
    for key, result in zip(job["results"], executor.forward(is_train=False)):
        np.save(path(key), result.asnumpy())
    return f"MXNet {mx.__version__}"


def _run_caffe2(job: "Job", feed: "dict[str, np.ndarray]", path: "Callable[[str], str]") -> str:
    workspace, protos = _original("caffe2.python.workspace"), _original("caffe2.proto.caffe2_pb2")
    importlib.import_module("caffe2.python.core")

    def operators(name: str) -> "Iterable[object]":
        with open(path(name), "rb") as file:
            return protos.NetDef.FromString(file.read()).op

    workspace.RunOperatorsOnce(operators("init.pb"))
    for name, x in feed.items():
        workspace.FeedBlob(name, x)
    for op, results in zip(operators("net.pb"), job["blobs"]):
        workspace.RunOperatorOnce(op)
        for key, blob in results:
            result = workspace.FetchBlob(blob)
            if isinstance(result, np.ndarray):
                np.save(path(key), result)
    return "Caffe2"


def main(folder: str) -> None:
    """Do the job in a folder, and write the framework's name there."""

    def path(name: str) -> str:
        return os.path.join(folder, name)

    with open(path("job.json"), encoding="utf-8") as file:
        job = json.load(file)
    feed = {name: np.load(path(f"input{number}.npy")) for number, name in enumerate(job["inputs"])}
    framework = (_run_mxnet if job["framework"] == "MXNet" else _run_caffe2)(job, feed, path)
    with open(path("done"), "w", encoding="utf-8") as file:
        file.write(framework)


if __name__ == "__main__":
    main(sys.argv[1])

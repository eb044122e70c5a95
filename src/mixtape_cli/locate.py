"""Finding a model's graph and weights from whichever of its files, its prefix or its folder was named."""

import argparse
import importlib
import re
import runpy
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from torch import Tensor

from mixtape.core.errors import MXValueError
from mixtape.formats import params, safetensors, symbol_json
from mixtape.formats.files import MissingFileError
from mixtape_cli.model import Model

_NETS = (".pb", ".pbtxt", ".prototxt")
_ALONE = (".rec", ".params", ".safetensors")
_EPOCH = re.compile(r"-\d{4,}$")


def stem_of(path: Path) -> str:
    """Return a checkpoint's prefix, or a net's name."""
    return _EPOCH.sub("", path.stem) if path.suffix.lower() == ".params" else path.stem.removesuffix("-symbol")


def _is_net(path: Path) -> bool:
    return path.suffix.lower() in _NETS


def _is_init(path: Path) -> bool:
    return _is_net(path) and re.search(r"(?<![a-z])init", path.stem.lower()) is not None


def _is_graph(path: Path) -> bool:
    if path.suffix.lower() == ".json":  # labels and signatures lie beside graphs
        with open(path, "rb") as file:
            return path.stem.endswith("-symbol") or b'"nodes"' in file.read(4096)
    return _is_net(path) and not _is_init(path)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))


def _pair_name(path: Path) -> str:
    return re.sub("init|predict", "", path.stem.lower()) if _is_net(path) else stem_of(path)


def _partners(path: Path) -> list[Path]:
    """Find the weights of a graph or the graph of weights: by name, or else as the only pair in the folder."""
    nearby = [other for other in _files(path.parent) if _is_net(other) == _is_net(path)]
    graphs = list(filter(_is_graph, nearby))
    weights = [other for other in nearby if other.suffix.lower() == ".params" or _is_init(other)]
    others = graphs if path in weights else weights
    is_only_pair = len(graphs) == len({*map(_pair_name, weights)}) == 1 and path in graphs + weights
    return [other for other in others if _pair_name(other) == _pair_name(path)] or (others if is_only_pair else [])


def main_file(path: Path) -> Path:
    """Resolve a folder or a checkpoint's prefix."""
    if path.is_dir():
        inside = _files(path)
        found = list(filter(_is_graph, inside)) or [x for x in inside if x.suffix.lower() in _ALONE]
        if len(found) != 1:
            held = f"several models; name one of {', '.join(each.name for each in found)}" if found else "no model"
            raise MXValueError(f"{path} holds {held}")
        return found[0]
    for candidate in (path, Path(f"{path}-symbol.json"), Path(f"{path}.json"), Path(f"{path}.params")):
        if candidate.is_file():
            return candidate
    raise MissingFileError(f"there is no file or folder {path}, and no {path.name}-symbol.json")


def model_files(path: Path, weights: Path | None) -> tuple[Path | None, Path | None]:
    """Return the graph's file and that of the weights, which of several epochs is the last."""
    if safetensors.is_one(path):
        return (path if "graph" in safetensors.metadata(path) else None), weights or path
    if path.suffix.lower() == ".params" or (_is_init(path) and weights is None):
        if weights is not None:
            raise MXValueError(f"{path} holds weights already; with --weights, name the graph")
        graph = next(iter(_partners(path)), None)
        return (path, None) if graph is None and _is_net(path) else (graph, path)
    if path.suffix.lower() not in (".json", *_NETS):
        with open(path, "rb") as file:
            if file.read(8).startswith(params.MAGICS):
                return None, path
        kinds = ".json and .params (MXNet), .pb and .pbtxt (Caffe2), .safetensors, .tar.gz, .zip or .rec"
        raise MXValueError(f"{path} is of no known kind: {kinds}")
    return path, weights or max(_partners(path), key=lambda other: (len(other.name), other.name), default=None)


def _run_module(name: str) -> None:
    """Import a module, from the current folder if it is there, or run a file."""
    sys.path.insert(0, folder := str(Path(name).parent if name.endswith(".py") else Path.cwd()))
    try:
        runpy.run_path(name) if name.endswith(".py") else importlib.import_module(name)
    except Exception as error:  # the user's code may fail in any way
        raise MXValueError(f"--import {name}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(folder)


def read_model(graph: Path, weights: Path | None, named: Collection[str] = (), outputs: Sequence[str] = ()) -> Model:
    """Read a model, in which ``named`` are inputs. Each front end is imported only for its own files."""
    if _is_net(graph) or (safetensors.is_one(graph) and safetensors.metadata(graph).get("framework") == "Caffe2"):
        from mixtape_cli.caffe2_model import Caffe2Model

        return Caffe2Model(graph, weights, named, outputs)
    from mixtape_cli.mxnet_model import MXNetModel

    return MXNetModel(graph, weights, named, outputs)


def model_from_text(framework: str, text: str, weights: Mapping[str, Tensor], named: Collection[str]) -> Model:
    """Make a model again from its ``prediction_text``."""
    if framework == "Caffe2":
        from mixtape_cli.caffe2_model import Caffe2Model

        return Caffe2Model(Path("the net"), None, named, loaded=(text, weights))
    from mixtape_cli.mxnet_model import CHOICES, MXNetModel

    return MXNetModel(Path("the symbol"), None, named, loaded=(symbol_json.loads(text, choices=CHOICES), weights))


def read_weights(weights: Path, named: Collection[str] = (), outputs: Sequence[str] = ()) -> Model | None:
    """Read weights that have no graph beside them as a model of Gluon's zoo, if they are one."""
    from mixtape_cli import zoo
    from mixtape_cli.mxnet_model import MXNetModel, load_weights

    arrays = load_weights(weights)
    if (found := zoo.recognize(weights.stem, arrays)) is None:
        return None
    model = MXNetModel(weights, weights, named, outputs, loaded=(found[1], arrays))
    model.notes.append(f"The weights are those of {found[0]} in Gluon's zoo, which gave the graph.")
    return model


def _wishes(args: argparse.Namespace) -> tuple[list[str], list[str]]:
    return [name for name, _ in (*args.shape, *args.sample) if name], getattr(args, "output", [])


def open_model(graph: Path, weights: Path | None, args: argparse.Namespace) -> Model:
    """Read a model as a command line asks."""
    for name in args.imports:
        _run_module(name)
    return read_model(graph, weights, *_wishes(args))


def open_files(graph: Path | None, weights: Path | None, args: argparse.Namespace) -> Model | None:
    """``open_model``, for files that may hold only weights."""
    return open_model(graph, weights, args) if graph else read_weights(weights, *_wishes(args)) if weights else None


def refuse_flags(args: argparse.Namespace, path: Path, *flags: str) -> None:
    """Refuse flags that mean nothing for a file with no graph."""
    for flag in flags:
        if getattr(args, flag) not in (None, []):
            raise MXValueError(f"--{flag} needs a graph, and {path} has none")


def refuse_overwrite(target: Path, *sources: Path | None) -> None:
    """Keep a result from replacing what it was made from."""
    if target.exists() and any(source and source.exists() and target.samefile(source) for source in sources):
        raise MXValueError(f"{target} is one of the model's own files; choose another name")

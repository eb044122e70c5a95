"""Writing a model as source, and checking the result."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor
from torch.utils._pytree import tree_map

from mixtape.core.context import CPU
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.core.mode import scope
from mixtape.export.pytorch import Network, NoTranslation, isolated, write_source
from mixtape.export.pytorch.source import MODULE_FILE, WEIGHTS_FILE
from mixtape.export.pytorch.writer import needed_nodes
from mixtape.formats import files
from mixtape.graph.evaluate import evaluate
from mixtape.graph.infer import close_shapes
from mixtape.graph.ir import Entry, Graph, Node
from mixtape_cli.comparison import Result, compare, result_on
from mixtape_cli.inputs import Choice, other_batches, stretched, values
from mixtape_cli.model import Inputs, Model

Feed = Mapping[str, Tensor]


def _arguments(network: Network, feed: Feed) -> list[object]:
    nests = network.arguments.values() if network.arguments else network.inputs
    return [tree_map(lambda node: feed[node.name], nest) for nest in nests]


def _saved(model: Model, inputs: Inputs, folder: Path, notes: list[str]) -> Network:
    """Write the source with all the axes free that may vary, or else with the sizes that it was given."""
    try:
        source = write_source(network := model.network(inputs))
    except NoTranslation as error:
        try:
            source = write_source(
                network := model.network({name: x._replace(free=model.batch_axes) for name, x in inputs.items()})
            )
        except NoTranslation:
            raise error from None
        notes.append(f"Only the batch may have other sizes. With more free, {error}.")
    isolated.save(source, folder)
    return network


def first_difference(network: Network, feed: Feed, folder: Path, tolerance: float | None) -> str | None:
    """Write the network with every layer's result as an output, and name the first that is not the engine's."""
    fed, nodes = set(network.inputs), list[Node]()
    for node in needed_nodes(network.graph):
        if any(entry.node in fed for entry in node.inputs):
            fed.add(node)
            nodes.append(node)
    graph = Graph(map(Entry, nodes))
    given = {**network.weights, **{node: feed[node.name] for node in network.inputs}}
    tensors = [given.get(node, torch.zeros(1)) for node in graph.inputs]  # what has no value is a label
    with isolated.seeded(), scope(recording=False, training=False):
        expected = evaluate(close_shapes(graph, tensors), tensors, CPU.torch_device)
    isolated.save(write_source(network._replace(graph=graph, nest=None)), folder)
    (results,) = isolated.run(folder, [_arguments(network, feed)])
    for node, result, wanted in zip(nodes, [] if isinstance(results, str) else results, expected):
        if not compare([result], [wanted], tolerance)[1] and node.op:
            return f"{node.name} ({node.op.name})"
    return None


def draft(model: Model, choice: Choice, folder: Path, tolerance: float | None, notes: list[str]) -> list[Result]:
    """Write a new folder, and compare what it gives, in a process of its own, with the model at several sizes."""
    larger = stretched(model, choice.inputs)
    inputs = {
        name: each._replace(free={*model.batch_axes, *[at for at, n in enumerate(each.shape) if n != other.shape[at]]})
        for (name, each), other in zip(choice.inputs.items(), (larger or choice.inputs).values())
    }
    before = len(notes)
    network, quiet, checked = _saved(model, inputs, folder, notes), model.without_noise(), folder
    if quiet is not model:
        network = _saved(quiet, inputs, checked := folder.with_name("quiet"), [])
    is_fixed = len(notes) > before
    feeds = [values(model, choice.inputs, choice.samples)]
    expected = [quiet.run_seeded(feeds[0], quiet.weights)]
    for other in (*other_batches(model, choice.inputs), *([larger] if larger and not is_fixed else ())):
        with suppress(MXNetError):  # the model itself may refuse what inference let through
            expected.append(quiet.run_seeded(feed := values(model, other, choice.samples), quiet.weights))
            feeds.append(feed)
    found = isolated.run(checked, [_arguments(network, feed) for feed in feeds])
    notes += [f"The written model failed with {outputs}" for outputs in found if isinstance(outputs, str)][:1]
    outcomes = [(torch.inf, False) if isinstance(x, str) else compare(x, y, tolerance) for x, y in zip(found, expected)]
    results = list(map(result_on, feeds, outcomes))
    for feed, (data, _) in [pair for pair in zip(feeds, results) if not pair[1][0]["matches"]][:1]:
        data["first_difference"] = layer = first_difference(network, feed, folder.with_name("layers"), tolerance)
        notes += [f"The first layer that differs is {layer}."] if layer else []
    return results


def publish(drafts: Sequence[Path], targets: Sequence[Path]) -> None:
    """Copy files into place, all or none."""
    with files.together():
        for source, target in zip(drafts, targets):
            with open(source, "rb") as original, files.replacing(target) as copy:
                shutil.copyfileobj(original, copy)


def files_in(folder: Path) -> list[Path]:
    """List a model's files, the one last without which the other is not used."""
    return [folder / WEIGHTS_FILE, folder / MODULE_FILE]


def refuse_to_replace_work(folder: Path) -> None:
    """Keep a ``model.py`` that someone wrote or edited, and weights that they trained."""
    if (found := [path for path in files_in(folder) if path.exists()]) and not isolated.is_as_saved(folder):
        names = " and ".join(path.name for path in found)
        raise MXValueError(
            f"{folder} has {names} of your own, or with your changes; choose another folder, or remove that"
        )


def publish_folder(folder: Path, target: Path) -> None:
    """Put a model's two files into a folder, which is made if need be."""
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise files.file_error("make the folder", target, error) from error
    publish(files_in(folder), files_in(target))

"""``mixtape inspect``."""

import argparse
import math
from collections import Counter
from pathlib import Path
from typing import TypedDict

from mixtape.core import dtypes
from mixtape.core.attributes import Shape
from mixtape.formats import files
from mixtape_cli import archives, drawing, locate, records
from mixtape_cli.inputs import Choice, choose
from mixtape_cli.model import Layer, Model
from mixtape_cli.mxnet_model import load_weights
from mixtape_cli.report import Report, by, table


class _Described(TypedDict):
    name: str
    operator: str
    inputs: list[str]
    shapes: list[Shape | None]
    parameters: int | None


def _arrays(path: Path) -> Report:
    arrays = load_weights(path)
    rows = [(name, tuple(x.shape), dtypes.NAMES[x.dtype], math.prod(x.shape)) for name, x in arrays.items()]
    total = sum(row[-1] for row in rows)
    listed = [dict(zip(("name", "shape", "dtype", "parameters"), row)) for row in rows]
    cells = [(name, by(shape), dtype, f"{count:,}") for name, shape, dtype, count in rows]
    lines = [f"MXNet arrays {path}, with no graph beside them", ""]
    lines += table([("Name", "Shape", "Type", "Parameters"), *cells], 3)
    data = {"kind": "arrays", "file": str(path), "arrays": listed, "parameters": total}
    return Report(data, [*lines, "", f"{len(rows)} arrays, {total:,} parameters"])


def _described(layers: list[Layer]) -> list[_Described]:
    """A shared weight counts for the first layer that reads it."""
    counted: set[str] = set()
    described: list[_Described] = []
    for name, operator, reads, shapes, weights in layers:
        own = [shape for weight, shape in weights.items() if weight not in counted]
        counted.update(weights)
        count = None if None in own else sum(math.prod(shape or ()) for shape in own)
        sources = [source if isinstance(source, str) else layers[source].name for source in reads]
        described.append({"name": name, "operator": operator, "inputs": sources, "shapes": shapes, "parameters": count})
    return described


def _model(model: Model, choice: Choice, layers: list[Layer]) -> Report:
    described = _described(layers)
    counts = [layer["parameters"] for layer in described]
    total = None if None in counts else sum(filter(None, counts))
    inputs = [
        {"name": name, "shape": each and each.shape, "dtype": each and dtypes.NAMES[each.dtype]}
        for name, each in ((name, choice.inputs.get(name)) for name in model.input_names)
    ]
    missing = model.missing_weights if model.weights_file else []
    data = {
        "kind": model.framework.lower(),
        "graph": str(model.graph_file),
        "weights": model.weights_file and str(model.weights_file),
        "inputs": inputs,
        "shapes_guessed": choice.guessed,
        "layers": described,
        "operators": dict(Counter(layer.operator for layer in layers).most_common()),
        "parameters": total,
        "missing_weights": missing,
        "unsupported": [{"operator": what, "layers": where} for what, where in model.unsupported.items()],
    }

    def number(count: int | None) -> str:
        return "?" if count is None else f"{count:,}"

    lines = [
        f"{model.framework} model {model.graph_file}",
        f"Weights: {model.weights_file or 'none found'}",
        *model.notes,
    ]
    note = " (a guess; --shape gives another)" if choice.guessed else ""
    for each in inputs:
        known = f"{by(each['shape'])} {each['dtype']}{note}" if each["dtype"] else "of unknown shape; give --shape"
        lines.append(f"Input: {each['name']} {known}")
    rows = [("Layer", "Operator", "Output", "Parameters")]
    for layer, count in zip(layers, counts):
        shapes = ", ".join(map(by, layer.shapes[:3])) + ", ..." * (len(layer.shapes) > 3)
        rows.append((layer.name, layer.operator, shapes, number(count)))
    lines += ["", *table(rows, 3), ""]
    lines.append(f"{len(layers)} layers, {'an unknown number of' if total is None else number(total)} parameters")
    lines += [f"Unsupported: {what} (at {', '.join(where)})" for what, where in model.unsupported.items()]
    lines += [f"Missing weights: {', '.join(missing)}"] if missing else []
    lines += [] if model.unsupported else ["Every operator is supported."]
    return Report(data, lines, int(bool(model.unsupported or missing)))


@archives.reads_archives
def run(args: argparse.Namespace) -> Report:
    """Describe a model, a file of arrays, or a file of records."""
    path = locate.main_file(args.model)
    graph, weights = (None, None) if path.suffix.lower() == ".rec" else locate.model_files(path, args.weights)
    if (model := locate.open_files(graph, weights, args)) is None:
        locate.refuse_flags(args, path, "svg", "shape", "dtype", "sample", "weights")
        return _arrays(weights) if weights else records.describe(path)
    choice = choose(model, args)
    layers = model.layers(choice.inputs)
    report = _model(model, choice, layers)
    if args.svg is not None:
        target = args.svg or f"{locate.stem_of(model.graph_file)}.svg"
        locate.refuse_overwrite(Path(target), graph, weights, args.named)
        files.write(target, drawing.svg(model, choice.inputs, layers))
        return Report({**report.data, "svg": target}, [*report.lines, f"Drew {target}"], report.code)
    return report

"""``mixtape convert``."""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from torch import Tensor

from mixtape.compile.backends.onnx_runtime import Session
from mixtape.core import dtypes
from mixtape.core.errors import MXNetError, MXNotImplementedError, MXValueError
from mixtape.formats import files, safetensors
from mixtape_cli import archives, locate
from mixtape_cli.comparison import Result, compare, result, result_on
from mixtape_cli.inputs import Choice, choose, other_batches, values
from mixtape_cli.model import Model
from mixtape_cli.mxnet_model import load_weights
from mixtape_cli.report import Report, by

Run = Callable[[Mapping[str, Tensor]], Sequence[Tensor]]


def _runs(model: Model, choice: Choice, theirs: Run, tolerance: float | None) -> list[Result]:
    feeds = [values(model, inputs, choice.samples) for inputs in (choice.inputs, *other_batches(model, choice.inputs))]
    return [result_on(feed, compare(theirs(feed), model.run(feed, model.weights), tolerance)) for feed in feeds]


def _chosen(model: Model, args: argparse.Namespace, notes: list[str]) -> Choice:
    choice = choose(model, args)
    if model.obstacles:
        listed = "; ".join(f"{what} (at {where[0]})" for what, where in model.obstacles.items())
        advice = "--import registers Python operators, and --output ends the model earlier"
        raise MXNotImplementedError(f"{model.graph_file} cannot run here, for want of {listed}. {advice}")
    if missing := model.missing_weights:
        more = f" and {len(missing) - 3} more" * (len(missing) > 3)
        raise MXValueError(f"{model.weights_file or 'the model'} lacks {', '.join(missing[:3])}{more}; give --weights")
    for name in model.input_names:
        if name not in choice.inputs:
            raise MXValueError(f"no common shape fits the input {name}; give one, such as --shape {name}=1,3,224,224")
    model.complete(choice.inputs)
    for name, (shape, dtype, free) in choice.inputs.items() if choice.guessed else ():
        stays = f" Axis {' and '.join(map(str, free))} may have any size." if free else ""
        notes.append(f"Took {name} to be {by(shape)} {dtypes.NAMES[dtype]}; --shape gives another.{stays}")
    if next(other_batches(model, choice.inputs), None) is None:
        notes.append("The model itself takes no other batch size.")
    if model.without_noise() is not model:
        notes.append("The model adds random noise, which the result keeps. The comparison is without it.")
    return choice


def _to_onnx(model: Model, args: argparse.Namespace, notes: list[str], draft: Path) -> list[Result]:
    choice = _chosen(model, args, notes)
    content, quiet = model.to_onnx(choice.inputs, args.opset), model.without_noise()
    draft.write_bytes(content)
    session = Session(content)
    if quiet is not model:
        session(list(values(model, choice.inputs, choice.samples).values()))
        session = Session(quiet.to_onnx(choice.inputs, args.opset))
    return _runs(quiet, choice, lambda feed: session(list(feed.values())), args.tolerance)


def _to_safetensors(
    model: Model | None, weights: Mapping[str, Tensor], args: argparse.Namespace, notes: list[str], draft: Path
) -> list[Result]:
    safetensors.save(draft, weights, {"framework": model.framework, "graph": model.text()} if model else None)
    loaded = safetensors.load(draft)
    outcome = compare([loaded[name] for name in weights], list(weights.values()), 0)
    results = [result(f"{len(weights)} arrays", outcome, arrays=len(weights))]
    if model is not None:
        try:
            choice, quiet = _chosen(model, args, notes), model.without_noise()
            results += _runs(quiet, choice, lambda feed: quiet.run(feed, loaded), args.tolerance)
        except MXNetError as error:
            if args.shape or args.sample or args.dtype:
                raise
            notes.append(f"Only the arrays were compared: {error}")
    return results


def _publish(draft: Path, target: Path) -> None:
    with open(draft, "rb") as source, files.replacing(target) as file:
        shutil.copyfileobj(source, file)


@archives.reads_archives
def run(args: argparse.Namespace) -> Report:
    """Convert a model, and write the result if it agrees with the source."""
    with tempfile.TemporaryDirectory() as scratch:
        return _convert(args, Path(scratch, "draft"))


def _convert(args: argparse.Namespace, draft: Path) -> Report:
    if args.opset is not None and args.to != "onnx":
        raise MXValueError(f"--opset belongs to --to onnx, and not to --to {args.to}")
    path = locate.main_file(args.model)
    if path.suffix.lower() == ".rec":
        raise MXValueError(f"{path} holds records, not a model")
    graph, weights = locate.model_files(path, args.weights)
    target: Path = args.target or Path(f"{locate.stem_of(graph or path)}.{args.to}")
    locate.refuse_overwrite(target, graph, weights, args.named)
    model = locate.open_files(graph, weights, args)
    notes = list(model.notes) if model else []
    if model is None:
        locate.refuse_flags(args, path, "shape", "dtype", "sample", "output")
    if args.to == "safetensors":
        if weights is None:
            raise MXValueError(f"found no weights for {graph}; give --weights")
        results = _to_safetensors(model, model.weights if model else load_weights(weights), args, notes, draft)
    elif model is None:
        problem = f"{path} has none beside it and is no model of Gluon's zoo"
        raise MXValueError(f"--to {args.to} needs a graph, and {problem}; name the graph, with --weights")
    else:
        results = _to_onnx(model, args, notes, draft)
    checks = [data for data, _ in results]
    matches, differences = all(check["matches"] for check in checks), [check["difference"] for check in checks]
    end = "Wrote nothing. Real data (--sample) has fewer near ties, and --tolerance allows more."
    if matches:
        _publish(draft, target)
        end = f"Wrote {target} ({draft.stat().st_size:,} bytes)"
    data = {
        "graph": graph and str(graph),
        "weights": weights and str(weights),
        "format": args.to,
        "output": str(target) if matches else None,
        "matches": matches,
        "largest_difference": None if None in differences else max(differences),
        "comparisons": checks,
        "notes": notes,
    }
    read = f"Read {' and '.join(str(file) for file in dict.fromkeys((graph, weights)) if file)}"
    return Report(data, [read, *notes, *[line for _, line in results], end], int(not matches))

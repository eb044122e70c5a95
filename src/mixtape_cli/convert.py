"""``mixtape convert``."""

import argparse
import gc
import tempfile
from collections.abc import Mapping
from pathlib import Path

from torch import Tensor

from mixtape.compile.backends.onnx_runtime import Session
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats import safetensors
from mixtape_cli import archives, locate
from mixtape_cli.comparison import Result, compare, result, result_on
from mixtape_cli.inputs import Choice, other_batches, runnable, values
from mixtape_cli.model import Model
from mixtape_cli.mxnet_model import load_weights
from mixtape_cli.pytorch import folder
from mixtape_cli.report import Report


def _feeds(model: Model, choice: Choice) -> list[dict[str, Tensor]]:
    return [values(model, inputs, choice.samples) for inputs in (choice.inputs, *other_batches(model, choice.inputs))]


def _chosen(model: Model, quiet: Model, args: argparse.Namespace, notes: list[str]) -> Choice:
    choice = runnable(model, args, notes)
    if next(other_batches(model, choice.inputs), None) is None:
        notes.append("The model itself takes no other batch size.")
    if quiet is not model:
        notes.append("The model adds random noise, which the result keeps. The comparison is without it.")
    return choice


def _to_onnx(model: Model, args: argparse.Namespace, notes: list[str], draft: Path) -> list[Result]:
    choice = _chosen(model, quiet := model.without_draws(), args, notes)
    checked, feeds = draft, _feeds(model, choice)
    draft.write_bytes(model.to_onnx(choice.inputs, args.opset))
    if quiet is not model:
        Session(str(draft))(list(feeds[0].values()))
        (checked := draft.with_name("quiet")).write_bytes(quiet.to_onnx(choice.inputs, args.opset))
    expected = [quiet.run(feed, quiet.weights) for feed in feeds]
    model.weights.clear()  # to make room for the runtime's copies
    gc.collect()
    session = Session(str(checked), lean=True)
    return [result_on(x, compare(session(list(x.values())), y, args.tolerance)) for x, y in zip(feeds, expected)]


def _to_safetensors(
    model: Model | None, weights: Mapping[str, Tensor], args: argparse.Namespace, notes: list[str], draft: Path
) -> list[Result]:
    safetensors.save(draft, weights, {"framework": model.framework, "graph": model.text()} if model else None)
    loaded = safetensors.load(draft)
    outcome = compare([loaded[name] for name in weights], list(weights.values()), 0)
    results = [result(f"{len(weights)} arrays", outcome, {"arrays": len(weights)})]
    if model is not None:
        try:
            choice = _chosen(model, quiet := model.without_noise(), args, notes)
            for feed in _feeds(model, choice):
                outcome = compare(quiet.run_seeded(feed, loaded), quiet.run_seeded(feed, weights), args.tolerance)
                results.append(result_on(feed, outcome))
        except MXNetError as error:
            if args.shape or args.sample or args.dtype:
                raise
            notes.append(f"Only the arrays were compared: {error}")
    return results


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
    target: Path = args.target or Path(
        locate.stem_of(graph or path) + ("_pytorch" if args.to == "pytorch" else f".{args.to}")
    )
    locate.refuse_overwrite(target, graph, weights, args.named)
    if args.to == "pytorch":
        folder.refuse_to_replace_work(target)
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
    elif args.to == "pytorch":
        results = folder.draft(model, _chosen(model, model.without_noise(), args, notes), draft, args.tolerance, notes)
    else:
        results = _to_onnx(model, args, notes, draft)
    checks = [data for data, _ in results]
    matches, differences = all(check["matches"] for check in checks), [check["difference"] for check in checks]
    end = "Wrote nothing. Real data (--sample) has fewer near ties, and --tolerance allows more."
    if matches and args.to == "pytorch":
        folder.publish_folder(draft, target)
        end = f"Wrote {' and '.join(map(str, folder.files_in(target)[::-1]))}"
    elif matches:
        folder.publish([draft], [target])
        end = f"Wrote {target} ({draft.stat().st_size:,} bytes)"
    data = {
        "graph": graph and str(graph),
        "weights": weights and str(weights),
        "format": args.to,
        "output": str(target) if matches else None,
        "matches": matches,
        "largest_difference": None if None in differences else max(x or 0.0 for x in differences),
        "comparisons": checks,
        "notes": notes,
    }
    read = f"Read {' and '.join(str(file) for file in dict.fromkeys((graph, weights)) if file)}"
    return Report(data, [read, *notes, *[line for _, line in results], end], int(not matches))

"""``mixtape convert``."""

import argparse
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from mixtape.compile.backends.onnx_runtime import Session
from mixtape.core import dtypes
from mixtape.core.errors import MXNetError, MXNotImplementedError, MXValueError
from mixtape.formats import files
from mixtape.system.extras import require
from mixtape_cli import locate
from mixtape_cli.inputs import Choice, choose, other_batches, values
from mixtape_cli.model import Model
from mixtape_cli.mxnet_model import load_weights
from mixtape_cli.report import Report, by

Run = Callable[[Mapping[str, Tensor]], Sequence[Tensor]]


def _compare(results: Sequence[Tensor], expected: Sequence[Tensor], tolerance: float | None) -> tuple[float, bool]:
    """Return the largest difference, and whether every output is within the tolerance."""
    largest, matches = 0.0, True
    for result, wanted in zip(results, expected, strict=True):
        if result.shape != wanted.shape or result.dtype is not wanted.dtype:
            return math.inf, False
        got, want = result.double(), wanted.to_dense().double()
        unequal = ~torch.isclose(got, want, 0, 0, equal_nan=True)
        if unequal.any():
            difference = float((got - want)[unequal].abs().nan_to_num(math.inf, math.inf).max())
            share = (1e-2 if wanted.dtype is torch.float16 else 1e-3) if tolerance is None else tolerance
            allowed = share * float(want.nan_to_num(0, 0, 0).abs().max())
            # A pixel that is cut to a byte may fall on either side of a whole number.
            matches &= difference <= max(allowed, wanted.dtype is torch.uint8 and tolerance is None)
            largest = max(largest, difference)
    return largest, matches


def _result(what: str, outcome: tuple[float, bool], **details: Any) -> tuple[dict[str, Any], str]:
    difference, matches = outcome
    data = {**details, "difference": difference if math.isfinite(difference) else None, "matches": matches}
    return data, f"{what}: largest difference {difference:.3g}{'' if matches else ', which is too large'}"


def _runs(model: Model, choice: Choice, theirs: Run, tolerance: float | None) -> list[tuple[dict[str, Any], str]]:
    results = []
    for inputs in (choice.inputs, *other_batches(model, choice.inputs)):
        feed = values(model, inputs, choice.samples)
        outcome = _compare(theirs(feed), model.run(feed, model.weights), tolerance)
        shapes = {name: each.shape for name, each in inputs.items()}
        what = ", ".join(f"{name} {by(shape)}" for name, shape in shapes.items())
        results.append(_result(what, outcome, inputs=shapes))
    return results


def _chosen(model: Model, args: argparse.Namespace, notes: list[str]) -> Choice:
    choice = choose(model, args)
    if model.unsupported:
        listed = "; ".join(f"{what} (at {where[0]})" for what, where in model.unsupported.items())
        raise MXNotImplementedError(f"{model.graph_file} cannot run here, for want of {listed}")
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


def _to_onnx(model: Model, args: argparse.Namespace, notes: list[str]) -> tuple[bytes, list[Any]]:
    choice = _chosen(model, args, notes)
    content, quiet = model.to_onnx(choice.inputs), model.without_noise()
    session = Session(content)
    if quiet is not model:
        session(list(values(model, choice.inputs, choice.samples).values()))
        session = Session(quiet.to_onnx(choice.inputs))
    return content, _runs(quiet, choice, lambda feed: session(list(feed.values())), args.tolerance)


def _to_safetensors(
    model: Model | None, weights: Mapping[str, Tensor], args: argparse.Namespace, notes: list[str]
) -> tuple[bytes, list[Any]]:
    safetensors = require("safetensors.torch", "onnx")
    dense = {name: tensor.to_dense().clone(memory_format=torch.contiguous_format) for name, tensor in weights.items()}
    content = safetensors.save(dense, model and {"framework": model.framework, "graph": model.text()})
    loaded = safetensors.load(content)
    outcome = _compare([loaded[name] for name in weights], list(weights.values()), 0)
    results = [_result(f"{len(weights)} arrays", outcome, arrays=len(weights))]
    if model is not None:
        try:
            choice, quiet = _chosen(model, args, notes), model.without_noise()
            results += _runs(quiet, choice, lambda feed: quiet.run(feed, loaded), args.tolerance)
        except MXNetError as error:
            if args.shape or args.sample or args.dtype:
                raise
            notes.append(f"Only the arrays were compared: {error}")
    return content, results


def run(args: argparse.Namespace) -> Report:
    """Convert a model, and write the result if it agrees with the source."""
    path = locate.main_file(args.model)
    if path.suffix.lower() == ".rec":
        raise MXValueError(f"{path} holds records, not a model")
    graph, weights = locate.model_files(path, args.weights)
    target: Path = args.output or Path(f"{locate.stem_of(graph or path)}.{args.to}")
    locate.refuse_overwrite(target, graph, weights)
    model = locate.open_model(graph, weights, args) if graph else None
    notes: list[str] = []
    if model is None:
        locate.refuse_flags(args, path, "shape", "dtype", "sample")
    if args.to == "onnx":
        if model is None:
            raise MXValueError(f"ONNX needs a graph, and {path} has none beside it; name the graph, with --weights")
        content, results = _to_onnx(model, args, notes)
    elif weights is None:
        raise MXValueError(f"found no weights for {graph}; give --weights")
    else:
        content, results = _to_safetensors(model, model.weights if model else load_weights(weights), args, notes)
    checks = [data for data, _ in results]
    matches, differences = all(check["matches"] for check in checks), [check["difference"] for check in checks]
    end = "Wrote nothing. Real data (--sample) has fewer near ties, and --tolerance allows more."
    if matches:
        files.write(target, content)
        end = f"Wrote {target} ({len(content):,} bytes)"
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
    read = f"Read {' and '.join(str(file) for file in (graph, weights) if file)}"
    return Report(data, [read, *notes, *[line for _, line in results], end], int(not matches))

"""``mixtape parity``: a model under the original and under mixtape, on the same input, layer by layer.

Each layer runs here twice: alone, on the inputs that it had in the original, which shows where a difference arises, and
on our own earlier results, which shows what the differences add up to.
"""

import argparse
import math
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.errors import MXNetError, MXValueError
from mixtape.formats import safetensors
from mixtape_cli import archives, locate
from mixtape_cli.comparison import compare
from mixtape_cli.inputs import runnable, values
from mixtape_cli.model import Model
from mixtape_cli.parity.original import find_interpreter, run_original, saved
from mixtape_cli.parity.plan import Plan, Step
from mixtape_cli.report import Report, by, table


class Gap(NamedTuple):
    """The largest difference, as a share of the original's largest value, or what keeps two results apart."""

    share: float | None
    matches: bool
    problem: str | None = None

    def __str__(self) -> str:
        return self.problem or f"{self.share:.1e}".replace("0.0e+00", "0")


class Row(NamedTuple):
    """A layer's outcome. One that draws random numbers is not compared."""

    step: Step
    shapes: list[tuple[int, ...]]
    alone: Gap | None
    so_far: dict[str, Gap]


def _gap(ours: Tensor | None, theirs: Tensor | None, tolerance: float | None) -> Gap:
    if ours is None or theirs is None:
        return Gap(None, ours is theirs, "no array")
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return Gap(None, False, " against ".join(f"{dtypes.NAMES[x.dtype]} {by(x.shape)}" for x in (ours, theirs)))
    difference, matches = compare([ours.to_dense()], [theirs], tolerance)
    if not math.isfinite(difference):
        return Gap(None, False, "NaN or infinity")
    return Gap(difference and difference / (float(theirs.double().nan_to_num(0, 0, 0).abs().max()) or 1), matches)


def _worst(gaps: Sequence[Gap]) -> Gap:
    return max(gaps, key=lambda gap: (not gap.matches, gap.share or 0))


def _rows(plan: Plan, folder: Path, tolerance: float | None) -> Iterator[Row]:
    ours: dict[str, Tensor | None] = {}
    remaining = Counter(key for step in plan.steps for key in step.reads)

    def attempt(
        step: Step, source: Mapping[str, Tensor | None], theirs: list[Tensor | None]
    ) -> tuple[list[Tensor | None], list[Gap]]:
        try:
            results = [
                *step.run(cast(list[Tensor], [source[key] for key in step.reads]), theirs),
                *[None] * len(theirs),
            ]
        except MXNetError as error:  # go on from the original's results
            return theirs, [Gap(None, False, str(error))] * len(theirs)
        return results, [_gap(x, y, tolerance) for x, y in zip(results, theirs)]

    for step in plan.steps:
        theirs, generator = [saved(folder, key) for key in step.writes], torch.get_rng_state()
        inputs = {key: plan.given[key] if key in plan.given else saved(folder, key) for key in step.reads}
        alone, shapes = attempt(step, inputs, theirs)[1], [tuple(x.shape) for x in theirs if x is not None]
        if torch.equal(generator, torch.get_rng_state()):
            results, gaps = attempt(step, {key: ours.get(key, inputs[key]) for key in step.reads}, theirs)
            row = Row(step, shapes, _worst(alone), dict(zip(step.writes, gaps)))
        else:
            results, row = theirs, Row(step, shapes, None, {})
        ours.update(zip(step.writes, results))
        remaining.subtract(step.reads)
        for key in (key for key in (*step.reads, *step.writes) if not remaining[key]):
            ours.pop(key, None)
        yield row


def _plan(model: Model, feed: Mapping[str, Tensor]) -> Plan:
    """Each front end is imported only for its own files."""
    if model.framework == "MXNet":
        from mixtape_cli.parity import mxnet_plan

        return mxnet_plan.plan(model, feed)  # type: ignore[arg-type]
    from mixtape_cli.parity import caffe2_plan

    return caffe2_plan.plan(model, feed)  # type: ignore[arg-type]


def _verdict(rows: Sequence[Row], outputs: Mapping[str, Gap]) -> list[str]:
    differing = [row.step for row in rows if row.alone and not row.alone.matches]
    lines = [f"Output {name}: {gap}{'' if gap.matches else ', which is too large'}" for name, gap in outputs.items()]
    if differing:
        first = f"{differing[0].name} ({differing[0].operator})"
        return [*lines, f"Layers that differ: {len(differing)} of {len(rows)}. The first is {first}."]
    agree = f"Layers that agree: {sum(row.alone is not None for row in rows)} of {len(rows)}."
    if all(gap.matches for gap in outputs.values()):
        return [*lines, agree]
    return [*lines, f"{agree} Their small differences add up, or tip a near tie; try real data (--sample)."]


def _layer(row: Row) -> dict[str, object]:
    gaps = {"alone": row.alone, "so_far": _worst(list(row.so_far.values())) if row.so_far else None}
    about = {"name": row.step.name, "operator": row.step.operator, "shapes": row.shapes}
    return about | {key: gap and gap._asdict() for key, gap in gaps.items()}


@archives.reads_archives
def run(args: argparse.Namespace) -> Report:
    """Run a model on both sides, and compare each layer."""
    python = find_interpreter(args.python)
    graph, weights = locate.model_files(path := locate.main_file(args.model), args.weights)
    if graph is None or any(file and safetensors.is_one(file) for file in (graph, weights)):
        raise MXValueError(f"the original needs a graph and weights in its own formats, which {path} does not lead to")
    model = locate.open_model(graph, weights, args)
    notes = list(model.notes)
    choice = runnable(model, args, notes)
    feed = values(model, choice.inputs, choice.samples)
    if (quiet := model.without_noise()) is not model:
        notes.append("The model adds random noise. The comparison is without it.")
    plan = _plan(quiet, feed)
    with tempfile.TemporaryDirectory() as folder:
        original = run_original(python, plan, Path(folder), {"framework": model.framework, "imports": args.imports})
        rows = list(_rows(plan, Path(folder), args.tolerance))
    outputs = {plan.outputs[key]: gap for row in rows for key, gap in row.so_far.items() if key in plan.outputs}
    matches = all(gap.matches for gap in (*outputs.values(), *[row.alone for row in rows]) if gap)
    cells: list[Sequence[object]] = [("Layer", "Operator", "Output", "Alone", "So far", "")]
    for step, shapes, alone, so_far in rows:
        gaps = (
            (alone, _worst(list(so_far.values())), "" if alone.matches else "DIFFERS") if alone else ("random", "", "")
        )
        cells.append((step.name, step.operator, ", ".join(map(by, shapes)), *gaps))
    data = {
        "graph": str(graph),
        "weights": weights and str(weights),
        "original": original,
        "inputs": {name: tuple(x.shape) for name, x in feed.items()},
        "matches": matches,
        "layers": list(map(_layer, rows)),
        "outputs": {name: gap._asdict() for name, gap in outputs.items()},
        "notes": notes,
    }
    head = [f"Ran {' and '.join(str(file) for file in (graph, weights) if file)} under {original} and mixtape", *notes]
    return Report(data, [*head, "", *table(cells), "", *_verdict(rows, outputs)], int(not matches))

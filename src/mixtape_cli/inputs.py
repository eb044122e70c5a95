"""Settling the shapes, types and values of a model's inputs, which its files seldom state."""

import argparse
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from mixtape.core import dtypes
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, MXNotImplementedError, MXValueError
from mixtape.export.onnx import Input
from mixtape_cli.model import Inputs, Model
from mixtape_cli.report import by

T = TypeVar("T")
U = TypeVar("U")
Flags = Sequence[tuple[str, T]]  # values, each with an input's name or none

MAX_ELEMENTS = 2**28
_SIDES = 224, 112, 299, 227, 28, 32, 48, 24, 12, 256, 96, 64, 128, 160, 192, 320, 416, 512, 300, 16, 8
_STEPS = 16
_CLIPS = (16, 112), (8, 224), (32, 224)  # frames, and the side of each


class Choice(NamedTuple):
    """The inputs, whether their shapes were guessed, and the values that the user gave."""

    inputs: dict[str, Input]
    guessed: bool
    samples: dict[str, Tensor]


def _by_name(model: Model, flag: str, given: Flags[U], parse: Callable[[U], T]) -> dict[str, T]:
    """Values with no name go to the inputs in their order."""
    unnamed = (name for name in model.input_names if name not in dict(given))
    found = {name or next(unnamed, ""): parse(value) for name, value in given}
    for name in found.keys() - model.input_names:
        problem = f"names {name!r}" if name else "is given too often"
        raise MXValueError(f"{flag} {problem}; the inputs are: {', '.join(model.input_names) or 'none'}")
    return found


def _sample(path: str) -> Tensor:
    try:
        with open(path, "rb") as file:
            return dtypes.tensor_from(np.lib.format.read_array(file))
    except ValueError as error:
        raise MXValueError(f"cannot read {path} as a .npy file: {error}") from None


def fits(model: Model, inputs: Inputs) -> bool:
    """Tell whether the model can take inputs of these shapes."""
    try:
        model.complete(inputs)
    except MXNetError:
        return False
    return True


def _guesses(model: Model, name: str) -> Iterator[tuple[Shape, Shape]]:
    """Yield common shapes, each with the axes that might take other sizes too."""
    weights = [shape for shape in model.first_weights() if len(shape) > 1]
    widths = list(dict.fromkeys(shape[1] for shape in weights[:4]))
    if declared := model.hint(name).shape:
        yield from (((batch, *declared[1:]), tuple(range(2, len(declared)))) for batch in (1, declared[0]))
    counts = model.counts()[:4]
    if model.hint(name).bounds:
        yield from (((1, _STEPS), (1,)), ((_STEPS, 1), (0,)), ((1,), ()), ((1, 1), ()))
        yield from ((shape, ()) for shape in itertools.permutations([1, *counts], 2))
    if not (weights or model.takes_images):  # anything would fit
        return
    kernels = [shape for shape in weights if len(shape) > 2][:1]
    depths = dict.fromkeys([3, *(shape[1] for shape in kernels if len(shape) == 4), 1, 4, *(s[-1] for s in kernels)])
    images = [((1, depth, side, side), (2, 3)) for side in _SIDES for depth in list(depths)[:3]]
    images += [((1, side, side, depth), (1, 2)) for side in _SIDES for depth in depths]
    vectors: list[tuple[Shape, Shape]] = [((1, width), ()) for width in widths]
    vectors += [((1, _STEPS, width), (1,)) for width in widths] + [((1, width, 64), (2,)) for width in widths]
    yield from [*images, *vectors] if model.takes_images else [*vectors, *images]
    yield from (((1, count, width), ()) for count in counts for width in widths)
    yield from (((count, width), ()) for count in counts for width in widths)
    for kernel in kernels:  # a generator's noise, or a video
        yield (1, kernel[0], 1, 1), ()
        yield from (((1, kernel[1], frames, side, side), (2, 3, 4)) for frames, side in _CLIPS)


def _guess(model: Model, known: Inputs, types: Mapping[str, torch.dtype]) -> dict[str, Input]:
    first, *others = [name for name in model.input_names if name not in known]
    for shape, axes in _guesses(model, first):
        for names in ([first], [first, *others])[: 1 + bool(others)]:
            trial = {**known, **{name: Input(shape, types[name]) for name in names}}
            if fits(model, trial):
                larger = tuple(size * (1 + (axis in axes)) for axis, size in enumerate(shape))
                stretched = trial | {name: Input(larger, types[name]) for name in names}
                usual, other = model.complete(trial), model.complete(stretched if fits(model, stretched) else trial)
                free = {name: tuple(np.flatnonzero(np.not_equal(usual[name], other[name])).tolist()) for name in usual}
                return {name: Input(usual[name], types[name], free[name]) for name in usual}
    return dict(known)


def choose(model: Model, args: argparse.Namespace) -> Choice:
    """``settle`` the inputs by a command's flags."""
    return settle(model, args.shape, args.dtype, args.sample)


def settle(
    model: Model, shape_flags: Flags[Shape] = (), dtype_flags: Flags[str] = (), sample_flags: Flags[str] = ()
) -> Choice:
    """Take shapes from the flags, else from the graph, else the first common one that fits. Some may stay unknown."""
    hints = {name: model.hint(name) for name in model.input_names}
    samples = _by_name(model, "--sample", sample_flags, _sample)
    shapes = _by_name(model, "--shape", shape_flags, tuple)
    for name, shape in shapes.items():
        if name in samples or math.prod(shape) > MAX_ELEMENTS:
            problem = "--sample gives its shape already" if name in samples else f"the limit is {MAX_ELEMENTS} elements"
            raise MXValueError(f"--shape of {name}: {problem}")
    shapes |= {name: tuple(sample.shape) for name, sample in samples.items()}
    types = {name: hint.dtype for name, hint in hints.items()}
    types |= {name: x.dtype for name, x in samples.items() if x.dtype is not torch.float64}  # NumPy's default
    types |= _by_name(model, "--dtype", dtype_flags, dtypes.to_torch)
    if not shapes and len(hints) > 1:
        shapes = {name: hint.shape for name, hint in hints.items() if hint.shape}
    inputs = {name: Input(shape, types[name]) for name, shape in shapes.items()}
    guessed = len(inputs) < len(hints) and not (inputs and fits(model, inputs))
    inputs = _guess(model, inputs, types) if guessed else inputs
    if len(inputs) < len(hints) and fits(model, inputs):
        inputs = {name: Input(shape, types[name]) for name, shape in model.complete(inputs).items()} | inputs
    ordered = {name: inputs[name] for name in model.input_names if name in inputs}
    return Choice(ordered, guessed, {name: sample.to(types[name]) for name, sample in samples.items()})


def runnable(model: Model, args: argparse.Namespace, notes: list[str]) -> Choice:
    """``choose``, for a model that must run: what it lacks is an error, and a guess is added to the ``notes``."""
    choice = choose(model, args)
    if model.obstacles:
        advice = "--import registers Python operators, and --output ends the model earlier"
        raise MXNotImplementedError(f"{model.why_not()}. {advice}")
    if missing := model.missing_weights:
        more = f" and {len(missing) - 3} more" * (len(missing) > 3)
        raise MXValueError(f"{model.weights_file or 'the model'} lacks {', '.join(missing[:3])}{more}; give --weights")
    for name in model.input_names:
        if name not in choice.inputs:
            others = f" The inputs are {', '.join(model.input_names)}." * (len(model.input_names) > 1)
            usual = "1,16" if model.hint(name).bounds else "1,3,224,224"
            raise MXValueError(
                f"no common shape fits the input {name}; give one, such as --shape {name}={usual}.{others}"
            )
    model.complete(choice.inputs)
    for name, (shape, dtype, free) in choice.inputs.items() if choice.guessed else ():
        stays = f" Axis {' and '.join(map(str, free))} may have any size." if free else ""
        notes.append(f"Took {name} to be {by(shape)} {dtypes.NAMES[dtype]}; --shape gives another.{stays}")
    return choice


def other_batches(model: Model, inputs: Inputs) -> Iterator[dict[str, Input]]:
    """Yield the inputs with a larger batch, for each axis of the first input where the model takes one."""
    for axis in model.batch_axes if inputs else ():
        options = [(axis,), *[(axis, 1 - axis, None)] * (len(inputs) - 1)]
        for axes in itertools.islice(itertools.product(*options), 81):
            grown = {
                name: each._replace(shape=tuple(size + 2 * (i == at) for i, size in enumerate(each.shape)))
                for (name, each), at in zip(inputs.items(), axes)
            }
            if grown != inputs and fits(model, grown):
                yield grown
                break


def stretched(model: Model, inputs: Inputs) -> dict[str, Input] | None:
    """Return the inputs with larger images or longer sequences, if the model takes such."""
    first = next((each.shape for each in inputs.values()), ())
    for axes in dict.fromkeys([tuple(range(2, len(first))), tuple(range(1, len(first) - 1)), (1,)[: len(first) - 1]]):
        for names, most in itertools.product([list(inputs), list(inputs)[:1]], (32, MAX_ELEMENTS)) if axes else ():
            grown = dict(inputs)
            for name in names:
                sizes = enumerate(inputs[name].shape)
                shape = tuple(n + min(n, most) * (at in axes and n == first[at]) for at, n in sizes)
                grown[name] = inputs[name]._replace(shape=shape)
            if fits(model, grown):
                return grown
    return None


def values(model: Model, inputs: Inputs, samples: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Repeat the user's samples to fill these shapes, and draw the other inputs from a fixed seed."""
    generator, feed = torch.Generator().manual_seed(0), {}
    images = [each.shape for each in inputs.values() if len(each.shape) == 4]
    for name, (shape, dtype, _) in inputs.items():
        usual = None if dtype.is_floating_point else (0, 256 if dtype is torch.uint8 else 2)
        if name in samples:
            repeats = [math.ceil(size / had) for size, had in zip(shape, samples[name].shape)]
            drawn = samples[name].repeat(repeats)[tuple(map(slice, shape))]
        elif name == "im_info" and shape[-1:] == (3,) and images:  # a detector finds nothing in an image of no size
            drawn = torch.tensor([*images[0][2:], 1]).expand(shape)
        elif bounds := model.hint(name).bounds or usual:
            drawn = torch.randint(*bounds, shape, generator=generator)
        else:
            drawn = torch.rand(shape, generator=generator)
        feed[name] = drawn.to(dtype).contiguous()
    return feed

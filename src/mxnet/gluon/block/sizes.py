"""A graph from arrays holds their sizes as numbers. For a file, each size is either freed or checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

from mixtape.core.array import Array
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError, warn
from mixtape.export.sizes import Sample, generalize, with_size_checks
from mixtape.graph.ir import Graph
from mxnet.gluon.block.capture import Body, Call, Captured, Example

Dimension = tuple[int, int]  # an argument's position, and an axis
# Small arguments are also tried at about this size, for code that divides a size by 32, or caps it.
_LARGE_ELEMENTS, _LARGEST_SIZE = 2**16, 1100


def _sample(captured: Captured, call: Call, shapes: Sequence[Shape] | None = None) -> Sample:
    tensors = [array._tensor for array in captured.inputs(call)]
    sizes = [shapes[at] if shapes and type(at) is int else x.shape for at, x in zip(captured.sources, tensors)]
    constants = [source._tensor for source in captured.sources if isinstance(source, Array)]
    return Sample(captured.program.graph, list(map(tuple, sizes)), [x.dtype for x in tensors], constants)


def _groups(shapes: Sequence[Shape], position: int, axis: int) -> Iterator[frozenset[Dimension]]:
    """Guess the dimensions that must change together with this one, the fewest first."""
    size = shapes[position][axis]
    equal = [(at, i) for at, shape in enumerate(shapes) for i, n in enumerate(shape) if n == size]
    first_of_each = dict(reversed(equal)) | {position: axis}
    guesses = [(position, axis)], [each for each in equal if each[1] == axis], first_of_each.items(), equal
    return iter(dict.fromkeys(map(frozenset, guesses)))


def _resized(shapes: Sequence[Shape], group: frozenset[Dimension]) -> Iterator[list[Shape]]:
    """Yield the shapes with a group of dimensions at a few other sizes."""

    def at(size: int) -> list[Shape]:
        return [tuple(size if (i, axis) in group else n for axis, n in enumerate(s)) for i, s in enumerate(shapes)]

    size = next(shapes[position][axis] for position, axis in group)
    large = max(1, 2 * size)
    while large < _LARGEST_SIZE and sum(map(prod, at(2 * large))) <= _LARGE_ELEMENTS:
        large *= 2
    return map(at, dict.fromkeys((size + 1, max(1, 2 * size), large)))


class _Survey:
    """Traces the code at other sizes, and keeps the traces that one graph can stand for."""

    def __init__(self, captured: Captured, example: Example, body: Body) -> None:
        self._captured, self._example, self._body = captured, example, body
        self._call = example.call(example.shapes)
        self._base = _sample(captured, self._call)
        self._others: list[Sample] = []
        self._verdicts: dict[frozenset[Dimension], str | None] = {}

    def graph(self) -> Graph:
        return generalize(self._base, self._others)[0]

    def _try(self, group: frozenset[Dimension]) -> str | None:
        """Say why the sizes are fixed: nothing if they are free, and None if the code takes no others."""
        samples = []
        for shapes in _resized(self._example.shapes, group):
            try:
                call, captured = self._example.rehearse(self._body, shapes)
            except Exception:  # the user's code may refuse a size in any way
                continue
            samples.append(_sample(captured, call))
            if reason := generalize(self._base, self._others + samples)[1]:
                return reason
        self._others += samples
        return "" if samples else None

    def why_fixed(self, position: int, axis: int) -> str | None:
        """Say why the graph would be wrong at another size of this dimension, if it would."""
        for group in _groups(self._example.shapes, position, axis):
            if group not in self._verdicts:
                self._verdicts[group] = self._try(group)
            if self._verdicts[group] is not None:
                return self._verdicts[group]
        for shapes in _resized(self._example.shapes, frozenset([(position, axis)])):
            with suppress(MXNetError):
                if _sample(self._captured, self._call, shapes).shapes:
                    return "its code takes no other"
        return None  # nor does the graph


def for_any_size(name: str, captured: Captured, body: Body) -> Graph:
    """Return a graph that is right for every size of the arguments that it takes, and refuses the others."""
    example = captured.example
    if example is None:
        return captured.program.graph
    survey, fixed, reasons = _Survey(captured, example, body), {}, []
    for position, (entry, shape) in enumerate(zip(captured.arguments, example.shapes) if captured.read_sizes else ()):
        verdicts = [survey.why_fixed(position, axis) for axis in range(len(shape))]
        fixed[entry] = tuple(size if reason else -1 for size, reason in zip(shape, verdicts))
        reasons += [f"axis {axis} of {entry.name} is {shape[axis]} ({why})" for axis, why in enumerate(verdicts) if why]
    if reasons:
        warn(f"the exported {name} takes only inputs in which {'; '.join(reasons)}")
    return with_size_checks(survey.graph(), fixed)

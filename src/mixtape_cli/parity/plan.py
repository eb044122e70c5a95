"""A model as steps that can be run one at a time, on either side's values."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from torch import Tensor


class Job(TypedDict, total=False):
    """What the worker is told. MXNet's outputs are saved under the keys in ``results``, and Caffe2's by ``blobs``."""

    framework: str
    imports: list[str]
    inputs: list[str]
    weights: str
    numpy: bool
    results: list[str]
    blobs: list[list[tuple[str, str]]]


class Step(NamedTuple):
    """A layer. It ``reads`` values by their keys, and ``writes`` others, whose keys are the stems of files."""

    name: str
    operator: str
    reads: list[str]
    writes: list[str]
    run: Callable[[Sequence[Tensor], Sequence[Tensor | None]], Sequence[Tensor]]  # it also gets the original's results


class Plan(NamedTuple):
    """The steps, the values that they start from, and the name of each output by its key.

    ``files`` and ``job`` are for the worker, and so are the arrays that it is ``fed``.
    """

    steps: list[Step]
    given: Mapping[str, Tensor]
    outputs: dict[str, str]
    files: dict[str, bytes]
    job: Job
    fed: Mapping[str, Tensor]

"""The ways to run a graph. Each is a ``Backend``, which ``Program`` chooses among."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from mixtape.graph.evaluate import Runner
from mixtape.graph.ir import Graph, Node


@dataclass(frozen=True)
class Job:
    """A typed, canonical graph, and the conditions under which it is to run."""

    graph: Graph
    device: torch.device
    predicting: bool  # in predict mode, with no recording
    weights: Collection[Node]  # the inputs that keep their values for as long as a loaded runner is used
    sparse: Collection[Node]  # the inputs that are sparse
    passes: Collection[str]  # those that are on
    with_bodies: Callable[[Graph], Graph]  # gives the loops and branches of a graph compiled subgraphs
    own_kernels: Callable[[Graph], Graph] | None = None  # a last pass, for operators that have native code
    any_layout: bool = False  # whether results may lie in memory as suits the back end


class Backend(ABC):
    """Compiles a job when it is made, and then gives a runner for each version of the weights.

    The Python back end takes every job. Any other is offered the jobs that it ``suits``, with the exact shapes of a
    call that has been made ``earliest`` times.
    """

    name: ClassVar[str]  # in MIXTAPE_PASSES
    earliest: ClassVar[int] = 0
    calls_for_each_shape: ClassVar[int] = 0  # how much later that is for each shape that a graph meets past two
    most_loaded: ClassVar[int] = 0  # runners for one graph

    def __init__(self, job: Job) -> None:
        self.job = job

    @classmethod
    def suits(cls, job: Job) -> bool:
        """Tell, whatever the sizes, whether the back end could run a job, and would be faster."""
        return True

    def calls_needed(self) -> int:
        """Say after how many calls loading pays. It must follow from the job alone, so that a seeded run repeats."""
        return self.earliest

    @abstractmethod
    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        """Make a runner from one call's inputs. It hands ``fallback`` the calls that it cannot answer."""

    @abstractmethod
    def describe(self, source: str) -> str:
        """Say what runs, given what the back end before it said."""

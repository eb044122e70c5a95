"""What the commands need of a model, whichever framework saved it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.export.onnx import Input
from mixtape.export.pytorch import Network
from mixtape.export.pytorch.isolated import seeded
from mixtape.formats import files, safetensors

Inputs = Mapping[str, Input]


def graph_text(path: Path) -> bytes:
    """Read a graph's file, or the graph that ``convert`` keeps in the metadata of a safetensors file."""
    return safetensors.metadata(path)["graph"].encode() if safetensors.is_one(path) else files.read(path)


class Layer(NamedTuple):
    """An operator in a model. It ``reads`` earlier layers, by their positions, and inputs, by their names."""

    name: str
    operator: str
    reads: list[int | str]
    shapes: list[Shape | None]
    weights: dict[str, Shape | None]


class Hint(NamedTuple):
    """What a model shows of one of its inputs."""

    shape: Shape | None = None
    dtype: torch.dtype = torch.float32
    bounds: tuple[int, int] | None = None  # of indices or lengths, the second excluded


class Model(ABC):
    """A graph with its weights, if they were found."""

    framework: str
    input_names: list[str]
    takes_images: bool
    batch_axes: Shape = (0,)

    def __init__(self, graph_file: Path, weights_file: Path | None) -> None:
        self.graph_file, self.weights_file = graph_file, weights_file
        self.weights: dict[str, Tensor] = {}
        self.missing_weights: list[str] = []
        self.unsupported: dict[str, list[str]] = {}  # the layers that cannot run here, by the reason
        self.obstacles = self.unsupported  # those of them that a prediction needs
        self.notes: list[str] = []  # what the user should know of how the files were read

    @abstractmethod
    def text(self) -> str:
        """The graph, in its framework's text format."""

    @abstractmethod
    def hint(self, name: str) -> Hint:
        """Say what is known of an input."""

    @abstractmethod
    def first_weights(self) -> Sequence[Shape]:
        """List the shapes of the weights in the order of their use."""

    @abstractmethod
    def complete(self, inputs: Inputs) -> dict[str, Shape]:
        """Find the shapes of all inputs from some, or raise an MXNetError that says why they do not fit."""

    @abstractmethod
    def layers(self, inputs: Inputs) -> list[Layer]:
        """List the layers, with such shapes as follow from the inputs."""

    @abstractmethod
    def run(self, feed: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[Tensor]:
        """Predict."""

    @abstractmethod
    def to_onnx(self, inputs: Inputs, opset: int | None = None) -> bytes:
        """Write an ONNX model with a free batch, at ``opset`` or else the lowest that will do."""

    @abstractmethod
    def network(self, inputs: Mapping[str, Input | None]) -> Network:
        """Describe the prediction for PyTorch, as a function of these inputs. None stands for an unknown shape."""

    @abstractmethod
    def shared_weights(self) -> set[str]:
        """Name the weights that several layers read."""

    def counts(self) -> list[int]:
        """List the sizes that the graph names, one of which an unrolled model's input may have to have."""
        return []

    def run_seeded(self, feed: Mapping[str, Tensor], weights: Mapping[str, Tensor]) -> list[Tensor]:
        """``run``, with the same random numbers each time as a written PyTorch model gets when it is checked."""
        with seeded():
            return self.run(feed, weights)

    def prediction_text(self) -> str:
        """Write a graph that gives just this model's outputs."""
        return self.text()

    def note_labels(self, labels: Iterable[str], outputs: Iterable[str]) -> None:
        """Say that only the prediction was kept."""
        left, kept = ", ".join(labels), ", ".join(outputs)
        self.notes.append(f"Left out what needs {left}. The outputs are {kept}; --output chooses others.")

    def why_not(self) -> str:
        """Say what the ``obstacles`` are."""
        listed = "; ".join(f"{what} (at {where[0]})" for what, where in self.obstacles.items())
        return f"{self.graph_file} cannot run here, for want of {listed}"

    def without_noise(self) -> "Model":
        """Return a model whose results repeat: this one, if they do."""
        return self

    def without_draws(self) -> "Model":
        """``without_noise``, for a runtime that cannot be made to draw the same random numbers."""
        return self.without_noise()

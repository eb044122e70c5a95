"""What a model knows about a parameter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from caffe2._compose.backward import Gradient
from caffe2._compose.references import BlobReference


class ParameterTags:
    """A parameter's role. A computed one, such as a running mean, has no gradient."""

    BIAS = "BIAS"
    WEIGHT = "WEIGHT"
    COMPUTED_PARAM = "COMPUTED_PARAM"


@dataclass(eq=False)
class ParameterInfo:
    """A parameter's blob, its shape, its gradient, and the optimizer that it may have to itself."""

    param_id: int | None
    param: BlobReference
    key: object = None
    shape: Sequence[int] | None = None
    length: int | None = None
    grad: Gradient | None = None
    blob_copy: dict[int, BlobReference] | None = None  # by DataType
    optimizer: Callable[..., None] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.blob = self.parameter = self.param
        self.name = str(self.param)

    def gradient(self) -> Gradient:
        """Give ``grad``, which an update cannot do without."""
        if self.grad is None:
            raise AssertionError(f"the parameter {self.name} has no gradient")
        return self.grad

    def __str__(self) -> str:
        return self.name

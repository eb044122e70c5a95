"""``autograd.Function`` as an operator, so that it survives in a traced graph."""

import copy
from collections.abc import Sequence
from typing import Annotated, Any

from torch import Tensor

from mixtape.core.array import Array
from mixtape.core.context import Context
from mixtape.core.errors import MXNetError
from mixtape.core.mode import mode
from mixtape.core.python_op import PythonCall, call_user
from mixtape.core.registry import Operator, Values


class Invocation:
    """A Function with its arguments other than arrays. Each run after the first gets a copy of it as it was."""

    def __init__(self, function: Any, arguments: Sequence[object]) -> None:
        self.name = f"Function {type(function).__name__}"
        self.kinds = [argument._is_numpy for argument in arguments if isinstance(argument, Array)]
        self.output_kinds: list[bool] = []
        self.gave_sparse = False
        self.container: type | None = None  # of the outputs, unless forward returns a bare array
        self._constants = {i: argument for i, argument in enumerate(arguments) if not isinstance(argument, Array)}
        self._unused, self._pristine = [function], copy.copy(function) if mode.observed else function

    def take(self) -> Any:
        """Return an instance that has not run."""
        return self._unused.pop() if self._unused else copy.copy(self._pristine)

    def arguments(self, arrays: Sequence[Array]) -> list[object]:
        """Put arrays back among the other arguments."""
        arguments: list[object] = list(arrays)
        for position, value in self._constants.items():
            arguments.insert(position, value)
        return arguments


class _FunctionCall(PythonCall):
    def __init__(self, invocation: Invocation) -> None:
        self._invocation, self.name, self.instance = invocation, invocation.name, invocation.take()
        self.numpy = any(invocation.kinds)

    def _forward(self, inputs: list[Array]) -> object:
        return call_user(f"{self.name}: forward", self.instance.forward, *self._invocation.arguments(inputs))

    def forward(self, inputs: list[Array], ctx: Context) -> list[Array]:
        result = self._forward(inputs)
        outputs = self._arrays(result, "forward")
        self._invocation.output_kinds = [output._is_numpy for output in outputs]
        self._invocation.gave_sparse |= any(output._tensor.is_sparse for output in outputs)
        self._invocation.container = None if isinstance(result, Array) else list if isinstance(result, list) else tuple
        return outputs

    def replay(self, inputs: list[Array]) -> None:
        self._forward(inputs)

    def backward(
        self, grads: list[Array], inputs: list[Array], outputs: list[Array], needed: Sequence[bool]
    ) -> Sequence[Array | None]:
        result = call_user(f"{self.name}: backward", self.instance.backward, *grads)
        results = self._arrays(result, "backward", [i for i, wanted in enumerate(needed) if not wanted])
        if len(results) != len(inputs):
            self.fail(f"backward returned {len(results)} gradients for {len(inputs)} inputs")
        return results

    def _arrays(self, result: object, method: str, optional: Sequence[int] = ()) -> list[Any]:
        values = list(result) if isinstance(result, list | tuple) else [result]
        for position, value in enumerate(values):
            if not isinstance(value, Array) and not (value is None and position in optional):
                self.fail(f"{method} must return NDArrays, but value {position} is a {type(value).__name__}")
        return values


class _FunctionOperator(Operator[..., Sequence[Tensor]]):
    def unparse(self, attrs: Values, input_count: int) -> dict[str, str]:
        raise MXNetError(f"{attrs['invocation'].name} cannot be saved in a graph file; write it as a CustomOp")


def _run(*inputs: Tensor, invocation: Annotated[Invocation, lambda value: value]) -> Sequence[Tensor]:
    return _FunctionCall(invocation).run(inputs)


# Not in the registry, where a file could name it.
FUNCTION = _FunctionOperator(
    _run,
    ["Function"],
    outputs=lambda attrs: len(attrs.invocation.output_kinds),
    pure=False,
    calls_python=True,
    any_storage=True,
    makes_sparse=lambda attrs: attrs.invocation.gave_sparse,
)

"""Operators as a typed graph. Created nets, shape inference and the command line all get theirs here."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from caffe2._base.tensors import code_of
from caffe2._ops import DEFINITIONS
from caffe2._ops.symbols import Builder, NoTranslation, Symbol, UnknownType, Value, known
from caffe2._runtime.operators import Operation
from caffe2.proto import caffe2_pb2
from mixtape.core.attributes import Attrs, Shape
from mixtape.core.errors import MXNetError, warn
from mixtape.core.registry import Operator
from mixtape.core.rules import ValueType, fixed_type, forward

_MOST_SETTINGS = 64  # elements in a blob that may be an operator's setting, such as a shape


def apply(operation: Operation, values: Sequence[object]) -> Sequence[Any]:
    """Run an operator as a function, which leaves its inputs as they are."""
    if on_values := operation.options.get("on_values"):
        return [on_values(*values)]
    if operation.has_effects:
        raise UnknownType("Python code" if operation.definition.name.startswith("Python") else "effects")
    written = {at: x.clone() for at in operation.writes if isinstance(x := values[at], Tensor)}
    return operation.compute([written.get(at, x) for at, x in enumerate(values)] if written else values)


def _are_alike(values: Sequence[Value]) -> bool:
    """Tell whether all are floats of one type, which their gradients then have too."""
    return all(x.dtype is values[0].dtype for x in values) and values[0].is_floating_point()


class Lowering(Builder):
    """Follows operators through ``values``, which has a symbol for each blob, or a tensor if it is a constant.

    A graph that ``is_for_native`` code alone keeps no tapes, and lets that try every kernel.
    """

    def __init__(self, is_for_native: bool = False) -> None:
        super().__init__()
        self._is_for_native = is_for_native
        self.values: dict[Hashable, Value] = {}

    def add(self, operation: Operation, inputs: Iterable[Hashable], outputs: Iterable[Hashable]) -> Sequence[Value]:
        """Lower one operator, and return its results."""
        self.name, operation = operation.name, operation.untaped() if self._is_for_native else operation
        if not all(map(self.values.__contains__, inputs := list(inputs))):
            raise UnknownType("an input of unknown shape")
        results = self._lowered(operation, [self.values[key] for key in inputs])
        self.values.update(zip(outputs, results))
        return results

    def attempt(self, op: caffe2_pb2.OperatorDef) -> Sequence[Value]:
        """Lower an operator on the CPU. If that fails, its outputs are unknown, but for those that it only updates."""
        try:
            return self.add(Operation(op), op.input, op.output)
        except (UnknownType, MXNetError):
            updated = DEFINITIONS[op.type].options.get("updates", {}).values() if op.type in DEFINITIONS else ()
            for name in (name for position, name in enumerate(op.output) if position not in updated):
                self.values.pop(name, None)
            raise

    def _lowered(self, operation: Operation, inputs: Sequence[Value]) -> Sequence[Value]:
        symbols, is_random = [x for x in inputs if isinstance(x, Symbol)], operation.trait("random")
        if operation.has_effects or not (symbols or is_random):
            return apply(operation, inputs)
        try:
            if not (operation.translates and symbols):
                raise NoTranslation
            results = apply(operation, inputs)
        except NoTranslation as reason:
            results = self._as_node(operation, inputs, str(reason))
        if not is_random and all(x.example is not None for x in symbols):
            examples = apply(operation, [x.example if isinstance(x, Symbol) else x for x in inputs])
            for result, example in zip(results, examples):
                if isinstance(result, Symbol):
                    result.example = example
        return results

    def _as_node(self, operation: Operation, inputs: Sequence[Value], reason: str) -> Sequence[Value]:
        """Make the operator one of the engine's, with its constants built in, and find its types on zeros."""
        for x in (x for position, x in enumerate(inputs) if position in operation.trait("sized_by")):
            known(x)
        constants, count = [None if isinstance(x, Symbol) else x for x in inputs], operation.output_count

        def kernel(*tensors: Tensor) -> Sequence[Tensor]:
            given = iter(tensors)
            results = apply(operation, [next(given) if x is None else x for x in constants])[:count]
            if len(results) < count or not all(isinstance(result, Tensor) for result in results):
                raise UnknownType("a result that is no tensor of numbers")
            return results

        name, is_random = operation.definition.name + f" with {reason}" * bool(reason), bool(operation.trait("random"))
        # A gradient is nearly always plain arithmetic, which native code can try.
        is_open = self._is_for_native or operation.options.get("arithmetic", name.endswith("Gradient"))
        op = Operator(kernel, [name], outputs=count, random=is_random, reads_values=not is_open)
        if (shapes := operation.options.get("shapes")) and _are_alike(inputs):

            def rule(_: Attrs, *varying: Shape) -> list[Shape]:
                given = iter(varying)
                return shapes(operation.attrs, *[next(given) if x is None else tuple(x.shape) for x in constants])

            op.shape_rule, op.type_rule = forward(rule), fixed_type(*[inputs[0].dtype] * count)
        results = self.node(op, [x for x in inputs if isinstance(x, Symbol)], {})
        op.type_rule = fixed_type(*[result.dtype for result in results])
        return results


def infer(
    ops: Iterable[caffe2_pb2.OperatorDef], given: Mapping[str, object]
) -> tuple[dict[str, list[int]], dict[str, int]]:
    """Find the shape and ``DataType`` of every blob that follows from the ``given`` tensors and types."""
    lowering = Lowering()
    for name, x in given.items():
        if isinstance(x, Tensor) and x.numel() <= _MOST_SETTINGS:
            lowering.values[name] = x.cpu()
        elif isinstance(x, np.ndarray):  # strings
            lowering.values[name] = x  # type: ignore[assignment]
        elif isinstance(x, Tensor | ValueType):
            lowering.values[name] = lowering.input(name, x.dtype, x.shape)
    for op in ops:
        try:
            lowering.attempt(op)
        except (UnknownType, MXNetError) as error:
            if isinstance(error, MXNetError) and op.type in DEFINITIONS:
                warn(f"cannot infer the shapes of {error}")
    found = {str(name): x for name, x in lowering.values.items() if isinstance(x, Tensor | Symbol | np.ndarray)}
    # Strings that meet a symbol stay the complex numbers as which they are carried.
    types = {name: code_of(np.dtype(object) if x.dtype is torch.complex128 else x.dtype) for name, x in found.items()}
    return {name: list(x.shape) for name, x in found.items()}, types

"""What programs can ask about a type of operator."""

import inspect
from collections.abc import Sequence
from typing import NamedTuple

from caffe2._base.tensors import dtype_of
from caffe2._help import operators
from caffe2._ops import DEFINITIONS
from caffe2._ops.registry import MANY
from caffe2._runtime.lowering import infer
from caffe2.proto import caffe2_pb2
from mixtape.core.rules import ValueType


class Argument(NamedTuple):
    """One of an operator's arguments: its ``name``, a ``description``, and whether it is ``required``."""

    name: str
    description: str
    required: bool


def _blobs(listed: str) -> list[tuple[str, str]]:
    return [
        (name.rstrip("?"), "Optional." * name.endswith("?")) for name in listed.split(", ") if name not in ("", "none")
    ]


class OpSchema:
    """The blobs and the arguments of the operator ``name``. A count without a limit is ``inf``."""

    Argument, inf, private = Argument, MANY - 1, False

    def __init__(self, name: str) -> None:
        definition, described = DEFINITIONS[name], operators.describe(name)
        self._in_place = definition.options.get("updates", {})
        self.min_input, self.max_input, self.min_output, self.max_output = (
            min(count, self.inf) for limits in definition.counts for count in limits
        )
        self.doc = described.prose
        self.input_desc = _blobs(described.inputs)
        self.output_desc = _blobs(described.outputs)
        meanings = operators.meanings_of(name)
        self.args = [
            Argument(key, meanings.get(key, ""), x.default is inspect.Parameter.empty)
            for key, x in definition.attributes.items()
        ]

    @staticmethod
    def get(name: str) -> "OpSchema | None":
        """Look the operator ``name`` up, or give None."""
        return OpSchema(name) if name in DEFINITIONS else None

    def num_inputs_allowed(self, count: int) -> bool:
        """Tell whether it takes ``count`` inputs."""
        return self.min_input <= count <= self.max_input

    def num_outputs_allowed(self, count: int) -> bool:
        """Tell whether it gives ``count`` outputs."""
        return self.min_output <= count <= self.max_output

    def num_inputs_outputs_allowed(self, inputs: int, outputs: int) -> bool:
        """Tell whether both counts, ``inputs`` and ``outputs``, are allowed."""
        return self.num_inputs_allowed(inputs) and self.num_outputs_allowed(outputs)

    def CalculateOutput(self, inputs: int) -> int:
        """Give the number of outputs for any number of ``inputs``, or -1 if there is a choice."""
        return self.min_output if self.min_output == self.max_output else -1

    def inplace_enforced(self, source: int, target: int) -> bool:
        """Tell whether the output at ``target`` must be the input at ``source``."""
        return self._in_place.get(source) == target

    def infer_tensor(
        self, op: caffe2_pb2.OperatorDef, shapes: Sequence[caffe2_pb2.TensorShape]
    ) -> list[caffe2_pb2.TensorShape]:
        """Give a ``TensorShape`` for each output of ``op``, from the ``shapes`` of its inputs."""
        given = {name: ValueType(dtype_of(x.data_type), (*x.dims,), (*x.dims,)) for name, x in zip(op.input, shapes)}
        dims, types = infer([op], given)
        make = caffe2_pb2.TensorShape
        return [make(dims=dims[x], data_type=types[x]) if x in dims else make(unknown_shape=True) for x in op.output]

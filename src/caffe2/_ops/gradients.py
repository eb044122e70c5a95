"""How an operator's gradient is written as operators, and how their kernels follow from the forward ones.

A recipe such as ``"I0 I1 G0 > D1 D2 D0"`` gives the gradient operator's inputs and outputs: ``I`` is a forward input,
``S`` one that is needed for its shape alone, ``O`` a forward output, ``G`` its gradient and ``D`` an input's gradient.
``*`` stands for every index, and a blob that the forward operator lacks is left out. The type is the forward one with
``Gradient`` added, unless the recipe starts with another. The empty recipe means that no gradient flows.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor

from caffe2._compose.arguments import make_argument
from caffe2._runtime.protos import arguments
from caffe2.proto import caffe2_pb2
from mixtape.core.errors import MXNetError
from mixtape.core.gradient import differentiate


class GradientSlice(NamedTuple):
    """A sparse gradient: ``values`` belong to the rows ``indices``, and repeated rows add up."""

    indices: Any
    values: Any


def _expand(tokens: str, inputs: int, outputs: int) -> list[tuple[str, int]]:
    found = []
    for token in tokens.split():
        indices = range(outputs if token[0] in "OG" else inputs)
        found += [(token[0], index) for index in indices if token[1:] in ("*", str(index))]
    return found


class Writer:
    """Collects the operators for one forward operator's gradient."""

    def __init__(self, op: caffe2_pb2.OperatorDef, output_grads: Sequence[Any]) -> None:
        self.op, self.args = op, arguments(op)
        self.output_grads = [*output_grads, *[None] * (len(op.output) - len(output_grads))]
        self.ops: list[caffe2_pb2.OperatorDef] = []
        self.input_grads: list[Any] = [None] * len(op.input)

    def add(self, kind: str, inputs: Sequence[str], outputs: Sequence[str], inherit: bool = False, **args: Any) -> str:
        """Write an operator, which may ``inherit`` the forward one's arguments, and return its first output."""
        op = caffe2_pb2.OperatorDef(name="", type=kind, input=inputs, output=outputs, is_gradient_op=True)
        op.arg.extend([argument for argument in self.op.arg if inherit and argument.name not in args])
        op.arg.extend([make_argument(name, value) for name, value in args.items() if value is not None])
        if self.op.HasField("device_option"):
            op.device_option.CopyFrom(self.op.device_option)
        if self.op.engine:
            op.engine = self.op.engine
        self.ops.append(op)
        return outputs[0] if outputs else ""

    def input(self, index: int) -> str:
        """Name an input whose value the gradient needs."""
        name = self.op.input[index]
        if name in self.op.output:
            raise MXNetError(f"the gradient of {self.op.type} needs the input {name!r}, which it overwrites in place")
        return name

    def grad(self, index: int, or_zeros: bool = False) -> str:
        """Name an output's gradient, made dense."""
        grad, output = self.output_grads[index], self.op.output[index]
        if isinstance(grad, GradientSlice):
            return self.add("SparseToDense", [*map(str, grad), output], [f"{output}_grad"])
        if grad is not None:
            return str(grad)
        if not or_zeros:
            raise MXNetError(f"the gradient of {self.op.type} needs a gradient for its output {output!r}")
        return self.add("ConstantFill", [output], [f"{output}_grad"], value=0.0, same_type=True)

    def result(self, index: int) -> str:
        """Name an input's gradient, and note that it has one."""
        name = self.input_grads[index] = f"{self.op.input[index]}_grad"
        return name

    def follow(self, recipe: str, **args: Any) -> None:
        """Write the operator that a recipe describes."""
        first, _, rest = recipe.partition(" ")
        kind, recipe = (first, rest) if first[1:].isalpha() or len(first) > 2 else (f"{self.op.type}Gradient", recipe)
        blobs: dict[str, Callable[[int], str]] = {"I": self.input, "S": self.op.input.__getitem__, "D": self.result}
        blobs |= {"O": self.op.output.__getitem__, "G": lambda index: self.grad(index, or_zeros="G*" in recipe)}
        blobs["_"] = lambda index: f"_{self.op.input[index]}_grad_dims"  # an output that nothing reads
        inputs, outputs = (
            [blobs[letter](index) for letter, index in _expand(side, len(self.op.input), len(self.op.output))]
            for side in recipe.split(">")
        )
        self.add(kind, inputs, outputs, inherit=True, **args)


Maker = Callable[[Writer], None]


def pass_through(writer: Writer) -> None:
    """Give every input the output's own gradient."""
    writer.input_grads = [writer.output_grads[0]] * len(writer.op.input)


def pullback(function: Callable[..., Any], grad: Tensor, *inputs: Tensor) -> list[Tensor]:
    """Run ``function`` again, and return its inputs' gradients. ``grad`` belongs to its first result."""
    with torch.enable_grad():
        variables = [x.detach().requires_grad_() for x in inputs]
        result = function(*variables)
        head = result if isinstance(result, Tensor) else result[0]
        if grad.numel() != head.numel():
            raise ValueError(f"the gradient has shape {tuple(grad.shape)}, but the output {tuple(head.shape)}")
        found = differentiate([head], [grad.reshape(head.shape).to(head.dtype)], variables)
    return [torch.zeros_like(x) if g is None else g.detach().contiguous() for g, x in zip(found, inputs)]


def transposed(function: Callable[..., Any], grad: Tensor, shape: Sequence[int]) -> Tensor:
    """Return the gradient of a linear function, for which the input's shape is enough."""
    return pullback(function, grad, grad.new_zeros(tuple(shape)))[0]


def derived(kernel: Callable[..., Any], recipe: str) -> Callable[..., list[Tensor]]:
    """Make the kernel of a gradient operator that is given all the forward inputs."""
    given, wanted = recipe.split(">")

    @cache
    def layout(count: int) -> tuple[list[int], int, list[int]]:
        for inputs in range(1, count + 1):
            tokens = [("I" if letter == "S" else letter, index) for letter, index in _expand(given, inputs, 1)]
            if len(tokens) == count:
                positions = [tokens.index(("I", index)) for index in range(inputs)]
                return positions, tokens.index(("G", 0)), [index for _, index in _expand(wanted, inputs, 1)]
        raise ValueError(f"it cannot take {count} inputs")

    def backward(*tensors: Tensor, outputs: int, **attrs: Any) -> list[Tensor]:
        positions, grad, indices = layout(len(tensors))
        inputs, indices = [tensors[position] for position in positions], indices[:outputs]

        def forward(*variables: Tensor) -> Any:
            varied = dict(zip(indices, variables))
            return kernel(*[varied.get(index, x) for index, x in enumerate(inputs)], **attrs)

        return pullback(forward, tensors[grad], *[inputs[index] for index in indices])

    return backward

"""How an operator's gradient is written as operators, and how their kernels follow from the forward ones.

A recipe such as ``"I0 I1 G0 > D1 D2 D0"`` gives the gradient operator's inputs and outputs: ``I`` is a forward input,
``S`` one that is needed for its shape alone, ``O`` a forward output, ``G`` its gradient and ``D`` an input's gradient.
``*`` stands for every index, and a blob that the forward operator lacks is left out. The type is the forward one with
``Gradient`` added, unless the recipe starts with another. The empty recipe means that no gradient flows.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from operator import is_
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor

from caffe2._base.protos import arguments, make_argument
from caffe2.proto import caffe2_pb2
from mixtape.core.array import is_exposed
from mixtape.core.attributes import Shape
from mixtape.core.errors import MXNetError
from mixtape.core.gradient import differentiate
from mixtape.core.registry import AnyKernel, Operator, Values

Name = TypeVar("Name", covariant=True)  # a blob's name, or a reference to it


class GradientSlice(NamedTuple, Generic[Name]):
    """A sparse gradient: ``values`` belong to the rows ``indices``, and repeated rows add up."""

    indices: Name
    values: Name


NamedGradient = str | GradientSlice[str]


def parts_of(grad: Name | GradientSlice[Name]) -> tuple[Name, ...]:
    """List a gradient's blobs: its indices if it is sparse, and its values."""
    return tuple(grad) if isinstance(grad, GradientSlice) else (grad,)


def _expand(tokens: str, inputs: int, outputs: int) -> list[tuple[str, int]]:
    found = []
    for token in tokens.split():
        indices = range(outputs if token[0] in "OG" else inputs)
        found += [(token[0], index) for index in indices if token[1:] in ("*", str(index))]
    return found


class Writer:
    """Collects the operators for one forward operator's gradient."""

    def __init__(self, op: caffe2_pb2.OperatorDef, output_grads: Sequence[NamedGradient | None]) -> None:
        self.op, self.args = op, arguments(op)
        self.output_grads = [*output_grads, *[None] * (len(op.output) - len(output_grads))]
        self.ops: list[caffe2_pb2.OperatorDef] = []
        self.input_grads: list[NamedGradient | None] = [None] * len(op.input)

    def add(
        self, kind: str, inputs: Sequence[str], outputs: Sequence[str], inherit: bool = False, **args: object
    ) -> str:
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

    def follow(self, recipe: str, **args: object) -> None:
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


class Tape:
    """A forward operator's last run, until its gradient operator takes it."""

    def __init__(self) -> None:
        self.last: tuple[Sequence[Tensor], list[int], Tensor, list[Tensor]] | None = None

    def take(self, inputs: Sequence[Tensor]) -> tuple[Tensor, list[Tensor]] | None:
        """Return the result and its variables, if they come from these very inputs and nothing has changed since."""
        if (last := self.last) is None or not all(map(is_, last[0], inputs)):
            return None
        self.last, watched = None, [*inputs, last[2]]
        is_intact = [x._version for x in watched] == last[1] and not any(map(is_exposed, watched))
        return last[2:] if is_intact else None


class Layout(NamedTuple):
    """Where a gradient operator has the forward inputs and the gradient, and which forward inputs get one."""

    inputs: list[int]
    grad: int
    wanted: list[int]


class Derived:
    """The kernel of a gradient operator that gets all forward inputs. Without a tape, it runs the forward one again."""

    def __init__(self, forward: AnyKernel, recipe: str, most_outputs: int) -> None:
        self.forward, self._recipe, self._most_outputs = forward, recipe, most_outputs
        self.layout = cache(self._layout)

    def _layout(self, count: int) -> Layout | None:
        given, wanted = self._recipe.replace("S", "I").split(">")
        least = Operator(self.forward, ["forward"]).required_inputs
        for outputs, inputs in product(range(self._most_outputs, 0, -1), range(least, count + 1)):
            if len(tokens := _expand(given, inputs, outputs)) == count:
                positions = [tokens.index(("I", index)) for index in range(inputs)]
                return Layout(positions, tokens.index(("G", 0)), [index for _, index in _expand(wanted, inputs, 1)])
        return None

    def shapes(self, attrs: Values, *inputs: Shape) -> list[Shape]:
        """Give each gradient the shape of its input."""
        layout = self.layout(len(inputs))
        return [inputs[layout.inputs[at]] for at in layout.wanted] if layout else []

    def _run(self, inputs: Sequence[Tensor], wanted: Sequence[int], attrs: Values) -> tuple[list[Tensor], list[Tensor]]:
        with torch.enable_grad():
            varied = {at: inputs[at].detach().requires_grad_(inputs[at].is_floating_point()) for at in wanted}
            results = self.forward(*[varied.get(at, x) for at, x in enumerate(inputs)], **attrs)
        return [results] if isinstance(results, Tensor) else results, list(varied.values())

    def record(self, tape: Tape, wanted: Sequence[int], *inputs: Tensor, **attrs: object) -> list[Tensor]:
        """Run the forward operator, and keep what the gradients of the inputs ``wanted`` need."""
        if torch.is_inference_mode_enabled() or any(x.is_inference() for x in inputs):  # these have no versions
            return self.forward(*inputs, **attrs)
        results, variables = self._run(inputs, wanted, attrs)
        tape.last = inputs, [x._version for x in (*inputs, results[0])], results[0], variables
        return [result.detach() for result in results]

    def __call__(self, *tensors: Tensor, outputs: int, tape: Tape | None = None, **attrs: object) -> list[Tensor]:
        if (layout := self.layout(len(tensors))) is None:
            raise ValueError(f"it cannot take {len(tensors)} inputs")
        inputs, grad = [tensors[position] for position in layout.inputs], tensors[layout.grad]
        if taken := tape and tape.take(inputs):
            head, variables = taken
        else:
            (head, *_), variables = self._run(inputs, layout.wanted[:outputs], attrs)
        if grad.numel() != head.numel():
            raise ValueError(f"the gradient has shape {tuple(grad.shape)}, but the output {tuple(head.shape)}")
        # The tape stays whole, as another thread that runs the same net may have taken it too.
        found = differentiate([head], [grad.reshape(head.shape).to(head.dtype)], variables, retain_graph=True)
        return [torch.zeros_like(x) if g is None else g.detach().contiguous() for g, x in zip(found, variables)]

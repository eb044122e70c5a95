"""Making a graph that was traced on arrays fit for a file: free of their sizes, and in operators that MXNet has."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import torch
from torch import Tensor

from mixtape.core.attributes import Shape
from mixtape.core.registry import find
from mixtape.formats.subscripts import derived, lowered
from mixtape.graph.infer import infer_shapes, infer_types
from mixtape.graph.ir import Entry, Graph, Node
from mixtape.ops.subscript import subscript


class Sample:
    """A trace, with the shapes and types of its inputs, and the values of those that its code made."""

    def __init__(
        self, graph: Graph, shapes: Sequence[Shape], types: Sequence[torch.dtype], constants: Sequence[Tensor] = ()
    ) -> None:
        self.graph, self.input_shapes, self._types, self.constants = graph, shapes, types, constants

    @cached_property
    def shapes(self) -> dict[Entry, Shape]:
        inputs = list(map(Entry, self.graph.inputs))
        return infer_shapes(self.graph, dict(zip(inputs, self.input_shapes)), dict(zip(inputs, self._types)))

    @cached_property
    def types(self) -> dict[Entry, torch.dtype]:
        return infer_types(self.graph, dict(zip(map(Entry, self.graph.inputs), self._types)))


def _free_reshape(nodes: Sequence[Node], samples: Sequence[Sample], inputs: list[Entry]) -> Entry | None:
    """Write each dimension that varies as a copy of the input's, or as what is left."""
    sources = [sample.shapes.get(node.inputs[0]) for node, sample in zip(nodes, samples)]
    results = [sample.shapes.get(Entry(node)) for node, sample in zip(nodes, samples)]
    assert nodes[0].op is not None
    asked = nodes[0].attrs[nodes[0].op.options["reshapes_to"]]
    asked = (asked,) if isinstance(asked, int) else asked
    pairs = [(source, result) for source, result in zip(sources, results) if source is not None and result]
    if len(pairs) < len(nodes) or nodes[0].attrs.get("order", "C") != "C":
        return None
    codes = []
    for axis, size in enumerate(pairs[0][1]):
        varies = any(result[axis] != size for _, result in pairs)
        copied = all(source[axis : axis + 1] == result[axis : axis + 1] for source, result in pairs)
        codes.append(0 if varies and copied else -1 if varies or asked[axis : axis + 1] == (-1,) else size)
    return derived(nodes[0], "Reshape", *inputs, shape=codes) if codes.count(-1) <= 1 else None


def _free_constant(nodes: Sequence[Node], samples: Sequence[Sample]) -> Entry | None:
    """Write a filled array as a broadcast along the dimensions of an input that vary as its own do."""
    first = nodes[0]
    if any({**node.attrs, "shape": ()} != {**first.attrs, "shape": ()} for node in nodes):
        return None
    along = {
        tuple(sample.input_shapes[position][axis] for sample in samples): (Entry(node), axis)
        for position, node in reversed(list(enumerate(samples[0].graph.inputs)))
        for axis in range(len(samples[0].input_shapes[position]))
    }
    sizes = list(zip(*[node.attrs["shape"] for node in nodes]))
    varying = {axis: along.get(size) for axis, size in enumerate(sizes) if len(set(size)) > 1}
    shape = tuple(1 if axis in varying else size[0] for axis, size in enumerate(sizes))
    result = Entry(Node(first.op, first.name, (), {**first.attrs, "shape": shape}))
    for axis, match in varying.items():
        if match is None:
            return None
        result = derived(first, "broadcast_like", result, match[0], lhs_axes=axis, rhs_axes=match[1])
    return result


def _lowered_subscript(node: Node, inputs: list[Entry], sample: Sample) -> Entry | None:
    if not all(entry in sample.shapes and entry in sample.types for entry in node.inputs):
        return None
    ranks = [len(sample.shapes[entry]) for entry in node.inputs]
    return lowered(node, inputs, ranks, [sample.types[entry] for entry in node.inputs])


def _same_values(first: Tensor, second: Tensor) -> bool:
    if first is second or first.shape != second.shape:
        return first is second
    return torch.allclose(first.to_dense(), second.to_dense(), rtol=0, atol=0, equal_nan=True)


def with_size_checks(graph: Graph, shapes: Mapping[Entry, Shape]) -> Graph:
    """Have the graph refuse inputs of other shapes than these, in which -1 is any size."""
    checked = {}
    for source, shape in shapes.items():
        value = source
        for axis in (axis for axis, size in enumerate(shape) if size > 0):
            # A reshape that copies every other dimension fits only this size, in MXNet too.
            codes = tuple(size if at == axis else 0 for at, size in enumerate(shape))
            name = f"{source.name}_axis{axis}_must_be_{shape[axis]}"
            value = checked[source.node] = Entry(Node(find("Reshape"), name, [value], {"shape": codes}))
    return graph.substitute(checked)


def generalize(base: Sample, others: Sequence[Sample]) -> tuple[Graph, str | None]:
    """Rewrite the sizes in which traces at other shapes differ. Also says what still depends on them, if anything."""
    described = [base.graph.structure()[:-1], *[other.graph.structure()[:-1] for other in others]]
    alike = [[(step[0], step[-1]) for step in steps] == [(s[0], s[-1]) for s in described[0]] for steps in described]
    fixed = [] if all(alike) else ["other shapes give other operators"]
    if not all(all(map(_same_values, base.constants, other.constants)) for other in others):
        fixed.append("an array was computed from a shape")
    samples = [sample for sample, same in zip((base, *others), alike) if same]
    described = [steps for steps, same in zip(described, alike) if same]
    numbers = {node: number for number, node in enumerate(base.graph.nodes)}

    def rewrite(node: Node, inputs: list[Entry]) -> list[Entry] | None:
        if node.op is None:
            return None
        nodes, result = [sample.graph.nodes[numbers[node]] for sample in samples], None
        if any(steps[numbers[node]][1] != described[0][numbers[node]][1] for steps in described):
            if node.has("reshapes_to"):
                result = _free_reshape(nodes, samples, inputs)
            elif not node.inputs and "shape" in node.attrs and node.op.is_pure(node.attrs):
                result = _free_constant(nodes, samples)
            if result is None:
                fixed.append(f"the arguments of {node.op.name} were computed from a shape")
        if node.op is subscript:
            result = _lowered_subscript(node, inputs, base)
        return None if result is None else [result]

    return base.graph.rewrite(rewrite), next(iter(fixed), None)

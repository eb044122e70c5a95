"""The backward pass of a list of operators, as more operators."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import ClassVar, TypeVar

from caffe2._compose.references import BlobKey, BlobName, BlobReference, listed, unscoped_operator
from caffe2._compose.ssa import Version
from caffe2._ops import DEFINITIONS
from caffe2._ops.gradients import GradientSlice, NamedGradient, Writer, parts_of
from caffe2.proto.caffe2_pb2 import OperatorDef
from mixtape.core.errors import MXNetError

Gradient = BlobReference | GradientSlice[BlobReference]
GradientLike = BlobName | GradientSlice[BlobName]  # as a program may give one
Heads = Sequence[BlobName] | Mapping[BlobName, GradientLike | None]  # where a backward pass starts
Ops = list[OperatorDef]
Rule = Callable[[OperatorDef, Sequence[NamedGradient | None]], tuple[object, Sequence[GradientLike | None]]]
A = TypeVar("A")
B = TypeVar("B")


def _mapped(grad: A | GradientSlice[A], change: Callable[[A], B]) -> B | GradientSlice[B]:
    return GradientSlice(*map(change, grad)) if isinstance(grad, GradientSlice) else change(grad)


def _named(grads: Iterable[GradientLike | None]) -> list[NamedGradient | None]:
    return [GradientSlice(*map(str, x)) if isinstance(x, GradientSlice) else str(x) if x else None for x in grads]


def _declare_blobs(op: OperatorDef, defined: Callable[[str], object]) -> None:
    """List all that an If or While uses. What it may leave unwritten passes through it, and so is an input too."""
    ops = [inner for argument in op.arg for inner in argument.n.op]
    op.output.extend(dict.fromkeys(name for inner in ops for name in inner.output if name not in op.output))
    reads = [name for inner in ops for name in inner.input if name not in op.output]
    op.input.extend([name for name in dict.fromkeys([*reads, *filter(defined, op.output)]) if name not in op.input])


class GradientRegistry:
    """Knows each operator's gradient."""

    gradient_registry_: ClassVar[dict[str, Rule]] = {}

    @classmethod
    def RegisterGradient(cls, op_type: str) -> Callable[[Rule], Rule]:
        """Decorate ``function(op, output_grads)``, which returns gradient operators and each input's gradient."""

        def enter(function: Rule) -> Rule:
            cls.gradient_registry_[op_type] = function
            return function

        return enter

    @classmethod
    def GetGradientForOp(
        cls, op: OperatorDef, g_output: Sequence[GradientLike | None]
    ) -> tuple[Ops, list[NamedGradient | None]]:
        """Return one operator's gradient operators, and for each input its gradient or None."""
        if op.type in cls.gradient_registry_:
            ops, grads = cls.gradient_registry_[op.type](op, _named(g_output))
            return listed(ops), _named(grads)
        rule = DEFINITIONS[op.type].options.get("grad") if op.type in DEFINITIONS else None
        if rule is None:
            raise MXNetError(f"no gradient is registered for {op.type}, which writes {', '.join(op.output)}")
        try:
            DEFINITIONS[op.type].check_blobs(op.input, op.output)
        except MXNetError as error:
            raise MXNetError(f"{op.type}, which writes {', '.join(op.output)}, breaks its schema: {error}") from None
        writer = Writer(op, _named(g_output))
        if rule:
            writer.follow(rule) if isinstance(rule, str) else rule(writer)
        return writer.ops, writer.input_grads

    @classmethod
    def GetBackwardPass(
        cls,
        operators: Iterable[OperatorDef],
        ys: Heads,
        ys_generate_gradient: bool = False,
    ) -> tuple[Ops, dict[BlobName, Gradient]]:
        """Return the gradient operators for ``ys``, and a map from blobs to their gradients.

        ``ys`` is a list of blobs, whose gradients are ones, or a dict from blobs to their gradients. That alone
        decides which are generated: as in Caffe2, ``ys_generate_gradient`` plays no part.
        """
        if isinstance(ys, list | tuple):
            ys = dict.fromkeys(ys)
        if not isinstance(ys, Mapping):
            raise TypeError(f"ys must be a list or a dict, not {type(ys).__name__}")
        backward = Backward(list(operators))
        backward.run(ys)
        return backward.ops, {BlobReference(x): _mapped(grad, BlobReference) for x, grad in backward.results.items()}


class Backward:
    """Walks the operators in reverse, holding the parts of each version's gradient until its writer is reached.

    A blob that holds such a part is never written to: whatever would overwrite it takes an ``autosplit`` name.
    ``outer`` names the blobs that have a value before the first operator, if the operators are an If's or While's.
    """

    def __init__(self, forward: Sequence[OperatorDef], outer: Container[str] = ()) -> None:
        self.forward = forward
        self.latest: Counter[str] = Counter()
        self.reads: list[dict[str, int]] = []
        self.writes: list[dict[str, int]] = []
        self.first_reader: dict[Version, int] = {}
        for position, op in enumerate(forward):
            if op.type in ("If", "While"):
                _declare_blobs(op, lambda name: self.latest[name] or name in outer)
            self.reads.append({name: self.latest[name] for name in op.input})
            for version in self.reads[-1].items():
                self.first_reader.setdefault(version, position)
            self.latest.update(set(op.output))
            self.writes.append({name: self.latest[name] for name in op.output})
        read = {name for name, _ in self.first_reader}
        for op in (op for op in forward if op.type == "StopGradient" and read.isdisjoint(op.output)):
            raise ValueError(f"StopGradient's output {op.output[0]!r} is orphan: nothing reads it, so it stops nothing")
        self.parts: dict[Version, list[NamedGradient]] = defaultdict(list)
        self.held: Counter[str] = Counter()
        self.splits: Counter[str] = Counter()  # where the search for each gradient's next name starts
        self.fresh: set[str] = set()  # the names that the current operator must not make up again
        self.ops: Ops = []
        self.results: dict[str, NamedGradient] = {}

    def run(self, ys: Mapping[BlobKey, GradientLike | None]) -> None:
        """Collect in ``ops`` the backward pass from these blobs, with their gradients or None for ones."""
        for name, grad in zip(map(str, ys), _named(ys.values())):
            if grad is None:
                grad = f"{name}_autogen_grad"
                writer = next((op for op in reversed(self.forward) if name in op.output), None)
                self._add("ConstantFill", [name], [grad], writer, value=1.0)
            self._hold((name, self.latest[name]), grad)
        for position in reversed(range(len(self.forward))):
            op, self.fresh = self.forward[position], set()
            grads = {name: self._release((name, version)) for name, version in self.writes[position].items()}
            if op.type == "ZeroGradient" or any(grads.values()):
                self._differentiate(position, [next(iter(grads[name]), None) for name in op.output])
            for version in self.reads[position].items():
                if self.first_reader[version] == position and len(self.parts.get(version, ())) > 1:
                    self._hold(version, self._sum(version[0], self._release(version), op))

    def _hold(self, version: Version, grad: NamedGradient) -> None:
        self.parts[version].append(grad)
        self.held.update(parts_of(grad))
        self.results[version[0]] = grad

    def _release(self, version: Version) -> list[NamedGradient]:
        parts = self.parts.pop(version, [])
        del self.splits[f"{version[0]}_grad"]
        self.held.subtract(name for part in parts for name in parts_of(part))
        return parts

    def _split(self, name: str) -> str:
        names = (f"_{name}_autosplit_{count}" for count in itertools.count(self.splits[name]))
        split = next(split for split in names if self.held[split] <= 0 and split not in self.fresh)
        self.splits[name] += 1
        self.fresh.add(split)
        return split

    def _unheld(self, name: str) -> str:
        return self._split(name) if self.held[name] > 0 else name

    def _add(
        self, kind: str, inputs: Sequence[str], outputs: Sequence[str], beside: OperatorDef | None, **args: object
    ) -> str:
        device = beside.device_option if beside is not None and beside.HasField("device_option") else None
        self.ops.append(unscoped_operator(kind, inputs, outputs, device_option=device, **args))
        return outputs[0]

    def _differentiate(self, position: int, output_grads: Sequence[NamedGradient | None]) -> None:
        op = self.forward[position]
        ops, grads = GradientRegistry.GetGradientForOp(op, output_grads)
        self._check_versions(position, ops, grads)
        # An input that is given twice has its gradient written twice, and each write is a part of its own.
        claims = Counter(name for grad in grads if grad for name in parts_of(grad))
        writes = Counter(name for grad_op in ops for name in grad_op.output)
        renamed: dict[str, list[str]] = defaultdict(list)
        for grad_op in ops:
            grad_op.input[:] = [renamed[name][-1] if name in renamed else name for name in grad_op.input]
            for index, name in enumerate(grad_op.output):
                if name not in renamed:
                    renamed[name].append(self._unheld(name))
                elif claims[name] == writes[name]:
                    renamed[name].append(self._split(name))
                grad_op.output[index] = renamed[name][-1]
        self.ops += ops

        def current(name: str) -> str:
            names = renamed.get(name, [name])
            return names.pop(0) if len(names) > 1 else names[0]

        for name in set(op.input) & set(op.output):  # the name now stands for the value that was overwritten
            self.results.pop(name, None)
        for name, grad in zip(op.input, grads):
            if grad:
                self._hold((name, self.reads[position][name]), _mapped(grad, current))

    def _check_versions(self, position: int, ops: Ops, grads: Sequence[NamedGradient | None]) -> None:
        needed = [name for grad_op in ops for name in grad_op.input]
        needed += [grad.indices for grad in grads if isinstance(grad, GradientSlice)]
        for name in needed:
            role, versions = ("output", self.writes) if name in self.writes[position] else ("input", self.reads)
            if (version := versions[position].get(name, self.latest[name])) != self.latest[name]:
                raise MXNetError(
                    f'Gradient operator needs {role} "{name}" at version {version}, but currently we have version '
                    f"{self.latest[name]}: an operator after {self.forward[position].type} overwrites it"
                )

    def _sum(self, name: str, parts: Sequence[NamedGradient], beside: OperatorDef) -> NamedGradient:
        dense = [part for part in parts if not isinstance(part, GradientSlice)]
        sparse = [part for part in parts if isinstance(part, GradientSlice)]
        if len(sparse) > 1:
            joined = [self._unheld(f"{name}_grad_{field}_concat") for field in GradientSlice._fields]
            for blobs, output in zip(zip(*sparse), joined):
                self._add("Concat", blobs, [output, f"{output}_split"], beside, axis=0)
            sparse = [GradientSlice(*joined)]
        if not dense:
            return sparse[0]
        if sparse:
            self.fresh.update(dense)  # no longer held, but yet to be read
            dense.append(self._add("SparseToDense", [*sparse[0], name], [self._split(f"{name}_grad")], beside))
        total = self._unheld(f"{name}_autogen_grad" if f"{name}_autogen_grad" in dense else f"{name}_grad")
        return self._add("Sum", sorted(dense, key=lambda part: part != total), [total], beside)

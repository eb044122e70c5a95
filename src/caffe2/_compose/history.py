"""``core.IR``: what a list of operators reads and writes, by version."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from caffe2._compose.backward import Backward, Gradient, GradientRegistry, Heads, Ops
from caffe2._compose.references import BlobName
from caffe2.proto.caffe2_pb2 import OperatorDef


class OpSSA(NamedTuple):
    """An operator, with the version of each blob that it reads and of each that it writes."""

    op: OperatorDef
    in_versions: dict[str, int]
    out_versions: dict[str, int]


class IR:
    """The history of ``operators``. A blob's first value, whether given or written, is its version 0.

    ``ssa`` has an entry for each operator, and ``frontier`` each blob's last version. ``input_usages[blob][version]``
    lists the readers' positions. ``in_version_history`` and ``out_version_history`` list each blob's uses in order.
    """

    def __init__(self, operators: Iterable[OperatorDef]) -> None:
        self.ssa: list[OpSSA] = []
        self.frontier: dict[str, int] = defaultdict(int)
        self.input_usages: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self.in_version_history: dict[str, list[tuple[OperatorDef, int]]] = defaultdict(list)
        self.out_version_history: dict[str, list[tuple[OperatorDef, int]]] = defaultdict(list)
        for op in operators:
            self.Play(op)
        self.SanityCheck([entry.op for entry in self.ssa])

    def Play(self, op: OperatorDef) -> None:
        """Append an operator."""
        entry = OpSSA(op, {}, {})
        for name in op.input:
            version = entry.in_versions[name] = self.frontier[name]
            self.input_usages[name][version].append(len(self.ssa))
            self.in_version_history[name].append((op, version))
        for name in op.output:
            version = entry.out_versions[name] = self.frontier[name] = self.frontier.get(name, -1) + 1
            self.out_version_history[name].append((op, version))
        self.ssa.append(entry)

    def SanityCheck(self, operators: Iterable[OperatorDef]) -> None:
        """Refuse a ``StopGradient`` whose output nothing reads."""
        Backward(list(operators))

    def GetBackwardPass(self, ys: Heads) -> tuple[Ops, dict[BlobName, Gradient]]:
        """Return the gradient operators for ``ys``, and each blob's gradient; see ``GradientRegistry``."""
        return GradientRegistry.GetBackwardPass([entry.op for entry in self.ssa], ys)

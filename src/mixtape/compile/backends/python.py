"""The back end for any operator and any device: the optimized graph as generated Python."""

from collections.abc import Sequence

import torch
from torch import Tensor

from mixtape.compile.backends import Backend, Job
from mixtape.compile.codegen import Code
from mixtape.compile.pipeline import optimize
from mixtape.core.dispatch import address_of
from mixtape.core.errors import MXNetError
from mixtape.graph.evaluate import Runner


class PythonBackend(Backend):
    """One line of source a node. The work on constants and weights is done when it loads."""

    name = "python"

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        ahead, rest = optimize(job.graph, job.passes, job.predicting, job.weights, job.own_kernels)
        self._prepare = Code(job.with_bodies(ahead)) if ahead.outputs else None
        self._code = Code(job.with_bodies(rest), job.sparse)

    def load(self, tensors: Sequence[Tensor], fallback: Runner) -> Runner:
        code = self._code
        if self._prepare is None:
            return code
        try:
            prepared = self._prepare(tensors, self.job.device)
        except MXNetError:
            return fallback
        addresses = {address_of(value) for value in prepared if isinstance(value, Tensor)}

        def run(tensors: Sequence[Tensor], device: torch.device) -> list[Tensor]:
            return [x.clone() if address_of(x) in addresses else x for x in code([*tensors, *prepared], device)]

        return run

    def describe(self, source: str) -> str:
        return self._code.source

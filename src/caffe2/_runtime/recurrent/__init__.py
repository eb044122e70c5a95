"""RecurrentNetwork and its gradient.

The step net runs operator by operator until it has seen its inputs' shapes twice, and from then on as a loop of the
engine, if it can. The operator's last output takes what the gradient needs from one to the other.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import inf
from operator import eq

import torch
from torch import Tensor

from caffe2._base import tensors
from caffe2._base.protos import CPU
from caffe2._ops.gradients import Writer
from caffe2._ops.registry import MANY, Given, Run, Site, define
from caffe2._ops.symbols import UnknownType
from caffe2._runtime.operators import owners_of, store
from caffe2._runtime.recurrent.loop import Loop
from caffe2._runtime.recurrent.stepwise import Backward, Forward, Steps
from caffe2._runtime.recurrent.wiring import Wiring
from mixtape.core import amp
from mixtape.core.errors import MXNetError, MXValueError, warn
from mixtape.core.gradient import differentiate
from mixtape.core.mode import scope

_MOST_SHAPES = 64


@dataclass
class History:
    """One run: its inputs, and either its steps' blobs, or the tape of its loop, or neither."""

    owner: "_Recurrence"
    inputs: Sequence[Tensor]
    steps: Steps | None = None
    variables: Sequence[Tensor] = ()
    results: Sequence[Tensor] = ()
    is_random: bool = False

    def __post_init__(self) -> None:
        self._versions = self._current_versions()

    def _current_versions(self) -> list[int]:
        return [x._version for x in (*self.inputs, *self.results) if not x.is_inference()]

    @property
    def is_intact(self) -> bool:
        """Whether nothing has written into the run's inputs and results."""
        return all(map(eq, self._versions, self._current_versions()))


class _Recurrence:
    """One operator in a workspace."""

    def __init__(self, site: Site, wiring: Wiring) -> None:
        self.site, self.wiring, self.names = site, wiring, [blob.name for blob in site.inputs]
        if len(site.outputs) != len(wiring.alias_src) + 1:
            raise MXValueError(f"{site.label}: it needs an output for each alias, and one for the steps")
        self._sequences = wiring.sequences(self.names)
        self.forward = Forward(site, wiring, self.names)
        self._wanted = wiring.differentiated(self.names) if wiring.backward else []
        self._loops: dict[Hashable, Loop | bool] = {}  # True for shapes seen once, and False if there is no loop
        self.unused_tapes = 0.0  # a net that is cut from a training net keeps the backward step net

    def _loop(self, inputs: Sequence[Tensor]) -> Loop | None:
        key = inputs[0].dtype, *[x.shape[at in self._sequences :] for at, x in enumerate(inputs)]
        if key not in self._loops:
            self._loops = dict([*self._loops.items(), (key, True)][-_MOST_SHAPES:])
        elif self._loops[key] is True:
            try:
                self._loops[key] = Loop(self.wiring, self.names, inputs, self.site.option)
            except (UnknownType, MXNetError):
                self._loops[key] = False
        return loop if isinstance(loop := self._loops[key], Loop) and len(inputs[0]) and not amp.active else None

    def __call__(self) -> None:
        site = self.site
        inputs = [blob.numbers() for blob in site.inputs]
        inputs = inputs if site.device is CPU else [x.to(site.device) for x in inputs]
        if (loop := self._loop(inputs)) is None:
            results, steps = self.forward.run(inputs, keep=bool(self._wanted))
            history = History(self, inputs, steps if self._wanted else None)
        elif not self._wanted or (self.unused_tapes > 2 and not loop.is_random):
            results, history = loop.run(inputs), History(self, inputs)
        else:
            varied = {at: inputs[at].detach().requires_grad_(inputs[at].is_floating_point()) for at in self._wanted}
            with torch.enable_grad(), scope(recording=True):
                taped = loop.run([varied.get(at, x) for at, x in enumerate(inputs)])
            history = History(self, inputs, None, [varied[at] for at in self._wanted], taped, loop.is_random)
            results = [x.detach() for x in taped]
            self.unused_tapes += 1
        store(site.outputs, [*results, history], owners_of(site.inputs, inputs))


def _gradient(w: Writer) -> None:
    wiring = Wiring.of(w.args)
    if wiring.backward is None:
        raise MXNetError(f"the RecurrentNetwork that writes {w.op.output[0]} was made with forward_only=True")
    heads = [at for at in wiring.outputs_with_grads if w.output_grads[at] is not None]
    for at, grad in enumerate(w.output_grads):
        if grad is not None and at not in heads:
            warn(f"no gradient flows through {w.op.output[at]}, as its number, {at}, is not in outputs_with_grads")
    outputs = list(map(w.result, wiring.differentiated(list(w.op.input))))
    inputs = [*map(w.grad, heads), *w.op.input, *w.op.output]
    w.add("RecurrentNetworkGradient", inputs, outputs, inherit=True, outputs_with_grads=heads)


@define("RecurrentNetwork", binds=True, inputs=(1, MANY), outputs=(2, MANY), shared=Wiring, grad=_gradient)
def _recurrent_network(site: Site, *, wiring: Given[Wiring]) -> Run:
    """Run ``step_net`` on each row of the first input; ``recurrent.recurrent_net`` writes the arguments."""
    return _Recurrence(site, wiring)


def _history(value: object) -> History:
    if not isinstance(value, History):
        raise ValueError("the forward operator has not run")
    return value


@define("RecurrentNetworkGradient", binds=True, inputs=(2, MANY), outputs=(1, MANY), shared=Wiring)
def _recurrent_gradient(site: Site, *, wiring: Given[Wiring]) -> Run:
    """The inputs are the outputs' gradients, and then the forward operator's inputs and outputs."""
    count = len(wiring.outputs_with_grads)
    if wiring.backward is None:
        raise MXValueError(f"{site.label}: it needs a backward_step_net")
    sources = site.inputs[count : -len(wiring.alias_src) - 1]
    backward = Backward(site, wiring, [blob.name for blob in sources])

    def run() -> None:
        history, heads = _history(site.inputs[-1].value), [x.numbers().to(site.device) for x in site.inputs[:count]]
        history.owner.unused_tapes = -inf
        if history.results and history.is_intact:
            results = [history.results[at] for at in wiring.outputs_with_grads]
            heads = [head.reshape(result.shape) for head, result in zip(heads, results)]
            found = differentiate(results, heads, history.variables, retain_graph=history.is_random)
            grads = [torch.zeros_like(x) if g is None else g.contiguous() for g, x in zip(found, history.variables)]
            history.results = history.results if history.is_random else ()
        else:
            steps = history.owner.forward.run(history.inputs, keep=True)[1] if history.steps is None else history.steps
            grads = backward.run(history.inputs, steps, heads)
        store(site.outputs, grads, owners_of(site.inputs, heads))

    return run


@define("RecurrentNetworkBlobFetcher", binds=True, inputs=(1, 1), grad="")
def _fetch_steps(site: Site, *, prefix: str = "rnn") -> Run:
    """Copy each step's blobs out as ``<prefix>_<name><step>``, and give those names."""

    def run() -> None:
        history, names = _history(site.inputs[0].value), []
        if history.steps is None and (history.is_random or not history.is_intact):
            raise ValueError("the steps' blobs were not kept, and the run cannot be repeated")
        for step, blobs in enumerate(history.steps or history.owner.forward.run(history.inputs, keep=True)[1]):
            for name, value in blobs.items():
                if isinstance(value, Tensor):
                    names.append(f"{prefix}_{name}{step}")
                    site.workspace.create_blob(names[-1]).value = value.clone()
        site.outputs[0].value = tensors.strings(names)

    return run

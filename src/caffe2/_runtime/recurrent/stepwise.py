"""Running a step net operator by operator, which any net allows, and keeping each step's blobs for the way back."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from caffe2._base.blob import Blob
from caffe2._base.threads import check_still_wanted
from caffe2._ops.registry import Site
from caffe2._runtime.recurrent.wiring import Link, Wiring
from caffe2.proto.caffe2_pb2 import NetDef

Steps = list[dict[str, object]]  # what each of the step net's blobs held after each step


class _Inner:
    """A net in a workspace of its own, which shares the blobs that the step net takes from outside."""

    def __init__(self, site: Site, wiring: Wiring, proto: NetDef) -> None:
        inner = type(site.workspace)(root_folder=site.workspace.root_folder)
        for name in wiring.outer_names:
            inner.share(name, site.workspace.blob(name))
        names = [name for op in proto.op for name in (*op.input, *op.output)]
        names += [wiring.timestep, *wiring.link_internal, *wiring.backward_link_internal, *wiring.param_grads]
        self.blobs: dict[str, Blob] = {x: inner.create_blob(x) for x in names if x not in wiring.outer_names}
        self.operators = inner.bind_net(NetDef(op=proto.op, device_option=site.option), once=True).operators


def _rows(buffers: Mapping[str, Tensor], link: Link, step: int) -> Tensor:
    rows = buffers[link.external][step + link.offset : step + link.offset + link.window]
    if len(rows) != link.window:
        raise ValueError(f"{link.external!r} has too few rows for step {step}")
    return rows


def _move_into(rows: Tensor, blob: Blob) -> None:
    if (value := blob.numbers()).numel() != rows.numel():
        raise ValueError(f"{blob.name!r} has shape {tuple(value.shape)}, but its place has {tuple(rows.shape)}")
    blob.value = rows.view(value.shape).copy_(value)


class Forward(_Inner):
    """The step net of one operator."""

    def __init__(self, site: Site, wiring: Wiring, names: Sequence[str]) -> None:
        super().__init__(site, wiring, wiring.forward)
        self._wiring, self._workspace, self._names = wiring, site.workspace, names
        links = [(link, self.blobs[link.internal]) for link in wiring.links if link.external in wiring.recurrent_states]
        self._written = [[pair for pair in links if pair[1] in each.outputs] for each in self.operators]

    def run(self, inputs: Sequence[Tensor], keep: bool) -> tuple[list[Tensor], Steps]:
        """Return the outputs, and if asked to ``keep`` them, the steps' blobs."""
        wiring, steps = self._wiring, []
        buffers = {
            name: torch.cat([first, first.new_zeros(len(inputs[0]), *first.shape[1:])])
            for name, first in wiring.initial_states(inputs).items()
        }
        buffers = dict(zip(self._names, inputs)) | buffers
        buffers |= {x: self._workspace.blob(x).numbers() for x in wiring.link_external if x not in buffers}
        for step in range(len(inputs[0])):
            check_still_wanted()
            self.blobs[wiring.timestep].value = torch.tensor([step], dtype=torch.int32)
            for link in wiring.links:
                self.blobs[link.internal].value = _rows(buffers, link, step)
            for each, written in zip(self.operators, self._written):
                each.run()
                for link, blob in written:  # at once, since a later operator may read it through a wider window
                    _move_into(_rows(buffers, link, step), blob)
            if keep:
                steps.append({name: blob.value for name, blob in self.blobs.items()})
        return [buffers[name][offset:].clone() for name, offset in zip(wiring.alias_src, wiring.alias_offset)], steps


class Backward(_Inner):
    """The backward step net of one gradient operator, whose forward operator has the inputs ``names``."""

    def __init__(self, site: Site, wiring: Wiring, names: Sequence[str]) -> None:
        assert wiring.backward is not None
        super().__init__(site, wiring, wiring.backward)
        self._wiring, self._names = wiring, names
        self._param_grads = wiring.param_grads or [f"{names[at]}_grad" for at in wiring.param]

    def run(self, inputs: Sequence[Tensor], steps: Steps, heads: Sequence[Tensor]) -> list[Tensor]:
        """Return the gradients of the inputs, from those of the outputs that have one."""
        wiring, firsts = self._wiring, self._wiring.initial_states(inputs)
        states = {name: x.new_zeros(len(x) + len(steps), *x.shape[1:]) for name, x in firsts.items()}
        for position, head in zip(wiring.outputs_with_grads, heads):
            rows = states[wiring.alias_src[position]][wiring.alias_offset[position] :]
            rows += head.reshape(rows.shape)
        grads = {at: torch.zeros_like(inputs[at]) for at in wiring.differentiated(self._names)}
        buffers = {f"{self._names[at]}_grad": grad for at, grad in grads.items()}
        buffers |= {f"{name}_grad": grad for name, grad in states.items()}
        given = [link for link in wiring.backward_links if link.offset]
        found = [link for link in wiring.backward_links if not link.offset and link.external in buffers]
        for step in reversed(range(len(steps))):
            for name, blob in self.blobs.items():
                blob.value = steps[step].get(name)
            for link in given:
                self.blobs[link.internal].value = _rows(buffers, link, step).clone()
            for each in self.operators:
                each.run()
            targets = [(_rows(buffers, link, step), link.internal) for link in found]
            for total, name in (*targets, *zip(map(grads.__getitem__, wiring.param), self._param_grads)):
                if isinstance(part := self.blobs[name].value, Tensor):
                    total += part.reshape(total.shape)
        for (name, first), at in zip(firsts.items(), wiring.initial_recurrent_state_ids):
            grads[at] = states[name][: len(first)].sum_to_size(inputs[at].shape).clone()
        return list(map(grads.__getitem__, wiring.differentiated(self._names)))

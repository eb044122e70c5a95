"""What a RecurrentNetwork's arguments say about its step net."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

from google.protobuf import text_format
from torch import Tensor

from caffe2._ops.registry import Given
from caffe2.proto.caffe2_pb2 import NetDef
from mixtape.core.attributes import Shape

Names = tuple[str, ...]


class Link(NamedTuple):
    """At step ``t``, the step net's ``internal`` is ``window`` rows of ``external``, from ``t + offset`` on."""

    internal: str
    external: str
    offset: int
    window: int = 1


def _net(given: NetDef | str) -> NetDef:
    return text_format.Parse(given, NetDef()) if isinstance(given, str) else given  # older files hold text


def _same_lengths(**lists: Sequence[object]) -> None:
    if len(set(map(len, lists.values()))) > 1:
        raise ValueError(f"{', '.join(lists)} must have one length")


@dataclass
class Wiring:
    """Each of ``recurrent_states`` has a row for each step, after the rows of its initial value.

    An output is an alias: the rows of a state from an offset on. ``param`` lists the inputs whose gradients, which the
    backward step net calls ``param_grads``, add up over the steps.
    """

    _: KW_ONLY
    step_net: Given[NetDef | str]
    backward_step_net: Given[NetDef | str | None] = None
    timestep: str = "timestep"
    recurrent_states: Names = ()
    initial_recurrent_state_ids: Shape = ()
    alias_src: Names = ()
    alias_dst: Names = ()
    alias_offset: Shape = ()
    link_internal: Names = ()
    link_external: Names = ()
    link_offset: Shape = ()
    link_window: Shape = ()
    backward_link_internal: Names = ()
    backward_link_external: Names = ()
    backward_link_offset: Shape = ()
    param: Shape = ()
    param_grads: Names = ()
    outputs_with_grads: Shape = ()
    # These traded memory and threads for time, and change no result.
    recompute_blobs_on_backward: Names = ()
    enable_rnn_executor: bool = False

    def __post_init__(self) -> None:
        _same_lengths(recurrent_states=self.recurrent_states, their_ids=self.initial_recurrent_state_ids)
        _same_lengths(alias_src=self.alias_src, alias_dst=self.alias_dst, alias_offset=self.alias_offset)
        _same_lengths(link_internal=self.link_internal, link_external=self.link_external, link_offset=self.link_offset)
        windows = self.link_window or [1] * len(self.link_offset)
        self.links = list(map(Link, self.link_internal, self.link_external, self.link_offset, windows))
        backward = self.backward_link_internal, self.backward_link_external, self.backward_link_offset
        self.backward_links = list(map(Link, *backward))
        self.forward = _net(self.step_net)
        self.backward = None if self.backward_step_net is None else _net(self.backward_step_net)

    @classmethod
    def of(cls, arguments: Mapping[str, object]) -> "Wiring":
        """Read it from among an operator's arguments."""
        return cls(**{name: x for name, x in arguments.items() if name in cls.__dataclass_fields__})  # type: ignore[arg-type]

    def is_a_loop(self, inputs: Sequence[str]) -> bool:
        """Tell whether each step only reads a row of the sequences and its other inputs, and carries the states on."""
        offsets = {name: [0] for name in inputs} | {name: [0, 1] for name in self.recurrent_states}
        return (
            set(self.alias_offset) <= {1, -1}
            and set(self.outer_names) <= set(inputs)
            and not any(name in self.outer_names for op in self.forward.op for name in op.output)
            and all(link.window == 1 and link.offset in offsets.get(link.external, ()) for link in self.links)
        )

    @cached_property
    def outer_names(self) -> list[str]:
        """The blobs that the step net takes from the workspace around it."""
        known, found = {self.timestep, *self.link_internal}, dict[str, None]()
        for op in self.forward.op:
            found |= {name: None for name in op.input if name not in known}
            known.update(op.output)
        return list(found)

    def sequences(self, inputs: Sequence[str]) -> list[int]:
        """Give the positions of the inputs that the step net reads a row at a time."""
        return [0, *(inputs.index(name) for name in dict.fromkeys(self.link_external) if name in inputs[1:])]

    def differentiated(self, inputs: Sequence[str]) -> list[int]:
        """Give the positions of the inputs that get a gradient, in the order of the gradient operator's outputs."""
        others = [at for at in self.sequences(inputs)[1:] if f"{inputs[at]}_grad" in self.backward_link_external]
        return [0, *self.param, *self.initial_recurrent_state_ids, *others]

    def initial_states(self, inputs: Sequence[Tensor]) -> Mapping[str, Tensor]:
        """Give each state's first rows. A vector serves the whole batch."""
        if inputs[0].ndim < 2:
            raise ValueError("the first input must have an axis of steps and one of sequences")
        states = {}
        for name, position in zip(self.recurrent_states, self.initial_recurrent_state_ids):
            state, batch = inputs[position], inputs[0].shape[1]
            if not 1 <= state.ndim <= 3 or (state.ndim > 1 and state.shape[-2] != batch):
                raise ValueError(f"an initial state of shape {tuple(state.shape)} does not suit a batch of {batch}")
            states[name] = state if state.ndim == 3 else state.expand(1, batch, -1)
        return states

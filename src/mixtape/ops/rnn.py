"""The fused ``RNN`` operator, and the layout of its one flat parameter."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from mixtape.core.attributes import Attrs, Shape
from mixtape.core.mode import mode as switches
from mixtape.core.registry import operator
from mixtape.core.rules import Shapes, Types, first_type
from mixtape.kernels.recurrence.layers import GATES, PARTS, fast_layer, stepped_layer
from mixtape.ops.operands import check_same_dtype

Mode = Literal["rnn_relu", "rnn_tanh", "lstm", "gru"]
MAX_LAYERS = 1000


@lru_cache(maxsize=256)
def layout(
    mode: str, layers: int, inputs: int, hidden: int, bidirectional: bool, projection: int | None
) -> dict[str, Shape]:
    """Name the pieces of the flat parameter, in order, with their shapes: all weights, and then all biases."""
    if mode not in GATES:
        raise ValueError(f"mode must be one of {', '.join(GATES)}, not {mode!r}")
    if not 1 <= layers <= MAX_LAYERS or hidden < 1:
        raise ValueError(f"it needs from 1 to {MAX_LAYERS} layers, and a positive state size")
    if projection and mode != "lstm":
        raise ValueError("only an LSTM can have a projection_size")
    rows, outputs, sides = GATES[mode] * hidden, projection or hidden, "lr"[: 1 + bidirectional]
    weights: dict[str, Shape] = {}
    biases: dict[str, Shape] = {}
    for layer in range(layers):
        for cell in (f"{side}{layer}" for side in sides):
            weights[f"{cell}_i2h_weight"] = rows, outputs * len(sides) if layer else inputs
            weights[f"{cell}_h2h_weight"] = rows, outputs
            weights |= {f"{cell}_h2r_weight": (outputs, hidden)} if projection else {}
            biases |= {f"{cell}_i2h_bias": (rows,), f"{cell}_h2h_bias": (rows,)}
    return weights | biases


def total_size(pieces: dict[str, Shape]) -> int:
    """Count the elements of a layout."""
    return sum(map(math.prod, pieces.values()))


def input_size(size: int, mode: str, layers: int, hidden: int, bidirectional: bool, projection: int | None) -> int:
    """Work out the number of input features from the size of a flat parameter."""
    rest = total_size(layout(mode, layers, 0, hidden, bidirectional, projection))
    features, remainder = divmod(size - rest, GATES[mode] * hidden * (1 + bidirectional))
    if remainder or features < 1:
        raise ValueError(f"{size} parameters fit no input size")
    return features


def unpack(flat: Tensor, pieces: dict[str, Shape]) -> dict[str, Tensor]:
    """See a flat parameter as its pieces."""
    if flat.shape != (total_size(pieces),):
        raise ValueError(f"parameters must have shape ({total_size(pieces)},), not {tuple(flat.shape)}")
    parts = flat.split_with_sizes([math.prod(shape) for shape in pieces.values()])
    return {name: part.reshape(shape) for (name, shape), part in zip(pieces.items(), parts)}


def _clipped(low: float, high: float, clip_nan: bool, memory: Tensor) -> Tensor:
    return (memory.masked_fill(memory.isnan(), low) if clip_nan else memory).clamp(low, high)


def _valid_steps(lengths: Tensor, data: Tensor) -> Tensor:
    if lengths.shape != data.shape[1:2]:
        raise ValueError(f"sequence_length must have shape ({data.shape[1]},), not {tuple(lengths.shape)}")
    if ((lengths < 0) | (lengths > len(data))).any():
        raise ValueError(f"each sequence_length must lie between 0 and {len(data)}")
    return (torch.arange(len(data), device=data.device)[:, None] < lengths.detach().long())[..., None]


def state_shapes(mode: str, cells: int, batch: int, hidden: int, projection: int | None) -> list[Shape]:
    """Return the shape of each state, for ``cells`` layers and directions together."""
    shapes: list[Shape] = [(cells, batch, projection or hidden), (cells, batch, hidden)]
    return shapes[: 1 + (mode == "lstm")]


def _shapes(inputs: Shapes, outputs: Shapes, attrs: Attrs) -> tuple[Shapes, Shapes]:
    data, flat = inputs[0] or (-1, -1, -1), inputs[1]
    if len(data) != 3:
        raise ValueError(f"data must have the shape (steps, batch, features), not {data}")
    sides, count = 1 + attrs.bidirectional, 1 + (attrs.mode == "lstm")
    rest = attrs.state_size, attrs.bidirectional, attrs.projection_size
    batch = data[1] if data[1] >= 0 else max([x[1] for x in (*inputs[2:], *outputs) if x and len(x) == 3], default=-1)
    features = data[2]
    if features < 0 and flat and flat[0] > 0:
        features = input_size(flat[0], attrs.mode, attrs.num_layers, *rest)
    size = total_size(layout(attrs.mode, attrs.num_layers, features, *rest)) if features >= 0 else -1
    states = state_shapes(attrs.mode, attrs.num_layers * sides, batch, attrs.state_size, attrs.projection_size)
    wanted = [(data[0], batch, features), (size,), *states, (batch,)][: 2 + count + attrs.use_sequence_length]
    return wanted, [(data[0], batch, states[0][2] * sides), *states][: len(outputs)]


def _types(inputs: Types, outputs: Types, attrs: Attrs) -> tuple[Types, Types]:
    found, results = first_type(inputs[: len(inputs) - attrs.use_sequence_length], outputs, attrs)
    return [*found, inputs[-1] or torch.int32][: len(inputs)], results


def _output_names(attrs: Attrs) -> Sequence[str]:
    return ("output", "state_output", "statecell_output")[: 2 + (attrs.mode == "lstm") if attrs.state_outputs else 1]


@operator(
    "RNN",
    "_npx_rnn",
    shapes=_shapes,
    types=_types,
    outputs=_output_names,
    uses={"state_cell": lambda a: a.mode == "lstm", "sequence_length": lambda a: a.use_sequence_length},
    random=lambda a: a.p != 0 and a.num_layers > 1,
    narrow=True,
    recurrent=True,
    library=True,
)
def rnn(
    data: Tensor,
    parameters: Tensor,
    state: Tensor,
    state_cell: Tensor | None = None,
    sequence_length: Tensor | None = None,
    *,
    state_size: int,
    num_layers: int,
    bidirectional: bool = False,
    mode: Mode,
    p: float = 0.0,
    state_outputs: bool = False,
    projection_size: int | None = None,
    lstm_state_clip_min: float | None = None,
    lstm_state_clip_max: float | None = None,
    lstm_state_clip_nan: bool = False,
    use_sequence_length: bool = False,
) -> Sequence[Tensor]:
    """Run a stack of recurrent layers over ``data`` of shape (steps, batch, features), with dropout ``p`` between.

    ``parameters`` holds every weight and then every bias. States have the shape (layers * directions, batch, size).
    With ``use_sequence_length``, each sample stops at its own length, and its later outputs are zero.
    """
    states = [state] if state_cell is None else [state, state_cell]
    if data.ndim != 3 or not len(data):
        raise ValueError("data must have the shape (steps, batch, features), with at least one step")
    if not 0 <= p <= 1:
        raise ValueError(f"p must lie in [0, 1], not {p}")
    check_same_dtype(data, parameters, *states)
    sides = "lr"[: 1 + bidirectional]
    wanted = state_shapes(mode, num_layers * len(sides), data.shape[1], state_size, projection_size)
    if [tuple(x.shape) for x in states] != wanted:
        raise ValueError(f"the states must have shapes {wanted}, not {[tuple(x.shape) for x in states]}")
    clip = None
    if lstm_state_clip_min is not None or lstm_state_clip_max is not None or lstm_state_clip_nan:
        if lstm_state_clip_min is None or lstm_state_clip_max is None or mode != "lstm":
            raise ValueError("clipping is for an LSTM, and needs both lstm_state_clip_min and lstm_state_clip_max")
        clip = partial(_clipped, lstm_state_clip_min, lstm_state_clip_max, lstm_state_clip_nan)
    valid = None if sequence_length is None else _valid_steps(sequence_length, data)

    dtype = data.dtype
    if data.is_cpu and dtype is torch.float16:
        data, parameters, *states = (x.float() for x in (data, parameters, *states))
    pieces = unpack(parameters, layout(mode, num_layers, data.shape[2], state_size, bidirectional, projection_size))
    run: Callable[..., Sequence[Tensor]] = fast_layer
    if clip or valid is not None:
        run = partial(stepped_layer, valid=valid, clip=clip)
    finals = []
    for layer, layer_states in enumerate(zip(*[x.split(len(sides)) for x in states])):
        if layer and p and switches.training:
            data = functional.dropout(data, p)
        weights = [pieces[name] for side in sides for part in PARTS if (name := f"{side}{layer}_{part}") in pieces]
        data, *last = run(mode, data, layer_states, weights)
        finals.append(last)
    return [x.to(dtype) for x in (data, *map(torch.cat, zip(*finals) if state_outputs else ()))]

"""How ``mx.rnn`` names each gate's part of a recurrent layer's flat parameter."""

from mixtape.core.attributes import Shape
from mixtape.ops import rnn

GATE_NAMES = {1: ("",), 3: ("_r", "_z", "_o"), 4: ("_i", "_f", "_c", "_o")}


def layout_by_gate(mode: str, layers: int, features: int, hidden: int, bidirectional: bool) -> dict[str, Shape]:
    """Name each gate's matrices and biases, in the flat parameter's order, with their shapes."""
    pieces: dict[str, Shape] = {}
    for name, shape in rnn.layout(mode, layers, features, hidden, bidirectional, None).items():
        stem, _, kind = name.rpartition("_")
        pieces |= {f"{stem}{gate}_{kind}": (hidden, *shape[1:]) for gate in GATE_NAMES[rnn.GATES[mode]]}
    return pieces

import numpy as np

from op_cases import Case, floats, normal

NAMES = "SequenceMask", "SequenceLast", "SequenceReverse"
USE = {"use_sequence_length": True}
LENGTHS = np.array([3, 2], dtype="int32")

CASES = [
    # Without lengths, the original's gradient of SequenceLast crashes.
    *[Case(name, [normal(3, 2)], record_gradient=name != "SequenceLast") for name in NAMES],
    *[Case(name, [normal(3, 2, 2), floats([1, 2])], USE, differentiable=(0,)) for name in NAMES],
    Case("SequenceMask", [normal(2, 3), LENGTHS], {**USE, "axis": 1, "value": -2.5}),
    Case("SequenceLast", [normal(2, 3, 2), LENGTHS], {**USE, "axis": 1}),
    Case(
        "SequenceReverse",
        [normal(2, 3), LENGTHS],
        {**USE, "axis": 1},
        reference=lambda x, lengths: np.stack([x[0, ::-1], x[1, [1, 0, 2]]]),
    ),
]

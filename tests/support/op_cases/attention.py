import numpy as np

from op_cases import Case, normal

HEADS = {"heads": 2}
DILATION, LENGTH = np.array([1, 2], "int32"), np.array([4, 3], "int32")
SEQUENCE = normal(2, 4, 2, 2)

CASES = [
    Case("_contrib_interleaved_matmul_selfatt_qk", [normal(3, 2, 12)], HEADS),
    Case("_contrib_interleaved_matmul_selfatt_valatt", [normal(3, 2, 12), normal(4, 3, 3)], HEADS),
    Case("_contrib_interleaved_matmul_encdec_qk", [normal(2, 2, 4), normal(3, 2, 8)], HEADS),
    Case("_contrib_interleaved_matmul_encdec_valatt", [normal(3, 2, 8), normal(4, 2, 3)], HEADS),
    *[
        Case(f"_contrib_sldwin_atten_{op}", inputs, {"w": 1, "symmetric": symmetric}, api="2.0", record_gradient=False)
        for symmetric in (False, True)
        for op, inputs in [
            ("score", [SEQUENCE, SEQUENCE, DILATION]),
            ("context", [normal(2, 4, 2, 2 + symmetric), SEQUENCE, DILATION]),
            ("mask_like", [normal(2, 4, 2, 2 + symmetric), DILATION, LENGTH]),
        ]
    ],
]

import numpy as np

from op_cases import Case, floats, normal, uniform


def head(op, *inputs, **attrs):
    return Case(op, list(inputs), attrs, train=True, differentiable=(), constant=(1,))


ROWS, MAPS = (normal(3, 4), floats([0, 3, 1])), (normal(2, 3, 2), floats([[0, 1], [2, 1]]))
NORMALIZATIONS = ("null", "batch", "valid")

CASES = [
    *[
        head("SoftmaxOutput", *inputs, normalization=kind, ignore_label=1, use_ignore=ignore, grad_scale=2, **attrs)
        for kind, ignore in zip((*NORMALIZATIONS, "valid"), (True, False, True, False))
        for inputs, attrs in [
            (ROWS, {}),
            (MAPS, {"multi_output": True}),
            ((normal(2, 2, 3), MAPS[1]), {"preserve_shape": True}),
        ]
    ],
    head("Softmax", *ROWS, smooth_alpha=0.2),
    head("SoftmaxOutput", normal(2, 3), uniform(0, 1, 2, 3), normalization="batch", grad_scale=3),
    *[
        head(f"{kind}RegressionOutput", *inputs, grad_scale=2)
        for kind in ("Linear", "MAE", "Logistic")
        for inputs in [(normal(2, 3), normal(2, 3)), (normal(3, 1), normal(3))]
    ],
    *[head("SVMOutput", *ROWS, margin=0.5, regularization_coefficient=3, use_linear=flag) for flag in (False, True)],
    *[head("MakeLoss", normal(3, 2), grad_scale=2, normalization=kind, valid_thresh=0.1) for kind in NORMALIZATIONS],
    head("make_loss", normal(3, 2)),
    Case(
        "IdentityAttachKLSparseReg",
        [uniform(0, 1, 3, 2), uniform(0.2, 0.8, 2)],
        reference=lambda x, _: np.copy(x),
        train=True,
        differentiable=(),
    ),
]

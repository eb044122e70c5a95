import numpy as np

from op_cases import Case, normal, positive


def batch_norm(op, shape, train, channels=3, **attrs):
    # With fix_gamma, the original overwrites gamma with ones.
    gamma = np.ones(channels, "float32") if attrs.get("fix_gamma", True) else normal(channels)
    inputs = [normal(*shape), gamma, normal(channels), normal(channels), positive(channels)]
    extra = attrs.get("output_mean_var", False)
    return Case(op, inputs, attrs, train=train, differentiable=() if extra else (0, 1, 2), tolerance=1e-3)


def affine(op, shape, size, api="1.9", **attrs):
    extra = attrs.get("output_mean_var", False)
    inputs = [normal(*shape), normal(size), normal(size)]
    return Case(op, inputs, attrs, api=api, differentiable=() if extra else None, tolerance=1e-3)


def standardized(x, gamma, beta, *moving):
    return (x - x.mean(0)) / np.sqrt(x.var(0) + 1e-3) + beta, x.mean(0), x.var(0)


CASES = [
    *[
        batch_norm("BatchNorm", shape, train, **attrs)
        for train in (False, True)
        for shape, attrs in [
            ((2, 3, 2, 2), {}),
            ((4, 3), {"fix_gamma": False, "eps": 0.1, "momentum": 0.5}),
            ((2, 2, 3), {"fix_gamma": False, "axis": -1}),
            ((3, 4), {"fix_gamma": False, "axis": 0, "output_mean_var": True}),
            ((2, 3, 2), {"fix_gamma": False, "use_global_stats": True}),
        ]
    ],
    Case(
        "BatchNorm_v1",
        [normal(4, 3), *[positive(3)] * 4],
        {"output_mean_var": True},
        train=True,
        differentiable=(),
        reference=standardized,
    ),
    batch_norm("_contrib_SyncBatchNorm", (2, 3, 2, 2), True, fix_gamma=False, key="a"),
    Case(
        "_contrib_BatchNormWithReLU",
        [normal(4, 3), *[positive(3)] * 4],
        train=True,
        differentiable=(0, 1, 2),
        reference=lambda *inputs: standardized(*inputs)[0].clip(0),
    ),
    affine("LayerNorm", (2, 2, 3), 3),
    affine("LayerNorm", (2, 3, 2), 3, axis=1, eps=0.1),
    affine("LayerNorm", (3, 2), 3, axis=0, output_mean_var=True),
    affine("InstanceNorm", (2, 2, 3), 2),
    affine("InstanceNorm", (1, 2, 2, 2), 2, eps=0.1),
    affine("GroupNorm", (2, 4, 2), 2, num_groups=2),
    affine("GroupNorm", (2, 4, 2), 2, num_groups=2, eps=0.1, output_mean_var=True),
    affine("GroupNorm", (2, 4, 2), 4, api="2.0", num_groups=2),
    *[Case("L2Normalization", [normal(2, 2, 3)], {"mode": m, "eps": 0.1}) for m in ("instance", "channel", "spatial")],
    Case("LRN", [normal(1, 4, 2, 2)], {"nsize": 3}),
    Case("LRN", [normal(1, 5, 2, 2)], {"nsize": 5, "alpha": 0.5, "beta": 0.6, "knorm": 1}),
]

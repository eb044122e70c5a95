import numpy as np

from op_cases import Case, normal, positive

IMAGE = [normal(1, 2, 5, 4)]
WINDOWS = [
    {"kernel": (2, 2)},
    {"kernel": (3, 3), "stride": (2, 2), "pad": (1, 1), "pooling_convention": "full"},
    {"kernel": (3, 2), "stride": (3, 2), "pad": (2, 1)},
    {"kernel": (3, 3), "stride": (3, 3), "pad": (2, 0), "pooling_convention": "full"},
    {"kernel": (7, 5), "pad": (1, 1)},
    {"kernel": (9, 9), "global_pool": True},
]
KINDS = [{}, {"pool_type": "avg"}, {"pool_type": "avg", "count_include_pad": False}, {"pool_type": "sum"}]

CASES = [
    *[Case("Pooling", IMAGE, window | kind) for window in WINDOWS for kind in KINDS],
    *[Case("Pooling", IMAGE, {"kernel": (2, 2), "pool_type": "lp", "p_value": p}) for p in (1, 2, 3)],
    Case("Pooling", [positive(1, 2, 3)], {"global_pool": True, "kernel": 1, "pool_type": "lp", "p_value": 2}),
    # The last window starts in the padding.
    Case(
        "Pooling",
        IMAGE,
        {"kernel": (2, 2), "stride": (2, 2), "pad": (1, 1), "pooling_convention": "full", "pool_type": "avg"},
    ),
    Case(
        "Pooling",
        [normal(2, 1, 5)],
        {"kernel": 3, "stride": 2, "pooling_convention": "same"},
        reference=lambda x: np.stack([x[..., i : i + 3].max(2) for i in (0, 2, 4)], 2),
    ),
    Case("Pooling", [normal(1, 5, 2)], {"kernel": 2, "pool_type": "avg", "layout": "NWC"}),
    Case("Pooling", [normal(1, 3, 4, 2)], {"kernel": (2, 3), "layout": "NHWC"}),
    Case("Pooling", [normal(1, 3, 4, 2)], {"global_pool": True, "pool_type": "avg", "layout": "NHWC"}),
    *[Case("Pooling", [normal(1, 1, 2, 3, 3)], {"kernel": (3, 2, 2), "pad": (1, 0, 1)} | kind) for kind in KINDS[:2]],
    Case("Pooling", IMAGE, {"output_size": 1}, reference=lambda x: x.max((2, 3), keepdims=True)),
    *[Case("Pooling_v1", IMAGE, WINDOWS[1] | kind) for kind in KINDS[:2]],
    *[Case("_contrib_AdaptiveAvgPooling2D", IMAGE, size) for size in ({}, {"output_size": 3}, {"output_size": (2, 5)})],
]

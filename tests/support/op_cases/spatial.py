from op_cases import Case, normal, uniform

IMAGE = normal(1, 2, 3, 4)
PAIR = [normal(1, 2, 5, 6)] * 2
NEAREST = {"scale": 2, "sample_type": "nearest"}

CASES = [
    Case("UpSampling", [IMAGE], NEAREST),
    *[
        Case("UpSampling", [normal(1, 1, 2, 2), normal(1, 1, 1, 1)], NEAREST | {"multi_input_mode": mode})
        for mode in ("concat", "sum")
    ],
    *[
        Case(
            "UpSampling",
            [normal(1, 2, 2, 2), normal(2, 1, k, k)],
            {"scale": s, "sample_type": "bilinear", "num_filter": 2},
        )
        for s, k in ((2, 4), (3, 5))
    ],
    Case("Crop", [IMAGE], {"h_w": (2, 2), "offset": (1, 2)}),
    Case("Crop", [IMAGE, normal(1, 1, 2, 1)], {"center_crop": True}),
    *[
        Case("_contrib_BilinearResize2D", [IMAGE], attrs)
        for attrs in [
            {"height": 5, "width": 3},
            {"height": 2, "width": 7, "align_corners": False},
            {"scale_height": 1.5, "scale_width": 0.7},
            {"scale_height": 2, "scale_width": 2, "mode": "odd_scale"},
            *[{"mode": f"to_{parity}_{way}"} for parity in ("even", "odd") for way in ("up", "down")],
        ]
    ],
    Case("_contrib_BilinearResize2D", [IMAGE, normal(1, 1, 2, 5)], {"mode": "like"}),
    Case("BilinearSampler", [normal(2, 2, 3, 4), uniform(-1.4, 1.4, 2, 2, 2, 3)]),
    Case("GridGenerator", [normal(2, 6)], {"transform_type": "affine", "target_shape": (2, 3)}),
    Case("GridGenerator", [IMAGE], {"transform_type": "warp"}),
    Case(
        "SpatialTransformer",
        [IMAGE, uniform(-0.3, 0.3, 1, 6)],
        {"transform_type": "affine", "sampler_type": "bilinear", "target_shape": (2, 3)},
    ),
    Case("Correlation", PAIR),
    Case("Correlation", PAIR, {"kernel_size": 3, "max_displacement": 2, "stride1": 2, "stride2": 2, "pad_size": 2}),
    Case("Correlation", PAIR, {"is_multiply": False}),
]

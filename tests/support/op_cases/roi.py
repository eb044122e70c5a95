from op_cases import Case, floats, normal

ROIS = floats([[1, 0.6, 1.2, 8.7, 7.1], [0, 3, 3, 3.4, 4], [0, -3.3, 2.2, 13.1, 15.4]])
ROTATED = floats([[1, 4, 5, 6.5, 3, 30], [0, 2, 3, 1, 9, -100]])
BINS = {"pooled_size": (2, 2)}
SENSITIVE = {"output_dim": 2, "pooled_size": 2, "group_size": 2}


def pooled(op, channels, *more, rois=ROIS, record_gradient=True, **attrs):
    inputs = [normal(2, channels, 4, 5), rois, *more]
    wanted = (0, 2)[: len(inputs) - 1]
    return Case(op, inputs, {"spatial_scale": 0.5, **attrs}, differentiable=wanted, record_gradient=record_gradient)


CASES = [
    pooled("ROIPooling", 2, pooled_size=(2, 3)),
    pooled("_contrib_ROIAlign", 2, pooled_size=(2, 3)),
    pooled("_contrib_ROIAlign", 1, **BINS, sample_ratio=2, aligned=True),
    pooled("_contrib_ROIAlign", 8, **BINS, position_sensitive=True),
    *[pooled("_contrib_RROIAlign", 2, **BINS, rois=ROTATED, sampling_ratio=n, record_gradient=False) for n in (-1, 2)],
    pooled("_contrib_PSROIPooling", 8, **SENSITIVE),
    pooled("_contrib_PSROIPooling", 4, output_dim=1, pooled_size=3, group_size=2),
    pooled("_contrib_DeformablePSROIPooling", 8, **SENSITIVE, no_trans=True, sample_per_part=2),
    pooled(
        "_contrib_DeformablePSROIPooling",
        8,
        normal(3, 4, 2, 2),
        **SENSITIVE,
        trans_std=0.1,
        sample_per_part=2,
        record_gradient=False,
    ),
]

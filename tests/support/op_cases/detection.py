from op_cases import floats, normal, uniform
from op_cases.boxes import corners, flat

NONE = [-1] * 5
LABEL = floats([[[1, 0.2, 0.3, 0.6, 0.6], [0, 0.4, 0.4, 0.8, 0.7]], [[2, 0.3, 0.3, 0.5, 0.7], NONE], [NONE, NONE]])
TARGET = corners(1, 10), LABEL, normal(3, 4, 10)
DETECT = uniform(0, 1, 2, 3, 8), normal(2, 32), corners(1, 8)
RPN = {"scales": (1, 2), "ratios": (0.5, 1), "feature_stride": 8, "rpn_min_size": 4, "rpn_post_nms_top_n": 8}


def regions(batch):
    return (
        uniform(0, 1, batch, 8, 3, 4),
        uniform(-0.5, 0.5, batch, 16, 3, 4),
        floats([[24, 30, 1.5], [20, 32, 1]][:batch]),
    )


CASES = [
    flat("MultiBoxPrior", normal(1, 1, 2, 3), sizes=(0.5, 0.2), ratios=(2, 1, 0.5)),
    flat("MultiBoxPrior", normal(1, 1, 2, 3), clip=True, steps=(0.3, 0.2), offsets=(0.1, 0.7)),
    flat("MultiBoxTarget", *TARGET),
    flat(
        "MultiBoxTarget",
        *TARGET,
        overlap_threshold=0.4,
        negative_mining_ratio=1.5,
        negative_mining_thresh=0.3,
        ignore_label=-2,
        variances=(1, 2, 3, 4),
    ),
    flat("MultiBoxDetection", *DETECT, nms_threshold=0.2),
    flat("MultiBoxDetection", *DETECT, nms_threshold=0.2, threshold=0.5, force_suppress=True, nms_topk=4, clip=False),
    flat("MultiBoxDetection", *DETECT, nms_threshold=0, threshold=0.5),
    flat("Proposal", *regions(1), **RPN),
    flat("Proposal", *regions(1), **RPN, iou_loss=True, rpn_pre_nms_top_n=10, threshold=0.2, output_score=True),
    flat("MultiProposal", *regions(2), **RPN, threshold=0.5, output_score=True),
]

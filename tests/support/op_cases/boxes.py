import numpy as np

from op_cases import Case, floats, normal, positive, uniform


def corners(*shape):
    def make(rng):
        start = rng.uniform(0.2, 0.5, (*shape, 2))
        return floats(np.concatenate([start, start + rng.uniform(0.1, 0.4, start.shape)], -1))

    return make


def detections(*shape):
    return lambda rng: floats(
        np.concatenate([rng.randint(-1, 2, (*shape, 1)), rng.uniform(-0.1, 1, (*shape, 1)), corners(*shape)(rng)], -1)
    )


def flat(op, *inputs, **attrs):
    return Case(f"_contrib_{op}", list(inputs), attrs, differentiable=(), record_gradient=False)


CASES = [
    Case("_contrib_box_nms", [detections(2, 6)], {"overlap_thresh": 0.2}),
    flat("box_nms", detections(10), overlap_thresh=0.1, id_index=0),
    flat("box_nms", detections(10), overlap_thresh=0.1, id_index=0, background_id=0, topk=4, valid_thresh=0.2),
    flat("box_nms", detections(10), overlap_thresh=0.3, id_index=0, force_suppress=True, out_format="center"),
    flat("box_nms", uniform(0.5, 1, 6, 5), coord_start=0, score_index=4, in_format="center"),
    flat("box_nms", detections(400), overlap_thresh=0.6, id_index=0),
    flat("box_iou", corners(2, 2), corners(3)),
    flat("box_iou", corners(2), corners(3), format="center"),
    flat("bipartite_matching", normal(2, 3, 4), threshold=0.3),
    flat("bipartite_matching", normal(4, 3), threshold=0, is_ascend=True),
    # The original makes one match more than topk.
    Case(
        "_contrib_bipartite_matching",
        [floats([[1, 2], [4, 3]])],
        {"threshold": 0, "topk": 1},
        differentiable=(),
        reference=lambda x: ([-1, 0], [1, -1]),
    ),
    flat(
        "box_encode",
        floats([[1, -1, 0, 1]]),
        floats([[1, 0, 0, 0]]),
        corners(1, 4),
        corners(1, 2),
        normal(4),
        positive(4),
    ),
    flat("box_decode", normal(2, 3, 4), corners(1, 3)),
    flat("box_decode", normal(2, 3, 4), corners(1, 3), std0=0.1, std1=0.2, std2=0.5, std3=2, clip=0.3, format="corner"),
]

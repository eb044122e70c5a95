"""Ranking, suppression and matching, through their operators, against loops that take one element at a time."""

import numpy as np
import pytest

import mxnet as mx
from mixtape.kernels import greedy
from mxnet.ndarray import contrib


def corners(rng, *shape):
    start = rng.integers(0, 24, (*shape, 2))
    return np.concatenate([start, start + rng.integers(-1, 9, start.shape)], -1) / 32  # so that overlaps tie too


def shares(box, others):
    def area(low, high):
        return np.maximum(high - low, 0).prod(-1)

    shared = area(np.maximum(box[:2], others[:, :2]), np.minimum(box[2:], others[:, 2:]))
    return shared / np.maximum(area(box[:2], box[2:]) + area(others[:, :2], others[:, 2:]) - shared, 1e-9)


@pytest.mark.parametrize("size", [0, 1, 30, 1000])
@pytest.mark.parametrize("limit", [-1, 1, 7, 200])
def test_ranking_is_a_stable_sort(size, limit):
    for scores in np.random.default_rng(size).integers(0, [[3], [10**6]], (2, size)):
        for line in (scores, np.sort(scores)):
            expected = sorted(range(size), key=lambda at: -line[at])[: limit if limit > 0 else None]
            assert greedy.ranked(line.astype("float32"), limit).tolist() == expected


@pytest.mark.parametrize(("batch", "size", "classes"), [(3, 0, 1), (0, 4, 1), (40, 20, 2), (2, 400, 3), (1, 900, 1)])
@pytest.mark.parametrize("topk", [-1, 15])
def test_suppression(batch, size, classes, topk, ctx):
    rng = np.random.default_rng(size)
    labels = rng.integers([-1, 0], [classes, 50], (batch, size, 2))
    data = np.concatenate([labels, corners(rng, batch, size)], -1)
    data[:, 3:4, 1] = np.nan
    expected = np.full_like(data, -1)
    for rows, result in zip(data, expected):
        rows, count = rows[(rows[:, 0] >= 0) & (rows[:, 1] > 0)], 0
        for row in rows[np.argsort(-rows[:, 1], kind="stable")][: topk if topk > 0 else None]:
            if not ((shares(row[2:], result[:count, 2:]) > 0.25) & (result[:count, 0] == row[0])).any():
                result[count], count = row, count + 1
    with mx.np_shape():
        found = contrib.box_nms(mx.nd.array(data), overlap_thresh=0.25, topk=topk, id_index=0)
    np.testing.assert_array_equal(found.asnumpy(), expected)


@pytest.mark.parametrize("shape", [(5, 9), (9, 5), (12, 12), (1, 3)])
@pytest.mark.parametrize("topk", [-1, 3])
@pytest.mark.parametrize("sign", [1, -1])
def test_matching(shape, topk, sign, ctx):
    data = np.random.default_rng(shape).choice([1, 2, 3, 4, np.nan], (6, *shape))
    expected = [np.full((6, size), -1) for size in shape]
    for scores, rows, columns in zip(data, *expected):
        for row, column in sorted(np.argwhere(scores > 1).tolist(), key=lambda at: -scores[tuple(at)]):
            if rows[row] < 0 and columns[column] < 0 and (rows >= 0).sum() != topk:
                rows[row], columns[column] = column, row
    found = contrib.bipartite_matching(mx.nd.array(data * sign), threshold=sign, topk=topk, is_ascend=sign < 0)
    assert [side.asnumpy().tolist() for side in found] == [side.tolist() for side in expected]


def test_an_images_targets_and_detections_do_not_depend_on_its_batch(ctx):
    rng = np.random.default_rng(0)
    anchors, scores = mx.nd.array(corners(rng, 1, 200)), mx.nd.array(rng.integers(0, 9, (4, 3, 200)) / 8)
    label = np.concatenate([rng.integers(0, 2, (4, 5, 1)), corners(rng, 4, 5)], -1)
    label[1, 0, 0] = label[2, 3, 0] = -1
    label, shifts = mx.nd.array(label), mx.nd.array(rng.normal(size=(4, 800)))

    def results(part):
        targets = contrib.MultiBoxTarget(anchors, label[part], scores[part], negative_mining_ratio=2)
        return [*targets, contrib.MultiBoxDetection(scores[part], shifts[part], anchors, threshold=0.4, nms_topk=90)]

    for whole, *parts in zip(results(slice(4)), *[results(slice(at, at + 1)) for at in range(4)]):
        np.testing.assert_allclose(whole.asnumpy(), mx.nd.concat(*parts, dim=0).asnumpy(), atol=1e-6)

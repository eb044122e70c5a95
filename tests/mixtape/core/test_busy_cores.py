"""What eager code does while other programs keep the cores busy."""

import numpy as np
import pytest
import torch

from mixtape.core import threads
from mxnet import nd


@pytest.mark.parametrize(
    "call, expected, is_spared",
    [
        (lambda x: nd.broadcast_div(x, x + 1), lambda x: x / (x + 1), True),
        (lambda x: nd.concat(x, x, dim=1), lambda x: np.concatenate([x, x], 1), True),
        (lambda x: nd.transpose(x), np.transpose, True),
        (lambda x: nd.sum(x, axis=0), lambda x: x.sum(0), False),
    ],
)
def test_only_what_gives_the_same_bits_goes_on_one_thread(call, expected, is_spared, monkeypatch):
    values, counts = np.arange(2**17, dtype="float32").reshape(512, -1) % 7, []
    call(x := nd.array(values))
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    monkeypatch.setattr(threads, "_set_count", counts.append)
    monkeypatch.setattr(threads.team, "alone_until", 2**62)
    monkeypatch.setattr(threads.team, "backoff", 2)
    np.testing.assert_array_equal(call(x).asnumpy(), expected(values))
    assert counts == [1, 2] * is_spared

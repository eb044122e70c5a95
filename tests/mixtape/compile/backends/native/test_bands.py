"""Calls that take turns on bands of rows must not see each other's rows half done."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from mixtape.compile.backends.native import bands, tables
from mixtape.compile.backends.native.instructions import COPY, Buffer, Layout, Ref, elementwise
from mxnet import autograd, gluon, nd

STEPS = [
    lambda F, x, y: F.softmax(x) + y,
    lambda F, x, y: F.softmax(x, axis=0) * y,
    lambda F, x, y: F.transpose(x) - y,
    lambda F, x, y: F.concat(F.slice_axis(x, 0, 1, None), F.slice_axis(y, 0, 0, 1), dim=0),
    lambda F, x, y: F.concat(F.slice_axis(x, 1, 3, None), F.slice_axis(y, 1, 0, 3), dim=1),
    lambda F, x, y: F.broadcast_mul(x, F.slice_axis(y, 0, 5, 6)),
    lambda F, x, y: F.tanh(x.reshape((6, -1))).reshape((12, 12)) * y,
    lambda F, x, y: F.concat(*F.split(x, 2, axis=0)[::-1], dim=0) + y,
    lambda F, x, y: F.cumsum(F.tile(x, (6, 1)), axis=1).slice_axis(0, 7, 19) * y,
    lambda F, x, y: F.contrib.foreach(lambda row, h: (F.sin(h) * h, F.cos(h.transpose()) + row), F.stack(x, y), x)[1],
]


@pytest.mark.parametrize("seed", range(5))
def test_random_chains_equal_eager_code(seed, native, as_if_large, monkeypatch):
    rng, banded, write = np.random.RandomState(seed), [], tables._write_banded
    monkeypatch.setattr(tables, "_write_banded", lambda *given: banded.append(write(*given)))
    program = [(STEPS[rng.randint(len(STEPS))], rng.randint(at + 1)) for at in range(10)]

    def chain(F, x):
        values = [F.tanh(x)]
        for step, earlier in program:
            values.append(step(F, values[-1], values[earlier]))
        return values[-1] * values[-2]

    net, x, head = gluon.nn.HybridLambda(chain), nd.array(rng.randn(12, 12)), nd.array(rng.randn(12, 12))
    x.attach_grad()
    found = []
    for active in (False, True):
        net.hybridize(active)
        with autograd.record():
            y = net(x)
        y.backward(head)
        found.append([y.asnumpy(), x.grad.asnumpy(), net(x).asnumpy()])
    assert_allclose(*found, rtol=1e-4, atol=1e-4)
    assert banded
    assert native == [True] * 3


def test_no_band_touches_what_another_writes():
    rng, arena, banded = np.random.RandomState(0), Buffer(2**16), 0

    def view(rows, width):
        strides = [(width, 1), (2 * width, 1), (2 * width, 2), (1, rows), (0, 1)][rng.choice([0, 0, 1, 1, 1, 2, 3, 4])]
        return Ref(
            arena, 4 * int(rng.choice([0, 1, 2, 4, 8, 600, 1200])), Layout(torch.float32, (rows, width), strides)
        )

    def places(call, operand):
        parts, strides = bands.cut([ref.layout for ref in call.operands], call.band.count)
        first = np.tensordot(parts[operand].strides, np.indices(parts[operand].shape), 1).ravel()
        start = call.operands[operand].offset // 4
        return [set(start + first + band * strides[operand]) for band in range(call.band.count)]

    for _ in range(600):
        shapes = [[(32, 2), (16, 4)][rng.randint(2)] for _ in range(2)]
        first, second = block = [elementwise(COPY, [view(*shape), view(*shape)]) for shape in shapes]
        bands.form_bands(block, 0, 1)
        banded += bool(first.band)
        for one, other in [(0, 1), (1, 0), (1, 1)] if first.band else ():
            for band, own in enumerate(places(first, one)):
                assert not any(own & theirs for at, theirs in enumerate(places(second, other)) if at != band)
    assert banded > 30

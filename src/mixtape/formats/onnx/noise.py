"""Random numbers. The runtime draws them, so they follow none of our seeds."""

from functools import partial

import torch

from mixtape.formats.onnx.builder import Value, op
from mixtape.formats.onnx.writer import Site, define
from mixtape.graph.ir import Entry


def _draw(normal: bool, a: Site, like: Value | None = None) -> Value:
    sizes = [op("Shape", like)] if like else a.scope.sizes_of(Entry(a.node))
    zeros = a.builder.full(sizes, 0, torch.float32)
    if normal:
        return op("RandomNormalLike", zeros, mean=float(a.loc), scale=float(a.scale))
    return op("RandomUniformLike", zeros, low=float(a.low), high=float(a.high))


define(
    {
        "_random_normal _random_normal_like": partial(_draw, True),
        "_random_uniform _random_uniform_like": partial(_draw, False),
    }
)

"""Random numbers. The runtime draws them, so they follow none of our seeds."""

import math

import torch

from mixtape.export.onnx.builder import Unsupported, Value, op
from mixtape.export.onnx.writer import Site, translates
from mixtape.graph.ir import Entry


@translates("_random_normal", "_random_normal_like", "_random_uniform", "_random_uniform_like")
def _draw(a: Site, like: Value | None = None) -> Value:
    sizes = [op("Shape", like)] if like else a.scope.sizes_of(Entry(a.node))
    zeros = a.builder.full(sizes, 0, torch.float32)
    if "normal" in a.op_name:
        return op("RandomNormalLike", zeros, mean=float(a.loc), scale=float(a.scale))
    return op("RandomUniformLike", zeros, low=float(a.low), high=float(a.high))


@translates("_sample_categorical", "_sample_multinomial")
def _categories(a: Site, data: Value, p: Value | None = None) -> list[Value]:
    if p is not None:
        raise Unsupported("numbers of trials")
    *batch, classes = data.sizes()
    logs = op("Log", data.to(torch.float32).reshape(-1, classes))
    drawn = a.builder.many("Multinomial", [logs], [torch.int32], sample_size=math.prod(a.shape))[0]
    results = [drawn, op("GatherElements", logs, drawn, axis=1)] if a.get_prob else [drawn]
    return [result.reshape(*([*batch, *a.shape] or [1])) for result in results]
